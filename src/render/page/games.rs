//! The page of games: one board, and an article for each game. `games.js` says what the data means.

use maud::{Markup, PreEscaped, html};

use super::movetext::{Movetext, PositionData};
use super::{CLOSING, opening, text};
use crate::chess::{
    Color, Game, GameResult, NodeId, Notation, Piece, Position, Tags, color_name, win_chance,
};
use crate::render::board::shapes;
use crate::words::on_one_line;

/// Its parts, in the order in which they are written.
#[derive(Clone, Copy)]
pub struct GamePage {
    pub notation: Notation,
    /// The side at the bottom.
    pub orientation: Color,
}

impl GamePage {
    pub const USUAL_TITLE: &str = "Games";

    pub fn opening(title: &str) -> String {
        let top = html! {
            noscript { style { "main article { display: block } nav, #study { display: none }" } }
            nav hidden {
                button #earlier aria-label="Previous game" title="Previous game (p)" { "‹" }
                select aria-label="Game" {}
                button #later aria-label="Next game" title="Next game (n)" { "›" }
            }
            section #study aria-label="Board" {
                (board())
                (controls())
                p #status aria-live="polite" {}
                div #branches {}
            }
        };
        opening(title, include_str!("games.css")) + &top.into_string() + "\n<main tabindex=\"0\">\n"
    }

    /// The page shows it with the board at a node.
    pub fn game(self, game: &Game, shown: NodeId) -> String {
        let caption = Caption::of(game);
        let movetext = Movetext::of(game, shown, self.notation);
        let start = PositionData::of(&Position::EMPTY, game.start(), game.notes(NodeId::ROOT));
        let is_flipped = self.orientation == Color::Black
            || game
                .tags()
                .get("Orientation")
                .is_some_and(|side| side.eq_ignore_ascii_case("black"));
        let name = [caption.on_one_line().as_str(), caption.result.unwrap_or_default()].join(" ");
        let article = html! {
            article data-name=(on_one_line(name.trim())) data-shown=(movetext.shown) data-flipped[is_flipped]
                data-set=(start.changes) data-check=[start.check] data-draw=[start.drawings]
                data-facts={ (color_name(game.start().turn())) " to move" }
            {
                header {
                    @if !caption.title.is_empty() { h1 { (text(&caption.title)) } }
                    p { (text(&details(game, &caption))) }
                }
                (graph(game))
                div .moves {
                    (PreEscaped(movetext.html))
                    @if let Some(result) = caption.result { " " b .result { (result) } }
                }
            }
        };
        article.into_string() + "\n"
    }

    pub fn closing() -> String {
        format!("</main>\n<script>\n{}</script>\n{CLOSING}", include_str!("games.js"))
    }

    /// A page of this game alone.
    pub fn whole(self, game: &Game, shown: NodeId) -> String {
        let title = Some(Caption::of(game).on_one_line()).filter(|title| !title.is_empty());
        Self::opening(title.as_deref().unwrap_or("Game"))
            + &self.game(game, shown)
            + &Self::closing()
    }
}

fn details(game: &Game, caption: &Caption) -> String {
    let known = |name| game.tags().known(name);
    let ratings = known("WhiteElo").zip(known("BlackElo"));
    let opening: Vec<_> = ["ECO", "Opening"].into_iter().filter_map(known).collect();
    let parts = [
        caption.occasion.clone(),
        ratings.map(|(white, black)| format!("rated {white} and {black}")).unwrap_or_default(),
        opening.join(" "),
        known("Annotator").map(|name| format!("notes by {name}")).unwrap_or_default(),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// The script draws into it, with the pieces that are defined here.
fn board() -> Markup {
    html! {
        svg #board viewBox="0 0 800 800" role="img" stroke-linecap="round" stroke-linejoin="round" {
            defs {
                @for piece in Piece::all() {
                    g id={ "piece-" (piece.letter()) } { (PreEscaped(shapes::piece(piece))) }
                }
            }
            g #drawn {}
        }
    }
}

/// The icons are paths in a square of 24.
fn controls() -> Markup {
    let buttons = [
        ("start", "Start", "Home", "M7 6v12M18 6l-7 6l7 6"),
        ("back", "Back", "Left", "M15 6l-7 6l7 6"),
        ("forward", "Forward", "Right", "M9 6l7 6l-7 6"),
        ("end", "End", "End", "M17 6v12M6 6l7 6l-7 6"),
        ("flip", "Flip", "f", "M8 19V5M4 9l4-4l4 4M16 5v14M12 15l4 4l4-4"),
    ];
    html! {
        div #controls {
            @for (id, label, key, icon) in buttons {
                button id=(id) aria-label=(label) title={ (label) " (" (key) ")" } {
                    svg viewBox="0 0 24 24" aria-hidden="true" { path d=(icon) {} }
                }
            }
        }
    }
}

/// A unit of its width is a ply. It is empty unless two moves at least have evaluations.
pub fn graph(game: &Game) -> Markup {
    let mut turn = game.start().turn();
    let mut points = Vec::new();
    let mut plies = 0;
    for node in game.line_from(NodeId::ROOT).skip(1) {
        plies += 1;
        turn = !turn;
        if let Some(eval) = game.notes(node).clock_eval(turn).eval {
            points.push((plies, 100 - win_chance(eval)));
        }
    }
    let [_, .., (_, last)] = points[..] else { return html! {} };
    let curve: String = points.iter().map(|(x, y)| format!(" {x},{y}")).collect();
    html! {
        svg .graph viewBox={ "0 0 " (plies) " 100" } preserveAspectRatio="none" role="img"
            aria-label="White's winning chances"
        {
            polygon points={ "0,100 0,50" (curve) " " (plies) "," (last) " " (plies) ",100" } {}
            path .even d={ "M0 50H" (plies) } {}
            path .cursor {}
        }
    }
}

pub struct Caption {
    /// The players, or else whatever names the game. It may be empty.
    pub title: String,
    /// Where and when.
    pub occasion: String,
    pub result: Option<&'static str>,
}

impl Caption {
    pub fn of(game: &Game) -> Self {
        let tags = game.tags();
        let known = |name| tags.known(name).map(String::from);
        // A site is often the address of the game.
        let site = known("Site").filter(|site| !site.contains("://"));
        let date = tags.known("Date").map(|date| date.trim_end_matches(['?', '.']).to_owned());
        let mut occasion: Vec<_> = [known("Event"), site, date].into_iter().flatten().collect();
        occasion.dedup();
        let title = match players(tags).or(known("ChapterName")).or(known("id")) {
            Some(title) => title,
            None if occasion.is_empty() => String::new(),
            None => occasion.remove(0),
        };
        let recorded = tags.result();
        let result = match recorded.known_from_tag().or(recorded.known_from_token()) {
            Some(GameResult::WhiteWins) => Some("1–0"),
            Some(GameResult::BlackWins) => Some("0–1"),
            Some(GameResult::Draw) => Some("½–½"),
            _ => None,
        };
        Self { title, occasion: occasion.join(", "), result }
    }

    pub fn on_one_line(&self) -> String {
        let parts = [&self.title, &self.occasion].map(String::as_str);
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

fn players(tags: &Tags) -> Option<String> {
    match (tags.known("White"), tags.known("Black")) {
        (None, None) => None,
        (white, black) => Some(format!("{} – {}", white.unwrap_or("?"), black.unwrap_or("?"))),
    }
}
