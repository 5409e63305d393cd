//! The unfinished files of this process, so that a signal can end it without leaving any.

use std::collections::BTreeSet;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempPath;

static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// While it is held, the process is not ended by a signal that it handles.
pub struct Uninterrupted(MutexGuard<'static, BTreeSet<PathBuf>>);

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
    pub path: TempPath,
    _listed: Listed,
}

struct Listed(PathBuf);

impl Draft {
    pub fn new_in(folder: &Path, access: Option<Access>) -> io::Result<(Self, File)> {
        let mut drafts = uninterrupted();
        let made = tempfile::Builder::new()
            .prefix(".tura")
            .make_in(folder, |path| create(path, access))?;
        let (file, path) = made.into_parts();
        drafts.0.insert(path.to_path_buf());
        Ok((Self { _listed: Listed(path.to_path_buf()), path }, file))
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        uninterrupted().0.remove(&self.0);
    }
}

/// Whose a file is, and who may read it.
#[derive(Clone, Copy)]
#[cfg_attr(not(unix), expect(dead_code, reason = "elsewhere a file takes these from its folder"))]
pub struct Access {
    owner: u32,
    group: u32,
    mode: u32,
}

impl Access {
    #[cfg(unix)]
    pub fn of(file: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self { owner: file.uid(), group: file.gid(), mode: file.mode() & 0o7777 }
    }

    #[cfg(not(unix))]
    pub fn of(_: &Metadata) -> Self {
        Self { owner: 0, group: 0, mode: 0 }
    }

    /// Its owner can always renew it.
    pub fn derived_from(original: &Metadata) -> Self {
        let access = Self::of(original);
        Self { mode: access.mode & 0o666 | 0o600, ..access }
    }
}

/// With no access given, as any new file is: a temporary one would be private to its owner.
#[cfg(unix)]
pub(super) fn create(path: &Path, access: Option<Access>) -> io::Result<File> {
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, fchown};
    let Some(Access { owner, group, mode }) = access else { return File::create_new(path) };
    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    // Only root may give a file away. Another group than the old one gets no more than everybody.
    let has_group = fchown(&file, Some(owner), Some(group))
        .or_else(|_| fchown(&file, None, Some(group)))
        .is_ok();
    let mode = if has_group { mode } else { mode & (!0o070 | mode << 3) };
    // Some file systems have no modes.
    let _ = file.set_permissions(fs::Permissions::from_mode(mode));
    Ok(file)
}

#[cfg(not(unix))]
pub(super) fn create(path: &Path, _: Option<Access>) -> io::Result<File> {
    File::create_new(path)
}
