//! Where a game was read, and what shows that it is still there.

use std::path::PathBuf;

use twox_hash::XxHash3_64;

use crate::error::{Error, ErrorKind, Result};
use crate::ops::write::margins::Margins;
use crate::pgn::{Chunk, FileFormat, Loaded, ReadOptions, ResolvedGame};
use crate::store::{Collection, GameNumber, Stamp};

/// A game as it has come from its file.
pub struct Fetched {
    pub loaded: Loaded,
    pub origin: Origin,
}

impl Fetched {
    /// The warnings that no search has given, since only a whole game shows what PGN cannot hold.
    pub fn left_out(&self) -> impl Iterator<Item = Error> {
        self.loaded.warnings.iter().filter(|it| it.kind() == ErrorKind::LeftOut).cloned()
    }
}

#[derive(Clone)]
pub struct Origin {
    pub path: PathBuf,
    /// Of the game in that file.
    pub number: usize,
    /// A pipe has none.
    pub stamp: Option<Stamp>,
    pub options: ReadOptions,
    pub(in crate::ops) offset: u64,
    pub(in crate::ops) text: TextPrint,
    pub(in crate::ops) format: FileFormat,
    pub(in crate::ops) line_end: &'static str,
    pub(in crate::ops) margins: Option<Margins>,
    /// Why some of its text is not in the game that was read.
    pub(in crate::ops) loss: Option<Error>,
}

/// Enough to know a text again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TextPrint {
    pub length: usize,
    hash: u64,
}

impl TextPrint {
    pub fn of(text: &[u8]) -> Self {
        Self { length: text.len(), hash: XxHash3_64::oneshot(text) }
    }
}

impl Origin {
    /// The chunk holds that game and no more.
    pub fn of(collection: &Collection, number: GameNumber, chunk: &Chunk) -> Self {
        let file = &collection.files()[number.file];
        let has = |byte| chunk.bytes.contains(&byte);
        Self {
            path: file.path.clone(),
            number: number.in_file,
            stamp: file.stamp,
            options: collection.options().clone(),
            offset: chunk.offset,
            text: TextPrint::of(&chunk.bytes),
            format: chunk.format,
            line_end: match (has(b'\r'), has(b'\n')) {
                (true, true) => "\r\n",
                (true, false) => "\r",
                (false, _) => "\n",
            },
            margins: Margins::of(chunk, collection.options()),
            loss: None,
        }
    }

    #[must_use]
    pub(super) fn read_as(self, game: &ResolvedGame) -> Self {
        // Warnings of other kinds are about what the text means, and all of it is kept.
        let passed_over = game.warnings.iter().find(|warning| warning.kind() == ErrorKind::Syntax);
        Self { loss: game.faults.last().or(passed_over).cloned(), ..self }
    }

    /// Fails if its file is of a kind that is only read.
    pub(in crate::ops) fn check_is_written(&self) -> Result<()> {
        if self.format.is_written() { Ok(()) } else { Err(crate::io::only_read(&self.path)) }
    }

    /// As `game 3 of a.pgn`.
    pub fn name(&self) -> String {
        format!("game {} of {}", self.number, crate::io::name_of(&self.path))
    }
}
