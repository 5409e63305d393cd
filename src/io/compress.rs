//! Writing a file in the form that its name asks for.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::archive::Archive;
use crate::error::{Error, Result};

/// The name without an ending such as `.zst`.
pub fn unpacked_name(path: &Path) -> &Path {
    let name = match Archive::of(path, &[]) {
        Some(_) => path.file_stem(),
        None => path.file_name(),
    };
    Path::new(name.unwrap_or_default())
}

/// By name, for an output. An input is told by its bytes, so plain text may have such a name.
pub fn is_unsupported_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["7z", "xz", "rar"].iter().any(|other| extension.eq_ignore_ascii_case(other))
}

/// Passes what is written on to `file`, compressed if `path` says so. A zip archive gets one member.
pub fn compressing(
    path: &Path,
    member: &str,
    file: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let failed = |cause: io::Error| Error::file("write", path, &cause);
    let fill = |encoder: &mut dyn Write| {
        let mut buffered = BufWriter::new(encoder);
        write(&mut buffered)?;
        buffered.into_inner().map(drop).map_err(|cause| failed(cause.into_error()))
    };
    match Archive::of(path, &[]) {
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
            archive.start_file(member, options).map_err(|cause| failed(cause.into()))?;
            fill(&mut archive)?;
            archive.finish().map(drop).map_err(|cause| failed(cause.into()))
        }
    }
}
