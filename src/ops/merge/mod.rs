//! Merging games into one tree.

mod lines;
mod notes;
mod tree;

use std::ops::ControlFlow::Continue;

use super::matcher::Match;
use super::search::Gatherer;
use super::{Counts, Search};
use crate::chess::{Game, Position, Visit};
use crate::error::{Error, Result};
use crate::limits;
use crate::lookup::Polyglot;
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

pub struct Merged {
    pub game: Game,
    /// How many games have each node's move, in the order in which the nodes were added.
    weights: Vec<u32>,
    pub counts: Counts,
}

/// Games that are left out for one reason.
#[derive(Default)]
struct LeftOut {
    first: Option<GameNumber>,
    count: usize,
}

impl MergeRequest {
    pub fn run(&self, scan: Scan, observer: &mut impl Observer) -> Result<Merged> {
        let plies = self.plies.unwrap_or(usize::MAX);
        let mut tree = self.start.map(MoveTree::new);
        let (mut broken, mut elsewhere) = (LeftOut::default(), LeftOut::default());
        let (mut cut_games, mut garbled) = (0, 0);
        let search = self.games.clone().with_trees();
        search.run(
            scan,
            || LineGatherer { plies },
            observer,
            |_, number, outcome| {
                match outcome {
                    Outcome::Cut => cut_games += 1,
                    Outcome::CutMatch => broken.add(number),
                    Outcome::Lines { lines, is_garbled } => {
                        garbled += usize::from(is_garbled);
                        let tree = tree.get_or_insert_with(|| MoveTree::new(lines.start));
                        if !tree.start().repeats(&lines.start) {
                            elsewhere.add(number);
                        } else if tree.add(*lines) > limits::TREE_MOVES {
                            return Err(too_large());
                        }
                    }
                }
                Ok(Continue(()))
            },
        )?;
        broken.report("for a fault", scan, observer)?;
        elsewhere.report("for another first position", scan, observer)?;
        let tree = tree.unwrap_or_else(|| MoveTree::new(Position::START));
        let counts = Counts {
            written: tree.games(),
            lost: cut_games + elsewhere.count,
            garbled,
            duplicates: 0,
        };
        let (game, weights) = tree.into_game(self.least_games);
        Ok(Merged { game, weights, counts })
    }
}

fn too_large() -> Error {
    Error::limit("this tree is too large", format!("{} moves", limits::TREE_MOVES))
        .with_help("merge fewer plies of each game")
}

enum Outcome {
    Lines {
        lines: Box<GameLines>,
        is_garbled: bool,
    },
    /// A game whose main line is broken, whether or not it matches.
    Cut,
    CutMatch,
}

struct LineGatherer {
    plies: usize,
}

impl Gatherer for LineGatherer {
    type Output = Outcome;

    fn take(&mut self, found: Match, results: &mut ChunkResults<Outcome>) {
        results.put(match found.whole_tree() {
            Some(game) => Outcome::Lines {
                lines: Box::new(GameLines::of(&game, found.game.outcome(), self.plies)),
                is_garbled: found.is_garbled(),
            },
            None => Outcome::CutMatch,
        });
    }

    fn meet_cut_game(&mut self, results: &mut ChunkResults<Outcome>) {
        results.put(Outcome::Cut);
    }
}

impl Merged {
    pub fn polyglot(&self) -> Polyglot {
        Polyglot::of_moves(self.game.walk().filter_map(|visit| match visit {
            Visit::Move(node, before) => {
                Some((before, self.game.move_to(node), self.weights[node.index()]))
            }
            Visit::Open | Visit::Close { .. } => None,
        }))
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
