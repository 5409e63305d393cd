//! Opening a game file as UTF-8 bytes, whatever it is packed in.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::archive::Archive;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;

/// So much is read and thrown away at a time. A shorter way is not worth a jump.
const SKIPPED_BYTES: usize = 64 << 10;

/// A file's name, and how far into it reading has come.
#[derive(Debug)]
pub struct InputFile {
    pub name: String,
    consumed: AtomicU64,
}

impl InputFile {
    pub fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }
}

/// How messages name a file.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}

pub fn undecodable(name: &str) -> Error {
    Error::syntax(format!("{name} has bytes that are not UTF-8, so some text will be garbled"))
        .with_help("name its encoding, as in `--encoding latin1` or `--encoding windows-1251`")
}

pub struct Input {
    pub file: Arc<InputFile>,
    reader: Box<dyn Read + Send>,
    /// How much text has been read.
    offset: u64,
    /// For a file that is its own text: its path, and the length of its byte-order mark.
    plain: Option<(PathBuf, u64)>,
}

impl Input {
    /// `-` is standard input. With no encoding it is UTF-8, and a byte-order mark overrides either.
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        Self::try_open(path, encoding).map_err(|cause| Error::file("read", path, &cause))
    }

    fn try_open(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let (raw, is_file): (Box<dyn Read + Send>, _) = if path == Path::new("-") {
            (Box::new(io::stdin()), false)
        } else {
            let opened = File::open(path)?;
            let is_file = opened.metadata()?.is_file();
            (Box::new(opened), is_file)
        };
        let file = Arc::new(InputFile { name: name_of(path), consumed: AtomicU64::new(0) });
        let mut raw = Counted { raw, file: Arc::clone(&file) };
        let mut head = Vec::new();
        raw.by_ref().take(4).read_to_end(&mut head)?;
        let archive = Archive::of(path, &head)?;
        let (actual, mark_length) =
            Encoding::for_bom(&head).unwrap_or((encoding.unwrap_or(UTF_8), 0));
        let is_plain = archive.is_none() && actual == UTF_8 && is_file;
        let whole = Cursor::new(head).chain(raw);
        let unpacked = match archive {
            Some(archive) => archive.unpack(whole)?,
            None => Box::new(whole),
        };
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        let plain = is_plain.then(|| (path.to_owned(), mark_length as u64));
        Ok(Self { file, reader: Box::new(decoder.build(unpacked)), offset: 0, plain })
    }

    /// Goes forward to an offset in the unpacked, decoded text. Only a plain file can jump there.
    pub fn skip_to(&mut self, offset: u64, interrupt: &Interrupt) -> Result<()> {
        if let Some((path, text_start)) = &self.plain
            && offset - self.offset > SKIPPED_BYTES as u64
        {
            let failed = |cause| Error::file("read", path, &cause);
            let mut file = File::open(path).map_err(failed)?;
            file.seek(SeekFrom::Start(text_start + offset)).map_err(failed)?;
            (self.reader, self.offset) = (Box::new(file), offset);
        }
        let mut skipped = Vec::new();
        while self.offset < offset {
            interrupt.check()?;
            skipped.clear();
            let count = (offset - self.offset).min(SKIPPED_BYTES as u64) as usize;
            if self.read_into(&mut skipped, count)? == 0 {
                break;
            }
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let file = Arc::new(InputFile { name: "test.pgn".into(), consumed: AtomicU64::new(0) });
        Self { file, reader: Box::new(Cursor::new(bytes.to_vec())), offset: 0, plain: None }
    }

    /// Appends up to `most` bytes, and fewer only at the end of the file.
    pub fn read_into(&mut self, buffer: &mut Vec<u8>, most: usize) -> Result<usize> {
        let name = &self.file.name;
        buffer.reserve_exact(most);
        let count =
            self.reader.by_ref().take(most as u64).read_to_end(buffer).map_err(|cause| {
                let is_cut = cause.kind() == io::ErrorKind::UnexpectedEof;
                Error::file("read", Path::new(name), &cause).with_any_help(
                    is_cut.then(|| "the archive ends too soon: was its download cut short?".into()),
                )
            })?;
        let is_binary =
            self.offset == 0 && buffer.iter().take(1024).filter(|&&byte| byte == 0).count() > 8;
        if is_binary {
            return Err(Error::new(ErrorKind::Io, format!("{name} is a binary file, not text")));
        }
        self.offset += count as u64;
        Ok(count)
    }
}

struct Counted {
    raw: Box<dyn Read + Send>,
    file: Arc<InputFile>,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer)?;
        self.file.consumed.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
