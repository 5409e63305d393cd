//! Replaying each game of a chunk: by the scanner where it can, and by the grammar where not.

use super::game::{disputed_result, tags_of};
use super::lexicon::Lexicon;
use super::scan::{Scanner, Sheet};
use super::{Chunk, Depth, Entry, Header, Kind, ResolvedMoves, notation_for, start_of};
use crate::chess::{ClockEval, GameResult, Letters, NodeId, Position, Prepared, Timeline};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::count_lines;

/// A game's main line, as far as it could be read.
#[derive(Clone, Copy)]
pub struct Replayed<'r> {
    pub header: Header<'r>,
    pub result: Option<GameResult>,
    pub timeline: &'r Timeline,
    /// Of each move from the first; those missing from the end have none.
    pub clock_eval: &'r [ClockEval],
    /// As it stands in the file. A packed game has none.
    pub text: &'r [u8],
}

impl<'r> Replayed<'r> {
    fn unplayed(header: Header<'r>, timeline: &'r Timeline) -> Self {
        Self { header, result: None, timeline, clock_eval: &[], text: &[] }
    }
}

#[derive(Debug)]
pub enum Report {
    /// The game just counted is broken.
    Fault(Error),
    /// And is broken here too.
    FurtherFault(Error),
    /// Something in the game just counted was dropped or is in doubt.
    Doubt(Error),
    /// Text that is no game.
    PassedOver(Error),
    Undecodable,
}

pub trait Visitor {
    /// Comes first for each game, however broken.
    fn count_game(&mut self);
    /// Given a game with no moves as yet, says whether they are worth reading.
    fn wants(&mut self, unplayed: &Replayed) -> bool;
    fn visit(&mut self, game: &Replayed) -> Result<()>;
    fn report(&mut self, report: Report);
}

#[derive(Clone, Copy)]
pub struct Needs {
    pub letters: Letters,
    pub depth: Depth,
    pub clock_eval: bool,
}

/// One for each thread; its memory is used again for every game.
pub struct Replayer {
    needs: Needs,
    lexicon: Lexicon,
    pub timeline: Timeline,
    moves: Vec<Prepared>,
    clock_eval: Vec<ClockEval>,
    /// Switched off by tests, to hold the two ways equal.
    pub uses_scanner: bool,
}

impl Replayer {
    pub fn new(needs: Needs) -> Self {
        let (lexicon, timeline) = (Lexicon::new(needs.letters), Timeline::new(Position::START));
        Self {
            needs,
            lexicon,
            timeline,
            moves: Vec::new(),
            clock_eval: Vec::new(),
            uses_scanner: true,
        }
    }

    pub fn walk(&mut self, chunk: &Chunk, visitor: &mut dyn Visitor) -> Result<()> {
        if !chunk.is_oversized
            && encoding_rs::Encoding::utf8_valid_up_to(&chunk.bytes) < chunk.bytes.len()
        {
            visitor.report(Report::Undecodable);
        }
        let (mut at, mut counted_to, mut line) = (0, 0, chunk.first_line);
        loop {
            if self.uses_scanner
                && !chunk.is_oversized
                && let Some(end) = self.scan(&chunk.bytes, at, visitor)?
            {
                at = end;
                continue;
            }
            let Some((range, kind)) = chunk.extent_from(at) else { return Ok(()) };
            line += count_lines(&chunk.bytes[counted_to..range.start]);
            (at, counted_to) = (range.end, range.start);
            let entry = Entry { chunk, bytes: &chunk.bytes[range], kind, line };
            match kind {
                Kind::Game => self.parse(&entry, visitor)?,
                Kind::Text => visitor.report(Report::PassedOver(entry.passed_over())),
                Kind::Remarks => {}
            }
        }
    }

    /// Where the game ends, if it was clean. If not, the visitor has been told of nothing.
    fn scan(
        &mut self,
        bytes: &[u8],
        at: usize,
        visitor: &mut dyn Visitor,
    ) -> Result<Option<usize>> {
        let mut scanner = Scanner::new(bytes, at);
        let Some((tags, start)) = scanner.tags() else { return Ok(None) };
        let header = Header(&bytes[tags.clone()]);
        self.timeline.restart(&start);
        self.clock_eval.clear();
        if !visitor.wants(&Replayed::unplayed(header, &self.timeline)) {
            return Ok(scanner
                .skip_moves()
                .map(|()| scanner.offset())
                .inspect(|_| visitor.count_game()));
        }
        self.moves.clear();
        let sheet = Sheet {
            moves: &mut self.moves,
            clock_eval: self.needs.clock_eval.then_some(&mut self.clock_eval),
        };
        let result = scanner.moves(&mut self.lexicon, sheet, self.needs.depth);
        let text = &bytes[tags.start..scanner.offset()];
        let is_disputed = || {
            header
                .get("Result")
                .is_some_and(|tag| result.is_some_and(|result| result.text() != tag))
        };
        if result.is_none()
            || text.len() > limits::GAME_BYTES
            || Prepared::play_all(&self.moves, &mut self.timeline).is_none()
            || self.needs.depth == Depth::Variations && is_disputed()
        {
            return Ok(None);
        }
        visitor.count_game();
        visitor.visit(&Replayed {
            header,
            result,
            timeline: &self.timeline,
            clock_eval: &self.clock_eval,
            text,
        })?;
        Ok(Some(scanner.offset()))
    }

    fn parse(&mut self, entry: &Entry, visitor: &mut dyn Visitor) -> Result<()> {
        visitor.count_game();
        let source = entry.source();
        let opened = entry
            .parse(&source)
            .and_then(|written| Ok((start_of(&written.tags, source.text())?, written)));
        let ((start, mut doubts), written) = match opened {
            Ok(opened) => opened,
            Err(fault) => {
                visitor.report(Report::Fault(fault.within(&source)));
                return Ok(());
            }
        };
        let tags = tags_of(&written);
        let header_text = tags.to_string();
        let header = Header(header_text.as_bytes());
        self.timeline.restart(&start);
        if self.needs.depth == Depth::Variations {
            doubts.extend(disputed_result(&written, &tags));
        }
        doubts.into_iter().for_each(|doubt| visitor.report(Report::Doubt(doubt.within(&source))));
        if !visitor.wants(&Replayed::unplayed(header, &self.timeline)) {
            return Ok(());
        }
        let notation = notation_for(&written, &[self.needs.letters]);
        let ResolvedMoves { game, result, faults, .. } =
            ResolvedMoves::of(&written.movetext, &start, source.text(), notation, self.needs.depth);
        self.timeline = game.main_line();
        self.clock_eval.clear();
        if self.needs.clock_eval {
            let nodes = game.line_from(NodeId::ROOT).skip(1);
            self.clock_eval.extend(nodes.map(|node| game.notes(node).clock_eval()));
        }
        for (index, fault) in faults.into_iter().enumerate() {
            let report = if index == 0 { Report::Fault } else { Report::FurtherFault };
            visitor.report(report(fault.within(&source)));
        }
        visitor.visit(&Replayed {
            header,
            result,
            timeline: &self.timeline,
            clock_eval: &self.clock_eval,
            text: entry.bytes,
        })
    }
}
