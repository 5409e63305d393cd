//! What a merged tree says of the games that played a move, and reading that back.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::transpositions::is_transposition_note;
use crate::chess::{CommentValue, Game, GameResult, NodeId, Notes, comment_commands};
use crate::ops::groups::Scores;
use crate::words::counted;

/// Games by their results, in the order of [`GameResult::ALL`].
pub type Played = [u32; GameResult::ALL.len()];

static CAPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^([0-9]{1,9}) games?(?:, ([0-9]{1,3}\.[0-9])%)?(?:: (.*))?$")
        .expect("it is valid")
});

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Caption {
    pub played: Played,
    /// Of the game, if there is just one.
    pub headline: String,
}

impl Caption {
    /// As `12 games, 58.3%`, which is White's score.
    pub fn text(&self) -> String {
        let scores = Scores::of_results(self.played.map(u64::from));
        let percent =
            scores.percent().map(|percent| format!(", {percent:.1}%")).unwrap_or_default();
        let colon = if self.headline.is_empty() { "" } else { ": " };
        format!("{}{percent}{colon}{}", counted(scores.games(), "game"), self.headline)
    }

    /// The text does not tell draws from wins and losses, but they score alike.
    fn parse(text: &str) -> Option<Self> {
        let parts = CAPTION.captures(text)?;
        let games: u32 = parts[1].parse().ok()?;
        let played = match parts.get(2) {
            None => [0, 0, 0, games],
            Some(percent) => {
                let half_points = (percent.as_str().parse::<f64>().ok()? * f64::from(games) / 50.0)
                    .round() as u32;
                [half_points / 2, games.checked_sub(half_points.div_ceil(2))?, half_points % 2, 0]
            }
        };
        Some(Self { played, headline: parts.get(3).map_or("", |text| text.as_str()).into() })
    }

    /// Takes all that a merge has said out of a move's notes. A move with no caption has that which is assumed.
    pub fn take(notes: &mut Notes, assumed: Self) -> Self {
        notes.comments.retain(|comment| !is_transposition_note(&comment.text));
        let mut take_last = |fits: &dyn Fn(&str) -> bool| {
            let place = notes.comments.iter().rposition(|comment| fits(&comment.text))?;
            Some(notes.comments.remove(place).text)
        };
        let exact =
            take_last(&|text| parse_command(text).is_some()).and_then(|text| parse_command(&text));
        let caption = take_last(&|text| CAPTION.is_match(text))
            .and_then(|text| Self::parse(&text))
            .unwrap_or(assumed);
        Self { played: exact.unwrap_or(caption.played), ..caption }
    }
}

/// For a move whose games would be misread from its caption, or from the lack of one.
pub fn command(played: Played) -> String {
    format!("[%results {}]", played.map(|games| games.to_string()).join(","))
}

/// Of a comment that holds nothing else.
fn parse_command(text: &str) -> Option<Played> {
    let whole = comment_commands(text.as_bytes()).next().filter(|it| it.range.len() == text.len());
    if let CommentValue::Results(played) = whole?.value() { Some(played) } else { None }
}

/// Whether a caption's text tells these well enough. Its score is that of the finished games, and would
/// be taken for that of all.
pub fn fits_in_text([wins, losses, draws, unfinished]: Played) -> bool {
    let finished = u64::from(wins) + u64::from(losses) + u64::from(draws);
    finished == 0 || 100 * u64::from(unfinished) <= finished
}

/// The first move of one always has a caption.
pub fn is_merged_tree(game: &Game) -> bool {
    let first = game.children(NodeId::ROOT).first();
    first.is_some_and(|&first| caption_in(game.notes(first)).is_some())
}

pub fn caption_in(notes: &Notes) -> Option<&str> {
    notes.comment_texts().filter(|text| CAPTION.is_match(text)).last()
}
