//! Opening a game file as UTF-8 bytes, whatever it is packed in.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, ErrorKind, Result};

/// A file's name, and how far into it reading has come.
#[derive(Debug)]
pub struct InputFile {
    pub name: String,
    /// In bytes as stored. `None` for a pipe.
    pub size: Option<u64>,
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
}

impl Input {
    /// `-` is standard input. With no encoding it is UTF-8, and a byte-order mark overrides either.
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        Self::try_open(path, encoding).map_err(|cause| Error::file("read", path, &cause))
    }

    fn try_open(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Self> {
        let (raw, size): (Box<dyn Read + Send>, _) = if path == Path::new("-") {
            (Box::new(io::stdin()), None)
        } else {
            let opened = File::open(path)?;
            let size =
                Some(opened.metadata()?).filter(|about| about.is_file()).map(|about| about.len());
            (Box::new(opened), size)
        };
        let file = Arc::new(InputFile { name: name_of(path), size, consumed: AtomicU64::new(0) });
        let unpacked = unpack(Counted { raw, file: Arc::clone(&file) }, path)?;
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        Ok(Self { file, reader: Box::new(decoder.build(unpacked)) })
    }

    #[cfg(test)]
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let file = Arc::new(InputFile {
            name: "test.pgn".into(),
            size: None,
            consumed: AtomicU64::new(0),
        });
        Self { file, reader: Box::new(Cursor::new(bytes.to_vec())) }
    }

    /// Appends up to `most` bytes, and fewer only at the end of the file.
    pub fn read_into(&mut self, buffer: &mut Vec<u8>, most: usize) -> Result<usize> {
        let (start, name) = (buffer.len(), &self.file.name);
        buffer.reserve_exact(most);
        let count =
            self.reader.by_ref().take(most as u64).read_to_end(buffer).map_err(|cause| {
                let is_cut = cause.kind() == io::ErrorKind::UnexpectedEof;
                Error::file("read", Path::new(name), &cause).with_any_help(
                    is_cut.then(|| "the archive ends too soon: was its download cut short?".into()),
                )
            })?;
        let is_binary =
            start == 0 && buffer.iter().take(1024).filter(|&&byte| byte == 0).count() > 8;
        if is_binary {
            return Err(Error::new(ErrorKind::Io, format!("{name} is a binary file, not text")));
        }
        Ok(count)
    }
}

/// By extension, so that a damaged archive is an error, or by its first bytes, for a pipe.
fn unpack(mut raw: Counted, path: &Path) -> io::Result<Box<dyn Read + Send>> {
    let mut magic = Vec::new();
    raw.by_ref().take(4).read_to_end(&mut magic)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let whole = Cursor::new(magic.clone()).chain(raw);
    Ok(match (extension.to_str(), &magic[..]) {
        (_, b"\x28\xB5\x2F\xFD" | b"\x50\x2A\x4D\x18") | (Some("zst"), _) => {
            Box::new(zstd::Decoder::new(whole)?)
        }
        (_, [0x1F, 0x8B, ..]) | (Some("gz"), _) => {
            Box::new(flate2::read::MultiGzDecoder::new(whole))
        }
        (_, [b'B', b'Z', b'h', b'1'..=b'9']) | (Some("bz2"), _) => {
            Box::new(bzip2::read::MultiBzDecoder::new(whole))
        }
        (_, b"PK\x03\x04" | b"7z\xBC\xAF" | b"\xFD7zX" | b"Rar!") => {
            return Err(io::Error::other(
                "unpack it first; only .zst, .gz and .bz2 are read as they are",
            ));
        }
        _ => Box::new(whole),
    })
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
