//! Games from ChessBase's records, as the documents of the morphy project describe them.

mod annotations;
mod cipher;
mod men;
mod moves;
mod notes;
mod record;
mod setup;
mod tags;
mod text;
mod window;

pub use record::Record;

use std::sync::Arc;

use super::{Depth, Header, Needs, ResolvedGame};
use crate::chess::{Game, GameResult, Nag, Position, Tags, Timeline};
use crate::error::{Error, Result};
use crate::io::InputFile;
use crate::io::chessbase::Sister;
use crate::limits;
use annotations::Annotations;
use moves::Codes;
use record::{Extension, Field, is_wiped, number};
use setup::StoredMoves;
use tags::TagWriter;
use window::Window;

/// A game whose tags have been read, and whose moves are ready to be played.
pub struct Opened<'d> {
    record: Record<'d>,
    pub start: Position,
    codes: &'d Codes,
    annotations: Result<Annotations<'d>>,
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
        if !record.is_used() {
            return Err(record.damaged(Sister::Headers, "the header"));
        }
        let extension = self.extension(record)?;
        let (moves_at, annotations_at) = extension.offsets(record);
        let length = |head: &[u8; 4]| number(&head[1..]) as usize;
        let bytes = self.moves.record(record.base.part(Sister::Moves), moves_at, length)?;
        let moves = bytes
            .and_then(StoredMoves::of)
            .ok_or_else(|| record.damaged(Sister::Moves, "the moves"))?;
        self.codes.read(moves.encoding, moves.codes).map_err(|error| record.place(error))?;
        let start = moves
            .first_position(&self.codes)
            .ok_or_else(|| record.damaged(Sister::Moves, "the first position"))?;
        let annotations = match annotations_at {
            Some(offset) => read_annotations(record, &mut self.annotations, offset),
            None => Ok(Annotations::default()),
        };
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

    fn extension(&mut self, record @ Record { base, id, .. }: Record) -> Result<Extension> {
        let Some(part) = base.optional(Sister::Extensions) else { return Ok(Extension::default()) };
        let bytes = self.extensions.row(part, id.wrapping_sub(1))?;
        let has_teams =
            || base.optional(Sister::Teams).is_some_and(|teams| teams.table.records > 0);
        // An old version's record holds only the teams, and both may be the first.
        if bytes.is_some_and(|bytes| bytes.len() > 8 && is_wiped(bytes)) && has_teams() {
            return Err(record.damaged(Sister::Extensions, "the teams"));
        }
        Ok(bytes.map(Extension::of).unwrap_or_default())
    }

    pub fn game(&mut self, record: Record, depth: Depth) -> Result<ResolvedGame> {
        let mut header = Vec::new();
        let opened = self.open(record, &mut header)?;
        let tags = Header(&header).tags(Some(opened.last_token()));
        let line = &mut Timeline::new(opened.start);
        Ok(opened.game(tags, depth, line))
    }
}

fn read_annotations<'w>(
    record: Record,
    window: &'w mut Window,
    offset: u64,
) -> Result<Annotations<'w>> {
    let bytes =
        window.record(record.base.part(Sister::Annotations), offset, annotations::record_length)?;
    let annotations = bytes.and_then(|bytes| Annotations::of(bytes, record.id));
    annotations.ok_or_else(|| record.damaged(Sister::Annotations, "the annotations"))
}

impl Opened<'_> {
    pub fn last_token(&self) -> GameResult {
        self.record.outcome().last_token()
    }

    pub fn has_variations(&self) -> bool {
        self.codes.has_variations
    }

    /// Whether it has no more than its tags and its main line.
    pub fn is_bare(&self) -> bool {
        let has_marks = self.has_title || self.record.get(Field::VERDICT) > 0;
        !self.has_variations()
            && !has_marks
            && self.annotations().all(|it| tags::tag_of(it).is_some())
    }

    fn annotations(&self) -> Annotations<'_> {
        self.annotations.as_ref().copied().unwrap_or_default()
    }

    /// Plays the main line, on a line that holds the first position. `None` if a reader with these needs must have
    /// more than that, or must hear of something.
    pub fn play(&self, needs: Needs, line: &mut Timeline) -> Option<()> {
        let has_notes = || self.annotations().any(|annotation| annotation.node > 0);
        if self.annotations.is_err() || needs.clock_eval && has_notes() {
            return None;
        }
        let is_deep = needs.depth >= Depth::Variations;
        if is_deep && !notes::keeps_all(self) {
            return None;
        }
        self.codes.play(line, is_deep, None).ok()
    }

    /// As [`Self::play`], for the whole tree.
    pub fn sound_tree(self, tags: Tags, line: &mut Timeline) -> Option<Game> {
        let ResolvedGame { game, faults, warnings, .. } = self.game(tags, Depth::Tree, line);
        (faults.is_empty() && warnings.is_empty()).then_some(game)
    }

    fn game(self, tags: Tags, depth: Depth, line: &mut Timeline) -> ResolvedGame {
        let (record, mut game) = (self.record, Game::new(self.start, Tags::default()));
        game.reserve(self.codes.list.len());
        let stop = self.codes.play(line, depth >= Depth::Variations, Some(&mut game)).err();
        let left_out =
            notes::annotate(&mut game, &self, stop.is_none() && depth >= Depth::Variations);
        if let (GameResult::Unknown, verdict @ 1..) =
            (self.last_token(), record.get(Field::VERDICT))
        {
            notes::conclude(&mut game, Nag(verdict as u8));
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
