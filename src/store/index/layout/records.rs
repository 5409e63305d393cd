//! A list of byte strings, which can be read whole or a few at a time.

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

    /// Where these records are in their block.
    pub fn spans(&self, pages: &Pages, indices: &[usize]) -> Vec<ByteRange> {
        let span = |[start, end]: [usize; 2]| self.bytes.span_of(start..end);
        self.bounds.pairs(pages, indices).map(span).collect()
    }

    #[inline(always)]
    pub fn get(&self, pages: &Pages, index: usize) -> &[u8] {
        let [start, end] = self.bounds.pair(pages, index);
        self.bytes.part(pages, start..end)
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

    fn record(index: usize) -> String {
        format!("record {index}")
    }

    /// With a function that gives the share of their bytes that has been read.
    fn stored() -> (Records, Pages, impl Fn() -> f64) {
        let mut out = PageWriter::default();
        let records = Records::write((0..30_000).map(record), &mut out);
        let (bytes, extent) = out.finish();
        let counting = Arc::new(Counting(bytes, 0.into()));
        let pages = Pages::new(&(Arc::clone(&counting) as Storage), extent);
        (records, pages, move || {
            counting.1.load(Ordering::Relaxed) as f64 / counting.0.len() as f64
        })
    }

    #[test]
    fn a_few_records_cost_a_few_pages_and_all_cost_little_more_than_the_whole() {
        let (records, pages, share_read) = stored();
        let read = |index| assert_eq!(records.get(&pages, index), record(index).as_bytes());
        [0, 15_000, 29_999].into_iter().for_each(read);
        assert!(share_read() < 0.02);
        (0..30_000).for_each(read);
        assert!(share_read() < 1.35);
    }

    #[test]
    fn records_that_lie_together_cost_only_their_pages_when_read_at_once() {
        let (records, pages, share_read) = stored();
        let indices: Vec<usize> = [29_999, 0].into_iter().chain((9_000..9_600).rev()).collect();
        let spans = records.spans(&pages, &indices);
        let read = pages.read_scattered(spans.iter().copied());
        for (index, span) in indices.into_iter().zip(spans) {
            assert_eq!(read.get(span), record(index).as_bytes());
        }
        assert!(share_read() < 0.05);
    }
}
