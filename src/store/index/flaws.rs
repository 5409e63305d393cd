//! What a scan of a file would report. An index keeps the text rather than the message, and has the
//! one reader read it again, so that it cannot report anything else.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::io::InputFile;
use crate::pgn::{Chunk, Excerpt, FileFormat, Location};

#[derive(Serialize, Deserialize)]
pub struct Flaw {
    /// Within its block.
    pub games_before: usize,
    /// Of a zip archive.
    pub member: Option<String>,
    pub kind: FlawKind,
}

#[derive(Serialize, Deserialize)]
pub enum FlawKind {
    /// A game with a fault or a warning.
    Game(KeptText),
    /// Text that is no game.
    Text(KeptText),
    Undecodable,
    /// The archive has members that hold no games.
    OtherMembers,
}

#[derive(Serialize, Deserialize)]
pub struct KeptText {
    location: Location,
    format: FileFormat,
    is_oversized: bool,
    bytes: Vec<u8>,
}

impl Flaw {
    /// Those of the chunk as a whole.
    pub fn of_chunk(chunk: &Chunk) -> Vec<Self> {
        let mut kinds = Vec::new();
        if chunk.is_undecodable() {
            kinds.push(FlawKind::Undecodable);
        }
        if chunk.other_members().is_some() {
            kinds.push(FlawKind::OtherMembers);
        }
        kinds.into_iter().map(|kind| Self::new(kind, chunk, 0)).collect()
    }

    pub fn of_game(game: Excerpt, games_before: usize) -> Self {
        Self::new(FlawKind::Game(KeptText::of(game)), game.chunk, games_before)
    }

    pub fn of_text(text: Excerpt, games_before: usize) -> Self {
        Self::new(FlawKind::Text(KeptText::of(text)), text.chunk, games_before)
    }

    fn new(kind: FlawKind, chunk: &Chunk, games_before: usize) -> Self {
        Self { games_before, member: chunk.file.member.clone(), kind }
    }

    /// For one that was read from a block of so many games.
    pub fn is_plausible(&self, games: usize) -> bool {
        let has_place = match &self.kind {
            FlawKind::Game(text) | FlawKind::Text(text) => {
                Location { length: 0, ..text.location }.is_plausible()
            }
            FlawKind::Undecodable | FlawKind::OtherMembers => true,
        };
        has_place && self.games_before <= games
    }

    pub fn is_undecodable(&self) -> bool {
        matches!(self.kind, FlawKind::Undecodable)
    }
}

impl KeptText {
    fn of(excerpt: Excerpt) -> Self {
        let Chunk { format, is_oversized, .. } = *excerpt.chunk;
        Self { location: excerpt.location(), format, is_oversized, bytes: excerpt.bytes().to_vec() }
    }

    /// Its place in the file, if it means nothing without the rest: a row's header, or a record's sisters.
    pub fn place_unless_complete(&self) -> Option<Location> {
        let leans_on_file = matches!(self.format, FileFormat::Puzzles | FileFormat::ChessBase);
        Some(self.location).filter(|location| leans_on_file && location.is_plausible())
    }

    pub fn into_chunk(self, file: InputFile) -> Chunk {
        let mut chunk = Chunk::at(self.location, &Arc::new(file), self.format, self.bytes);
        chunk.is_oversized = self.is_oversized;
        chunk
    }
}
