//! Putting what the threads have found in order, and giving each game its number.

use std::ops::ControlFlow::{self, Break};

use super::{Collection, Spot};
use crate::error::{Error, ErrorKind, Result};
use crate::io;
use crate::pgn::Report;

/// Comes in file order, whatever the number of threads.
pub enum Event<T> {
    Found(Spot, T),
    Notice(Notice),
}

pub enum Notice {
    Fault(Error),
    /// In a game that has already been reported.
    FurtherFault(Error),
    Warning(Error),
    /// The warning, and the index of the file that it is about.
    Undecodable(Error, usize),
    Progress(Progress),
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub games: usize,
    /// Of the files as stored.
    pub bytes: u64,
    pub total_bytes: Option<u64>,
}

/// What one chunk gave. Its games are numbered from its own start, since the chunks before it may
/// not have been counted yet.
pub struct Tray<T> {
    pub(super) games: usize,
    pub(super) items: Vec<(usize, Item<T>)>,
}

pub(super) enum Item<T> {
    Found { ply: usize, found: T },
    Report(Report),
    Failure(Error),
}

impl<T> Tray<T> {
    pub fn games(&self) -> usize {
        self.games
    }

    /// For the game now being examined.
    #[inline]
    pub fn put(&mut self, ply: usize, found: T) {
        self.items.push((self.games, Item::Found { ply, found }));
    }
}

/// Gives the games their numbers as the trays come in order.
pub struct Ledger<'c> {
    collection: &'c Collection,
    /// Of the files that are finished.
    finished: Progress,
    games_in_file: usize,
    has_other_text: bool,
}

impl<'c> Ledger<'c> {
    pub fn new(collection: &'c Collection) -> Self {
        let total_bytes = collection.files.iter().map(|file| file.size()).sum();
        Self {
            collection,
            finished: Progress { total_bytes, ..Progress::default() },
            games_in_file: 0,
            has_other_text: false,
        }
    }

    fn name(&self, file: usize) -> String {
        io::name_of(&self.collection.files[file].path)
    }

    pub fn enter<T>(
        &mut self,
        file: usize,
        bytes: u64,
        tray: Tray<T>,
        take: &mut impl FnMut(Event<T>) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        for (index, item) in tray.items {
            let game = self.games_in_file + index;
            let about_game = |error: Error| error.with_context(format_args!("game {game}"));
            let event = match item {
                Item::Found { ply, found } => Event::Found(Spot { file, game, ply }, found),
                Item::Report(Report::Fault(fault)) => {
                    Event::Notice(Notice::Fault(about_game(fault)))
                }
                Item::Report(Report::FurtherFault(fault)) => {
                    Event::Notice(Notice::FurtherFault(about_game(fault)))
                }
                Item::Report(Report::Doubt(doubt)) => {
                    Event::Notice(Notice::Warning(about_game(doubt)))
                }
                Item::Report(Report::PassedOver(warning)) => {
                    self.has_other_text = true;
                    Event::Notice(Notice::Warning(warning))
                }
                Item::Report(Report::Undecodable) => {
                    Event::Notice(Notice::Undecodable(io::undecodable(&self.name(file)), file))
                }
                Item::Failure(error) if index == 0 || error.kind() == ErrorKind::Interrupted => {
                    return Err(error);
                }
                Item::Failure(error) => {
                    return Err(
                        error.with_context(format_args!("game {game} of {}", self.name(file)))
                    );
                }
            };
            if take(event)?.is_break() {
                return Ok(Break(()));
            }
        }
        self.games_in_file += tray.games;
        let Progress { games, bytes: bytes_before, total_bytes } = self.finished;
        take(Event::Notice(Notice::Progress(Progress {
            games: games + self.games_in_file,
            bytes: bytes_before + bytes,
            total_bytes,
        })))
    }

    pub fn end_file(&mut self, file: usize) -> Result<()> {
        if std::mem::take(&mut self.has_other_text) && self.games_in_file == 0 {
            return Err(Error::syntax(format!("{} holds no PGN games", self.name(file)))
                .with_help("a file of FEN or EPD lines is read by `load` and `tura solve`"));
        }
        self.finished.games += std::mem::take(&mut self.games_in_file);
        self.finished.bytes += self.collection.files[file].size().unwrap_or(0);
        Ok(())
    }
}
