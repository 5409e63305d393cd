//! What a page says of a game, from its tags.

use crate::chess::{Game, GameResult, Tags};
use crate::ops::is_merged_tree;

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
        let title = match players(tags).or_else(|| Tags::OF_NAME.into_iter().find_map(known)) {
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

    /// With the ratings, the opening and the annotator.
    pub fn details(&self, game: &Game) -> String {
        let known = |name| game.tags().known(name);
        let ratings = known("WhiteElo").zip(known("BlackElo"));
        let opening: Vec<_> = ["ECO", "Opening"].into_iter().filter_map(known).collect();
        let parts = [
            self.occasion.clone(),
            ratings.map(|(white, black)| format!("rated {white} and {black}")).unwrap_or_default(),
            opening.join(" "),
            known("Annotator").map(|name| format!("notes by {name}")).unwrap_or_default(),
            if is_merged_tree(game) { "each branch has its games, and White's score" } else { "" }
                .into(),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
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
