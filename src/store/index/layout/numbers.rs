//! A list of numbers, each in as few bits as the greatest difference between them needs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::pages::LazySection;
use super::{PageWriter, Pages};

/// A number is read in one load of so many bytes, from the byte in which it begins.
const LOAD_BYTES: usize = size_of::<u64>();

#[derive(Default, Serialize, Deserialize)]
pub struct Numbers {
    least: usize,
    width: u8,
    bits: LazySection,
}

impl Numbers {
    pub fn write(numbers: impl IntoIterator<Item = usize>, out: &mut PageWriter) -> Self {
        let numbers: Vec<usize> = numbers.into_iter().collect();
        let least = numbers.iter().copied().min().unwrap_or(0);
        let spread = numbers.iter().map(|number| number - least).max().unwrap_or(0);
        let Some(highest_bit) = spread.checked_ilog2() else {
            return Self { least, ..Self::default() };
        };
        let width = highest_bit as usize + 1;
        let mut bytes = vec![0; numbers.len() * width / 8 + LOAD_BYTES];
        for (index, number) in numbers.into_iter().enumerate() {
            let bit = index * width;
            let word = load(&bytes[bit / 8..]) | ((number - least) as u64) << (bit % 8);
            bytes[bit / 8..][..LOAD_BYTES].copy_from_slice(&word.to_le_bytes());
        }
        Self { least, width: width as u8, bits: LazySection::write(&bytes, out) }
    }

    #[inline(always)]
    pub fn get(&self, pages: &Pages, index: usize) -> usize {
        self.decode(index, |range| self.bits.part(pages, range))
    }

    /// This number and the next, in one read.
    #[inline(always)]
    pub fn pair(&self, pages: &Pages, index: usize) -> [usize; 2] {
        self.decode_pair(index, self.bits.part(pages, self.bytes_of_pair(index)))
    }

    /// For each of these, reading just the pages that hold them.
    pub fn pairs(&self, pages: &Pages, indices: &[usize]) -> impl Iterator<Item = [usize; 2]> {
        let span = |index| self.bits.span_of(self.bytes_of_pair(index));
        let read = pages.read_scattered(indices.iter().copied().map(span));
        indices.iter().map(move |&index| self.decode_pair(index, read.get(span(index))))
    }

    /// For a loop over much of the list, which is read whole.
    #[inline(always)]
    pub fn reader<'n>(&'n self, pages: &Pages) -> impl Fn(usize) -> usize + use<'n> {
        let bytes = self.bits.whole(pages);
        move |index| self.decode(index, |range| bytes.get(range).unwrap_or_default())
    }

    /// Only a forged index overflows, and then any number will do.
    #[inline(always)]
    fn bit_of(&self, index: usize) -> usize {
        index.wrapping_mul(self.width.into())
    }

    #[inline(always)]
    fn bytes_of_pair(&self, index: usize) -> Range<usize> {
        self.bit_of(index) / 8..self.bit_of(index.wrapping_add(1)) / 8 + LOAD_BYTES
    }

    #[inline(always)]
    fn decode_pair(&self, index: usize, bytes: &[u8]) -> [usize; 2] {
        let first = self.bit_of(index) / 8;
        let from = |start: usize| bytes.get(start.wrapping_sub(first)..).unwrap_or_default();
        [index, index.wrapping_add(1)].map(|index| self.decode(index, |range| from(range.start)))
    }

    #[inline(always)]
    fn decode<'b>(&self, index: usize, bytes: impl FnOnce(Range<usize>) -> &'b [u8]) -> usize {
        let bit = self.bit_of(index);
        let word = load(bytes(bit / 8..bit / 8 + LOAD_BYTES));
        let mask = !u64::MAX.unbounded_shl(self.width.into());
        self.least.wrapping_add((word >> (bit % 8) & mask) as usize)
    }
}

#[inline(always)]
fn load(bytes: &[u8]) -> u64 {
    bytes.first_chunk().copied().map_or(0, u64::from_le_bytes)
}
