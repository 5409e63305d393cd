//! The databases in a `.cbv` archive. A member is unpacked only as far as it is read.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use encoding_rs::WINDOWS_1252;
use positioned_io::ReadAt;

use super::block::{checksum, unpack};
use super::{Base, Contents, Sister, is_headers, refusal};
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, Scratch};
use crate::interrupt::Interrupt;

const HEADER_BYTES: usize = 8;
/// Of an entry in the list of members. Its sizes follow in 32 bits, and later versions add 64.
const NAME_BYTES: usize = 132;
const WIDE_SIZES: usize = 157;
/// So much of an unpacked member stays in memory.
const HELD_BYTES: usize = 1 << 20;

/// By its first bytes, which give the length of its header.
pub fn is_chessbase_archive(head: &[u8]) -> bool {
    head.starts_with(&[HEADER_BYTES as u8, 0])
}

struct Entry {
    name: String,
    start: u64,
    packed: u64,
    size: u64,
}

/// Each with its own name in the archive. `consumed` counts the bytes that have been unpacked.
pub fn bases_in(
    name: &str,
    Contents(archive, size): Contents,
    consumed: &Arc<AtomicU64>,
    interrupt: &Interrupt,
) -> Result<Vec<(String, Base)>> {
    let failure =
        |cause: &str, help| Error::new(ErrorKind::Io, format!("{name} {cause}")).with_help(help);
    let cut_short = || failure("ends too soon", "was its download cut short?");
    let entries = match entries(&*archive) {
        Ok(Some(entries)) => entries,
        Ok(None) => {
            let help = "if it has a password, open it in ChessBase, which unpacks it";
            return Err(failure("is encrypted, or is no ChessBase archive", help));
        }
        Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => return Err(cut_short()),
        Err(cause) => return Err(Error::file("read", name.as_ref(), &cause)),
    };
    if entries.last().is_some_and(|last| last.start.saturating_add(last.packed) > size) {
        return Err(cut_short());
    }
    let open = |headers: &Entry, sister: Sister| {
        let wanted = Path::new(&headers.name).with_extension(sister.ending());
        let entry = entries.iter().find(|it| wanted.as_os_str().eq_ignore_ascii_case(&it.name))?;
        let bytes = host::scratch(HELD_BYTES);
        let member = Member {
            archive: Arc::clone(&archive),
            end: entry.start + entry.packed,
            unpacked: Mutex::new(Unpacked { next_block: entry.start, length: 0, bytes }),
            consumed: Arc::clone(consumed),
            interrupt: interrupt.clone(),
        };
        Some(Contents(Arc::new(member), entry.size))
    };
    let base = |headers: &Entry| {
        let whole_name = format!("{name}/{}", headers.name);
        Ok((headers.name.clone(), Base::gather(&whole_name, |it| Ok(open(headers, it)))?))
    };
    let headers = entries.iter().filter(|entry| is_headers(entry.name.as_ref()));
    let bases = headers.map(base).collect::<Result<Vec<_>>>()?;
    if bases.is_empty() {
        let refused = |it: &Entry| refusal(&format!("{name}/{}", it.name));
        let none = || Error::new(ErrorKind::Io, format!("{name} holds no .cbh database"));
        return Err(entries.iter().find_map(refused).unwrap_or_else(none));
    }
    Ok(bases)
}

/// `None` if it does not begin as an archive does. The members follow the list, in its order.
fn entries(archive: &dyn ReadAt) -> io::Result<Option<Vec<Entry>>> {
    let mut header = [0; HEADER_BYTES];
    archive.read_exact_at(0, &mut header)?;
    let (count, entry_bytes) = (u16::from_le_bytes([header[2], header[3]]), usize::from(header[4]));
    if !is_chessbase_archive(&header) || entry_bytes < NAME_BYTES + 8 {
        return Ok(None);
    }
    let mut list = vec![0; usize::from(count) * entry_bytes];
    archive.read_exact_at(HEADER_BYTES as u64, &mut list)?;
    let mut next = (HEADER_BYTES + list.len()) as u64;
    let entry = |bytes: &[u8]| {
        let sizes = bytes.get(WIDE_SIZES..WIDE_SIZES + 16).unwrap_or(&bytes[NAME_BYTES..][..8]);
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte));
        let (packed, size) = sizes.split_at(sizes.len() / 2);
        let (start, packed) = (next, number(packed));
        next = next.saturating_add(packed);
        let name = bytes[..NAME_BYTES].split(|&byte| byte == 0).next().unwrap_or_default();
        Entry { name: WINDOWS_1252.decode(name).0.into(), start, packed, size: number(size) }
    };
    Ok(Some(list.chunks(entry_bytes).map(entry).collect()))
}

struct Member {
    archive: Arc<dyn ReadAt + Send + Sync>,
    /// In the archive.
    end: u64,
    unpacked: Mutex<Unpacked>,
    consumed: Arc<AtomicU64>,
    interrupt: Interrupt,
}

struct Unpacked {
    next_block: u64,
    length: u64,
    bytes: Scratch,
}

impl Member {
    /// Gives its bytes, and how many it takes in the archive.
    fn block_at(&self, offset: u64) -> io::Result<(Vec<u8>, u64)> {
        let damaged = || io::Error::other(format!("the archive is damaged at byte {offset}"));
        let mut head = [[0; 2]; 2];
        self.archive.read_exact_at(offset, head.as_flattened_mut())?;
        let ([length, sum], head_bytes) = (head.map(u16::from_le_bytes), size_of_val(&head) as u64);
        let mut block = vec![0; length.into()];
        self.archive.read_exact_at(offset + head_bytes, &mut block)?;
        let bytes =
            (checksum(&block) == sum).then(|| unpack(&block)).flatten().ok_or_else(damaged)?;
        Ok((bytes, head_bytes + u64::from(length)))
    }
}

impl ReadAt for Member {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut unpacked = self.unpacked.lock().expect("unpacking does not panic");
        let Unpacked { next_block, length, bytes } = &mut *unpacked;
        while *length <= offset && *next_block < self.end {
            self.interrupt.check().map_err(io::Error::other)?;
            let (block, packed) = self.block_at(*next_block)?;
            bytes.seek(SeekFrom::Start(*length))?;
            bytes.write_all(&block)?;
            (*next_block, *length) = (*next_block + packed, *length + block.len() as u64);
            self.consumed.fetch_add(packed, Ordering::Relaxed);
        }
        bytes.seek(SeekFrom::Start(offset.min(*length)))?;
        bytes.read(buffer)
    }
}
