//! An opening book or a repertoire: the moves that it gives in each position, by any move order.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::polyglot::{Damage, Polyglot};
use crate::chess::{Move, MoveList, Position, PositionKey};
use crate::error::{Error, Result};

pub struct Book {
    /// Of its file.
    pub name: String,
    contents: Contents,
}

enum Contents {
    Lines(BookLines),
    Polyglot(Polyglot),
    /// Why its file can no longer be read.
    Lost(Error),
}

/// The moves of games and their variations.
#[derive(Default)]
pub struct BookLines {
    moves: FxHashMap<PositionKey, SmallVec<[Move; 4]>>,
    count: usize,
    bad: FxHashSet<(PositionKey, Move)>,
}

impl BookLines {
    /// A move that is marked as bad anywhere is left out, since other lines may repeat it unmarked to
    /// give its answers.
    pub fn add(&mut self, before: PositionKey, mv: Move, is_bad: bool) {
        let known = self.moves.entry(before).or_default();
        self.count -= known.len();
        if is_bad {
            self.bad.insert((before, mv));
            known.retain(|other| *other != mv);
        } else if !mv.is_null() && !known.contains(&mv) && !self.bad.contains(&(before, mv)) {
            known.push(mv);
        }
        self.count += known.len();
    }

    /// A position in which a line ends.
    pub fn add_end(&mut self, position: PositionKey) {
        self.moves.entry(position).or_default();
    }

    pub fn move_count(&self) -> usize {
        self.count
    }
}

impl Book {
    /// The way out, for a file that is not what its name says.
    pub const KINDS: &str =
        "a name that ends in .bin is read as a Polyglot book, and any other as PGN";

    pub fn of_lines(name: String, lines: BookLines) -> Self {
        Self { name, contents: Contents::Lines(lines) }
    }

    pub fn of_polyglot(name: String, bytes: Vec<u8>) -> Result<Self> {
        let book = Polyglot::of_bytes(bytes).map_err(|damage| damaged(&name, &damage))?;
        Ok(Self { name, contents: Contents::Polyglot(book) })
    }

    /// It gives the error whenever it is asked.
    pub fn lost(name: String, cause: Error) -> Self {
        Self { name, contents: Contents::Lost(cause) }
    }

    pub fn move_count(&self) -> usize {
        match &self.contents {
            Contents::Lines(lines) => lines.move_count(),
            Contents::Polyglot(book) => book.move_count(),
            Contents::Lost(_) => 0,
        }
    }

    /// Whether a line of the book has it. Polyglot keeps no position in which one ends.
    pub fn has(&self, position: &Position) -> Result<bool> {
        match &self.contents {
            Contents::Lines(lines) => Ok(lines.moves.contains_key(&position.key())),
            _ => Ok(!self.moves(position)?.is_empty()),
        }
    }

    /// All are legal. Some damage to a Polyglot book shows only here.
    pub fn moves(&self, position: &Position) -> Result<MoveList> {
        match &self.contents {
            Contents::Lines(lines) => {
                Ok(lines.moves.get(&position.key()).into_iter().flatten().copied().collect())
            }
            Contents::Polyglot(book) => {
                book.moves(position).map_err(|damage| damaged(&self.name, &damage))
            }
            Contents::Lost(cause) => Err(cause.clone()),
        }
    }
}

fn damaged(name: &str, damage: &Damage) -> Error {
    Error::value(format!("the book {name} is damaged: {damage}")).with_help(Book::KINDS)
}
