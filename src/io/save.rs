//! Writing a file so that it is either wholly the old one or wholly the new.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// What becomes of what the file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Replace,
    /// Kept, and parted from the new text by this many line breaks.
    Keep {
        line_breaks: usize,
    },
}

/// Writes beside the file, and renames over it only once all is on the disk.
pub fn save(
    path: &Path,
    existing: Existing,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let failed = |cause: io::Error| Error::file("write", path, &cause);
    // Through a link, it is the file that is replaced and not the link.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder =
        target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Where a folder can be locked, two programs that append cannot lose each other's games.
    let _lock = File::open(folder)
        .ok()
        .filter(|folder| existing != Existing::Replace && folder.lock().is_ok());
    let draft = draft_for(&target, folder).map_err(failed)?;
    let mut writer = BufWriter::new(draft.as_file());
    if let Existing::Keep { line_breaks } = existing
        && target.exists()
    {
        copy_old(&target, line_breaks, &mut writer).map_err(failed)?;
    }
    write(&mut writer)?;
    writer.into_inner().map_err(|cause| failed(cause.into_error()))?.sync_all().map_err(failed)?;
    draft.persist(&target).map(drop).map_err(|cause| failed(cause.error))
}

fn draft_for(target: &Path, folder: &Path) -> io::Result<tempfile::NamedTempFile> {
    let old = fs::metadata(target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // Made as any new file is, since a temporary one would be private to its owner.
    let draft =
        tempfile::Builder::new().prefix(".tura").make_in(folder, |path| File::create_new(path))?;
    old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
    Ok(draft)
}

fn copy_old(target: &Path, line_breaks: usize, writer: &mut impl Write) -> io::Result<()> {
    use io::{Read, Seek, SeekFrom};
    let mut old = File::open(target)?;
    let length = io::copy(&mut old, writer)?;
    let (mut head, mut tail) = (Vec::new(), Vec::new());
    old.rewind()?;
    Read::by_ref(&mut old).take(2).read_to_end(&mut head)?;
    if encoding_rs::Encoding::for_bom(&head).is_some() {
        return Err(io::Error::other("it is in UTF-16, and tura writes UTF-8"));
    }
    old.seek(SeekFrom::Start(length.saturating_sub(4)))?;
    old.read_to_end(&mut tail)?;
    let present = tail[tail.trim_ascii_end().len()..].iter().filter(|&&byte| byte == b'\n').count();
    let missing = if length == 0 { 0 } else { line_breaks.saturating_sub(present) };
    writer.write_all("\n".repeat(missing).as_bytes())
}
