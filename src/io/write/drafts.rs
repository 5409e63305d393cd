//! The unfinished files of this process, so that a signal can end it without leaving any.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use crate::host::{self, Access, File, locked};

static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// While it is held, the process is not ended by a signal that it handles.
pub struct Uninterrupted(MutexGuard<'static, BTreeSet<PathBuf>>);

pub fn uninterrupted() -> Uninterrupted {
    Uninterrupted(locked(&DRAFTS))
}

/// For a process that is about to end. Holding on to the result keeps new drafts from being made.
pub fn discard_drafts() -> Uninterrupted {
    let drafts = uninterrupted();
    for path in drafts.0.iter() {
        let _ = host::remove_file(path);
    }
    drafts
}

/// A file that is removed when dropped, unless it has been put in another's place or kept.
pub struct Draft {
    pub path: PathBuf,
}

impl Draft {
    pub fn new_in(folder: &Path, access: Option<Access>) -> io::Result<(Self, File)> {
        let mut drafts = uninterrupted();
        let (file, path) = host::create_unique(folder, [".tura", ""].map(OsStr::new), access)?;
        drafts.0.insert(path.clone());
        Ok((Self { path }, file))
    }

    /// For one that is to stay, or has been renamed.
    pub fn release(&self) {
        uninterrupted().0.remove(&self.path);
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = uninterrupted();
        if drafts.0.remove(&self.path) {
            let _ = host::remove_file(&self.path);
        }
    }
}
