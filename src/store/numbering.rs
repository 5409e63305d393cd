//! Giving each game its number, as the threads' results come in order.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Collection, Notice, Observer, Progress};
use crate::error::{Error, Result};
use crate::io::Format;

/// In file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameNumber {
    /// The file's index in the collection.
    pub file: usize,
    /// From 1.
    pub in_file: usize,
}

/// What one chunk gave. Its games are counted from its own start, since the chunks before it may
/// not have been counted yet.
pub struct ChunkResults<T> {
    /// Those of its file before it, if they are known by now.
    games_before: Option<usize>,
    games: usize,
    /// Each with the count of games when it was put.
    items: Vec<(usize, ChunkItem<T>)>,
}

enum ChunkItem<T> {
    Output(T),
    Notice(Notice),
    /// What ends the scan.
    Failure(Error),
}

impl<T> ChunkResults<T> {
    pub(super) fn after(games_before: Option<usize>) -> Self {
        Self { games_before, games: 0, items: Vec::new() }
    }

    /// That of the game being visited. It is known if the scan was told that it is needed.
    pub fn game_number(&self) -> Option<usize> {
        Some(self.games_before? + self.games)
    }

    pub(super) fn begin_game(&mut self) {
        self.games += 1;
    }

    /// Passes over games, until so many have gone by.
    pub(super) fn skip_to(&mut self, games: usize) {
        self.games = games;
    }

    /// Whether the game being visited had a fault or a warning.
    pub(super) fn has_notice_of_game(&self) -> bool {
        matches!(self.items.last(), Some((games, ChunkItem::Notice(_))) if *games == self.games)
    }

    /// For the game being visited.
    #[inline]
    pub fn put(&mut self, output: T) {
        self.items.push((self.games, ChunkItem::Output(output)));
    }

    pub fn notice(&mut self, notice: Notice) {
        self.items.push((self.games, ChunkItem::Notice(notice)));
    }

    /// Ends the scan, once what came before has been delivered.
    pub fn fail(&mut self, error: Error) {
        self.items.push((self.games, ChunkItem::Failure(error)));
    }
}

pub(super) struct Numbering<'c> {
    collection: &'c Collection,
    /// Of the files that are finished.
    finished: Progress,
    file: FileSoFar,
}

#[derive(Default)]
struct FileSoFar {
    index: usize,
    games: usize,
    has_other_text: bool,
    is_undecodable: bool,
}

impl<'c> Numbering<'c> {
    pub fn new(collection: &'c Collection) -> Self {
        let total_bytes = collection.files().iter().map(|file| file.size()).sum();
        let finished = Progress { total_bytes, ..Progress::default() };
        Self { collection, finished, file: FileSoFar::default() }
    }

    pub fn games(&self) -> usize {
        self.finished.games + self.file.games
    }

    fn file_name(&self) -> String {
        self.collection.files()[self.file.index].name()
    }

    /// Passes on what a chunk gave. It reaches `bytes` into its file.
    pub fn deliver<T, O: Observer>(
        &mut self,
        results: ChunkResults<T>,
        bytes: u64,
        observer: &mut O,
        take: &mut impl FnMut(&mut O, GameNumber, T) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        let games_before = self.file.games;
        for (count, item) in results.items {
            let in_file = games_before + count;
            match item {
                ChunkItem::Output(output) => {
                    let game = GameNumber { file: self.file.index, in_file };
                    if take(observer, game, output)?.is_break() {
                        self.file.games = in_file;
                        return Ok(Break(()));
                    }
                }
                ChunkItem::Notice(notice) => self.pass_on(notice, in_file, observer)?,
                ChunkItem::Failure(error) if count == 0 || error.is_stop() => {
                    return Err(error);
                }
                ChunkItem::Failure(error) => {
                    return Err(
                        error.with_context(format_args!("game {in_file} of {}", self.file_name()))
                    );
                }
            }
        }
        self.file.games += results.games;
        let bytes = self.finished.bytes + bytes;
        observer.notice(Notice::Progress(Progress {
            games: self.games(),
            bytes,
            ..self.finished
        }))?;
        Ok(Continue(()))
    }

    fn pass_on(&mut self, notice: Notice, game: usize, observer: &mut impl Observer) -> Result<()> {
        let numbered = |error: Error| error.about_game(game);
        observer.notice(match notice {
            Notice::BrokenGame(faults) => {
                Notice::BrokenGame(faults.into_iter().map(numbered).collect())
            }
            Notice::Warning(warning) => Notice::Warning(numbered(warning)),
            Notice::PassedOver(_) => {
                self.file.has_other_text = true;
                notice
            }
            Notice::Undecodable(_) if self.file.is_undecodable => return Ok(()),
            Notice::Undecodable(_) => {
                self.file.is_undecodable = true;
                notice
            }
            _ => notice,
        })
    }

    pub fn end_file(&mut self) -> Result<()> {
        if self.file.has_other_text && self.file.games == 0 {
            let name = self.file_name();
            let help = match Format::of(&name) {
                Some(Format::Popeye) => "`load` and `tura solve` read Popeye's input",
                _ => "a file of FEN or EPD lines has a name that ends in .fen or .epd",
            };
            return Err(Error::syntax(format!("{name} holds no PGN games")).with_help(help));
        }
        self.finished.games += self.file.games;
        self.finished.bytes += self.collection.files()[self.file.index].size().unwrap_or(0);
        self.file = FileSoFar { index: self.file.index + 1, ..FileSoFar::default() };
        Ok(())
    }
}
