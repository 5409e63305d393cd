//! Annotating the games of files, one after another.

use std::ops::ControlFlow::Continue;

use super::Annotator;
use crate::chess::{Game, NodeId, Notation};
use crate::error::{Error, ErrorKind, Result};
use crate::ops::search::Gatherer;
use crate::ops::search::matcher::Match;
use crate::ops::{GameCounts, Search};
use crate::pipeline::Pace;
use crate::store::{ChunkResults, Collection, GameNumber, Notice, Observer, Scan};
use crate::undecoded;

enum Read {
    Game(Box<Game>),
    /// Its fault has been reported.
    Lost,
}

struct Trees;

impl Gatherer for Trees {
    type Output = Read;

    fn take(&mut self, found: Match, results: &mut ChunkResults<Read>) {
        if let Some(game) = found.whole_tree() {
            results.put(Read::Game(Box::new(game.into_owned())));
        }
    }

    fn meet_cut_game(&mut self, results: &mut ChunkResults<Read>) {
        results.put(Read::Lost);
    }
}

impl Annotator<'_> {
    /// Hands each game that the search finds to `take`, as PGN, as soon as it is finished.
    pub fn games<O: Observer>(
        self,
        collection: &Collection,
        search: Search,
        observer: &mut O,
        mut take: impl FnMut(&mut O, &[u8]) -> Result<()>,
    ) -> Result<GameCounts> {
        let scan = Scan { collection, workers: &self.workers.at_pace(Pace::Slow) };
        let mut counts = GameCounts::default();
        let finish = |observer: &mut O, number, read| {
            match read {
                Read::Lost => counts.lost += 1,
                Read::Game(mut game) => {
                    self.game(&mut game, number, collection, observer)?;
                    take(observer, &undecoded::bytes_of(&(game.pgn(Notation::SAN) + "\n\n")))?;
                    counts.written += 1;
                }
            }
            Ok(Continue(()))
        };
        search.with_trees().run(scan, || Trees, observer, finish)?;
        Ok(counts)
    }

    /// A game that this engine cannot take, such as one of Chess960, stays as it is.
    fn game(
        self,
        game: &mut Game,
        number: GameNumber,
        collection: &Collection,
        observer: &mut impl Observer,
    ) -> Result<()> {
        if game.children(NodeId::ROOT).is_empty() {
            return Ok(());
        }
        let name = || collection.name_of(number);
        let review = self.review(game, |ply, plies| {
            observer.notice(Notice::Annotating { game: number.in_file, ply, plies })
        });
        match review {
            Ok(review) => review.write_into(game, &mut Vec::new()),
            Err(error) if error.kind() == ErrorKind::Engine => {
                return Err(error.with_context(name()));
            }
            Err(error) if error.kind() == ErrorKind::Value => {
                let message = format!("{} is not annotated: {}", name(), error.message());
                observer.notice(Notice::Warning(Error::value(message)))?;
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
