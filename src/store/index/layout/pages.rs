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
const CHECKSUM_BYTES: usize = size_of::<u32>();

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

/// Where a block is. Its pages' checksums follow them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct BlockExtent {
    pub start: u64,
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
    pub fn finish(mut self) -> (Vec<u8>, BlockExtent) {
        let seed = XxHash3_64::oneshot(&self.bytes);
        let extent = BlockExtent { start: 0, length: self.bytes.len(), seed };
        let pages = self.bytes.chunks(PAGE_BYTES).enumerate();
        let checksums: Vec<u8> =
            pages.flat_map(|(number, page)| extent.checksum(number, page)).collect();
        self.bytes.extend(checksums);
        (self.bytes, extent)
    }
}

/// What cannot be read soundly reads as zeros, which spares each look-up a `Result`. So nothing that
/// was worked out from pages may be used before [`Self::fault`] has been asked.
pub struct Pages {
    storage: Storage,
    extent: BlockExtent,
    checksums: Vec<u8>,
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

/// Spans that have been read together, without the pages between them.
#[derive(Default)]
pub struct Scattered {
    pages: Vec<u8>,
    /// For each page of the block, how many before it were read.
    ranks: Vec<u32>,
}

impl Scattered {
    #[inline]
    pub fn get(&self, span: ByteRange) -> &[u8] {
        let rank = self.ranks.get(span.start / PAGE_BYTES).map_or(0, |&rank| rank as usize);
        let start = rank * PAGE_BYTES + span.start % PAGE_BYTES;
        self.pages.get(start..start.saturating_add(span.length)).unwrap_or_default()
    }
}

impl Pages {
    pub fn new(storage: &Storage, extent: BlockExtent) -> Self {
        let mut checksums = vec![0; extent.page_count() * CHECKSUM_BYTES];
        let read = storage.read_exact_at(extent.start + extent.length as u64, &mut checksums);
        let fault = read.err().map_or_else(OnceLock::new, OnceLock::from);
        Self { storage: Arc::clone(storage), extent, checksums, fault }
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
        [&self.read(ByteRange { start: 0, length: self.extent.length }), &self.checksums[..]]
            .concat()
    }

    pub fn read(&self, span: ByteRange) -> Section {
        if span.length == 0 || !self.holds(span) {
            return Section::default();
        }
        let mut pages = vec![0; span.pages().len() * PAGE_BYTES];
        self.read_pages(span.pages().start, &mut pages);
        let start = span.start % PAGE_BYTES;
        Section { pages, range: start..start + span.length }
    }

    pub fn read_scattered(&self, spans: impl Iterator<Item = ByteRange>) -> Scattered {
        let mut needed = FixedBitSet::with_capacity(self.extent.page_count());
        for span in spans.filter(|&span| self.holds(span)) {
            span.pages().for_each(|page| needed.insert(page));
        }
        let numbers: Vec<usize> = needed.ones().collect();
        let mut pages = vec![0; numbers.len() * PAGE_BYTES];
        let mut ranks = vec![0; needed.len()];
        for (rank, &number) in numbers.iter().enumerate() {
            ranks[number] = rank as u32;
        }
        for run in numbers.chunk_by(|page, next| page + 1 == *next) {
            let start = ranks[run[0]] as usize * PAGE_BYTES;
            self.read_pages(run[0], &mut pages[start..start + run.len() * PAGE_BYTES]);
        }
        Scattered { pages, ranks }
    }

    fn holds(&self, span: ByteRange) -> bool {
        let is_inside = span.start.saturating_add(span.length) <= self.extent.length;
        if !is_inside {
            self.note_damage();
        }
        is_inside
    }

    fn read_pages(&self, first: usize, buffer: &mut [u8]) {
        let start = first * PAGE_BYTES;
        let length = buffer.len().min(self.extent.length - start);
        let buffer = &mut buffer[..length];
        if let Err(cause) = self.storage.read_exact_at(self.extent.start + start as u64, buffer) {
            self.fault.get_or_init(|| cause);
        }
        let is_sound = |(number, page): (usize, &[u8])| {
            self.checksums[number * CHECKSUM_BYTES..]
                .starts_with(&self.extent.checksum(number, page))
        };
        if !(first..).zip(buffer.chunks(PAGE_BYTES)).all(is_sound) {
            self.note_damage();
            buffer.fill(0);
        }
    }
}

/// A span that is read when it is first needed: in parts, until those have cost about what the whole would.
#[derive(Default, Serialize, Deserialize)]
pub struct LazySection {
    pub span: ByteRange,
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
        /// One more call to read costs as much as so many more bytes.
        const BYTES_A_CALL: usize = 8 << 10;
        if range.is_empty() || range.end > self.span.length {
            return &[];
        }
        let most_parts = self.span.length.min(pages.len()) / BYTES_A_CALL;
        let parts = self.parts.get_or_init(|| (0..most_parts).map(|_| OnceLock::new()).collect());
        let start = self.span.start.saturating_add(range.start);
        match parts.get(self.parts_read.fetch_add(1, Ordering::Relaxed)) {
            Some(part) => part.get_or_init(|| pages.read(ByteRange { start, length: range.len() })),
            None => self.whole(pages).get(range).unwrap_or_default(),
        }
    }
}
