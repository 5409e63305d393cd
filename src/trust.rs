//! How far a program is trusted, and the bounds that follow from that.

use std::hash::{Hash, Hasher};

use crate::error::{Error, Result};
use crate::limits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Trust {
    #[default]
    Full,
    /// It reaches no file and no other program. What cannot be interrupted, such as parsing or
    /// matching a regular expression, is kept short.
    Sandboxed,
}

impl Trust {
    /// For a text of so many bytes that is about to be parsed.
    pub fn check_program(self, bytes: usize) -> Result<()> {
        let most = self.choose(usize::MAX, limits::SANDBOX_TEXT_BYTES);
        if bytes > most {
            return Err(Error::size_limit("this program is too long", most));
        }
        Ok(())
    }

    /// Of one program.
    pub fn steps(self) -> usize {
        self.choose(usize::MAX, limits::SANDBOX_STEPS)
    }

    pub fn output_bytes(self) -> usize {
        self.choose(usize::MAX, limits::SANDBOX_OUTPUT_BYTES)
    }

    /// For the rows or groups of one query.
    pub fn room(self) -> Room {
        Room(self.choose(usize::MAX, limits::SANDBOX_QUERY_BYTES))
    }

    /// Of one value.
    pub fn text_bytes(self) -> usize {
        self.choose(limits::TEXT_BYTES, limits::SANDBOX_TEXT_BYTES)
    }

    pub fn regex_bytes(self) -> usize {
        self.choose(limits::REGEX_BYTES, limits::SANDBOX_REGEX_BYTES)
    }

    pub fn pattern_bytes(self) -> usize {
        self.choose(usize::MAX, limits::SANDBOX_PATTERN_BYTES)
    }

    pub fn columns(self) -> usize {
        self.choose(usize::MAX, limits::SANDBOX_COLUMNS)
    }

    pub fn each_columns(self) -> usize {
        self.choose(limits::EACH_COLUMNS, 1)
    }

    fn choose(self, full: usize, sandboxed: usize) -> usize {
        match self {
            Self::Full => full,
            Self::Sandboxed => sandboxed,
        }
    }
}

/// The bytes that are left.
#[derive(Clone, Copy)]
pub struct Room(usize);

impl Room {
    /// A thing weighs what it gives a hasher, and a little for keeping it.
    #[inline(always)]
    pub fn take(&mut self, thing: &impl Hash) -> Result<()> {
        if self.0 == usize::MAX { Ok(()) } else { self.weigh(thing) }
    }

    fn weigh(&mut self, thing: &impl Hash) -> Result<()> {
        const KEEPING: usize = 128;
        let mut scale = Scale(KEEPING);
        thing.hash(&mut scale);
        self.0 = self.0.checked_sub(scale.0).ok_or_else(|| {
            Error::size_limit("this query holds too much", limits::SANDBOX_QUERY_BYTES)
                .with_help("ask for fewer matches or groups, or for shorter values")
        })?;
        Ok(())
    }
}

struct Scale(usize);

impl Hasher for Scale {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
