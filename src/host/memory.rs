//! A file system in memory. It has one root, which is also the working folder, and no links or owners. A folder is
//! there as long as it holds a file.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use positioned_io::ReadAt;

use super::locked;

static FILES: Mutex<BTreeMap<PathBuf, Shared>> = Mutex::new(BTreeMap::new());

/// An open file keeps its contents, whatever becomes of its name.
type Shared = Arc<Mutex<Contents>>;

struct Contents {
    bytes: Vec<u8>,
    /// In milliseconds since 1970.
    modified: u64,
}

/// Each is later than the last, so that no edit goes unseen.
fn next_time() -> u64 {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    LATEST.fetch_max(super::since_1970().as_millis() as u64, Ordering::Relaxed);
    LATEST.fetch_add(1, Ordering::Relaxed)
}

fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => drop(plain.pop()),
            _ => {}
        }
    }
    plain
}

fn missing() -> io::Error {
    io::Error::new(ErrorKind::NotFound, "there is no such file; drop it on the page first")
}

fn is_folder(path: &Path) -> bool {
    let is_inside = |(file, _): (&PathBuf, _)| file != path && file.starts_with(path);
    path == Path::new("") || locked(&FILES).range(path.to_owned()..).next().is_some_and(is_inside)
}

/// Any file of that name is replaced.
fn name(path: &Path, contents: Shared) -> io::Result<()> {
    let path = plain(path);
    if is_folder(&path) {
        return Err(ErrorKind::IsADirectory.into());
    }
    let mut files = locked(&FILES);
    if path.ancestors().skip(1).any(|folder| files.contains_key(folder)) {
        return Err(ErrorKind::NotADirectory.into());
    }
    files.insert(path, contents);
    Ok(())
}

/// Adds a file, or replaces one. `modified` is what [`files`] gave for it earlier, if it is being brought back.
///
/// # Errors
///
/// If a folder has that name, or a file has the name of one of its folders.
pub fn put_file(path: &Path, bytes: Vec<u8>, modified: Option<u64>) -> io::Result<()> {
    name(
        path,
        Arc::new(Mutex::new(Contents { bytes, modified: modified.unwrap_or_else(next_time) })),
    )
}

/// Hands over the bytes of a file.
///
/// # Errors
///
/// If there is none of that name.
pub fn with_file<T>(path: &Path, take: impl FnOnce(&[u8]) -> T) -> io::Result<T> {
    Ok(take(&locked(&File::open(path)?.contents).bytes))
}

/// Each with its size, and when it last changed, in milliseconds since 1970.
pub fn files() -> Vec<(PathBuf, usize, u64)> {
    Checkpoint::now()
        .0
        .into_iter()
        .map(|(path, _, size, modified)| (path, size, modified))
        .collect()
}

/// Removes a file.
///
/// # Errors
///
/// If there is none of that name.
pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    locked(&FILES).remove(&plain(path.as_ref())).map(drop).ok_or_else(missing)
}

/// The files as they were.
pub struct Checkpoint(Vec<(PathBuf, Shared, usize, u64)>);

impl Checkpoint {
    /// It copies no contents, since tura only ever replaces a file or adds to its end.
    pub fn now() -> Self {
        let entry = |(path, shared): (&PathBuf, &Shared)| {
            let contents = locked(shared);
            (path.clone(), Arc::clone(shared), contents.bytes.len(), contents.modified)
        };
        Self(locked(&FILES).iter().map(entry).collect())
    }

    /// Puts them back.
    pub fn roll_back(self) {
        let entry = |(path, shared, length, modified): (_, Shared, _, _)| {
            let mut contents = locked(&shared);
            contents.bytes.truncate(length);
            contents.modified = modified;
            (path, Arc::clone(&shared))
        };
        *locked(&FILES) = self.0.into_iter().map(entry).collect();
    }
}

pub struct File {
    contents: Shared,
    /// Clones share it, as they do on a disk.
    offset: Arc<AtomicU64>,
    appends: bool,
}

impl File {
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = plain(path.as_ref());
        let contents = locked(&FILES).get(&path).cloned();
        let fault = || if is_folder(&path) { ErrorKind::IsADirectory.into() } else { missing() };
        contents.map(Self::of).ok_or_else(fault)
    }

    fn of(contents: Shared) -> Self {
        Self { contents, offset: Arc::default(), appends: false }
    }

    pub fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { contents: Arc::clone(&self.contents), offset: Arc::clone(&self.offset), ..*self })
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        let contents = locked(&self.contents);
        Ok(Metadata {
            is_file: true,
            len: contents.bytes.len() as u64,
            modified: contents.modified,
        })
    }

    pub fn set_len(&self, length: u64) -> io::Result<()> {
        locked(&self.contents).resize(length)
    }

    pub fn sync_all(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn lock(&self) -> io::Result<()> {
        Ok(())
    }
}

impl Contents {
    fn resize(&mut self, length: u64) -> io::Result<()> {
        let length = usize::try_from(length).map_err(|_| ErrorKind::FileTooLarge)?;
        self.bytes.try_reserve(length.saturating_sub(self.bytes.len()))?;
        self.bytes.resize(length, 0);
        self.modified = next_time();
        Ok(())
    }
}

impl ReadAt for File {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let contents = locked(&self.contents);
        let mut cursor = Cursor::new(&contents.bytes);
        cursor.set_position(offset);
        cursor.read(buffer)
    }
}

impl Read for &File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = File::read_at(self, self.offset.load(Ordering::Relaxed), buffer)?;
        self.offset.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl Write for &File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut contents = locked(&self.contents);
        let length = contents.bytes.len() as u64;
        let start = if self.appends { length } else { self.offset.load(Ordering::Relaxed) };
        let end = start + bytes.len() as u64;
        contents.resize(end.max(length))?;
        contents.bytes[start as usize..end as usize].copy_from_slice(bytes);
        self.offset.store(end, Ordering::Relaxed);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for &File {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let contents = locked(&self.contents);
        let mut cursor = Cursor::new(&contents.bytes);
        cursor.set_position(self.offset.load(Ordering::Relaxed));
        cursor.seek(position).inspect(|&offset| self.offset.store(offset, Ordering::Relaxed))
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        (&*self).seek(position)
    }
}

pub struct Metadata {
    is_file: bool,
    len: u64,
    modified: u64,
}

impl Metadata {
    pub fn is_file(&self) -> bool {
        self.is_file
    }

    pub fn is_dir(&self) -> bool {
        !self.is_file
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn modified(&self) -> io::Result<SystemTime> {
        Ok(UNIX_EPOCH + Duration::from_millis(self.modified))
    }
}

/// Equal for the same file.
pub struct Handle(Shared);

impl Handle {
    pub fn from_path(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::from_file(File::open(path)?)
    }

    pub fn from_file(file: File) -> io::Result<Self> {
        Ok(Self(file.contents))
    }

    pub fn stdin() -> io::Result<Self> {
        Err(ErrorKind::Unsupported.into())
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Copy)]
pub struct Access;

impl Access {
    pub fn of(_: &Metadata) -> Self {
        Self
    }

    pub fn derived_from(_: &Metadata) -> Self {
        Self
    }
}

pub type Scratch = File;

pub fn scratch(_: usize) -> Scratch {
    File::of(Arc::new(Mutex::new(Contents { bytes: Vec::new(), modified: next_time() })))
}

pub fn anonymous_file() -> io::Result<File> {
    Ok(scratch(0))
}

pub fn metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    match File::open(path) {
        Err(cause) if cause.kind() == ErrorKind::IsADirectory => {
            Ok(Metadata { is_file: false, len: 0, modified: 0 })
        }
        file => file?.metadata(),
    }
}

pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    metadata(&path).and_then(|_| absolute(path))
}

pub fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(plain(path.as_ref()))
}

pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let real = canonicalize(folder)?;
    let entry = |file: &PathBuf| Some(folder.join(file.strip_prefix(&real).ok()?.iter().next()?));
    let mut entries: Vec<_> = locked(&FILES).keys().filter_map(entry).collect();
    entries.dedup();
    Ok(entries)
}

pub fn open_to_write(path: &Path) -> io::Result<File> {
    File::open(path)
}

pub fn open_to_append(path: &Path) -> io::Result<File> {
    if metadata(path).is_err() {
        put_file(path, Vec::new(), None)?;
    }
    Ok(File { appends: true, ..File::open(path)? })
}

pub fn create_unique(
    folder: &Path,
    [prefix, suffix]: [&OsStr; 2],
    _: Option<Access>,
) -> io::Result<(File, PathBuf)> {
    let path = folder.join([prefix, next_time().to_string().as_ref(), suffix].join(OsStr::new("")));
    put_file(&path, Vec::new(), None)?;
    Ok((File::open(&path)?, path))
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    name(to, File::open(from)?.contents)?;
    remove_file(from)
}

pub fn rename_if_free(from: &Path, to: &Path) -> io::Result<()> {
    if metadata(to).is_ok() { Err(ErrorKind::AlreadyExists.into()) } else { rename(from, to) }
}

pub fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn remove_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn read_link(_: &Path) -> io::Result<PathBuf> {
    Err(ErrorKind::InvalidInput.into())
}

pub fn lock_for_replacing(_: &Path) -> Option<File> {
    None
}

pub fn home_dir() -> Option<PathBuf> {
    None
}

pub fn temp_dir() -> PathBuf {
    "memory".into()
}

pub fn is_read_only(_: &Metadata) -> bool {
    false
}

pub fn identity(_: &Metadata) -> Option<(u64, Duration)> {
    None
}

pub fn has_other_names(_: &Metadata) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text_of(path: &str) -> String {
        io::read_to_string(File::open(path).unwrap()).unwrap()
    }

    #[test]
    fn a_folder_is_there_while_it_holds_a_file() {
        put_file("one/tables/a.rtbw".as_ref(), b"a".into(), None).unwrap();
        put_file("one/tables.pgn".as_ref(), b"b".into(), None).unwrap();
        assert_eq!(
            entries("one".as_ref()).unwrap(),
            ["one/tables", "one/tables.pgn"].map(PathBuf::from)
        );
        assert_eq!(text_of("/one/tables/../tables.pgn"), "b");
        assert!(metadata("one/tables").unwrap().is_dir());
        assert!(put_file("one/tables".as_ref(), Vec::new(), None).is_err());
        assert!(put_file("one/tables.pgn/c".as_ref(), Vec::new(), None).is_err());
        remove_file("one/tables/a.rtbw").unwrap();
        assert!(metadata("one/tables").is_err());
    }

    #[test]
    fn an_open_file_outlasts_its_replacement() {
        let path = Path::new("two/games.pgn");
        open_to_append(path).unwrap().write_all(b"old").unwrap();
        let (old, before) = (File::open(path).unwrap(), metadata(path).unwrap().modified);
        let (mut file, draft) =
            create_unique("two".as_ref(), ["a", "b"].map(OsStr::new), None).unwrap();
        file.write_all(b"new").unwrap();
        assert_eq!(rename_if_free(&draft, path).unwrap_err().kind(), ErrorKind::AlreadyExists);
        rename(&draft, path).unwrap();
        open_to_append(path).unwrap().write_all(b"er").unwrap();
        assert_eq!(
            (io::read_to_string(old).unwrap(), text_of("two/games.pgn")),
            ("old".into(), "newer".into())
        );
        assert!(metadata(path).unwrap().modified > before);
        assert_eq!(entries("two".as_ref()).unwrap(), [path]);
    }
}
