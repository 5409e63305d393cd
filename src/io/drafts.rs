//! The unfinished files of this process, so that a signal can end it without leaving any.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// While it is held, the process is not ended by a signal that it handles.
pub struct Uninterrupted(MutexGuard<'static, Vec<PathBuf>>);

pub fn uninterrupted() -> Uninterrupted {
    Uninterrupted(DRAFTS.lock().unwrap_or_else(PoisonError::into_inner))
}

/// For a process that is about to end. Holding on to the result keeps new drafts from being made.
pub fn discard_drafts() -> Uninterrupted {
    let drafts = uninterrupted();
    for path in drafts.0.iter() {
        let _ = fs::remove_file(path);
    }
    drafts
}

/// A file that is removed unless it is put in another's place.
pub struct Draft {
    pub file: NamedTempFile,
    _listed: Listed,
}

struct Listed(PathBuf);

impl Draft {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        let mut drafts = uninterrupted();
        // Made as any new file is, since a temporary one would be private to its owner.
        let file = tempfile::Builder::new()
            .prefix(".tura")
            .make_in(folder, |path| File::create_new(path))?;
        drafts.0.push(file.path().into());
        Ok(Self { _listed: Listed(file.path().into()), file })
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        uninterrupted().0.retain(|path| *path != self.0);
    }
}
