//! Writing the index beside a file, with as much of the old one as still holds.

use std::io;
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};

use super::block::EncodedBlock;
use super::build::encode_blocks;
use super::directory::{BlockEntry, BlockWriter, Directory};
use super::indexed_file::IndexedFile;
use super::layout::{Pages, Storage};
use super::{Home, Index, path_beside, read_directory, refuse_index};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::{name_of, replace_derived};
use crate::pgn::ReadOptions;
use crate::pipeline::Workers;
use crate::store::collection::Resumption;
use crate::store::stamp::Stamp;
use crate::store::{Collection, Notice, Observer, Scan};

/// What came of indexing a file.
pub struct Indexed {
    pub path: PathBuf,
    pub games: usize,
    /// How many the old index had, if it was added to.
    pub games_before: Option<usize>,
}

/// A sound index of the start of a file, or of all of it.
struct Old {
    index: Index,
    storage: Storage,
    stamp_of_games: Stamp,
}

impl Old {
    fn beside(games: &Path, options: &ReadOptions, interrupt: &Interrupt) -> Result<Option<Self>> {
        let path = path_beside(games);
        let Ok(Some((Directory { indexed_file, blocks }, stamp))) = read_directory(&path) else {
            return Ok(None);
        };
        let index = Index { blocks, path, home: Home::File(stamp) };
        let Some(storage) = index.storage() else { return Ok(None) };
        if !indexed_file.is_start_of(games, options, interrupt)? {
            return Ok(None);
        }
        let old = Self { index, storage, stamp_of_games: indexed_file.stamp };
        for entry in &old.index.blocks {
            interrupt.check()?;
            if old.block(entry).is_err() {
                return Ok(None);
            }
        }
        Ok(Some(old))
    }

    fn block(&self, entry: &BlockEntry) -> Result<EncodedBlock> {
        let pages = Pages::new(&self.storage, entry.extent);
        let bytes = pages.read_all();
        self.index.check(&pages).map(|()| EncodedBlock { bytes, entry: entry.clone() })
    }

    /// The blocks that hold for a file of this size, and where to read on from unless that is all.
    fn kept(&self, size: u64) -> (&[BlockEntry], Option<Resumption>) {
        let blocks = &self.index.blocks[..];
        match blocks.split_last() {
            _ if size == self.stamp_of_games.size => (blocks, None),
            // More text may belong to its last game.
            Some((last, kept)) if !last.start.is_in_member => {
                let games_before = self.index.games() - last.games;
                (kept, Some(Resumption { start: last.start, games_before }))
            }
            _ => (&[], Some(Resumption::default())),
        }
    }
}

/// The index is replaced whole or not at all. The observer hears of the faults in the games that are read.
pub fn update_index(
    games: &Path,
    options: &ReadOptions,
    workers: &Workers,
    observer: &mut impl Observer,
) -> Result<Indexed> {
    let stamp = indexable(games)?;
    stamp.wait_for_next_tick();
    let path = path_beside(games);
    let old = Old::beside(games, options, &workers.interrupt)?;
    let games_before = old.as_ref().map(|old| old.index.games());
    if let Some(old) = old.as_ref().filter(|old| old.stamp_of_games == stamp) {
        return Ok(Indexed { path, games: old.index.games(), games_before });
    }
    let failed = |cause: io::Error| Error::file("write", &path, &cause);
    let mut count = 0;
    replace_derived(&path, games, |out| {
        let mut writer = BlockWriter::new(out).map_err(failed)?;
        let mut add = |block: EncodedBlock| {
            count += block.entry.games;
            writer.add(block).map_err(failed)
        };
        let mut resumption = Some(Resumption::default());
        // This closes the old index, over which Windows would rename nothing while it is open.
        if let Some(old) = old {
            let kept;
            (kept, resumption) = old.kept(stamp.size);
            kept.iter().try_for_each(|entry| add(old.block(entry)?))?;
        }
        if let Some(resumption) = resumption {
            let collection = &Collection::resumed(games, resumption, options.clone())?;
            encode_blocks(Scan { collection, workers }, &mut OfWholeFile(observer), |_, block| {
                add(block).map(Continue)
            })?;
        }
        let indexed_file = IndexedFile::of(games, stamp, options, &workers.interrupt)?;
        if Stamp::of_path(games)? != Some(stamp) {
            return Err(Error::value(format!(
                "{} changed while it was being indexed",
                name_of(games)
            )));
        }
        writer.finish(indexed_file).map_err(failed)
    })?;
    Ok(Indexed { path, games: count, games_before })
}

fn indexable(games: &Path) -> Result<Stamp> {
    refuse_index(games)?;
    let name = name_of(games);
    Stamp::of_path(games)?.ok_or_else(|| {
        Error::value(format!("{name} cannot be indexed, since it cannot be read twice"))
            .with_help("save it to a file first")
    })
}

/// An index of a file's start would hide from later searches that the rest is missing.
struct OfWholeFile<'o, O>(&'o mut O);

impl<O: Observer> Observer for OfWholeFile<'_, O> {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        match notice {
            Notice::CutShort(error) => Err(error),
            other => self.0.notice(other),
        }
    }
}
