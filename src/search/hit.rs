//! What is kept of a match once its game has gone by.

use std::borrow::Cow;

use super::Match;
use super::finder::Rank;
use crate::chess::{GameResult, Move, Position};
use crate::pgn::Header;
use crate::query::Value;

/// Where a match is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The file's index in the collection.
    pub file: usize,
    /// The game's number in the file, from 1.
    pub game: usize,
    pub ply: usize,
}

/// Enough of a match to list it.
pub struct Hit {
    header: Box<[u8]>,
    result: Option<GameResult>,
    /// The position before `played`, or else the game's first.
    before: Position,
    played: Option<Move>,
    pub columns: Vec<Value>,
    pub rank: Option<Rank>,
    /// The game as it stands in the file, if that was asked for.
    pub text: Box<[u8]>,
}

impl Hit {
    pub fn of(found: Match) -> Self {
        let (timeline, before) = (found.game.timeline, found.ply.checked_sub(1));
        Self {
            header: found.game.header.0.into(),
            result: found.game.result,
            before: timeline.positions()[before.unwrap_or(0)],
            played: before.map(|ply| timeline.moves()[ply]),
            columns: found.columns,
            rank: found.rank,
            text: Box::default(),
        }
    }

    pub fn with_text(found: Match) -> Self {
        Self { text: found.game.text.into(), ..Self::of(found) }
    }

    pub fn header(&self) -> Header<'_> {
        Header(&self.header)
    }

    /// Empty if it is missing. `Result` is as `@Result` has it.
    pub fn tag(&self, name: &str) -> Cow<'_, str> {
        match name {
            "Result" => self.header().result(self.result).text(),
            _ => self.header().get(name).unwrap_or_default(),
        }
    }

    pub fn position(&self) -> Position {
        self.played.map_or(self.before, |mv| self.before.after(mv))
    }

    /// The move at which it matched, and the position in which that was played.
    pub fn played(&self) -> Option<(&Position, Move)> {
        Some((&self.before, self.played?))
    }
}
