//! Merging games into one tree, or into a book.

mod lines;
mod tree;

use std::ops::ControlFlow::Continue;

use super::search::Gatherer;
use super::search::matcher::Match;
use super::{GameCounts, Search};
use crate::chess::{Game, Position};
use crate::error::{Error, Result};
use crate::limits;
use crate::lookup::{Polyglot, PolyglotBuilder};
use crate::store::{ChunkResults, GameNumber, Notice, Observer, Scan};
use crate::words::counted;
use lines::GameLines;
use tree::MoveTree;

pub struct MergeRequest {
    pub games: Search,
    /// Games that begin elsewhere are left out. With `None`, it is that of the first game.
    pub start: Option<Position>,
    pub plies: Option<usize>,
    /// A move stays if so many games have it.
    pub least_games: usize,
}

pub struct Merged<T> {
    pub product: T,
    pub moves: usize,
    pub counts: GameCounts,
}

/// Games that are left out for one reason.
#[derive(Default)]
struct LeftOut {
    first: Option<GameNumber>,
    count: usize,
}

impl MergeRequest {
    pub fn tree(&self, scan: Scan, observer: &mut impl Observer) -> Result<Merged<Game>> {
        let mut tree = MoveTree::new();
        let (start, counts) = self.each_game(scan, observer, |lines| {
            tree.add(lines);
            tree.move_count()
        })?;
        let game = tree.into_game(start, self.least_games);
        Ok(Merged { moves: game.size(), product: game, counts })
    }

    /// Unlike a tree, it counts a move by its position, whatever the order of the moves before it.
    pub fn book(&self, scan: Scan, observer: &mut impl Observer) -> Result<Merged<Polyglot>> {
        let mut builder = PolyglotBuilder::default();
        let (_, counts) = self.each_game(scan, observer, |lines| {
            builder.add_game(lines.played());
            builder.move_count()
        })?;
        let book = builder.finish(self.least_games);
        let moves = book.move_count();
        if moves == 0 {
            return Err(Error::value("this book would hold no moves")
                .with_help("merge more games, or ask for fewer with --min"));
        }
        Ok(Merged { product: book, moves, counts })
    }

    /// Gives the games' first position too. `add` gives how many different moves there now are.
    fn each_game(
        &self,
        scan: Scan,
        observer: &mut impl Observer,
        mut add: impl FnMut(GameLines) -> usize,
    ) -> Result<(Position, GameCounts)> {
        let plies = self.plies.unwrap_or(usize::MAX);
        let mut start = self.start;
        let mut counts = GameCounts::default();
        let (mut broken, mut elsewhere) = (LeftOut::default(), LeftOut::default());
        let search = self.games.clone().with_trees();
        let new_gatherer = || LineGatherer { plies };
        search.run(scan, new_gatherer, observer, |_, number, outcome| {
            match outcome {
                MergeOutcome::Cut => counts.lost += 1,
                MergeOutcome::CutMatch => broken.add(number),
                MergeOutcome::Lines(lines) => {
                    if start.get_or_insert(lines.start).repeats(&lines.start) {
                        counts.written += 1;
                        if add(*lines) > limits::TREE_MOVES {
                            return Err(too_large());
                        }
                    } else {
                        counts.lost += 1;
                        elsewhere.add(number);
                    }
                }
            }
            Ok(Continue(()))
        })?;
        broken.report("for a fault", scan, observer)?;
        elsewhere.report("for another first position", scan, observer)?;
        Ok((start.unwrap_or(Position::START), counts))
    }
}

fn too_large() -> Error {
    Error::limit("this merge is too large", format!("{} moves", limits::TREE_MOVES))
        .with_help("merge fewer plies of each game")
}

enum MergeOutcome {
    Lines(Box<GameLines>),
    /// A game whose main line is broken, whether or not it matches.
    Cut,
    CutMatch,
}

struct LineGatherer {
    plies: usize,
}

impl Gatherer for LineGatherer {
    type Output = MergeOutcome;

    fn take(&mut self, found: Match, results: &mut ChunkResults<MergeOutcome>) {
        results.put(match found.whole_tree() {
            Some(game) => MergeOutcome::Lines(Box::new(GameLines::of(
                &game,
                found.game.outcome(),
                self.plies,
            ))),
            None => MergeOutcome::CutMatch,
        });
    }

    fn meet_cut_game(&mut self, results: &mut ChunkResults<MergeOutcome>) {
        results.put(MergeOutcome::Cut);
    }
}

impl LeftOut {
    fn add(&mut self, game: GameNumber) {
        self.first.get_or_insert(game);
        self.count += 1;
    }

    fn report(&self, reason: &str, scan: Scan, observer: &mut impl Observer) -> Result<()> {
        let Some(GameNumber { file, in_file }) = self.first else { return Ok(()) };
        let first = format!("game {in_file} of {}", scan.collection.files()[file].name());
        let message = match self.count {
            1 => format!("{first} is left out {reason}"),
            count => {
                format!("{} are left out {reason}; the first is {first}", counted(count, "game"))
            }
        };
        observer.notice(Notice::LeftOut(Error::value(message)))
    }
}
