//! The files that a search runs over, each with an index or left to be streamed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::index::{Index, IndexLookup, build_in_memory, refuse_index};
use super::stamp::Stamp;
use super::{GameNumber, Notice, Observer, Scan};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::{self, Input};
use crate::pgn::{ChunkStart, Location, ReadOptions};
use crate::pipeline::Workers;

pub struct Collection {
    files: Vec<GameFile>,
    options: ReadOptions,
}

pub struct GameFile {
    pub path: PathBuf,
    /// Those of one that is in memory, whose path is only a name.
    bytes: Option<Arc<[u8]>>,
    pub stamp: Option<Stamp>,
    /// `None` if none has been looked for.
    beside: Option<IndexLookup>,
    /// Then it has an index, and its faults have been reported.
    is_opened: bool,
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
        let resumption = Resumption::default();
        Self { path: path.into(), bytes, stamp, beside: None, is_opened: false, resumption }
    }

    pub fn name(&self) -> String {
        io::name_of(&self.path)
    }

    pub fn size(&self) -> Option<u64> {
        self.stamp.map(|stamp| stamp.size).or(self.bytes.as_ref().map(|bytes| bytes.len() as u64))
    }

    pub fn is_opened(&self) -> bool {
        self.is_opened
    }

    /// Whether a scan reports its faults.
    pub(super) fn is_reported(&self) -> bool {
        !self.is_opened
    }

    pub(super) fn index(&self) -> Option<&Index> {
        if let Some(IndexLookup::Index(index)) = &self.beside { Some(index) } else { None }
    }

    /// Why it is streamed, where an index would have served.
    pub(super) fn lack_of_index(&self, options: &ReadOptions) -> Option<Notice> {
        match self.beside.as_ref()? {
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
        Ok(Self { files, options })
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
        Self { files: vec![GameFile::new(name, Some(bytes), None)], options }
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
    pub fn opened(
        mut self,
        budget: usize,
        workers: &Workers,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        self.refuse_pipes()?;
        self.stamps().for_each(Stamp::wait_for_next_tick);
        let built = build_in_memory(Scan { collection: &self, workers }, budget, observer)?;
        for (file, index) in self.files.iter_mut().zip(built) {
            file.is_opened = true;
            if let Some(index) = index {
                file.beside = Some(IndexLookup::Index(index));
            }
        }
        Ok(self)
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
