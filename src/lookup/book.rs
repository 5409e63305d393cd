//! An opening book or a repertoire: the moves that it gives in each position, by any move order.

use rustc_hash::FxHashMap;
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
}

/// The moves of games and their variations.
#[derive(Default)]
pub struct BookLines {
    moves: FxHashMap<PositionKey, SmallVec<[Move; 4]>>,
    count: usize,
}

impl BookLines {
    pub fn add(&mut self, before: PositionKey, mv: Move) {
        let known = self.moves.entry(before).or_default();
        if !mv.is_null() && !known.contains(&mv) {
            known.push(mv);
            self.count += 1;
        }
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

    pub fn move_count(&self) -> usize {
        match &self.contents {
            Contents::Lines(lines) => lines.move_count(),
            Contents::Polyglot(book) => book.move_count(),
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
        }
    }
}

fn damaged(name: &str, damage: &Damage) -> Error {
    Error::value(format!("the book {name} is damaged: {damage}")).with_help(Book::KINDS)
}
