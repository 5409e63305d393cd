//! The game files in a zip archive.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use self_cell::{MutBorrow, self_cell};
use zip::ZipArchive;
use zip::read::ZipFile;

use super::stream::CountingReader;
use super::{Format, is_compressed};
use crate::host::File;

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
    /// The names of those that hold no games.
    pub others: Vec<String>,
}

impl Members {
    pub fn of(file: Stored) -> io::Result<Self> {
        let mut archive = ZipArchive::new(file)?;
        let mut pending = VecDeque::new();
        let mut others = Vec::new();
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
            if Format::of(&name).is_some_and(Format::holds_games) && !is_compressed(name.as_ref()) {
                pending.push_back((index, name));
            } else {
                others.push(name);
            }
        }
        Ok(Self { archive, pending, others })
    }

    /// The next one's name and its bytes.
    pub fn next(&mut self) -> io::Result<Option<(String, impl Read + Send + use<>)>> {
        let Some((index, name)) = self.pending.pop_front() else { return Ok(None) };
        let archive = MutBorrow::new(self.archive.clone());
        let member = Member::try_new(archive, |archive| archive.borrow_mut().by_index(index))?;
        Ok(Some((name, member)))
    }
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
