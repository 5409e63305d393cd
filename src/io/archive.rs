//! The kinds of compressed file.

use std::path::Path;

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
    /// By extension, so that a damaged archive is an error, or by its first four bytes, for a pipe.
    pub fn of(path: &Path, head: &[u8]) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Some(match (extension.to_str(), head) {
            (_, b"\x28\xB5\x2F\xFD" | b"\x50\x2A\x4D\x18") | (Some("zst"), _) => Self::Zstandard,
            (_, [0x1F, 0x8B, ..]) | (Some("gz"), _) => Self::Gzip,
            (_, [b'B', b'Z', b'h', b'1'..=b'9']) | (Some("bz2"), _) => Self::Bzip2,
            (_, b"PK\x03\x04" | b"PK\x05\x06") | (Some("zip"), _) => Self::Zip,
            (_, b"7z\xBC\xAF" | b"\xFD7zX" | b"Rar!") => Self::Unsupported,
            _ => return None,
        })
    }
}
