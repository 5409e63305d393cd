//! Cutting a stream into pieces of whole games, so that memory stays bounded and cores can share.

use std::sync::{Arc, Mutex};

use encoding_rs::Encoding;
use memchr::{memmem, memrchr_iter, memrchr2};
use serde::{Deserialize, Serialize};

use super::split::{EVENT, Extent, Extents};
use crate::error::{Error, ErrorKind, Result};
use crate::host::locked;
use crate::io::chessbase::RECORD_BYTES;
use crate::io::{Input, InputFile};
use crate::pgn::game::too_long;
use crate::pgn::{Excerpt, FileFormat, Location};
use crate::source::{Source, count_lines};
use crate::{limits, undecoded};

/// Small enough to leave room in a core's cache for the lexicon.
const CHUNK_BYTES: usize = 192 << 10;

/// How many bytes of text one of ChessBase's records is taken to stand for.
const BYTES_A_RECORD: usize = 200;

pub struct Chunk {
    pub file: Arc<InputFile>,
    pub format: FileFormat,
    pub bytes: Vec<u8>,
    /// Of its first byte in the file, as a [`Location`] counts.
    pub offset: u64,
    first_line: usize,
    /// The offset last asked about, and its line. Most games are never asked for theirs.
    counted: Mutex<(usize, usize)>,
    /// Then the bytes are only the start of one game that is past the limit.
    pub is_oversized: bool,
}

/// What is needed to read on from where a chunk began.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ChunkStart {
    offset: u64,
    line: usize,
    format: FileFormat,
    /// Of a zip archive, in which reading cannot go on from the middle.
    pub is_in_member: bool,
}

impl ChunkStart {
    pub fn location(self) -> Location {
        Location { offset: self.offset, length: 0, line: self.line }
    }
}

impl Chunk {
    pub fn at(
        location: Location,
        file: &Arc<InputFile>,
        format: FileFormat,
        bytes: Vec<u8>,
    ) -> Self {
        Self {
            file: Arc::clone(file),
            format,
            bytes,
            offset: location.offset,
            first_line: location.line,
            counted: Mutex::new((0, location.line)),
            is_oversized: false,
        }
    }

    /// The game at a place that the input has not passed.
    pub fn read_at(input: &mut Input, location: Location) -> Result<Self> {
        let bytes = input.read_at(location.offset, location.length)?;
        Ok(Self::at(location, &input.file, FileFormat::of_file(&input.file, &bytes)?, bytes))
    }

    pub fn of_text(text: &str) -> Self {
        Self::of_bytes(undecoded::bytes_of(text).into())
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        let location = Location { offset: 0, length: bytes.len(), line: 1 };
        Self::at(location, &Arc::default(), FileFormat::of_text(&bytes), bytes)
    }

    pub fn whole(&self) -> Excerpt<'_> {
        Excerpt { chunk: self, start: 0, end: self.bytes.len() }
    }

    pub fn start(&self) -> ChunkStart {
        let Self { offset, first_line: line, format, .. } = *self;
        ChunkStart { offset, line, format, is_in_member: self.file.member.is_some() }
    }

    /// With an archive's first chunk, the warning for its members that hold no games.
    pub fn other_members(&self) -> Option<&Error> {
        if self.offset == 0 { self.file.passed_over.as_ref() } else { None }
    }

    /// ChessBase's records are counted as lines.
    pub fn line_at(&self, offset: usize) -> usize {
        if self.format == FileFormat::ChessBase {
            return self.first_line + offset / RECORD_BYTES;
        }
        let mut counted = locked(&self.counted);
        let (from, line) = if counted.0 > offset { (0, self.first_line) } else { *counted };
        *counted = (offset, line + count_lines(&self.bytes[from..offset]));
        counted.1
    }

    pub fn is_undecodable(&self) -> bool {
        let is_text = !self.is_oversized && self.format != FileFormat::ChessBase;
        is_text && Encoding::utf8_valid_up_to(&self.bytes) < self.bytes.len()
    }

    pub fn oversized(&self) -> Error {
        let start = self.bytes.len() - self.bytes.trim_ascii_start().len();
        let opening = String::from_utf8_lossy(&self.bytes[start..self.bytes.len().min(start + 80)]);
        too_long()
            .at((0..0).into())
            .within(&Source::excerpt(&self.file.name, opening, self.line_at(start)))
            .with_help("is a comment left open?")
    }
}

pub struct Chunks {
    input: Input,
    size: usize,
    /// Read, but not yet handed out.
    pending: Vec<u8>,
    /// Known once something has been read.
    format: Option<FileFormat>,
    offset: u64,
    line: usize,
    state: State,
}

enum State {
    Reading,
    InOversizedGame,
    /// With the file, or with one member of an archive.
    Done,
    /// The archive has ended too soon, and its whole games have been handed out.
    CutShort(Error),
    Failed,
}

impl Chunks {
    pub fn new(input: Input) -> Self {
        Self::of_size(input, CHUNK_BYTES)
    }

    /// From where a chunk began when the file was shorter.
    pub fn resumed(mut input: Input, start: ChunkStart) -> Result<Self> {
        let ChunkStart { offset, line, format, .. } = start;
        if offset == 0 {
            return Ok(Self::new(input));
        }
        input.skip_to(offset)?;
        Ok(Self { offset, line, format: Some(format), ..Self::new(input) })
    }

    /// With about one game in each chunk.
    #[must_use]
    pub fn game_by_game(self) -> Self {
        Self { size: 256, ..self }
    }

    pub fn of_size(input: Input, size: usize) -> Self {
        Self {
            input,
            size,
            pending: Vec::new(),
            format: None,
            offset: 0,
            line: 1,
            state: State::Reading,
        }
    }

    fn format(&self) -> FileFormat {
        self.format.unwrap_or_default()
    }

    fn read(&mut self) -> Result<Option<Chunk>> {
        if let State::CutShort(error) = &self.state {
            return Err(error.clone());
        }
        loop {
            if let Some(chunk) = self.read_in_member()? {
                return Ok(Some(chunk));
            }
            if !self.input.next_member()? {
                return Ok(None);
            }
            self.format = None;
            self.line = 1;
            self.state = State::Reading;
        }
    }

    fn last_boundary(&self) -> Option<usize> {
        match self.format() {
            FileFormat::Pgn => last_game_boundary(&self.pending),
            FileFormat::ChessBase => Some(self.pending.len()),
            FileFormat::Positions | FileFormat::Puzzles => {
                // The last byte may be half of a line end.
                memrchr2(b'\n', b'\r', &self.pending[..self.pending.len() - 1]).map(|end| end + 1)
            }
        }
    }

    /// In text that stops at any place.
    fn end_of_whole_games(&self) -> usize {
        if self.format() != FileFormat::Pgn {
            return memrchr2(b'\n', b'\r', &self.pending).map_or(0, |end| end + 1);
        }
        Extents::new(&self.pending, 0)
            .last()
            .map_or(0, |last| if last.has_result { last.range.end } else { last.range.start })
    }

    fn read_in_member(&mut self) -> Result<Option<Chunk>> {
        if matches!(self.state, State::InOversizedGame) {
            self.skip_to_next_event()?;
        }
        // Each try reads twice as much, so a long game is not split again and again.
        let records = (self.size / BYTES_A_RECORD).max(1);
        let mut wanted =
            if self.input.file.base.is_some() { records * RECORD_BYTES } else { self.size };
        while matches!(self.state, State::Reading) {
            let outcome = self.input.read_into(&mut self.pending, wanted);
            if self.format.is_none() && !self.pending.is_empty() {
                self.format = Some(FileFormat::of_file(&self.input.file, &self.pending)?);
            }
            let count = match outcome {
                Err(error) if error.kind() == ErrorKind::Incomplete => {
                    self.state = State::CutShort(error);
                    let cut = self.end_of_whole_games();
                    return Ok(Some(self.hand_out(cut, false)));
                }
                other => other?,
            };
            if count < wanted {
                self.state = State::Done;
            } else if let Some(cut) = self.last_boundary() {
                return Ok(Some(self.hand_out(cut, false)));
            } else if self.pending.len() > limits::GAME_BYTES {
                if self.format() != FileFormat::Pgn {
                    let what =
                        format!("line {} of {} is too long", self.line, self.input.file.name);
                    return Err(Error::size_limit(&what, limits::GAME_BYTES));
                }
                return Ok(Some(self.hand_out_long()));
            }
            wanted = self.pending.len().min(limits::GAME_BYTES / 4);
        }
        Ok((!self.pending.is_empty()).then(|| self.hand_out(self.pending.len(), false)))
    }

    /// With no safe boundary in this much text, the first extent either ends or is too long.
    fn hand_out_long(&mut self) -> Chunk {
        let mut extents = Extents::new(&self.pending, 0);
        match (extents.next(), extents.next()) {
            (None, _) => self.hand_out(self.pending.len(), false),
            (_, Some(second)) => self.hand_out(second.range.start, false),
            (Some(first), None) if first.range.len() <= limits::GAME_BYTES => self.hand_out(
                if first.range.start > 0 { first.range.start } else { first.range.end },
                false,
            ),
            (Some(_), None) => {
                self.state = State::InOversizedGame;
                self.hand_out(self.pending.len() - EVENT.len(), true)
            }
        }
    }

    fn hand_out(&mut self, cut: usize, is_oversized: bool) -> Chunk {
        let format = self.format();
        // Parted, the two bytes of one line end would count as two.
        let cut = cut + usize::from(cut > 0 && self.pending[cut - 1..].starts_with(b"\r\n"));
        let rest = self.pending.split_off(cut);
        let bytes = std::mem::replace(&mut self.pending, rest);
        let location = Location { offset: self.offset, length: bytes.len(), line: self.line };
        self.offset += bytes.len() as u64;
        self.line += if format == FileFormat::ChessBase {
            bytes.len() / RECORD_BYTES
        } else {
            count_lines(&bytes)
        };
        Chunk { is_oversized, ..Chunk::at(location, &self.input.file, format, bytes) }
    }

    fn skip_to_next_event(&mut self) -> Result<()> {
        while matches!(self.state, State::InOversizedGame) {
            let is_over = self.input.read_into(&mut self.pending, CHUNK_BYTES)? == 0;
            let next =
                memmem::find_iter(&self.pending, EVENT).find(|&at| starts_line(&self.pending, at));
            let (cut, state) = match next {
                Some(at) => (at, State::Reading),
                None if is_over => (self.pending.len(), State::Done),
                None => (self.pending.len() - EVENT.len(), State::InOversizedGame),
            };
            self.hand_out(cut, true);
            self.state = state;
        }
        Ok(())
    }
}

impl Iterator for Chunks {
    type Item = Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        if matches!(self.state, State::Failed) {
            return None;
        }
        self.read().inspect_err(|_| self.state = State::Failed).transpose()
    }
}

fn starts_line(bytes: &[u8], at: usize) -> bool {
    at > 0 && matches!(bytes[at - 1], b'\n' | b'\r')
}

/// The start of a late extent, such that more text could not move it.
fn last_game_boundary(bytes: &[u8]) -> Option<usize> {
    // Whatever came before, the splitter's state after such a line is the same, so it can start there.
    let events = memrchr_iter(b'"', bytes).filter(|&quote| bytes[..=quote].ends_with(EVENT));
    let mut lines =
        events.map(|quote| quote + 1 - EVENT.len()).filter(|&at| starts_line(bytes, at));
    let (restart, mut extents) = (lines.nth(2), Vec::<Extent>::new());
    for extent in Extents::new(bytes, restart.unwrap_or(0)) {
        let next = bytes.len() - bytes[extent.range.end..].trim_ascii_start().len();
        // After a restart, even the first boundary is a late one.
        if restart.is_some() && !extent.leans_on_next && bytes[next..].starts_with(EVENT) {
            return Some(next);
        }
        extents.push(extent);
    }
    // The last extent may be cut anywhere, even inside the token that ends the one before it.
    let settled = &extents[..extents.len().checked_sub(1)?];
    settled.windows(2).rev().find(|pair| !pair[0].leans_on_next).map(|pair| pair[1].range.start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_is_nearly_full_wherever_its_games_begin() {
        for gap in ["\n\n", "\n\n ", " "] {
            let text = format!("[Event \"a\"]\n\n1. e4 e5 1-0{gap}").repeat(1_000);
            let chunks = Chunks::of_size(Input::of_bytes("a.pgn", text.as_bytes()), 1_000);
            assert!(chunks.count() <= text.len() / 800, "{gap:?}");
        }
    }
}
