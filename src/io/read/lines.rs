//! Reading a file one line at a time.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::io::Input;
use crate::source::Source;
use crate::{limits, undecoded};

const BLOCK_BYTES: usize = 64 << 10;

/// The lines of a file, each as a source that knows its number.
pub struct LineReader {
    input: Input,
    buffer: Vec<u8>,
    at: usize,
    number: usize,
}

impl LineReader {
    pub fn new(input: Input) -> Self {
        Self { input, buffer: Vec::new(), at: 0, number: 0 }
    }

    fn read(&mut self) -> Result<Option<Arc<Source>>> {
        let end = loop {
            // One byte more must be there, to tell a carriage return alone from one before a line feed.
            let end =
                memchr::memchr2(b'\n', b'\r', &self.buffer[self.at..]).map(|end| self.at + end);
            if let Some(end) = end.filter(|end| end + 1 < self.buffer.len()) {
                break end;
            }
            if self.buffer.len() - self.at > limits::GAME_BYTES {
                let what =
                    format!("line {} of {} is too long", self.number + 1, self.input.file.name);
                return Err(Error::size_limit(&what, limits::GAME_BYTES));
            }
            let end = end.unwrap_or(self.buffer.len()) - self.at;
            self.buffer.drain(..std::mem::take(&mut self.at));
            if self.input.read_into(&mut self.buffer, BLOCK_BYTES)? == 0 {
                if !self.buffer.is_empty() {
                    break end;
                }
                if !self.input.next_member()? {
                    return Ok(None);
                }
                self.number = 0;
            }
        };
        self.number += 1;
        let text = undecoded::text_of(&self.buffer[self.at..end]);
        let line = Source::excerpt(&self.input.file.name, text, self.number);
        self.at = self
            .buffer
            .len()
            .min(end + if self.buffer[end..].starts_with(b"\r\n") { 2 } else { 1 });
        Ok(Some(line))
    }
}

impl Iterator for LineReader {
    type Item = Result<Arc<Source>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
