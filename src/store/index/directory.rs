//! The frame of an index file: a line that names the format, the blocks, and last a directory of them,
//! followed by its length and its hash.

use std::io::{self, Write};

use positioned_io::ReadAt;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::IndexError;
use super::block::EncodedBlock;
use super::indexed_file::IndexedFile;
use super::layout::{BlockExtent, ByteRange, serialized};
use crate::pgn::ChunkStart;

const NAME: &[u8] = b"tura index ";
/// It changes with the layout, and whenever the reader comes to make something else of some text.
const VERSION: &[u8] = b"6\n";
/// Of a directory. That is room for thousands of millions of games.
const MOST_BYTES: u64 = 16 << 20;
const WORD_BYTES: u64 = size_of::<u64>() as u64;

#[derive(Serialize, Deserialize)]
pub struct Directory {
    pub indexed_file: IndexedFile,
    pub blocks: Vec<BlockEntry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BlockEntry {
    pub extent: BlockExtent,
    pub contents: ByteRange,
    pub games: usize,
    /// Where its games begin in the text.
    pub start: ChunkStart,
    pub text_bytes: usize,
}

impl Directory {
    pub fn read(file: &impl ReadAt, size: u64) -> Result<Self, IndexError> {
        let bytes_at = |start: Option<u64>, length: u64| {
            let start = start.filter(|start| start + length <= size).ok_or(IndexError::Damaged)?;
            let mut bytes = vec![0; length as usize];
            file.read_exact_at(start, &mut bytes).map_err(IndexError::Unreadable)?;
            Ok(bytes)
        };
        match bytes_at(Some(0), (NAME.len() + VERSION.len()) as u64)?.strip_prefix(NAME) {
            Some(VERSION) => {}
            Some(_) => return Err(IndexError::OtherVersion),
            None => return Err(IndexError::Damaged),
        }
        let end = size.saturating_sub(2 * WORD_BYTES);
        let word_at = |start| {
            let bytes = bytes_at(Some(start), WORD_BYTES)?;
            Ok(u64::from_le_bytes(bytes.try_into().map_err(|_| IndexError::Damaged)?))
        };
        let length = word_at(end)?;
        if length > MOST_BYTES {
            return Err(IndexError::Damaged);
        }
        let bytes = bytes_at(end.checked_sub(length), length)?;
        if XxHash3_64::oneshot(&bytes) != word_at(end + WORD_BYTES)? {
            return Err(IndexError::Damaged);
        }
        let directory: Self = postcard::from_bytes(&bytes).map_err(|_| IndexError::Damaged)?;
        let is_plausible = |block: &BlockEntry| {
            block.extent.is_plausible(block.games, size) && block.start.location().is_plausible()
        };
        if !directory.blocks.iter().all(is_plausible) {
            return Err(IndexError::Damaged);
        }
        Ok(directory)
    }
}

/// Gives each block its place.
pub struct BlockWriter<W> {
    out: W,
    written: u64,
    blocks: Vec<BlockEntry>,
}

impl<W: Write> BlockWriter<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(NAME)?;
        out.write_all(VERSION)?;
        Ok(Self { out, written: (NAME.len() + VERSION.len()) as u64, blocks: Vec::new() })
    }

    pub fn add(&mut self, EncodedBlock { bytes, mut entry }: EncodedBlock) -> io::Result<()> {
        entry.extent.start = self.written;
        self.written += bytes.len() as u64;
        self.blocks.push(entry);
        self.out.write_all(&bytes)
    }

    /// For an index in memory, which needs no directory.
    pub fn into_parts(self) -> (W, Vec<BlockEntry>) {
        (self.out, self.blocks)
    }

    pub fn finish(mut self, indexed_file: IndexedFile) -> io::Result<()> {
        write_directory(
            &serialized(&Directory { indexed_file, blocks: self.blocks }),
            &mut self.out,
        )
    }
}

pub fn write_directory(bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    out.write_all(bytes)?;
    out.write_all(&(bytes.len() as u64).to_le_bytes())?;
    out.write_all(&XxHash3_64::oneshot(bytes).to_le_bytes())
}
