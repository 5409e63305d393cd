//! A list of byte strings, which can be read whole or a few at a time.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::pages::LazySection;
use super::{ByteRange, Numbers, PageWriter, Pages};

#[derive(Default, Serialize, Deserialize)]
pub struct Records {
    count: usize,
    /// One more than there are records.
    bounds: Numbers,
    bytes: LazySection,
}

impl Records {
    pub fn write(records: impl IntoIterator<Item: AsRef<[u8]>>, out: &mut PageWriter) -> Self {
        let mut bytes = Vec::new();
        let mut bounds = vec![0];
        for record in records {
            bytes.extend_from_slice(record.as_ref());
            bounds.push(bytes.len());
        }
        Self {
            count: bounds.len() - 1,
            bounds: Numbers::write(bounds, out),
            bytes: LazySection::write(&bytes, out),
        }
    }

    /// For a list in which at most one is empty, so that its block bounds what a forged one can claim.
    pub fn len(&self, pages: &Pages) -> usize {
        self.count.min(pages.len() + 1)
    }

    #[inline(always)]
    fn range(&self, pages: &Pages, index: usize) -> Range<usize> {
        let [start, end] = self.bounds.pair(pages, index);
        start..end
    }

    /// Where a record is in its block.
    #[inline(always)]
    pub fn span(&self, pages: &Pages, index: usize) -> ByteRange {
        let range = self.range(pages, index);
        ByteRange { start: self.bytes.span.start.saturating_add(range.start), length: range.len() }
    }

    /// Where they all are.
    pub fn whole(&self) -> ByteRange {
        self.bytes.span
    }

    #[inline(always)]
    pub fn get(&self, pages: &Pages, index: usize) -> &[u8] {
        self.bytes.part(pages, self.range(pages, index))
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use positioned_io::ReadAt;

    use super::*;
    use crate::store::index::layout::Storage;

    struct Counting(Vec<u8>, AtomicUsize);

    impl ReadAt for Counting {
        fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
            self.1.fetch_add(buffer.len(), Ordering::Relaxed);
            self.0.read_at(offset, buffer)
        }
    }

    #[test]
    fn a_few_records_cost_a_few_pages_and_all_cost_little_more_than_the_whole() {
        let record = |index: usize| format!("record {index}");
        let mut out = PageWriter::default();
        let records = Records::write((0..30_000).map(record), &mut out);
        let (bytes, extent) = out.finish();
        let (size, counting) = (bytes.len(), Arc::new(Counting(bytes, 0.into())));
        let pages = &Pages::new(&(Arc::clone(&counting) as Storage), extent);
        let bytes_read_for = |indices: Vec<usize>| {
            for index in indices {
                assert_eq!(records.get(pages, index), record(index).as_bytes());
            }
            counting.1.load(Ordering::Relaxed)
        };
        assert!(bytes_read_for(vec![0, 15_000, 29_999]) < size / 25);
        assert!(bytes_read_for((0..30_000).collect()) < size + size / 4);
    }
}
