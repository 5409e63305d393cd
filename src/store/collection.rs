//! The files that a search runs over, each with an index or left to be streamed.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::index::{Index, IndexLookup, build_in_memory, refuse_index};
use super::stamp::Stamp;
use super::{GameNumber, Notice, Observer, OnlyProgress, Scan};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::io::{self, Input};
use crate::pgn::{ChunkStart, Chunks, Location, ReadOptions};
use crate::pipeline::Workers;

pub struct Collection {
    files: Vec<GameFile>,
    options: ReadOptions,
    put_off: Option<PutOff>,
}

/// What has happened since opening was put off.
#[derive(Default)]
struct PutOff {
    scans: AtomicUsize,
    /// Whether one of them has reported every fault.
    has_read_all: AtomicBool,
}

pub struct GameFile {
    pub path: PathBuf,
    /// Those of one that is in memory, whose path is only a name.
    bytes: Option<Arc<[u8]>>,
    pub stamp: Option<Stamp>,
    /// `None` if none has been looked for.
    beside: Option<IndexLookup>,
    in_memory: OnceLock<Index>,
    /// Then it has an index, and its faults have been reported.
    is_opened: AtomicBool,
    pub(super) resumption: Resumption,
}

/// Where reading begins.
#[derive(Clone, Copy, Default)]
pub(super) struct Resumption {
    pub start: ChunkStart,
    pub games_before: usize,
}

/// Enough to name a game, and to read it again without the games before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub number: GameNumber,
    pub location: Location,
}

impl GameFile {
    fn new(path: &Path, bytes: Option<Arc<[u8]>>, stamp: Option<Stamp>) -> Self {
        let (in_memory, is_opened, resumption) = Default::default();
        let path = path.into();
        Self { path, bytes, stamp, beside: None, in_memory, is_opened, resumption }
    }

    pub fn name(&self) -> String {
        io::name_of(&self.path)
    }

    pub fn size(&self) -> Option<u64> {
        self.stamp.map(|stamp| stamp.size).or(self.bytes.as_ref().map(|bytes| bytes.len() as u64))
    }

    pub fn is_opened(&self) -> bool {
        self.is_opened.load(Ordering::Relaxed)
    }

    /// Whether a scan reports its faults.
    pub(super) fn is_reported(&self) -> bool {
        !self.is_opened()
    }

    pub(super) fn index(&self) -> Option<&Index> {
        match &self.beside {
            Some(IndexLookup::Index(index)) => Some(index),
            _ => self.in_memory.get(),
        }
    }

    /// Why it is streamed, where an index would have served.
    pub(super) fn lack_of_index(&self, options: &ReadOptions) -> Option<Notice> {
        match self.beside.as_ref()? {
            _ if self.in_memory.get().is_some() => None,
            IndexLookup::Index(_) => None,
            IndexLookup::Nothing => Some(Notice::Unindexed(self.path.clone(), options.clone())),
            IndexLookup::Distrusted(warning) => Some(Notice::DistrustedIndex(warning.clone())),
        }
    }

    fn has_changed(&self) -> bool {
        self.stamp.is_some() && Stamp::of_path(&self.path).ok().flatten() != self.stamp
    }

    /// Fails unless its games still have the addresses which they had.
    pub(super) fn input(&self, options: &ReadOptions, interrupt: &Interrupt) -> Result<Input> {
        if self.has_changed() {
            let message = format!("{} has changed since it was searched", self.name());
            return Err(Error::value(message).with_help("search it again"));
        }
        match self.bytes.clone() {
            Some(bytes) => Input::of_stored(bytes, &self.path, options.encoding, interrupt),
            None => Input::open(&self.path, options.encoding, interrupt),
        }
    }
}

impl Collection {
    /// Fails at once if a file is missing, rather than after the others have been searched.
    pub fn streamed(paths: &[impl AsRef<Path>], options: ReadOptions) -> Result<Self> {
        let file = |path: &Path| {
            refuse_index(path)?;
            Ok(GameFile::new(path, None, Stamp::of_path(path)?))
        };
        let files = paths.iter().map(AsRef::as_ref).map(file).collect::<Result<_>>()?;
        Ok(Self { files, options, put_off: None })
    }

    /// As [`Self::streamed`], with the index beside each file that has one.
    pub fn indexed(
        paths: &[impl AsRef<Path>],
        options: ReadOptions,
        interrupt: &Interrupt,
    ) -> Result<Self> {
        let mut collection = Self::streamed(paths, options)?;
        for file in &mut collection.files {
            let look = |stamp| Index::beside(&file.path, stamp, &collection.options, interrupt);
            file.beside = file.stamp.map(look).transpose()?;
        }
        Ok(collection)
    }

    /// One file that is in memory.
    pub fn of_bytes(name: &Path, bytes: Arc<[u8]>, options: ReadOptions) -> Self {
        Self { files: vec![GameFile::new(name, Some(bytes), None)], options, put_off: None }
    }

    /// The end of one file.
    pub(super) fn resumed(
        path: &Path,
        resumption: Resumption,
        options: ReadOptions,
    ) -> Result<Self> {
        let mut collection = Self::streamed(&[path], options)?;
        collection.files[0].resumption = resumption;
        Ok(collection)
    }

    /// Reports the files' faults, and builds an index in memory for each that has none. The one that goes
    /// past the budget, and those after it, stay as they are.
    pub fn open(
        &self,
        budget: usize,
        workers: &Workers,
        observer: &mut impl Observer,
    ) -> Result<()> {
        self.refuse_pipes()?;
        self.stamps().for_each(Stamp::wait_for_next_tick);
        let scan = Scan { collection: self, workers };
        let built = match &self.put_off {
            Some(put_off) if put_off.has_read_all.load(Ordering::Relaxed) => build_in_memory(
                scan,
                budget,
                &mut OnlyProgress(|it| observer.notice(Notice::Progress(it))),
            )?,
            _ => build_in_memory(scan, budget, observer)?,
        };
        for (file, index) in self.files.iter().zip(built) {
            file.is_opened.store(true, Ordering::Relaxed);
            if let Some(index) = index {
                file.in_memory.get_or_init(|| index);
            }
        }
        Ok(())
    }

    /// Of the files that have no index, as they are stored.
    pub fn unindexed_bytes(&self) -> u64 {
        self.files.iter().filter(|file| file.index().is_none()).filter_map(GameFile::size).sum()
    }

    /// An index pays only from the second scan on, so [`Self::open`] waits until that is due. This fails at once
    /// if a file is not one of games.
    pub fn put_off_opening(&mut self, interrupt: &Interrupt) -> Result<()> {
        self.refuse_pipes()?;
        self.stamps().for_each(Stamp::wait_for_next_tick);
        for file in &self.files {
            match Chunks::new(file.input(&self.options, interrupt)?).next() {
                Some(Err(error)) if error.kind() != ErrorKind::Incomplete => return Err(error),
                _ => {}
            }
        }
        self.put_off = Some(PutOff::default());
        Ok(())
    }

    /// Counts a scan that is about to begin. If opening was put off, gives how many came before.
    pub fn count_scan(&self) -> Option<usize> {
        self.put_off.as_ref().map(|put_off| put_off.scans.fetch_add(1, Ordering::Relaxed))
    }

    /// A scan has reported every fault, so an opening that was put off need not.
    pub fn note_whole_reading(&self) {
        self.put_off.iter().for_each(|it| it.has_read_all.store(true, Ordering::Relaxed));
    }

    pub fn stamps(&self) -> impl Iterator<Item = Stamp> {
        self.files.iter().filter_map(|file| file.stamp)
    }

    pub fn has_changed(&self) -> bool {
        self.files.iter().any(GameFile::has_changed)
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().map(|file| file.path.clone()).collect()
    }

    pub fn refuse_pipes(&self) -> Result<()> {
        let Some(pipe) = self.files.iter().find(|file| file.stamp.is_none()) else { return Ok(()) };
        let name = pipe.path.display();
        Err(Error::value(format!("{name} cannot be opened, since it cannot be read twice")))
    }

    /// As `game 3 of a.pgn`.
    pub fn name_of(&self, game: GameNumber) -> String {
        format!("game {} of {}", game.in_file, self.files()[game.file].name())
    }

    pub fn files(&self) -> &[GameFile] {
        &self.files
    }

    /// Of the files that have an index.
    pub fn indexed_games(&self) -> usize {
        self.files.iter().filter_map(GameFile::index).map(Index::games).sum()
    }

    pub fn options(&self) -> &ReadOptions {
        &self.options
    }
}
