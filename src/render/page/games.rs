//! A page of games, with an article for each. `games.js` says what the data means.

use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use super::caption::Caption;
use super::graph::graph;
use super::movetext::{Movetext, PositionData};
use super::{BOARD_SCRIPT, BOARD_STYLE, board, closing, opening, text};
use crate::chess::{Color, Game, NodeId, Notation, Position, color_name};
use crate::io::Format;
use crate::render::Diagram;
use crate::words::on_one_line;

const MOVETEXT_STYLE: &str = include_str!("assets/movetext.css");

#[derive(Clone, Copy)]
pub struct GamePage {
    pub notation: Notation,
    /// The side at the bottom.
    pub orientation: Color,
    pub look: Look,
}

/// A game's heading and moves.
#[derive(Default)]
pub struct MoveList {
    pub html: String,
    /// Of its nodes: the start is 0, and the moves follow as written.
    pub numbers: FxHashMap<NodeId, usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// One game at a time, beside a board.
    Board,
    /// The same, with the moves to come hidden.
    Hidden,
    /// All the games, for paper.
    Handout,
}

impl Look {
    pub fn of(format: Format, is_hidden: bool) -> Self {
        match format {
            Format::Handout => Self::Handout,
            _ if is_hidden => Self::Hidden,
            _ => Self::Board,
        }
    }
}

impl GamePage {
    /// What stands before the games, and what after them.
    pub fn frame(self, title: Option<&str>) -> [String; 2] {
        self.named_frame(title.unwrap_or("Games"), title)
    }

    /// `name` is for the browser's tab, and the heading for the page itself.
    fn named_frame(self, name: &str, heading: Option<&str>) -> [String; 2] {
        let heading = html! { @if let Some(heading) = heading { h1 { (text(heading)) } } };
        let shapes = Diagram::shared_shapes();
        if self.look == Look::Handout {
            let opening = opening(name, &[MOVETEXT_STYLE, include_str!("assets/handout.css")]);
            return [
                format!("{opening}{shapes}\n{}<main>\n", heading.into_string()),
                format!("</main>\n{}", closing(&[])),
            ];
        }
        let top = html! {
            noscript { style { "body, main article { display: block } nav, #study, #controls { display: none }" } }
            div #top {
                (heading)
                nav #games hidden {
                    button #earlier aria-label="Previous game" title="Previous game (p)" { "‹" }
                    // Or the browser would put its own choice back, after Back.
                    select #list aria-label="Game" autocomplete="off" {}
                    button #later aria-label="Next game" title="Next game (n)" { "›" }
                }
            }
            section #study aria-label="Board" { (board()) }
            (self.controls())
        };
        let opening = opening(
            name,
            &[
                BOARD_STYLE,
                MOVETEXT_STYLE,
                include_str!("assets/walking.css"),
                include_str!("assets/games.css"),
            ],
        );
        let foot = html! { div #branches {} p #status aria-live="polite" {} };
        [
            format!(
                "{opening}{shapes}\n{}\n<div id=\"pane\"><div id=\"chart\"></div><main id=\"text\" tabindex=\"0\">\n",
                top.into_string()
            ),
            format!(
                "</main>{}</div>\n{}",
                foot.into_string(),
                closing(&[BOARD_SCRIPT, include_str!("assets/games.js")])
            ),
        ]
    }

    /// The page shows it with the board at a node.
    pub fn game(self, game: &Game, shown: NodeId) -> String {
        let caption = Caption::of(game);
        let is_flipped = self.orientation == Color::Black
            || game
                .tags()
                .get("Orientation")
                .is_some_and(|side| side.eq_ignore_ascii_case("black"));
        let orientation = if is_flipped { Color::Black } else { Color::White };
        let MoveList { html, numbers } = Self { orientation, ..self }.move_list(game);
        let contents = PreEscaped(html);
        if self.look == Look::Handout {
            return html! { article { (contents) } "\n" }.into_string();
        }
        let start = PositionData::of(&Position::EMPTY, game.start(), game.notes(NodeId::ROOT));
        let result = caption.result.filter(|_| self.look != Look::Hidden).unwrap_or_default();
        let name = format!("{} {result}", caption.on_one_line());
        let article = html! {
            article data-name=(on_one_line(name.trim())) data-shown=(numbers[&shown]) data-flipped[is_flipped]
                data-set=(start.changes) data-check=[start.check] data-draw=[start.drawings]
                data-facts={ (color_name(game.start().turn())) " to move" }
            { (contents) }
        };
        article.into_string() + "\n"
    }

    pub fn move_list(self, game: &Game) -> MoveList {
        let (caption, movetext) = (Caption::of(game), Movetext::of(game, self));
        let html = html! {
            header {
                @if !caption.title.is_empty() { h2 { (text(&caption.title)) } }
                p { (text(&caption.details(game))) }
            }
            @if self.look != Look::Handout { (graph(game)) }
            div .moves {
                (PreEscaped(movetext.html))
                @if let Some(result) = caption.result { " " b .result { (result) } }
            }
        };
        MoveList { html: html.into_string(), numbers: movetext.numbers }
    }

    /// A page of this game alone.
    pub fn whole(self, game: &Game, shown: NodeId) -> String {
        let name = Some(Caption::of(game).on_one_line()).filter(|name| !name.is_empty());
        self.named_frame(name.as_deref().unwrap_or("Game"), None).join(&self.game(game, shown))
    }

    /// The icons are paths in a square of 24.
    fn controls(self) -> Markup {
        let eye = "M2 12q10-13 20 0q-10 13-20 0M14 12a2 2 0 1 0 0 .1M5 20L19 4";
        let buttons = [
            ("start", "Start", "Home", "M7 6v12M18 6l-7 6l7 6"),
            ("back", "Back", "Left", "M15 6l-7 6l7 6"),
            ("forward", "Forward", "Right", "M9 6l7 6l-7 6"),
            ("end", "End", "End", "M17 6v12M6 6l7 6l-7 6"),
            ("flip", "Flip", "f", "M8 19V5M4 9l4-4l4 4M16 5v14M12 15l4 4l4-4"),
            ("hide", "Hide the moves to come", "h", eye),
        ];
        html! {
            div #controls {
                @for (id, label, key, icon) in buttons {
                    button id=(id) aria-label=(label) title={ (label) " (" (key) ")" }
                        aria-pressed=[(id == "hide").then_some(self.look == Look::Hidden)]
                    {
                        svg viewBox="0 0 24 24" aria-hidden="true" { path d=(icon) {} }
                    }
                }
            }
        }
    }
}
