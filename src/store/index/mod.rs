//! An index: what searches need of a file's games, in a form that needs no parsing, with tables that
//! say which games may pass a prefilter. It is kept beside the file, or in memory.

mod batches;
mod block;
mod build;
mod candidates;
mod directory;
mod entry;
mod flaws;
#[cfg(any(test, fuzzing))]
pub mod forgery;
mod indexed_file;
mod layout;
mod replay;
mod tables;
mod update;

pub use batches::{Batch, Batches, Item, Overview};
pub use build::build_in_memory;
pub use replay::Replayer;
pub use tables::counts::Continuation;
pub use update::{Indexed, update_index};

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stamp::Stamp;
use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, File};
use crate::interrupt::Interrupt;
use crate::io::Format;
use crate::pgn::ReadOptions;
use directory::{BlockEntry, Directory};
use layout::{Pages, Storage};

pub struct Index {
    blocks: Vec<BlockEntry>,
    /// Where it is, or would be if it were not in memory.
    path: PathBuf,
    home: Home,
}

enum Home {
    /// It is opened for each scan, since a collection may have more files than can be open at once.
    File(Stamp),
    Memory(Storage),
}

/// Why an index is not used.
#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error("its games have changed since it was built")]
    Stale,
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("another version of tura built it")]
    OtherVersion,
    #[error("it was built with another encoding")]
    OtherEncoding,
    #[error("it was built with another notation")]
    OtherNotation,
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
}

/// What is found beside a file of games.
pub enum IndexLookup {
    Nothing,
    Index(Index),
    /// With the warning that says why.
    Distrusted(Error),
}

pub fn has_index(games: &Path) -> bool {
    host::is_file(&path_beside(games))
}

fn path_beside(games: &Path) -> PathBuf {
    games.with_added_extension(Format::Index.ending())
}

/// For a path that should lead to games. The shell's `*` takes in their indexes too.
pub fn refuse_index(path: &Path) -> Result<()> {
    if Format::of(path) == Some(Format::Index) {
        return Err(Error::value(format!("{} is itself an index", path.display()))
            .with_help("name the file of games, which is beside it"));
    }
    Ok(())
}

/// `None` if there is no such file.
fn read_directory(path: &Path) -> Result<Option<(Directory, Stamp)>, IndexError> {
    let about = match host::metadata(path) {
        Err(_) => return Ok(None),
        // Opening a pipe would wait for its writer.
        Ok(about) if !about.is_file() => return Err(IndexError::Damaged),
        Ok(about) => about,
    };
    let file = File::open(path).map_err(IndexError::Unreadable)?;
    Ok(Some((Directory::read(&file, about.len())?, Stamp::of(&about))))
}

impl Index {
    pub fn beside(
        games: &Path,
        stamp: Stamp,
        options: &ReadOptions,
        interrupt: &Interrupt,
    ) -> Result<IndexLookup> {
        let path = path_beside(games);
        let distrust = match read_directory(&path) {
            Ok(None) => return Ok(IndexLookup::Nothing),
            Ok(Some((Directory { indexed_file, blocks }, own_stamp))) => {
                match indexed_file.distrust(games, stamp, options, interrupt)? {
                    None => {
                        return Ok(IndexLookup::Index(Self {
                            blocks,
                            path,
                            home: Home::File(own_stamp),
                        }));
                    }
                    Some(distrust) => distrust,
                }
            }
            Err(distrust) => distrust,
        };
        let warning = Error::value(format!("the index {} is not used: {distrust}", path.display()));
        let help = match distrust {
            IndexError::OtherEncoding | IndexError::OtherNotation => {
                "name the same one for `tura index` as for the search".into()
            }
            _ => rebuilding(&path),
        };
        Ok(IndexLookup::Distrusted(warning.with_help(help)))
    }

    pub fn games(&self) -> usize {
        self.blocks.iter().map(|block| block.games).sum()
    }

    /// `None` if its file has been deleted or replaced since it was found.
    fn storage(&self) -> Option<Storage> {
        match &self.home {
            Home::Memory(storage) => Some(Arc::clone(storage)),
            Home::File(stamp) => {
                let file = File::open(&self.path).ok()?;
                let is_same = Stamp::of(&file.metadata().ok()?).is_unedited_since(*stamp);
                is_same.then(|| Arc::new(file) as Storage)
            }
        }
    }

    /// Fails if anything that has been read of a block was unsound.
    fn check(&self, pages: &Pages) -> Result<()> {
        let Some(cause) = pages.fault() else { return Ok(()) };
        let path = self.path.display();
        let message = match cause.kind() {
            io::ErrorKind::InvalidData => format!("the index {path} is damaged"),
            _ => format!("cannot read the index {path}: {cause}"),
        };
        Err(Error::new(ErrorKind::Io, message).with_help(rebuilding(&self.path)))
    }
}

fn rebuilding(index: &Path) -> String {
    format!("`tura index {}` renews it; or delete it", index.with_extension("").display())
}
