//! A game that was read before, and whose parts are looked up only when they are asked for.

use std::borrow::Cow;

use super::Location;
use crate::chess::GameResult;

/// Games by their index.
pub trait StoredGames {
    fn location(&self, game: usize) -> Location;
    /// In any letter case.
    fn tag(&self, game: usize, name: &str) -> Option<Cow<'_, str>>;
    /// As a [`Header`](super::Header) has it.
    fn header_text(&self, game: usize) -> Vec<u8>;
    /// The result as a score counts it.
    fn outcome(&self, game: usize) -> GameResult;
}

#[derive(Clone, Copy)]
pub struct StoredGame<'s> {
    pub games: &'s dyn StoredGames,
    pub index: usize,
}
