//! How a game ended, and the one rule by which that is told from its record.

use std::borrow::Cow;

use crate::chess::{Color, Position};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    WhiteWins,
    BlackWins,
    Draw,
    Unknown,
}

impl GameResult {
    pub const ALL: [Self; 4] = [Self::WhiteWins, Self::BlackWins, Self::Draw, Self::Unknown];

    pub fn text(self) -> &'static str {
        ["1-0", "0-1", "1/2-1/2", "*"][self as usize]
    }

    pub fn from_text(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|result| result.text() == text)
    }

    pub fn is_known(&self) -> bool {
        *self != Self::Unknown
    }

    #[must_use]
    pub fn flipped(self) -> Self {
        match self {
            Self::WhiteWins => Self::BlackWins,
            Self::BlackWins => Self::WhiteWins,
            other => other,
        }
    }

    /// As it would be if that side had been White.
    #[must_use]
    pub fn seen_by(self, side: Color) -> Self {
        if side == Color::White { self } else { self.flipped() }
    }
}

/// A game's result as PGN has it, twice over. Real files lack either, and the two may disagree.
#[derive(Clone, Debug)]
pub struct RecordedResult<'t> {
    pub tag: Option<Cow<'t, str>>,
    /// What stands after the moves.
    pub last_token: Option<GameResult>,
}

impl<'t> RecordedResult<'t> {
    /// A win or a draw in the Result tag.
    pub fn known_from_tag(&self) -> Option<GameResult> {
        self.tag.as_deref().and_then(GameResult::from_text).filter(GameResult::is_known)
    }

    pub fn known_from_token(&self) -> Option<GameResult> {
        self.last_token.filter(GameResult::is_known)
    }

    /// The rule: a known Result tag, or else the last token.
    pub fn known(&self) -> Option<GameResult> {
        self.known_from_tag().or(self.known_from_token())
    }

    /// As `@Result` has it. Where neither is a win or a draw, the tag may yet say more than `*`.
    pub fn text(self) -> Cow<'t, str> {
        match self.known() {
            Some(known) => known.text().into(),
            None => self.tag.unwrap_or(self.last_token.map_or("", GameResult::text).into()),
        }
    }

    /// For a score, a final mate or stalemate counts where the record is silent.
    pub fn for_score(&self, last: &Position) -> GameResult {
        self.known().or_else(|| last.final_result()).unwrap_or(GameResult::Unknown)
    }

    /// The tag's result and the token's, if both are known and they differ.
    pub fn dispute(&self) -> Option<(GameResult, GameResult)> {
        self.known_from_tag().zip(self.known_from_token()).filter(|(tag, token)| tag != token)
    }
}

#[cfg(test)]
mod tests {
    use super::GameResult::{BlackWins, Unknown, WhiteWins};
    use super::*;

    #[test]
    fn a_known_tag_comes_first_and_then_the_last_token() {
        for (tag, last_token, text) in [
            (Some("1-0"), Some(BlackWins), "1-0"),
            (Some("1-0"), Some(Unknown), "1-0"),
            (Some("*"), Some(WhiteWins), "1-0"),
            (Some("?"), Some(BlackWins), "0-1"),
            (None, Some(BlackWins), "0-1"),
            (Some("+/-"), Some(Unknown), "+/-"),
            (None, Some(Unknown), "*"),
            (None, None, ""),
        ] {
            let recorded = RecordedResult { tag: tag.map(Cow::from), last_token };
            assert_eq!(recorded.text(), text, "{tag:?} {last_token:?}");
        }
    }
}
