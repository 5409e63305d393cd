//! What an index was made of, and whether a file is still that.

use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use super::IndexError;
use crate::error::{Error, Result};
use crate::host::File;
use crate::interrupt::Interrupt;
use crate::io::chessbase::sisters_of;
use crate::pgn::{FileFormat, ReadOptions};
use crate::store::stamp::Stamp;

#[derive(Serialize, Deserialize)]
pub struct IndexedFile {
    pub stamp: Stamp,
    /// Of the file as it is stored.
    hash: u128,
    reading: ReadSettings,
}

/// All beside a file's bytes that decides what is read from it.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct ReadSettings {
    encoding: Option<String>,
    alphabets: Vec<String>,
    format_by_name: Option<FileFormat>,
}

impl ReadSettings {
    fn of(path: &Path, options: &ReadOptions) -> Self {
        Self {
            encoding: options.encoding.map(|encoding| encoding.name().into()),
            alphabets: options.alphabets().iter().map(|letters| letters.code().into()).collect(),
            format_by_name: FileFormat::of_name(path),
        }
    }
}

impl IndexedFile {
    pub fn of(
        path: &Path,
        stamp: Stamp,
        options: &ReadOptions,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let hash = hash_of_start(path, stamp.size, interrupt)?;
        Ok(Self { stamp, hash, reading: ReadSettings::of(path, options) })
    }

    /// Why the index is not of this file as it is now read, if it is not. A file that has been copied
    /// or touched is told by its bytes.
    pub fn distrust(
        &self,
        path: &Path,
        stamp: Stamp,
        options: &ReadOptions,
        interrupt: &Interrupt,
    ) -> Result<Option<IndexError>> {
        let reading = ReadSettings::of(path, options);
        Ok(if reading.encoding != self.reading.encoding {
            Some(IndexError::OtherEncoding)
        } else if reading.alphabets != self.reading.alphabets {
            Some(IndexError::OtherNotation)
        } else if reading != self.reading || stamp.size != self.stamp.size {
            Some(IndexError::Stale)
        } else if stamp == self.stamp || self.is_start_of(path, options, interrupt)? {
            None
        } else {
            Some(IndexError::Stale)
        })
    }

    /// Whether the file begins with what was indexed, and is read in the same way.
    pub fn is_start_of(
        &self,
        path: &Path,
        options: &ReadOptions,
        interrupt: &Interrupt,
    ) -> Result<bool> {
        Ok(ReadSettings::of(path, options) == self.reading
            && hash_of_start(path, self.stamp.size, interrupt)? == self.hash)
    }
}

/// With all of any sisters.
fn hash_of_start(path: &Path, length: u64, interrupt: &Interrupt) -> Result<u128> {
    const BUFFER_BYTES: usize = 256 << 10;
    let (mut hasher, mut buffer) = (XxHash3_128::new(), vec![0; BUFFER_BYTES]);
    let sisters = sisters_of(path)?;
    for (path, length) in
        [(path, length)].into_iter().chain(sisters.iter().map(|it| (&**it, u64::MAX)))
    {
        let failed = |cause: io::Error| Error::file("read", path, &cause);
        let mut start = File::open(path).map_err(failed)?.take(length);
        while let count @ 1.. = start.read(&mut buffer).map_err(failed)? {
            interrupt.check()?;
            hasher.write(&buffer[..count]);
        }
    }
    Ok(hasher.finish_128())
}
