//! A game's entry in the `.cbh` file, and what the `.cbj` file adds to it.

use std::sync::Arc;

use crate::chess::GameResult;
use crate::error::Error;
use crate::io::InputFile;
use crate::io::chessbase::{Base, RECORD_BYTES, Sister};
use crate::pgn::Excerpt;

const IS_USED: u8 = 1;
const IS_TEXT: u8 = 2;
const IS_DELETED: u8 = 0x80;

#[derive(Clone, Copy)]
pub struct Record<'c> {
    pub(super) file: &'c Arc<InputFile>,
    pub(super) base: &'c Base,
    /// From 1.
    pub(super) id: u32,
    bytes: &'c [u8; RECORD_BYTES],
}

/// Where each is, and how many bytes it has.
#[derive(Clone, Copy)]
pub(super) struct Field(usize, usize);

impl Field {
    pub const MOVES: Self = Self(0x01, 4);
    pub const ANNOTATIONS: Self = Self(0x05, 4);
    pub const WHITE: Self = Self(0x09, 3);
    pub const BLACK: Self = Self(0x0C, 3);
    pub const TOURNAMENT: Self = Self(0x0F, 3);
    pub const ANNOTATOR: Self = Self(0x12, 3);
    pub const SOURCE: Self = Self(0x15, 3);
    pub const DATE: Self = Self(0x18, 3);
    const RESULT: Self = Self(0x1B, 1);
    /// Of a line that is no game, as a glyph.
    pub const VERDICT: Self = Self(0x1C, 1);
    pub const ROUND: Self = Self(0x1D, 1);
    pub const SUBROUND: Self = Self(0x1E, 1);
    pub const WHITE_ELO: Self = Self(0x1F, 2);
    pub const BLACK_ELO: Self = Self(0x21, 2);
    pub const ECO: Self = Self(0x23, 2);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Played(GameResult),
    Forfeited(GameResult),
    BothLost,
}

impl Outcome {
    pub fn last_token(self) -> GameResult {
        match self {
            Self::Played(result) | Self::Forfeited(result) => result,
            Self::BothLost => GameResult::Unknown,
        }
    }
}

/// With its highest byte first.
#[inline]
pub(super) fn number(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

/// No record is all zeros, but a copy that was broken off leaves them.
pub(super) fn is_wiped(record: &[u8]) -> bool {
    record.iter().all(|&byte| byte == 0)
}

impl<'c> Record<'c> {
    /// `None` for an excerpt of anything else.
    pub fn of(excerpt: Excerpt<'c>) -> Option<Self> {
        let file = &excerpt.chunk.file;
        let (base, bytes) = (file.base.as_ref()?, excerpt.bytes().try_into().ok()?);
        Some(Self { file, base, id: excerpt.location().line as u32, bytes })
    }

    /// If not, it is deleted, a guiding text, or room for more.
    pub fn is_game(self) -> bool {
        match self.is_used() {
            true => self.bytes[0] & (IS_TEXT | IS_DELETED) == 0,
            false => self.id <= self.base.part(Sister::Headers).table.records,
        }
    }

    pub(super) fn is_used(self) -> bool {
        self.bytes[0] & IS_USED != 0
    }

    #[inline]
    pub(super) fn get(self, Field(at, length): Field) -> u32 {
        number(&self.bytes[at..at + length])
    }

    pub(super) fn outcome(self) -> Outcome {
        const RESULTS: [GameResult; 3] =
            [GameResult::BlackWins, GameResult::Draw, GameResult::WhiteWins];
        match self.get(Field::RESULT) as usize {
            played @ 0..=2 => Outcome::Played(RESULTS[played]),
            forfeited @ 4..=6 => Outcome::Forfeited(RESULTS[forfeited - 4]),
            7 => Outcome::BothLost,
            _ => Outcome::Played(GameResult::Unknown),
        }
    }

    /// ChessBase's own numbers count what tura passes over.
    pub fn place(self, error: Error) -> Error {
        error.with_context(format_args!("record {} of {}", self.id, self.file.name))
    }

    pub(super) fn damaged(self, sister: Sister, what: &str) -> Error {
        let name = &self.base.part(sister).name;
        Error::value(format!("{name} is damaged: {what} of record {} cannot be read", self.id))
            .with_help("ChessBase's own check of the database may mend it")
    }
}

/// What the `.cbj` file adds to a record, as far as its version has it.
#[derive(Clone, Copy, Default)]
pub(super) struct Extension {
    pub teams: [Option<u32>; 2],
    /// Where the moves and the annotations are. The record's own 32 bits do not reach past 4 GiB.
    wide_offsets: [Option<u64>; 2],
    pub has_title: bool,
}

impl Extension {
    pub fn of(bytes: &[u8]) -> Self {
        let id =
            |at: usize| u32::try_from(i32::from_be_bytes(*bytes.get(at..)?.first_chunk()?)).ok();
        let offset = |at: usize| Some(u64::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
        Self {
            teams: [0, 4].map(id),
            wide_offsets: [0x1E, 0x0C].map(offset),
            has_title: id(0x74).is_some_and(|title| title > 0),
        }
    }

    /// Those of the moves, and of any annotations.
    pub fn offsets(self, record: Record) -> (u64, Option<u64>) {
        let offset = |field, wide: Option<u64>| {
            let narrow = record.get(field);
            wide.filter(|&wide| wide as u32 == narrow).unwrap_or(narrow.into())
        };
        let annotations = offset(Field::ANNOTATIONS, self.wide_offsets[1]);
        (offset(Field::MOVES, self.wide_offsets[0]), (annotations > 0).then_some(annotations))
    }
}
