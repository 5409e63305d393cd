//! A game, or other text, as it stands in its file, and showing the grammar bytes that may not be
//! UTF-8.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::pgn::chessbase::Record;
use crate::pgn::{Chunk, StoredGame};
use crate::source::Source;
use crate::words::quoted;
use crate::{limits, undecoded};

/// Where a game is, in the bytes of its file once they are unpacked and decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub offset: u64,
    pub length: usize,
    pub line: usize,
}

impl Location {
    /// For one that was read from an index: whether it can be added to, and its text be held.
    pub fn is_plausible(self) -> bool {
        const MOST: u64 = 1 << 60;
        self.offset.max(self.line as u64) < MOST && self.length <= 4 * limits::GAME_BYTES
    }
}

/// A part of a chunk.
#[derive(Clone, Copy)]
pub struct Excerpt<'c> {
    pub chunk: &'c Chunk,
    pub start: usize,
    pub end: usize,
}

impl<'c> Excerpt<'c> {
    pub fn bytes(self) -> &'c [u8] {
        &self.chunk.bytes[self.start..self.end]
    }

    pub fn offset(self) -> u64 {
        self.chunk.offset + self.start as u64
    }

    pub fn location(self) -> Location {
        Location {
            offset: self.offset(),
            length: self.end - self.start,
            line: self.chunk.line_at(self.start),
        }
    }

    pub fn source(self) -> Arc<Source> {
        let text = undecoded::text_of(self.bytes());
        Source::excerpt(&self.chunk.file.name, text, self.chunk.line_at(self.start))
    }

    /// A chunk that holds this and no more.
    pub fn to_chunk(self) -> Chunk {
        let mut chunk =
            Chunk::at(self.location(), &self.chunk.file, self.chunk.format, self.bytes().to_vec());
        chunk.is_oversized = self.chunk.is_oversized;
        chunk
    }

    /// Gives an error that has no place of its own the place where this begins.
    pub fn place(self, error: Error) -> Error {
        match Record::of(self) {
            Some(record) => record.place(error),
            None => error.at((0..0).into()).within(&self.source()),
        }
    }

    /// The warning for text that is no game.
    pub fn passed_over(self) -> Error {
        self.described("is not part of a game, and is passed over")
    }

    /// The error, where it cannot be passed over.
    pub fn no_game(self) -> Error {
        self.described("is not part of a game")
    }

    fn described(self, complaint: &str) -> Error {
        let source = self.source();
        Error::syntax(format!("{} {complaint}", quoted(source.text()))).in_whole(&source)
    }
}

/// What a game was read from.
#[derive(Clone, Copy)]
pub enum GameSource<'c> {
    Text(Excerpt<'c>),
    /// An index, which keeps only the place of the text.
    Stored(StoredGame<'c>),
}

impl<'c> GameSource<'c> {
    pub fn location(self) -> Location {
        match self {
            Self::Text(excerpt) => excerpt.location(),
            Self::Stored(game) => game.games.location(game.index),
        }
    }

    pub fn excerpt(self) -> Option<Excerpt<'c>> {
        match self {
            Self::Text(excerpt) => Some(excerpt),
            Self::Stored(_) => None,
        }
    }
}

/// A tag pair's first quote comes within so many bytes.
pub const LONGEST_TAG_OPENING: usize = 80;

/// Enough text for the grammar to judge one token by.
pub fn window(text: &[u8], length: usize) -> Cow<'_, str> {
    String::from_utf8_lossy(&text[..text.len().min(length)])
}

/// How many of the bytes the start of their text stands for. Each bad sequence has become one
/// replacement character, of another length.
pub fn length_before_decoding(bytes: &[u8], mut decoded: usize) -> usize {
    let mut length = 0;
    for chunk in bytes.utf8_chunks() {
        if decoded <= chunk.valid().len() {
            return length + decoded;
        }
        length += chunk.valid().len() + chunk.invalid().len();
        decoded -= chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
    }
    length
}
