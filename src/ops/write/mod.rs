//! Files that a subcommand writes games to, whole or not at all.

pub(super) mod contents;
pub(super) mod file;
pub(super) mod margins;
pub(super) mod save;
pub(super) mod splice;
mod transfer;

use std::path::{Path, PathBuf};

use super::rewrite::{GameCounts, HeldGames};
use crate::engine::Announcer;
use crate::error::{Error, Result};
use crate::host::{self, Handle};
use crate::interrupt::Interrupt;
use crate::io::{self, FileNames, Format, PartFile};
use crate::store::Observer;
use crate::words::counted;
use file::{OutputFile, Pending, Permission, left_alone};

/// What decides whether a file may be replaced.
#[derive(Clone, Copy)]
pub struct OutputRules<'o> {
    pub inputs: &'o [PathBuf],
    pub may_overwrite: bool,
    /// It gives the ending to a file whose name is not given.
    pub format: Format,
    /// How a file of that format begins.
    pub opening: &'o str,
    pub watch: &'o OutputWatch,
}

/// Who waits for a write.
#[derive(Clone)]
pub struct OutputWatch {
    pub interrupt: Interrupt,
    /// It is told of a file that is left with fewer games.
    pub announcer: Announcer,
}

pub struct GameOutput {
    file: OutputFile,
    is_input: bool,
    watch: OutputWatch,
}

pub struct OutputFolder<'o> {
    path: &'o Path,
    rules: OutputRules<'o>,
}

/// Adds to a file.
type Put<'p> = &'p mut dyn FnMut(&[u8]) -> Result<()>;

impl<'o> OutputRules<'o> {
    pub fn file(self, path: &Path) -> Result<GameOutput> {
        let name = path.display();
        if host::is_dir(path) {
            return Err(Error::value(format!("{name} is a folder"))
                .with_help("name a file; only --split writes into a folder"));
        }
        let handle = host::is_file(path).then(|| Handle::from_path(path).ok()).flatten();
        let is_input = handle.is_some_and(|file| io::find_among(&file, self.inputs).is_some());
        if is_input && io::is_zip(path) {
            return Err(left_alone(path, "it may hold other files than games")
                .with_help("write to another file"));
        }
        let permit = || {
            Ok(match self.may_overwrite {
                true if is_input => Permission::AsItIs,
                true => Permission::Anything,
                false
                    if self.format == Format::Html && contents::is_own_page(path, self.opening) =>
                {
                    Permission::AsItIs
                }
                false => Permission::SameBytes(
                    Error::value(format!("{name} is there already"))
                        .with_help("pass --overwrite to replace it"),
                ),
            })
        };
        Ok(GameOutput {
            file: OutputFile::new(path, self.format, self.may_overwrite, permit)?,
            is_input,
            watch: self.watch.clone(),
        })
    }

    pub fn folder(self, path: &'o Path) -> Result<OutputFolder<'o>> {
        if host::exists(path) && !host::is_dir(path) {
            return Err(Error::value(format!("{} is a file", path.display()))
                .with_help("with --split, --output names a folder"));
        }
        Ok(OutputFolder { path, rules: self })
    }
}

impl OutputWatch {
    fn finish(&self, draft: Pending) -> Result<()> {
        draft.finish()?.inspect(|shrinkage| (self.announcer)(&shrinkage.to_string()));
        Ok(())
    }
}

impl OutputFolder<'_> {
    /// Writes a file for each part, and none unless all may be written. `frame` gives what stands before
    /// and after the games that have a value.
    pub fn write(
        &self,
        held: HeldGames,
        frame: impl Fn(&str) -> [String; 2],
        observer: &mut impl Observer,
    ) -> Result<GameCounts> {
        let HeldGames { mut texts, parts, counts } = held;
        let mut names = FileNames::default();
        let mut files = Vec::new();
        for part in &parts {
            let path = self.path.join(format!(
                "{}.{}",
                names.next(&part.value),
                self.rules.format.ending()
            ));
            if host::read_link(&path).is_ok() {
                let message =
                    format!("{} is a link, which may lead out of the folder", path.display());
                return Err(Error::value(message));
            }
            let file = self.rules.file(&path)?;
            file.check_loss(counts)?;
            files.push(file);
        }
        let new_folders: Vec<&Path> =
            self.path.ancestors().take_while(|folder| !host::exists(folder)).collect();
        let mut write_all = || {
            host::create_dir_all(self.path)
                .map_err(|cause| Error::file("write", self.path, &cause))?;
            let mut drafts = Vec::new();
            for (file, part) in files.iter().zip(&parts) {
                let [opening, closing] = frame(&part.value);
                let (draft, _) = file.draft(|put| {
                    put(opening.as_bytes())?;
                    texts.read(part, observer, |_, text| put(text))?;
                    put(closing.as_bytes()).map(|()| counts)
                })?;
                drafts.push(draft);
            }
            drafts.iter().try_for_each(Pending::check)?;
            drafts.into_iter().try_for_each(|draft| self.rules.watch.finish(draft))
        };
        write_all()
            .inspect_err(|_| new_folders.iter().for_each(|empty| drop(host::remove_dir(empty))))?;
        Ok(counts)
    }
}

impl GameOutput {
    /// A file is replaced only if the counts that `write` gives show that no games would be lost.
    pub fn write(&self, write: impl FnOnce(Put) -> Result<GameCounts>) -> Result<GameCounts> {
        let (draft, counts) = self.draft(write)?;
        self.watch.finish(draft).map(|()| counts)
    }

    fn draft(
        &self,
        write: impl FnOnce(Put) -> Result<GameCounts>,
    ) -> Result<(Pending<'_>, GameCounts)> {
        let mut counts = GameCounts::default();
        let draft = self.file.draft(&self.watch.interrupt, |out| {
            let failed = |cause| Error::file("write", &self.file.path, &cause);
            counts = write(&mut |bytes| out.write_all(bytes).map_err(failed))?;
            self.check_loss(counts)
        })?;
        Ok((draft, counts))
    }

    pub fn is_input(&self) -> bool {
        self.is_input
    }

    /// As [`Self::write`], for work of hours that puts a game at a time. The games wait in a file
    /// that outlasts any end of the process. If the work stops early, they are written all the same,
    /// unless they would replace a file.
    pub fn write_keeping_progress(
        &self,
        write: impl FnOnce(Put) -> Result<GameCounts>,
    ) -> Result<GameCounts> {
        if self.file.needs_same_bytes() {
            return self.write(write);
        }
        let mut part = PartFile::beside(&self.file.path)?;
        let mut games = 0_usize;
        let outcome = write(&mut |game| part.add(game).map(|()| games += 1));
        let kept_in = |path: &Path| {
            format!("{} finished, and kept in {}", counted(games, "game"), path.display())
        };
        let counts = match &outcome {
            Ok(counts) => *counts,
            Err(_) if games == 0 => return outcome,
            Err(_) if !host::exists(&self.file.path) => {
                GameCounts { written: games, ..GameCounts::default() }
            }
            Err(error) => return Err(error.clone().with_better_help(kept_in(&part.keep()))),
        };
        match self.write(|put| part.read(put).map(|()| counts)) {
            Ok(_) => outcome.map_err(|error| error.with_better_help(kept_in(&self.file.path))),
            Err(error) if games == 0 => Err(error),
            Err(error) => Err(error.with_better_help(kept_in(&part.keep()))),
        }
    }

    fn check_loss(&self, counts: GameCounts) -> Result<()> {
        let (cause, help) = match counts {
            GameCounts { lost: 1.., .. } if self.is_input => ("a game would be lost", "mend it"),
            GameCounts { has_unread_text: true, .. } if self.is_input => {
                ("text that is passed over would be lost", "mend it")
            }
            GameCounts { written: 0, .. } if self.file.holds_something() => {
                ("no game would be left", "check the input and the condition")
            }
            _ => return Ok(()),
        };
        Err(left_alone(&self.file.path, cause)
            .with_help(format!("{help}, or write to another file")))
    }
}
