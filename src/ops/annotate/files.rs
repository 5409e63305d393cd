//! Annotating the games of files, one after another.

use std::ops::ControlFlow::Continue;

use super::{Annotator, novelties};
use crate::chess::{Game, NodeId, Notation};
use crate::error::{Error, ErrorKind, Result};
use crate::ops::search::Gatherer;
use crate::ops::search::matcher::Match;
use crate::ops::{GameCounts, Search};
use crate::pipeline::{Pace, Workers};
use crate::store::{ChunkResults, Collection, GameNumber, Notice, Observer, Scan};
use crate::undecoded;

/// So many games share one pass over the base.
const BATCH_GAMES: usize = 20_000;

#[derive(Clone, Copy)]
pub struct FileAnnotator<'a> {
    pub engine: Option<Annotator<'a>>,
    /// The games against which novelties are marked.
    pub base: Option<&'a Collection>,
    pub workers: &'a Workers,
}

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

impl FileAnnotator<'_> {
    /// Hands each game that the search finds to `take`, as PGN, as soon as it is finished.
    pub fn games<O: Observer>(
        self,
        collection: &Collection,
        search: Search,
        observer: &mut O,
        mut take: impl FnMut(&mut O, &[u8]) -> Result<()>,
    ) -> Result<GameCounts> {
        let pace = if self.engine.is_some() { Pace::Slow } else { Pace::Quick };
        let scan = Scan { collection, workers: &self.workers.at_pace(pace) };
        let (mut counts, mut batch) = (GameCounts::default(), Vec::new());
        let mut finish = |observer: &mut O, batch: &mut Vec<(GameNumber, Box<Game>)>| {
            self.mark_novelties(batch, observer)?;
            batch.drain(..).try_for_each(|(number, mut game)| {
                self.engine.map_or(Ok(()), |engine| {
                    engine.game(&mut game, number, collection, observer)
                })?;
                take(observer, &undecoded::bytes_of(&(game.pgn(Notation::SAN) + "\n\n")))
            })
        };
        search.with_trees().run(
            scan,
            || Trees,
            observer,
            |observer, number, read| {
                match read {
                    Read::Lost => counts.lost += 1,
                    Read::Game(game) => {
                        batch.push((number, game));
                        counts.written += 1;
                    }
                }
                if self.base.is_none() || batch.len() == BATCH_GAMES {
                    finish(observer, &mut batch)?;
                }
                Ok(Continue(()))
            },
        )?;
        finish(observer, &mut batch).map(|()| counts)
    }

    fn mark_novelties(
        self,
        batch: &mut [(GameNumber, Box<Game>)],
        observer: &mut impl Observer,
    ) -> Result<()> {
        let Some(collection) = self.base.filter(|_| !batch.is_empty()) else { return Ok(()) };
        let games: Vec<_> = batch.iter().map(|(_, game)| &**game).collect();
        let found = novelties(&games, Scan { collection, workers: self.workers }, observer)?;
        for ((_, game), novelty) in batch.iter_mut().zip(found) {
            novelty.iter().for_each(|novelty| novelty.write_into(game, &mut Vec::new()));
        }
        Ok(())
    }
}

impl Annotator<'_> {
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
