//! The files that a search runs over, packed in memory or left to be streamed.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::ledger::Tray;
use super::pack::Pack;
use super::survey::Examiner;
use super::{Event, Notice, Survey};
use crate::error::{Error, Result};
use crate::pgn::{Depth, Replayed};

pub struct Collection {
    pub(super) files: Vec<GameFile>,
}

pub(super) struct GameFile {
    pub path: PathBuf,
    stamp: Option<Stamp>,
    pub packs: Option<Vec<Pack>>,
}

/// What tells whether a file is still the one that was opened. A pipe has none.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
}

fn stamp(path: &Path) -> Result<Option<Stamp>> {
    if path == Path::new("-") {
        return Ok(None);
    }
    let about = std::fs::metadata(path).map_err(|cause| Error::file("read", path, &cause))?;
    if about.is_dir() {
        return Err(Error::file("read", path, &std::io::ErrorKind::IsADirectory.into()));
    }
    Ok(about.is_file().then(|| Stamp { size: about.len(), modified: about.modified().ok() }))
}

impl GameFile {
    pub fn size(&self) -> Option<u64> {
        self.stamp.map(|stamp| stamp.size)
    }
}

impl Collection {
    /// Fails at once if a file is missing, rather than after the others have been searched.
    pub fn of(paths: &[PathBuf]) -> Result<Self> {
        let file =
            |path: &PathBuf| Ok(GameFile { path: path.clone(), stamp: stamp(path)?, packs: None });
        Ok(Self { files: paths.iter().map(file).collect::<Result<_>>()? })
    }

    /// Packs the files in turn. The one that goes past the budget, and those after it, are streamed.
    pub fn open(
        paths: &[PathBuf],
        budget: usize,
        survey: &Survey,
        mut notify: impl FnMut(Notice) -> Result<()>,
    ) -> Result<Self> {
        let mut collection = Self::of(paths)?;
        if let Some(pipe) = collection.files.iter().find(|file| file.stamp.is_none()) {
            return Err(Error::value(format!(
                "{} cannot be opened, since it cannot be read twice",
                pipe.path.display()
            )));
        }
        let mut packed: Vec<Vec<Pack>> = paths.iter().map(|_| Vec::new()).collect();
        let mut used = 0;
        let take = |event: Event<Pack>| -> Result<ControlFlow<()>> {
            match event {
                Event::Notice(notice) => notify(notice)?,
                Event::Found(spot, pack) => {
                    used += pack.bytes();
                    packed[spot.file].push(pack);
                    if used > budget {
                        packed.truncate(spot.file);
                        return Ok(Break(()));
                    }
                }
            }
            Ok(Continue(()))
        };
        survey.run(&collection, Depth::MainLine, true, Packer::default, take)?;
        collection.files.iter_mut().zip(packed).for_each(|(file, packs)| file.packs = Some(packs));
        Ok(collection)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// The files that did not fit in memory.
    pub fn streamed(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|file| file.packs.is_none()).map(|file| file.path.as_path())
    }

    /// A file's path, provided that its games still have the numbers which they had.
    pub fn unchanged(&self, file: usize) -> Result<&Path> {
        let GameFile { path, stamp: then, .. } = &self.files[file];
        if then.is_some() && stamp(path)? != *then {
            return Err(Error::value(format!(
                "{} has changed since it was opened",
                path.display()
            ))
            .with_help("`open` it again"));
        }
        Ok(path)
    }
}

#[derive(Default)]
struct Packer(Pack);

impl Examiner for Packer {
    type Found = Pack;

    fn examine(&mut self, game: &Replayed, tray: &mut Tray<Pack>) -> Result<()> {
        self.0.add(tray.games() - 1, game);
        Ok(())
    }

    fn end_chunk(&mut self, tray: &mut Tray<Pack>) {
        self.0.finish(tray.games());
        tray.put(0, std::mem::take(&mut self.0));
    }
}
