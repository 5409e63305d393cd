//! What is known of a file that is being read, and how messages name it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::Error;
use crate::host::{self, Handle};
use crate::io::chessbase::Base;

/// A file, or a member of an archive, and how far reading has come.
#[derive(Debug, Default)]
pub struct InputFile {
    pub name: String,
    /// Its own name within an archive.
    pub member: Option<String>,
    /// The warning for an archive's members that hold no games, or for a sister that is not there.
    pub passed_over: Option<Error>,
    /// In a table, it names the columns of every row.
    pub first_line: Vec<u8>,
    /// If it is ChessBase's. What is read are then the records of its games, which point into this.
    pub base: Option<Base>,
    pub(in crate::io) consumed: Arc<AtomicU64>,
}

impl InputFile {
    pub fn named(path: &Path, member: Option<String>) -> Self {
        let name = match &member {
            Some(member) => format!("{}/{member}", name_of(path)),
            None => name_of(path),
        };
        Self { name, member, ..Self::default() }
    }

    /// In bytes as stored.
    pub fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }
}

/// How messages name a file.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "<stdin>".into() } else { path.display().to_string() }
}

/// The path that leads to this very file, if one does. `-` is standard input.
pub fn find_among<'p>(file: &Handle, paths: &'p [PathBuf]) -> Option<&'p PathBuf> {
    let handle = |path: &Path| match path.to_str() {
        Some("-") => Handle::stdin().ok(),
        _ => host::is_file(path).then(|| Handle::from_path(path).ok())?,
    };
    paths.iter().find(|path| handle(path).as_ref() == Some(file))
}

pub fn undecodable(name: &str) -> Error {
    Error::syntax(format!(
        "{name} has bytes that are not UTF-8, which are kept, and shown as in \\xF8"
    ))
    .with_help("name its encoding: pass `--encoding latin1`, or say `encoding latin1` first")
}
