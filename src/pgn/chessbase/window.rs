//! Reading a file at any place, with few calls to the system while the places follow one another.

use positioned_io::ReadAt;

use crate::error::{Error, Result};
use crate::io::chessbase::Part;
use crate::limits;

const LEAST_BYTES: usize = 512;
const MOST_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Window {
    start: u64,
    bytes: Vec<u8>,
}

impl Window {
    /// One of a file whose records have one length. `None` if there is no such one.
    #[inline]
    pub fn row(&mut self, part: &Part, index: u32) -> Result<Option<&[u8]>> {
        if index >= part.table.records {
            return Ok(None);
        }
        self.get(part, part.table.offset_of(index), part.table.record_bytes)
    }

    /// One whose first bytes give its length. `None` if the file does not have all of it.
    #[inline]
    pub fn record<const HEAD: usize>(
        &mut self,
        part: &Part,
        offset: u64,
        length: impl FnOnce(&[u8; HEAD]) -> usize,
    ) -> Result<Option<&[u8]>> {
        match self.get(part, offset, HEAD)?.and_then(<[u8]>::first_chunk).map(length) {
            Some(length @ ..=limits::GAME_BYTES) => self.get(part, offset, length),
            _ => Ok(None),
        }
    }

    #[inline]
    fn get(&mut self, part: &Part, offset: u64, length: usize) -> Result<Option<&[u8]>> {
        let end = offset.saturating_add(length as u64);
        if end > part.size {
            return Ok(None);
        }
        if offset < self.start || end > self.start + self.bytes.len() as u64 {
            self.move_to(part, offset, length)?;
        }
        Ok(Some(&self.bytes[(offset - self.start) as usize..][..length]))
    }

    /// It grows while it moves on, and is small again after a jump.
    #[cold]
    fn move_to(&mut self, part: &Part, offset: u64, length: usize) -> Result<()> {
        let doubled = 2 * self.bytes.len();
        let goes_on = (self.start..self.start + doubled as u64).contains(&offset);
        let wanted = if goes_on { doubled.clamp(LEAST_BYTES, MOST_BYTES) } else { LEAST_BYTES };
        self.start = offset;
        self.bytes.resize((wanted.max(length) as u64).min(part.size - offset) as usize, 0);
        part.read_exact_at(offset, &mut self.bytes).map_err(|cause| {
            self.bytes.clear();
            Error::file("read", part.name.as_ref(), &cause)
        })
    }
}
