//! Games from ChessBase's records. The morphy project describes the format, and `cbvault-format` knows its
//! fields, but every file is read through `io`, and every move is played by our own rules.

mod moves;
mod notes;
mod setup;
mod tags;
mod text;
mod window;

use std::sync::Arc;

use cbvault_format::cbh::{GameAnnotations, GameHeaderRef, GameMoves, annotations};
use cbvault_format::game::{GameResult as Outcome, RecordKind};

use super::{Depth, Excerpt, Header, ResolvedGame};
use crate::chess::{GameResult, Nag, Position, Tags, Timeline};
use crate::error::{Error, Result};
use crate::io::InputFile;
use crate::io::chessbase::{Base, Sister};
use crate::limits;
use moves::Codes;
use tags::TagWriter;
use window::Window;

/// A game's entry in the `.cbh` file.
#[derive(Clone, Copy)]
pub struct Record<'c> {
    file: &'c Arc<InputFile>,
    base: &'c Base,
    header: GameHeaderRef<'c>,
}

impl<'c> Record<'c> {
    /// `None` for an excerpt of anything else.
    pub fn of(excerpt: Excerpt<'c>) -> Option<Self> {
        let file = &excerpt.chunk.file;
        let (base, id) = (file.base.as_ref()?, excerpt.location().line as u32);
        Some(Self {
            file,
            base,
            header: GameHeaderRef::from_bytes(id, excerpt.bytes().try_into().ok()?),
        })
    }

    /// If not, it is deleted, a guiding text, or room for more.
    pub fn is_game(self) -> bool {
        match self.header.kind() {
            RecordKind::Unknown(_) => {
                self.header.id() <= self.base.part(Sister::Headers).table.records
            }
            kind => kind == RecordKind::Game && !self.header.is_deleted(),
        }
    }

    /// ChessBase's own numbers count what tura passes over.
    pub fn place(self, error: Error) -> Error {
        error.with_context(format_args!("record {} of {}", self.header.id(), self.file.name))
    }

    fn damaged(self, sister: Sister, what: &str) -> Error {
        let name = &self.base.part(sister).name;
        let message =
            format!("{name} is damaged: {what} of record {} cannot be read", self.header.id());
        Error::value(message).with_help("ChessBase's own check of the database may mend it")
    }

    fn result(self) -> GameResult {
        match self.header.result() {
            Outcome::WhiteWins | Outcome::WhiteWinsForfeit => GameResult::WhiteWins,
            Outcome::BlackWins | Outcome::BlackWinsForfeit => GameResult::BlackWins,
            Outcome::Draw | Outcome::DrawForfeit => GameResult::Draw,
            Outcome::Line | Outcome::BothLost | Outcome::Unknown(_) => GameResult::Unknown,
        }
    }
}

/// What the `.cbj` file adds to a record, as far as its version has it.
#[derive(Clone, Copy, Default)]
struct Extension {
    teams: [Option<u32>; 2],
    /// Where the moves and the annotations are. The record's own 32 bits do not reach past 4 GiB.
    wide_offsets: [Option<u64>; 2],
    has_title: bool,
}

impl Extension {
    fn of(bytes: &[u8]) -> Self {
        let id =
            |at: usize| u32::try_from(i32::from_be_bytes(*bytes.get(at..)?.first_chunk()?)).ok();
        let offset = |at: usize| Some(u64::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
        Self {
            teams: [0, 4].map(id),
            wide_offsets: [0x1E, 0x0C].map(offset),
            has_title: id(0x74).is_some_and(|title| title > 0),
        }
    }
}

/// A game whose tags have been read, and whose moves are ready to be played.
pub struct Opened<'d> {
    record: Record<'d>,
    pub start: Position,
    codes: &'d Codes,
    annotations: Result<Option<GameAnnotations<'d>>>,
    has_title: bool,
}

/// One for each thread. It keeps what it has lately read of one database.
#[derive(Default)]
pub struct Decoder {
    file: Option<Arc<InputFile>>,
    extensions: Window,
    moves: Window,
    annotations: Window,
    tags: TagWriter,
    codes: Codes,
}

impl Decoder {
    /// Writes the game's tags to `header`, as a [`Header`] has them.
    pub fn open<'d>(&'d mut self, record: Record<'d>, header: &mut Vec<u8>) -> Result<Opened<'d>> {
        if !self.file.as_ref().is_some_and(|file| Arc::ptr_eq(file, record.file)) {
            *self = Self { file: Some(Arc::clone(record.file)), ..Self::default() };
        }
        if record.header.kind() != RecordKind::Game {
            return Err(record.damaged(Sister::Headers, "the header"));
        }
        let extension = self.extension(record)?;
        let narrow = [record.header.moves_offset(), record.header.annotations_offset()];
        let [moves_at, annotations_at] = [0, 1].map(|index| {
            let wide = extension.wide_offsets[index].filter(|&wide| wide as u32 == narrow[index]);
            wide.unwrap_or(narrow[index].into())
        });
        let damaged = || record.damaged(Sister::Moves, "the moves");
        let part = record.base.part(Sister::Moves);
        let length = |&[_, high, middle, low]: &[u8; 4]| u32::from_be_bytes([0, high, middle, low]);
        let bytes = self.moves.record(part, moves_at, |head| length(head) as usize)?;
        let moves =
            GameMoves::parse("".as_ref(), bytes.ok_or_else(damaged)?).map_err(|_| damaged())?;
        self.codes.translate(&moves).map_err(|error| record.place(error))?;
        let start = setup::first_position(&moves, &self.codes)
            .ok_or_else(|| record.damaged(Sister::Moves, "the first position"))?;
        let annotations = (annotations_at > 0)
            .then(|| read_annotations(record, &mut self.annotations, annotations_at))
            .transpose();
        let opened = Opened {
            record,
            start,
            codes: &self.codes,
            annotations,
            has_title: extension.has_title,
        };
        self.tags.write(&opened, extension.teams, header)?;
        Ok(opened)
    }

    fn extension(&mut self, Record { base, header, .. }: Record) -> Result<Extension> {
        let Some(part) = base.optional(Sister::Extensions) else { return Ok(Extension::default()) };
        let bytes = self.extensions.row(part, header.id().wrapping_sub(1))?;
        Ok(bytes.map(Extension::of).unwrap_or_default())
    }

    pub fn game(&mut self, record: Record, depth: Depth) -> Result<ResolvedGame> {
        let mut header = Vec::new();
        let opened = self.open(record, &mut header)?;
        let pairs = Header(&header).pairs().map(|(name, value)| (name.into(), value.into()));
        Ok(opened.game(Tags::new(pairs.collect(), Some(record.result())), depth))
    }
}

fn read_annotations<'w>(
    record: Record,
    window: &'w mut Window,
    offset: u64,
) -> Result<GameAnnotations<'w>> {
    let length = |head: &[u8; annotations::HEAD]| annotations::record_size(head);
    let bytes = window.record(record.base.part(Sister::Annotations), offset, length)?;
    let parse = |bytes| GameAnnotations::parse("".as_ref(), bytes, record.header.id()).ok();
    bytes.and_then(parse).ok_or_else(|| record.damaged(Sister::Annotations, "the annotations"))
}

impl Opened<'_> {
    pub fn last_token(&self) -> GameResult {
        self.record.result()
    }

    pub fn has_variations(&self) -> bool {
        self.codes.has_variations
    }

    pub fn is_sound(&self) -> bool {
        self.annotations.is_ok()
    }

    /// Whether any annotation is on a move, and so might give its clock or its evaluation.
    pub fn has_notes_on_moves(&self) -> bool {
        self.items().any(|item| item.position >= 0)
    }

    fn items(&self) -> impl Iterator<Item = annotations::Item<'_>> {
        self.annotations.iter().flatten().flat_map(GameAnnotations::iter).flatten()
    }

    /// On a line that holds the first position. `None` if a move is not legal.
    pub fn play_main_line(&self, line: &mut Timeline) -> Option<()> {
        self.codes.play_main_line(line)
    }

    fn game(self, tags: Tags, depth: Depth) -> ResolvedGame {
        let record = self.record;
        let (mut game, stop) = self.codes.tree(self.start, depth >= Depth::Variations);
        let left_out =
            notes::annotate(&mut game, &self, stop.is_none() && depth >= Depth::Variations);
        if record.header.result() == Outcome::Line && record.header.line_evaluation() > 0 {
            notes::conclude(&mut game, Nag(record.header.line_evaluation()));
        }
        let is_cut = stop.as_ref().is_some_and(|stop| stop.is_in_main_line);
        let fault = stop.map(|stop| match stop.nesting > limits::VARIATION_DEPTH {
            true => record.place(Error::too_deeply_nested()),
            false => record.damaged(Sister::Moves, &stop.to_string()),
        });
        // Where no notes are kept, none is missed.
        let warning = left_out.warning().filter(|_| depth >= Depth::Variations);
        ResolvedGame {
            game: game.with_tags(tags),
            has_variations: self.has_variations(),
            faults: self.annotations.err().into_iter().chain(fault).collect(),
            is_cut,
            warnings: warning.map(|warning| record.place(warning)).into_iter().collect(),
        }
    }
}
