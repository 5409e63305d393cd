//! Going through a chunk, from one game or other piece of it to the next.

use memchr::memchr2;

use super::split::{Extents, SegmentKind};
use crate::io::chessbase::RECORD_BYTES;
use crate::pgn::chessbase::Record;
use crate::pgn::{Chunk, Excerpt, FileFormat, epd, puzzles};

/// How far into a chunk reading has come.
#[derive(Clone)]
pub struct Cursor<'c> {
    pub(super) chunk: &'c Chunk,
    pub(super) at: usize,
}

impl<'c> Cursor<'c> {
    pub fn new(chunk: &'c Chunk) -> Self {
        Self { chunk, at: 0 }
    }

    /// How many games [`Reader::next`](super::Reader::next) would give.
    pub fn count_games(mut self) -> usize {
        let segments = std::iter::from_fn(|| self.next_extent());
        segments.filter(|(_, kind)| matches!(kind, SegmentKind::Game)).count()
    }

    pub(super) fn take(&mut self, start: usize, end: usize) -> Excerpt<'c> {
        self.at = end;
        Excerpt { chunk: self.chunk, start, end }
    }

    fn next_line(&mut self) -> Option<(Excerpt<'c>, SegmentKind)> {
        let bytes = &self.chunk.bytes;
        let start =
            self.at + bytes[self.at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let end =
            memchr2(b'\n', b'\r', &bytes[start..]).map_or(bytes.len(), |length| start + length);
        let line = self.take(start, end);
        let is_blank = match self.chunk.format {
            FileFormat::Puzzles => puzzles::is_no_row(line.bytes(), &self.chunk.file.first_line),
            _ if bytes[start].is_ascii_alphanumeric() => false,
            _ => epd::is_blank(&String::from_utf8_lossy(line.bytes())),
        };
        Some((line, if is_blank { SegmentKind::Remarks } else { SegmentKind::Game }))
    }

    fn next_record(&mut self) -> Option<(Excerpt<'c>, SegmentKind)> {
        let end = Some(self.at + RECORD_BYTES).filter(|&end| end <= self.chunk.bytes.len())?;
        let excerpt = self.take(self.at, end);
        let is_game = Record::of(excerpt)?.is_game();
        Some((excerpt, if is_game { SegmentKind::Game } else { SegmentKind::Remarks }))
    }

    pub(super) fn next_extent(&mut self) -> Option<(Excerpt<'c>, SegmentKind)> {
        let bytes = &self.chunk.bytes;
        if self.chunk.is_oversized {
            return (self.at == 0).then(|| (self.take(0, bytes.len()), SegmentKind::Game));
        }
        match self.chunk.format {
            FileFormat::Positions | FileFormat::Puzzles => self.next_line(),
            FileFormat::ChessBase => self.next_record(),
            FileFormat::Pgn => {
                let extent = Extents::new(bytes, self.at).next()?;
                Some((self.take(extent.range.start, extent.range.end), extent.kind))
            }
        }
    }
}
