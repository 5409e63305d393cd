//! Copying a file's text piece by piece, so that what is copied keeps its bytes.

use std::io::Write;
use std::path::Path;

use super::file::left_alone;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::Input;
use crate::pgn::ReadOptions;

const PIECE_BYTES: u64 = 1 << 20;

/// The old file on its way into the new, in the encoding that it had.
pub struct Transfer<'c> {
    path: &'c Path,
    input: Input,
    out: &'c mut dyn Write,
    interrupt: &'c Interrupt,
    /// What may end in a part of a letter.
    unwritten: Vec<u8>,
    old: Spelling,
    has_added_utf8: bool,
}

/// How a text has letters past ASCII.
#[derive(Clone, Copy, Default)]
struct Spelling {
    as_utf8: bool,
    as_other_bytes: bool,
}

impl Spelling {
    fn and(self, text: &[u8]) -> Self {
        text.utf8_chunks().fold(self, |so_far, chunk| Self {
            as_utf8: so_far.as_utf8 || !chunk.valid().is_ascii(),
            as_other_bytes: so_far.as_other_bytes || !chunk.invalid().is_empty(),
        })
    }
}

impl<'c> Transfer<'c> {
    pub fn begin(
        path: &'c Path,
        options: &ReadOptions,
        out: &'c mut dyn Write,
        interrupt: &'c Interrupt,
    ) -> Result<Self> {
        let input = Input::open(path, options.encoding, interrupt)?;
        if !input.stored_as.is_reversible() {
            return Err(not_reversible(path));
        }
        out.write_all(&input.stored_as.mark())
            .map_err(|cause| Error::file("write", path, &cause))?;
        let (unwritten, old, has_added_utf8) = Default::default();
        Ok(Self { path, input, out, interrupt, unwritten, old, has_added_utf8 })
    }

    pub fn read(&mut self, length: usize) -> Result<Vec<u8>> {
        self.interrupt.check()?;
        let mut text = Vec::new();
        self.input.read_into(&mut text, length)?;
        // It stands for half a letter, which could not be written back.
        if self.input.stored_as.is_utf16()
            && memchr::memmem::find(&text, "\u{FFFD}".as_bytes()).is_some()
        {
            return Err(not_reversible(self.path));
        }
        self.old = self.old.and(&text);
        Ok(text)
    }

    /// Copies up to an offset, or to the end. Gives how many bytes of space it has left out at first.
    pub fn as_far_as(&mut self, end: u64, mut is_trimming: bool) -> Result<usize> {
        let mut trimmed = 0;
        loop {
            let piece =
                self.read(end.saturating_sub(self.input.offset()).min(PIECE_BYTES) as usize)?;
            if piece.is_empty() {
                return Ok(trimmed);
            }
            let kept = if is_trimming { piece.trim_ascii_start() } else { &piece };
            (trimmed, is_trimming) = (trimmed + piece.len() - kept.len(), kept.is_empty());
            self.put(kept)?;
        }
    }

    pub fn put_new(&mut self, new: &[u8], old: &[u8]) -> Result<()> {
        let has_utf8 = |text| Spelling::default().and(text).as_utf8;
        self.has_added_utf8 |= has_utf8(new) && !has_utf8(old);
        self.put(new)
    }

    fn put(&mut self, text: &[u8]) -> Result<()> {
        self.unwritten.extend(text);
        self.write(self.unwritten.iter().rposition(u8::is_ascii).map_or(0, |last| last + 1))
    }

    fn write(&mut self, length: usize) -> Result<()> {
        let bytes = self.input.stored_as.encode(&self.unwritten[..length]).map_err(|error| {
            error.with_better_help("`tura convert` writes the file in UTF-8, which has them all; until then, save to a new file after `encoding utf-8`".into())
        })?;
        self.out.write_all(&bytes).map_err(|cause| Error::file("write", self.path, &cause))?;
        self.unwritten.drain(..length);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        if self.has_added_utf8 && self.old.as_other_bytes && !self.old.as_utf8 {
            return Err(left_alone(self.path, "it is in another encoding than the new text")
                .with_help("name its encoding, as in `encoding latin1`, before you open it"));
        }
        self.write(self.unwritten.len())
    }
}

fn not_reversible(path: &Path) -> Error {
    left_alone(path, "its encoding might not give the other games the same bytes again")
        .with_help("`tura convert` writes it in UTF-8")
}
