//! Syzygy endgame tables: who wins a position of few men, and how soon the winner makes progress.
//!
//! The Rust libraries that read them are either under the GPL, or keep one set of tables for the
//! whole process, crash on a file that is cut or renamed, and do not compile for ARM.

mod compression;
mod fault;
mod fields;
mod numbering;
mod probe;
mod table;
#[cfg(test)]
mod tests;
mod value;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use value::{Dtz, MoveValue, Wdl};

use crate::chess::{PieceCounts, Position};
use crate::error::{Error, Result};
use crate::host;
use crate::interrupt::Interrupt;
use fault::Fault;
use table::{Metric, SyzygyTable};

/// A full set has more files than a process may hold open. The first to be needed stay so. The
/// tests have few tables, and must meet both kinds.
const MOST_OPEN_FILES: usize = if cfg!(test) { 10 } else { 128 };

pub struct Tablebase {
    pub folders: Vec<PathBuf>,
    /// By the men that their names give.
    files: FxHashMap<(Metric, PieceCounts), TableFile>,
    most_men: u32,
}

struct TableFile {
    path: PathBuf,
    metric: Metric,
    men: PieceCounts,
    /// How many of its set have been needed.
    needed: Arc<AtomicUsize>,
    /// Read when it is first needed.
    table: OnceLock<Result<SyzygyTable, Fault>>,
}

impl Tablebase {
    /// Checks that each table is whole, and is what its name says.
    pub fn open(folders: &[PathBuf], interrupt: &Interrupt) -> Result<Self> {
        let mut files = FxHashMap::default();
        let needed = Arc::default();
        for folder in folders {
            for file in tables_in(folder, &needed)? {
                interrupt.check()?;
                file.open().map_err(|fault| fault.in_file(&file.path))?;
                files.insert((file.metric, file.men), file);
            }
        }
        let with_outcomes = files.values().filter(|file| file.metric == Metric::Wdl);
        let Some(most_men) = with_outcomes.map(|file| file.men.total()).max() else {
            let names: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
            return Err(Error::value(format!("there is no .rtbw table in {}", names.join(", ")))
                .with_help("the .rtbz tables need them; name both folders if they are apart"));
        };
        Ok(Self { folders: folders.into(), files, most_men })
    }

    pub fn table_count(&self) -> usize {
        self.files.len()
    }

    pub fn most_men(&self) -> u32 {
        self.most_men
    }

    /// One file serves a set of men in both colours.
    fn file(&self, metric: Metric, position: &Position) -> Option<&TableFile> {
        let men = PieceCounts::of(position);
        self.files.get(&(metric, men)).or_else(|| self.files.get(&(metric, men.flipped())))
    }
}

fn tables_in(folder: &Path, needed: &Arc<AtomicUsize>) -> Result<Vec<TableFile>> {
    let failed = |cause: io::Error| Error::file("read the folder", folder, &cause);
    let mut files = Vec::new();
    for path in host::entries(folder).map_err(failed)? {
        files.extend(TableFile::named(path, needed)?);
    }
    if files.is_empty() {
        return Err(Error::value(format!("{} holds no Syzygy tables", folder.display()))
            .with_help("name the folder that has files such as KQvK.rtbw and KQvK.rtbz"));
    }
    files.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(files)
}

impl TableFile {
    /// `None` if it is some other file. macOS leaves hidden ones with the same endings.
    fn named(path: PathBuf, needed: &Arc<AtomicUsize>) -> Result<Option<Self>> {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if stem.starts_with('.') {
            return Ok(None);
        }
        let Some(metric) = Metric::of_name(&path) else {
            return Ok(None);
        };
        let Some(men) = PieceCounts::of_signature(&stem) else {
            return Err(Error::value(format!("{} is not named as a table is", path.display()))
                .with_help("its name should give its men, as KQvKR.rtbw does"));
        };
        Ok(Some(Self { path, metric, men, needed: Arc::clone(needed), table: OnceLock::new() }))
    }

    fn open(&self) -> Result<SyzygyTable, Fault> {
        SyzygyTable::open(&self.path, self.metric, self.men)
    }

    fn read<T>(&self, look_up: impl FnOnce(&SyzygyTable) -> Result<T, Fault>) -> Result<T> {
        let open = || {
            let has_room = self.needed.fetch_add(1, Ordering::Relaxed) < MOST_OPEN_FILES;
            self.open().map(|table| if has_room { table } else { table.closed() })
        };
        let table = self.table.get_or_init(open).as_ref().map_err(Fault::clone);
        table.and_then(look_up).map_err(|fault| fault.in_file(&self.path))
    }
}
