//! Files on a disk.

pub use std::env::{home_dir, temp_dir};
pub use std::fs::{
    File, Metadata, canonicalize, create_dir_all, metadata, read_link, remove_dir, remove_file,
    rename,
};
pub use std::path::absolute;

pub use same_file::Handle;
pub use tempfile::{
    SpooledTempFile as Scratch, spooled_tempfile as scratch, tempfile as anonymous_file,
};

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    folder.read_dir()?.map(|entry| Ok(entry?.path())).collect()
}

pub fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

/// It can be read too, and is made if it is not there.
pub fn open_to_append(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path)
}

/// Keeps out those who append, until the result is dropped. Windows renames no file over one that is open.
pub fn lock_for_replacing(path: &Path) -> Option<File> {
    cfg!(unix).then(|| File::open(path).inspect(|old| drop(old.lock())).ok())?
}

/// Makes a file with a few letters of chance between the two parts of its name.
pub fn create_unique(
    folder: &Path,
    [prefix, suffix]: [&OsStr; 2],
    access: Option<Access>,
) -> io::Result<(File, PathBuf)> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(prefix).suffix(suffix).rand_bytes(4).disable_cleanup(true);
    let (file, path) = builder.make_in(folder, |path| create(path, access))?.into_parts();
    Ok((file, path.to_path_buf()))
}

/// Fails with [`io::ErrorKind::AlreadyExists`] rather than replace a file.
pub fn rename_if_free(from: &Path, to: &Path) -> io::Result<()> {
    let mut from = TempPath::try_from_path(from)?;
    from.disable_cleanup(true);
    Ok(from.persist_noclobber(to)?)
}

pub fn is_read_only(file: &Metadata) -> bool {
    file.permissions().readonly()
}

/// The file's number, and when anything about it last changed, which no program can set back.
#[cfg(unix)]
pub fn identity(about: &Metadata) -> Option<(u64, Duration)> {
    use std::os::unix::fs::MetadataExt;
    let changed =
        Duration::new(about.ctime().try_into().ok()?, about.ctime_nsec().try_into().ok()?);
    Some((about.ino(), changed))
}

#[cfg(not(unix))]
pub fn identity(_: &Metadata) -> Option<(u64, Duration)> {
    None
}

#[cfg(unix)]
pub fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
pub fn has_other_names(_: &Metadata) -> bool {
    false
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
fn create(path: &Path, access: Option<Access>) -> io::Result<File> {
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, fchown};
    let Some(Access { owner, group, mode }) = access else { return File::create_new(path) };
    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    // Only root may give a file away. Another group than the old one gets no more than everybody.
    let has_group = fchown(&file, Some(owner), Some(group))
        .or_else(|_| fchown(&file, None, Some(group)))
        .is_ok();
    let mode = if has_group { mode } else { mode & (!0o070 | mode << 3) };
    // Some file systems have no modes.
    let _ = file.set_permissions(std::fs::Permissions::from_mode(mode));
    Ok(file)
}

#[cfg(not(unix))]
fn create(path: &Path, _: Option<Access>) -> io::Result<File> {
    File::create_new(path)
}
