//! Compressed files: telling their kinds apart, and writing them.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use flate2::bufread::GzDecoder;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::format::{Format, ending, unpacked_name};
use crate::error::{Error, Result};
use crate::host::{self, File};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Archive {
    Zstandard,
    Gzip,
    Bzip2,
    Zip,
    /// 7z, xz or RAR.
    Unsupported,
}

impl Archive {
    pub fn named(path: &Path) -> Option<Self> {
        Some(match &*ending(path) {
            "zst" => Self::Zstandard,
            "gz" => Self::Gzip,
            "bz2" => Self::Bzip2,
            "zip" => Self::Zip,
            "7z" | "xz" | "rar" => Self::Unsupported,
            _ => return None,
        })
    }

    /// By its first four bytes, or else by its name, so that a damaged archive is an error.
    pub fn of(path: &Path, head: &[u8]) -> Option<Self> {
        match head {
            b"\x28\xB5\x2F\xFD" | b"\x50\x2A\x4D\x18" => Some(Self::Zstandard),
            [0x1F, 0x8B, ..] => Some(Self::Gzip),
            [b'B', b'Z', b'h', b'1'..=b'9'] => Some(Self::Bzip2),
            b"PK\x03\x04" | b"PK\x05\x06" => Some(Self::Zip),
            b"7z\xBC\xAF" | b"\xFD7zX" | b"Rar!" => Some(Self::Unsupported),
            _ => Self::named(path).filter(|&archive| archive != Self::Unsupported),
        }
    }
}

/// Fails if the name asks for a compression that tura lacks.
pub fn check_compression(path: &Path) -> Result<()> {
    if Archive::named(path) == Some(Archive::Unsupported) {
        return Err(Error::value(format!("tura cannot compress {}", path.display()))
            .with_help("it writes .zst, .gz, .bz2 and .zip"));
    }
    Ok(())
}

/// Passes what is written on to `file`, compressed if `path` says so. A zip archive gets one member.
pub fn compressing(
    path: &Path,
    format: Format,
    file: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let failed = |cause: io::Error| Error::file("write", path, &cause);
    let fill = |encoder: &mut dyn Write| {
        let mut buffered = BufWriter::new(encoder);
        write(&mut buffered)?;
        buffered.into_inner().map(drop).map_err(|cause| failed(cause.into_error()))
    };
    match Archive::named(path) {
        None | Some(Archive::Unsupported) => fill(file),
        Some(Archive::Zstandard) => {
            let mut encoder =
                zstd::Encoder::new(file, zstd::DEFAULT_COMPRESSION_LEVEL).map_err(failed)?;
            encoder.include_checksum(true).map_err(failed)?;
            fill(&mut encoder)?;
            encoder.finish().map(drop).map_err(failed)
        }
        Some(Archive::Gzip) => {
            let mut encoder = flate2::write::GzEncoder::new(file, flate2::Compression::default());
            fill(&mut encoder)?;
            encoder.finish().map(drop).map_err(failed)
        }
        Some(Archive::Bzip2) => {
            let mut encoder = bzip2::write::BzEncoder::new(file, bzip2::Compression::default());
            fill(&mut encoder)?;
            encoder.finish().map(drop).map_err(failed)
        }
        Some(Archive::Zip) => {
            let mut archive = ZipWriter::new_stream(file);
            let options = SimpleFileOptions::default().large_file(true);
            let member = unpacked_name(path).with_extension(format.ending());
            archive
                .start_file(member.to_string_lossy(), options)
                .map_err(|cause| failed(cause.into()))?;
            fill(&mut archive)?;
            archive.finish().map(drop).map_err(|cause| failed(cause.into()))
        }
    }
}

/// Whether a file is compressed, whatever its name says.
pub fn is_archive(path: &Path) -> bool {
    Archive::of(path, &head_of(path)).is_some()
}

pub fn is_zip(path: &Path) -> bool {
    Archive::of(path, &head_of(path)) == Some(Archive::Zip)
}

/// Empty unless it is an ordinary file that can be read.
pub(super) fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if host::is_file(path) {
        let _ = File::open(path).and_then(|file| file.take(4).read_to_end(&mut head));
    }
    head
}

/// The members of a gzip file, as one text. Tapes and some servers pad the file with zeros, which
/// flate2's own reader of members takes for damage.
pub(super) struct GzipMembers<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> GzipMembers<R> {
    pub fn new(file: R) -> Self {
        Self(Some(GzDecoder::new(BufReader::with_capacity(32 << 10, file))))
    }
}

impl<R: Read> Read for GzipMembers<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let rest = member.get_mut();
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            let is_over = rest.fill_buf()?.is_empty();
            self.0 =
                self.0.take().filter(|_| !is_over).map(|ended| GzDecoder::new(ended.into_inner()));
        }
        Ok(0)
    }
}
