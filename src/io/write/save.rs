//! Writing a file so that nothing in it is lost by the way.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::drafts::{Draft, uninterrupted};
use crate::error::{Error, Result};
use crate::host::{self, Access, File, Handle, Metadata};
use crate::io::encoding::{Repertoire, TextEncoding};
use crate::io::folder_of;

/// An addition is written in pieces this large, so that another writer's rarely come between them.
const PIECE_BYTES: usize = 4 << 20;
/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

/// A file's next contents, whole and on the disk beside it. Dropped, it leaves nothing.
pub struct Replacement {
    path: PathBuf,
    draft: Draft,
}

impl Replacement {
    /// It has the owner, group and mode of the file that it is to replace.
    pub fn of(
        path: &Path,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<Self> {
        let old = writable(path).map_err(|cause| Error::file("write", path, &cause))?;
        Self::with_access(path, old.as_ref().map(Access::of), write)
    }

    fn with_access(
        path: &Path,
        access: Option<Access>,
        write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
    ) -> Result<Self> {
        let failed = |cause: io::Error| Error::file("write", path, &cause);
        let (draft, file) =
            Draft::new_in(folder_of(&end_of_links(path)), access).map_err(failed)?;
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        writer
            .into_inner()
            .map_err(|cause| failed(cause.into_error()))?
            .sync_all()
            .map_err(failed)?;
        Ok(Self { path: path.into(), draft })
    }

    pub fn draft_path(&self) -> &Path {
        &self.draft.path
    }

    /// `may_replace` is asked at the last moment, of a file that is there, while no `append` can add to
    /// it. If it says no, the file stays.
    pub fn finish(self, may_replace: impl FnOnce(&Metadata) -> Result<bool>) -> Result<()> {
        let Self { path, draft } = self;
        let failed = |cause: io::Error| Error::file("write", &path, &cause);
        let target = end_of_links(&path);
        let placed = |outcome: io::Result<()>| outcome.map(|()| draft.release()).map_err(failed);
        match host::rename_if_free(&draft.path, &target) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            outcome => return placed(outcome),
        }
        let _locked = host::lock_for_replacing(&target);
        let old = writable(&target).map_err(failed)?;
        if !old.as_ref().map_or(Ok(true), may_replace)? {
            return Ok(());
        }
        if !old.as_ref().is_some_and(host::has_other_names) {
            return placed(host::rename(&draft.path, &target));
        }
        // A failure here may leave the file part old and part new, so the draft must outlast it.
        write_over(&target, &draft.path).map_err(|cause| {
            draft.release();
            failed(cause).with_help(format!("the new text is whole in {}", draft.path.display()))
        })
    }
}

/// Copies a file to `NAME.bak`, or if that is taken to `NAME.2.bak` and so on, and gives the name.
pub fn back_up(path: &Path) -> Result<PathBuf> {
    let unreadable = |cause| Error::file("read", path, &cause);
    let mut old = File::open(path).map_err(unreadable)?;
    let access = Access::of(&old.metadata().map_err(unreadable)?);
    let mut backup = path.with_added_extension("bak");
    for number in 2.. {
        if !host::exists(&backup) && host::read_link(&backup).is_err() {
            break;
        }
        backup = path.with_added_extension(format!("{number}.bak"));
    }
    let failed = |cause| Error::file("write", &backup, &cause);
    Replacement::with_access(&backup, Some(access), |out| {
        io::copy(&mut old, out).map(drop).map_err(failed)
    })?
    .finish(|_| Err(failed(io::ErrorKind::AlreadyExists.into())))?;
    Ok(backup)
}

/// For a file that holds nothing but what `original` does, and so is no more open to others.
pub fn replace_derived(
    path: &Path,
    original: &Path,
    write: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>,
) -> Result<()> {
    if host::is_file(path) && host::is_same_file(path, original) {
        return Err(Error::value(format!(
            "{} is a link to {}",
            path.display(),
            original.display()
        )));
    }
    writable(path).map_err(|cause| Error::file("write", path, &cause))?;
    let about = host::metadata(original).map_err(|cause| Error::file("read", original, &cause))?;
    Replacement::with_access(path, Some(Access::derived_from(&about)), write)?.finish(|_| Ok(true))
}

/// Adds to the file itself, since another program may be writing to it too. Nothing is added until
/// all is ready. So many line breaks part the old text from the new.
pub fn append(
    path: &Path,
    encoding: TextEncoding,
    line_breaks: usize,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let failed = |cause: io::Error| Error::file("write", path, &cause);
    writable(path).map_err(failed)?;
    let mut addition = host::scratch(PIECE_BYTES);
    write(&mut addition)?;
    let was_there = host::exists(path);
    let mut file = locked_for_appending(path).map_err(failed)?;
    if !encoding.is_utf16() && would_mix(&mut file, &mut addition).map_err(failed)? {
        let message = format!("{} is in another encoding than what would be added", path.display());
        return Err(Error::value(message)
            .with_help("name its encoding, as in `encoding latin1`, or save to a new file"));
    }
    let missing =
        line_breaks.saturating_sub(final_line_breaks(&mut file, line_breaks).map_err(failed)?);
    let gap = encoding.encode("\n".repeat(missing).as_bytes())?.into_owned();
    let _whole = uninterrupted();
    let length = file.metadata().map_err(failed)?.len();
    add(&file, &gap, &mut addition).map_err(|cause| {
        // Half a game would spoil the file.
        let _ = match length {
            0 if !was_there => host::remove_file(end_of_links(path)),
            _ => host::open_to_write(path).and_then(|file| file.set_len(length)),
        };
        failed(cause)
    })
}

fn locked_for_appending(path: &Path) -> io::Result<File> {
    loop {
        let file = host::open_to_append(path)?;
        // Where a file cannot be locked, appending still loses nothing.
        let _ = file.lock();
        // It may have been replaced during the wait for the lock.
        if Handle::from_file(file.try_clone()?)? == Handle::from_path(path)? {
            return Ok(file);
        }
    }
}

fn add(file: &File, gap: &[u8], addition: &mut (impl Read + Seek)) -> io::Result<()> {
    addition.rewind()?;
    let mut writer = BufWriter::with_capacity(PIECE_BYTES, file);
    io::copy(&mut gap.chain(addition), &mut writer)?;
    writer.flush()?;
    file.sync_all()
}

fn would_mix(old: &mut File, new: &mut (impl Read + Seek)) -> io::Result<bool> {
    new.rewind()?;
    let new = Repertoire::of(new)?;
    Ok(new != Repertoire::Ascii && ![Repertoire::Ascii, new].contains(&Repertoire::of(old)?))
}

/// An empty file has as many as are wanted.
fn final_line_breaks(file: &mut File, wanted: usize) -> io::Result<usize> {
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(4)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let breaks = tail[tail.trim_ascii_end().len()..].iter().filter(|&&byte| byte == b'\n').count();
    Ok(if length == 0 { wanted } else { breaks })
}

/// What is known of the file, if it is there.
fn writable(path: &Path) -> io::Result<Option<Metadata>> {
    match host::metadata(path) {
        Ok(old) if !old.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if host::is_read_only(&old) => Err(io::Error::other("it is read-only")),
        Ok(old) => Ok(Some(old)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// It is the file that is replaced and not a link to it, even if the file is not there yet.
fn end_of_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(host::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// Renaming would part a file from its hard links.
fn write_over(target: &Path, draft: &Path) -> io::Result<()> {
    let _whole = uninterrupted();
    let mut draft = File::open(draft)?;
    let mut file = host::open_to_write(target)?;
    let length = io::copy(&mut draft, &mut file)?;
    file.set_len(length)?;
    file.sync_all()
}
