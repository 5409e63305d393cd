//! A block's bytes, in pages with a checksum each, so that a search reads and checks only what it needs.

use std::io;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use positioned_io::ReadAt;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

/// Reading less takes hardly less time.
const PAGE_BYTES: usize = 1 << 10;
/// Each follows its page, so that one call reads both.
const CHECKSUM_BYTES: usize = size_of::<u32>();
const STORED_PAGE_BYTES: usize = PAGE_BYTES + CHECKSUM_BYTES;
/// One more call to read costs as much as so many more pages.
const PAGES_A_CALL: usize = 4;

/// An index's bytes, in a file or in memory.
pub type Storage = Arc<dyn ReadAt + Send + Sync>;

/// Some bytes of a block.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ByteRange {
    pub start: usize,
    pub length: usize,
}

impl ByteRange {
    fn pages(self) -> Range<usize> {
        self.start / PAGE_BYTES..(self.start + self.length).div_ceil(PAGE_BYTES)
    }
}

/// Where a block is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BlockExtent {
    pub start: u64,
    /// Without the checksums.
    length: usize,
    /// Goes into each checksum, so that a page of another block or another index does not pass.
    seed: u64,
}

impl BlockExtent {
    /// Whether it lies within a file of this size, and has a bit at least for each game but one.
    pub fn is_plausible(self, games: usize, file_size: u64) -> bool {
        self.start.saturating_add(self.length as u64) <= file_size && games / 8 <= self.length
    }

    fn page_count(self) -> usize {
        self.length.div_ceil(PAGE_BYTES)
    }

    fn checksum(self, number: usize, page: &[u8]) -> [u8; CHECKSUM_BYTES] {
        let seed = self.seed.wrapping_add(number as u64);
        ((XxHash3_64::oneshot(page) ^ seed) as u32).to_le_bytes()
    }

    fn with_checksums(self, block: &[u8]) -> Vec<u8> {
        let mut stored = Vec::with_capacity(self.page_count() * STORED_PAGE_BYTES);
        for (number, page) in block.chunks(PAGE_BYTES).enumerate() {
            stored.extend_from_slice(page);
            stored.extend(self.checksum(number, page));
        }
        stored
    }
}

#[derive(Default)]
pub struct PageWriter {
    bytes: Vec<u8>,
}

impl PageWriter {
    pub fn write(&mut self, bytes: &[u8]) -> ByteRange {
        let span = ByteRange { start: self.bytes.len(), length: bytes.len() };
        self.bytes.extend_from_slice(bytes);
        span
    }

    /// The block as it is stored, and its extent if it were stored first.
    pub fn finish(self) -> (Vec<u8>, BlockExtent) {
        let seed = XxHash3_64::oneshot(&self.bytes);
        let extent = BlockExtent { start: 0, length: self.bytes.len(), seed };
        (extent.with_checksums(&self.bytes), extent)
    }
}

/// What cannot be read soundly reads as zeros, which spares each look-up a `Result`. So nothing that
/// was worked out from pages may be used before [`Self::fault`] has been asked.
pub struct Pages {
    storage: Storage,
    extent: BlockExtent,
    fault: OnceLock<io::Error>,
}

/// A span that has been read.
#[derive(Default)]
pub struct Section {
    pages: Vec<u8>,
    range: Range<usize>,
}

impl Deref for Section {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.pages[self.range.clone()]
    }
}

/// Spans that have been read together, without most of the pages between them.
#[derive(Default)]
pub struct Scattered {
    pages: Vec<u8>,
    /// Where each run of pages begins in the block, and where in those that were read.
    runs: Vec<(usize, usize)>,
}

impl Scattered {
    #[inline]
    pub fn get(&self, span: ByteRange) -> &[u8] {
        let begun = &self.runs[..self.runs.partition_point(|&(start, _)| start <= span.start)];
        let from_start =
            begun.last().and_then(|&(start, place)| self.pages[place..].get(span.start - start..));
        from_start.and_then(|bytes| bytes.get(..span.length)).unwrap_or_default()
    }
}

impl Pages {
    pub fn new(storage: &Storage, extent: BlockExtent) -> Self {
        Self { storage: Arc::clone(storage), extent, fault: OnceLock::new() }
    }

    /// In bytes, without the checksums.
    pub fn len(&self) -> usize {
        self.extent.length
    }

    pub fn fault(&self) -> Option<&io::Error> {
        self.fault.get()
    }

    #[cold]
    pub fn note_damage(&self) {
        self.fault.get_or_init(|| io::ErrorKind::InvalidData.into());
    }

    /// What postcard wrote.
    pub fn decode<'b, T: Deserialize<'b> + Default>(&self, bytes: &'b [u8]) -> T {
        postcard::from_bytes(bytes).inspect_err(|_| self.note_damage()).unwrap_or_default()
    }

    /// The block as it is stored.
    pub fn read_all(&self) -> Vec<u8> {
        self.extent.with_checksums(&self.read(ByteRange { start: 0, length: self.extent.length }))
    }

    pub fn read(&self, span: ByteRange) -> Section {
        if span.length == 0 || !self.holds(span) {
            return Section::default();
        }
        let mut pages = Vec::new();
        self.append_pages(span.pages(), &mut pages);
        let start = span.start % PAGE_BYTES;
        Section { pages, range: start..start + span.length }
    }

    pub fn read_scattered(&self, spans: impl Iterator<Item = ByteRange>) -> Scattered {
        let mut needed = FixedBitSet::with_capacity(self.extent.page_count());
        for span in spans.filter(|&span| span.length > 0 && self.holds(span)) {
            span.pages().for_each(|page| needed.insert(page));
        }
        let numbers: Vec<usize> = needed.ones().collect();
        let runs = || {
            let runs = numbers.chunk_by(|page, next| next - page < PAGES_A_CALL);
            runs.map(|run| run[0]..run[run.len() - 1] + 1)
        };
        let mut pages = Vec::with_capacity(runs().flatten().count() * STORED_PAGE_BYTES);
        let read = |run: Range<usize>| {
            let starts = (run.start * PAGE_BYTES, pages.len());
            self.append_pages(run, &mut pages);
            starts
        };
        Scattered { runs: runs().map(read).collect(), pages }
    }

    fn holds(&self, span: ByteRange) -> bool {
        let is_inside = span.start.saturating_add(span.length) <= self.extent.length;
        if !is_inside {
            self.note_damage();
        }
        is_inside
    }

    /// They are read with their checksums, and then closed up.
    fn append_pages(&self, numbers: Range<usize>, pages: &mut Vec<u8>) {
        let length = self.extent.length.min(numbers.end * PAGE_BYTES) - numbers.start * PAGE_BYTES;
        let start = pages.len();
        pages.resize(start + length + numbers.len() * CHECKSUM_BYTES, 0);
        let buffer = &mut pages[start..];
        let offset = self.extent.start + (numbers.start * STORED_PAGE_BYTES) as u64;
        if let Err(cause) = self.storage.read_exact_at(offset, buffer) {
            self.fault.get_or_init(|| cause);
        }
        for (place, number) in numbers.enumerate() {
            let from = place * STORED_PAGE_BYTES;
            let page = from..from + PAGE_BYTES.min(length - place * PAGE_BYTES);
            if !buffer[page.end..].starts_with(&self.extent.checksum(number, &buffer[page.clone()]))
            {
                self.note_damage();
                buffer.fill(0);
                break;
            }
            buffer.copy_within(page, place * PAGE_BYTES);
        }
        pages.truncate(start + length);
    }
}

/// A span that is read when it is first needed: in parts, until those have cost about what the whole would.
#[derive(Default, Serialize, Deserialize)]
pub struct LazySection {
    span: ByteRange,
    #[serde(skip)]
    whole: OnceLock<Section>,
    #[serde(skip)]
    parts: OnceLock<Box<[OnceLock<Section>]>>,
    #[serde(skip)]
    parts_read: AtomicUsize,
}

impl LazySection {
    pub fn write(bytes: &[u8], out: &mut PageWriter) -> Self {
        Self { span: out.write(bytes), ..Self::default() }
    }

    #[inline(always)]
    pub fn whole(&self, pages: &Pages) -> &[u8] {
        self.whole.get_or_init(|| pages.read(self.span))
    }

    /// Where some of it is in the block.
    #[inline(always)]
    pub fn span_of(&self, range: Range<usize>) -> ByteRange {
        ByteRange { start: self.span.start.saturating_add(range.start), length: range.len() }
    }

    /// Empty if it is not within the span.
    #[inline(always)]
    pub fn part(&self, pages: &Pages, range: Range<usize>) -> &[u8] {
        match self.whole.get() {
            Some(whole) => whole.get(range).unwrap_or_default(),
            None => self.read_part(pages, range),
        }
    }

    #[cold]
    fn read_part(&self, pages: &Pages, range: Range<usize>) -> &[u8] {
        if range.is_empty() || range.end > self.span.length {
            return &[];
        }
        let most_parts = self.span.length.min(pages.len()) / (PAGES_A_CALL * PAGE_BYTES);
        let parts = self.parts.get_or_init(|| (0..most_parts).map(|_| OnceLock::new()).collect());
        match parts.get(self.parts_read.fetch_add(1, Ordering::Relaxed)) {
            Some(part) => part.get_or_init(|| pages.read(self.span_of(range))),
            None => self.whole(pages).get(range).unwrap_or_default(),
        }
    }
}
