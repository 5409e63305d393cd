//! The game files in a zip archive.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use self_cell::{MutBorrow, self_cell};
use zip::ZipArchive;
use zip::read::ZipFile;

use super::stream::CountingReader;
use crate::host::{self, File};
use crate::io::chessbase::{Contents, Sister};
use crate::io::{Format, is_compressed};

type Stored = CountingReader<SharedFile>;
type Unpacking<'a> = ZipFile<'a, Stored>;

self_cell!(
    /// A member, with the archive that it borrows.
    struct Member {
        owner: MutBorrow<ZipArchive<Stored>>,
        #[not_covariant]
        dependent: Unpacking,
    }
);

pub struct Members {
    archive: ZipArchive<Stored>,
    /// The index and the name of each that is still to be read.
    pending: VecDeque<(usize, String)>,
    /// Those that belong to a ChessBase database among them.
    sisters: Vec<(usize, String)>,
    /// The names of those that are not read.
    pub others: Vec<String>,
}

impl Members {
    pub fn of(file: Stored) -> io::Result<Self> {
        let mut archive = ZipArchive::new(file)?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let member = archive.by_index_raw(index)?;
            let name = String::from_utf8_lossy(member.name_raw()).into_owned();
            // macOS adds a member of its own for each file, with the same extension.
            if member.is_dir()
                || name.starts_with("__MACOSX/")
                || name.rsplit('/').next().is_some_and(|own| own.starts_with("._"))
            {
                continue;
            }
            members.push((index, name));
        }
        let kinds = members.iter().filter_map(|(_, name)| kind_of(name));
        let chosen = kinds.min().map(Some);
        let (pending, rest): (VecDeque<_>, VecDeque<_>) =
            members.into_iter().partition(|(_, name)| Some(kind_of(name)) == chosen);
        let is_sister = |name: &str| {
            let headers = Path::new(name).with_extension(Sister::Headers.ending());
            pending.iter().any(|(_, other)| headers.as_os_str().eq_ignore_ascii_case(other))
        };
        let (sisters, others): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|(_, name)| is_sister(name));
        let others = others.into_iter().map(|(_, name)| name).collect();
        Ok(Self { archive, pending, sisters, others })
    }

    /// The next one's name and its bytes.
    pub fn next(&mut self) -> io::Result<Option<(String, impl Read + Send + use<>)>> {
        let Some((index, name)) = self.pending.pop_front() else { return Ok(None) };
        Ok(Some((name, self.member(index)?)))
    }

    fn member(&self, index: usize) -> io::Result<Member> {
        let archive = MutBorrow::new(self.archive.clone());
        Ok(Member::try_new(archive, |archive| archive.borrow_mut().by_index(index))?)
    }

    /// A sister of the member with this name.
    pub fn sister(&self, headers: &str, sister: Sister) -> io::Result<Option<Contents>> {
        let wanted = Path::new(headers).with_extension(sister.ending());
        let found = self.sisters.iter().find(|it| wanted.as_os_str().eq_ignore_ascii_case(&it.1));
        found.map(|&(index, _)| Contents::of_file(put_in_file(self.member(index)?)?)).transpose()
    }
}

/// Only the first kind that an archive has is read. The others tend to be the same games again, or a table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Text,
    ChessBase,
    Puzzles,
}

fn kind_of(name: &str) -> Option<Kind> {
    match Format::of(name).filter(|_| !is_compressed(name.as_ref()))? {
        Format::ChessBase => Some(Kind::ChessBase),
        Format::Csv => Some(Kind::Puzzles),
        format => format.holds_games().then_some(Kind::Text),
    }
}

/// For what must be read out of order.
pub fn put_in_file(mut bytes: impl Read) -> io::Result<File> {
    let mut file = host::anonymous_file()?;
    io::copy(&mut bytes, &mut file)?;
    Ok(file)
}

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, member| member.read(buffer))
    }
}

/// Its clones share one place in the file.
#[derive(Clone)]
pub struct SharedFile(Arc<File>);

impl SharedFile {
    pub fn new(file: File) -> Self {
        Self(Arc::new(file))
    }
}

impl Read for SharedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.as_ref().read(buffer)
    }
}

impl Seek for SharedFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.as_ref().seek(position)
    }
}
