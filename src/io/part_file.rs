//! The finished part of a long job's output. Unlike a draft, it stays if a signal ends the process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::drafts::{Access, create};
use super::save::folder_of;
use crate::error::{Error, Result};

/// It is removed when dropped.
pub struct PartFile {
    file: NamedTempFile,
    /// As relative as the output's path is.
    path: PathBuf,
}

impl PartFile {
    /// Named as `games.pgn.x7Qa.part` is.
    pub fn beside(output: &Path) -> Result<Self> {
        let mut prefix = output.file_name().unwrap_or_default().to_owned();
        prefix.push(".");
        let access = output.metadata().ok().as_ref().map(Access::of);
        tempfile::Builder::new()
            .prefix(&prefix)
            .rand_bytes(4)
            .suffix(".part")
            .make_in(folder_of(output), |path| create(path, access))
            .map(|file| {
                let path = output.with_file_name(file.path().file_name().unwrap_or_default());
                Self { file, path }
            })
            .map_err(|cause| Error::file("write", output, &cause))
    }

    pub fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.file
            .as_file()
            .write_all(bytes)
            .map_err(|cause| Error::file("write", &self.path, &cause))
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
        self.file.disable_cleanup(true);
        self.path
    }
}
