//! Putting games back into their files and taking them out, while every other byte stays.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};

use super::file::{OutputFile, Pending, Permission, Shrinkage, left_alone};
use super::save::{LoadablePgn, check_loadable};
use super::transfer::Transfer;
use crate::chess::{Game, NodeId, Tags};
use crate::error::{Error, Result};
use crate::host;
use crate::interrupt::Interrupt;
use crate::io::{self, Format, Spool, Spooled};
use crate::ops::Origin;
use crate::ops::read::origin::TextPrint;
use crate::pgn::{Chunk, Depth, FileFormat, Needs, ReadOptions, Reader, epd};
use crate::store::Stamp;
use crate::undecoded;

/// Changes that wait on the disk, to become one rewrite of each file.
#[derive(Default)]
pub struct Splices {
    /// By their paths with no link in them.
    files: BTreeMap<PathBuf, FileSplices>,
    spool: Spool,
}

struct FileSplices {
    path: PathBuf,
    stamp: Stamp,
    options: ReadOptions,
    pgn: LoadablePgn,
    /// By their offsets.
    games: BTreeMap<u64, Splice>,
}

struct Splice {
    old: TextPrint,
    new: (Spooled, TextPrint),
    /// Then the new text is no game, and mostly empty.
    is_deletion: bool,
}

/// A file that has been rewritten.
pub struct Spliced {
    pub path: PathBuf,
    pub options: ReadOptions,
    pub saved: usize,
    pub shrinkage: Option<Shrinkage>,
    /// Before and after.
    stamps: (Stamp, Option<Stamp>),
    /// By the old offset of each game that was changed.
    shifts: BTreeMap<u64, Shift>,
}

/// What has become of a game, and of the text after it.
#[derive(Clone, Copy, Default)]
struct Shift {
    new: Option<TextPrint>,
    bytes: i64,
    deleted: usize,
}

impl Splices {
    /// It takes the place of any earlier change to that game.
    pub fn replace(&mut self, origin: &Origin, mut game: Game) -> Result<()> {
        origin.check_is_written()?;
        if let Some(loss) = &origin.loss {
            let help =
                "saving it would lose the rest: mend that in an editor, or save to another file";
            let context = format!("only a part of {} could be read", origin.name());
            return Err(loss.clone().with_context(context).with_better_help(help.into()));
        }
        let [before, after] = origin.margins.as_ref().map_or([""; 2], |it| it.take_out(&mut game));
        let text = match origin.format {
            FileFormat::Positions => record(origin, &game)?,
            _ => self.of_file(origin)?.pgn.of(&game)?,
        };
        self.add(origin, &[before, &text.replace('\n', origin.line_end), after].concat(), false)
    }

    pub fn delete(&mut self, origin: &Origin) -> Result<()> {
        origin.check_is_written()?;
        let rest = origin.margins.as_ref().map(|margins| margins.detached(origin.line_end));
        self.add(origin, &rest.unwrap_or_default(), true)
    }

    fn add(&mut self, origin: &Origin, text: &str, is_deletion: bool) -> Result<()> {
        let text = undecoded::bytes_of(text);
        let splice = Splice {
            old: origin.text,
            new: (self.spool.add(&text)?, TextPrint::of(&text)),
            is_deletion,
        };
        self.of_file(origin)?.games.insert(origin.offset, splice);
        Ok(())
    }

    /// The game as it waits to be written, if it does.
    pub fn waiting(&mut self, origin: &Origin) -> Result<Option<Game>> {
        let file = host::canonicalize(&origin.path).ok().and_then(|path| self.files.get(&path));
        let splice = file.and_then(|file| file.games.get(&origin.offset));
        let Some(&Splice { new: (text, _), is_deletion: false, .. }) = splice else {
            return Ok(None);
        };
        let chunk = Chunk::of_bytes(self.spool.read(text)?);
        Ok(Some(Reader::new(&origin.options, Needs::of(Depth::Tree)).only_game(&chunk)?.game))
    }

    /// No file is replaced unless all can be. A trial replaces none.
    pub fn write(mut self, interrupt: &Interrupt, is_trial: bool) -> Result<Vec<Spliced>> {
        let outputs = self.files.values().map(FileSplices::output).collect::<Result<Vec<_>>>()?;
        let mut drafts = Vec::new();
        for (file, output) in self.files.values().zip(&outputs) {
            drafts.push(file.draft(output, &mut self.spool, interrupt)?);
        }
        drafts.iter().try_for_each(|(draft, _)| draft.check())?;
        if is_trial {
            return Ok(Vec::new());
        }
        let finish = |(file, (draft, shifts)): (&FileSplices, (Pending, _))| {
            Ok(Spliced {
                shrinkage: draft.finish()?,
                stamps: (file.stamp, Stamp::of_path(&file.path)?),
                path: file.path.clone(),
                options: file.options.clone(),
                saved: file.games.len() - file.deleted(),
                shifts,
            })
        };
        self.files.values().zip(drafts).map(finish).collect()
    }

    fn of_file(&mut self, origin: &Origin) -> Result<&mut FileSplices> {
        let Origin { path, options, .. } = origin;
        let stamp = origin.stamp.ok_or_else(|| left_alone(path, "it is no ordinary file"))?;
        let real = host::canonicalize(path).map_err(|cause| Error::file("write", path, &cause))?;
        let file = match self.files.entry(real) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let file = FileSplices {
                    path: path.clone(),
                    stamp,
                    options: options.clone(),
                    pgn: LoadablePgn::for_file(path, options),
                    games: BTreeMap::new(),
                };
                // So that a long loop is refused at its first turn.
                file.output()?;
                place.insert(file)
            }
        };
        let is_same_reading =
            file.stamp.is_unedited_since(stamp) && file.options.encoding == options.encoding;
        if is_same_reading { Ok(file) } else { Err(has_changed(path)) }
    }
}

/// A line of a FEN or EPD file.
fn record(origin: &Origin, game: &Game) -> Result<String> {
    if !game.children(NodeId::ROOT).is_empty() || !game.notes(NodeId::ROOT).is_empty() {
        return Err(left_alone(&origin.path, "a line of it cannot hold moves or comments")
            .with_help("`goto start; delete rest` takes the moves away; or save to a .pgn file"));
    }
    let is_epd =
        Format::of(&origin.path) == Some(Format::Epd) || !game.tags().operations.is_empty();
    let has_tags =
        game.tags().pairs.iter().any(|(name, _)| !Tags::OF_START.contains(&name.as_str()));
    let line = if is_epd || has_tags { epd::write(game.start(), game) } else { game.start().fen() };
    check_loadable(&line, Format::Epd, &origin.options).map(|()| line)
}

fn has_changed(path: &Path) -> Error {
    left_alone(path, "it has changed since the game was read")
        .with_help("save to another file, or load the game again")
}

impl FileSplices {
    fn deleted(&self) -> usize {
        self.games.values().filter(|game| game.is_deletion).count()
    }

    fn output(&self) -> Result<OutputFile> {
        let path = &self.path;
        if io::is_zip(path) || io::is_archive(path) && !io::is_compressed(path) {
            return Err(left_alone(path, "tura cannot pack it again as it was")
                .with_help("unpack it, or `tura convert` it to a .pgn or .pgn.zst file"));
        }
        let output = OutputFile::new(path, Format::Pgn, false, || Ok(Permission::AsItIs))?;
        let is_unedited =
            Stamp::of_path(path)?.is_some_and(|now| now.is_unedited_since(self.stamp));
        if is_unedited { Ok(output) } else { Err(has_changed(path)) }
    }

    fn draft<'o>(
        &self,
        output: &'o OutputFile,
        spool: &mut Spool,
        interrupt: &Interrupt,
    ) -> Result<(Pending<'o>, BTreeMap<u64, Shift>)> {
        let (mut shifts, mut shift) = (BTreeMap::new(), Shift::default());
        let draft = output.draft(interrupt, |out| {
            let mut copy = Transfer::begin(&self.path, &self.options, out, interrupt)?;
            let mut ends = self.games.keys().copied().chain([u64::MAX]);
            copy.as_far_as(ends.next().unwrap_or(u64::MAX), false)?;
            for ((&offset, &Splice { old, new: (text, new), is_deletion }), next) in
                self.games.iter().zip(ends)
            {
                let old_text = copy.read(old.length)?;
                if TextPrint::of(&old_text) != old {
                    return Err(has_changed(&self.path));
                }
                copy.put_new(&spool.read(text)?, &old_text)?;
                // The blank lines after a game go with it.
                let removed = old.length + copy.as_far_as(next, new.length == 0)?;
                shift.new = (!is_deletion).then_some(new);
                shift.deleted += usize::from(is_deletion);
                shift.bytes += new.length as i64 - removed as i64;
                shifts.insert(offset, shift);
            }
            copy.finish()
        })?;
        if draft.games.is_some_and(|[before, after]| before != after + self.deleted()) {
            return Err(left_alone(&self.path, "two of its games would run together")
                .with_help("`tura convert` ends each game with its result"));
        }
        if draft.games.is_some_and(|[_, after]| after == 0) {
            return Err(left_alone(&self.path, "no game would be left")
                .with_help("check the search, or delete the file yourself"));
        }
        Ok((draft, shifts))
    }
}

impl Spliced {
    /// Where a game of the old file is now. One that was changed is followed only if it `is_saved`, since
    /// any other copy of it is out of date.
    pub fn follow(&self, origin: &Origin, is_saved: bool) -> Option<Origin> {
        origin.stamp.filter(|stamp| stamp.is_unedited_since(self.stamps.0))?;
        host::is_same_file(&origin.path, &self.path).then_some(())?;
        let text = match self.shifts.get(&origin.offset) {
            Some(own) => own.new.filter(|_| is_saved)?,
            None => origin.text,
        };
        let before = self.shifts.range(..origin.offset).next_back();
        let Shift { bytes, deleted, .. } = before.map(|(_, &shift)| shift).unwrap_or_default();
        Some(Origin {
            number: origin.number - deleted,
            stamp: self.stamps.1,
            offset: origin.offset.checked_add_signed(bytes)?,
            text,
            ..origin.clone()
        })
    }
}
