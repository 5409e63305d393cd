//! The finished part of a long job's output. Unlike a draft, it stays if a signal ends the process.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::host::{self, Access, File};
use crate::io::folder_of;

/// It is removed when dropped.
pub struct PartFile {
    file: File,
    is_kept: bool,
    /// As relative as the output's path is.
    path: PathBuf,
}

impl PartFile {
    /// Named as `games.pgn.x7Qa.part` is.
    pub fn beside(output: &Path) -> Result<Self> {
        let mut prefix = output.file_name().unwrap_or_default().to_owned();
        prefix.push(".");
        let access = host::metadata(output).ok().as_ref().map(Access::of);
        let (file, path) =
            host::create_unique(folder_of(output), [&prefix, ".part".as_ref()], access)
                .map_err(|cause| Error::file("write", output, &cause))?;
        let path = output.with_file_name(path.file_name().unwrap_or_default());
        Ok(Self { file, is_kept: false, path })
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| Error::file("write", &self.path, &cause))
    }

    /// Hands over all that has been added, piece by piece.
    pub fn read(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let failed = |cause: io::Error| Error::file("read", &self.path, &cause);
        let mut reader = BufReader::new(File::open(&self.path).map_err(failed)?);
        while let piece @ [_, ..] = reader.fill_buf().map_err(failed)? {
            let length = piece.len();
            take(piece)?;
            reader.consume(length);
        }
        Ok(())
    }

    pub fn keep(mut self) -> PathBuf {
        self.is_kept = true;
        self.path.clone()
    }
}

impl Drop for PartFile {
    fn drop(&mut self) {
        if !self.is_kept {
            let _ = host::remove_file(&self.path);
        }
    }
}
