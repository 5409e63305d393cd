//! The games of a merge, which wait on the disk. Only once all are known can it tell which first
//! position is the commonest, and which moves are too rare to be worth their memory.

use std::cmp::Reverse;
use std::ops::ControlFlow::Continue;

use rustc_hash::FxHashMap;

use super::lines::GameLines;
use crate::chess::Position;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::io::{Spool, Spooled};
use crate::limits;
use crate::ops::search::Gatherer;
use crate::ops::search::matcher::Match;
use crate::ops::{GameCounts, Search};
use crate::store::{ChunkResults, GameNumber, Notice, Observer, Scan};
use crate::words::counted;

/// Fewer than this cost less to keep than to sift. Tests sift small merges too.
const SIFTED_MOVES: usize = if cfg!(test) { 100 } else { limits::TREE_MOVES };

#[derive(Default)]
pub struct Gathered {
    spool: Spool,
    /// Each with the number of its first position.
    games: Vec<(GameNumber, usize, Spooled)>,
    /// In the order in which they were first seen, each with the number of its games.
    starts: Vec<(Position, usize)>,
    moves: usize,
    lost: usize,
    interrupt: Interrupt,
}

impl Gathered {
    pub fn of(
        search: &Search,
        plies: usize,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<Self> {
        let mut all = Self { interrupt: scan.workers.interrupt.clone(), ..Self::default() };
        let (mut numbers, mut broken) = (FxHashMap::default(), Vec::new());
        let search = search.clone().with_trees();
        search.run(
            scan,
            || LineGatherer { plies },
            observer,
            |_, game, outcome| {
                match outcome {
                    Outcome::Cut => all.lost += 1,
                    Outcome::CutMatch => broken.push(game),
                    Outcome::Lines { start, moves, bytes } => {
                        let number = *numbers.entry(start.key()).or_insert_with(|| {
                            all.starts.push((start, 0));
                            all.starts.len() - 1
                        });
                        all.starts[number].1 += 1;
                        all.moves += moves;
                        all.games.push((game, number, all.spool.add(&bytes)?));
                    }
                }
                Ok(Continue(()))
            },
        )?;
        report_left_out(&broken, "for a fault", scan, observer).map(|()| all)
    }

    pub fn commonest_start(&self) -> Position {
        let commonest = self.starts.iter().min_by_key(|(_, games)| Reverse(games));
        commonest.map_or(Position::START, |&(start, _)| start)
    }

    pub fn keep_only(
        &mut self,
        start: &Position,
        scan: Scan,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let is_elsewhere =
            |(_, number, _): &mut (_, usize, _)| !self.starts[*number].0.repeats(start);
        let others: Vec<_> =
            self.games.extract_if(.., is_elsewhere).map(|(game, ..)| game).collect();
        self.lost += others.len();
        report_left_out(&others, "for another first position", scan, observer)
    }

    pub fn counts(&self) -> GameCounts {
        GameCounts { written: self.games.len(), lost: self.lost, ..GameCounts::default() }
    }

    /// Hands over each game with its first position, and for each of its moves how many games that
    /// stands for: 0 if fewer than `least_games` can have it. `hashes` tells the moves apart.
    pub fn each(
        &mut self,
        least_games: usize,
        hashes: impl Fn(&GameLines, Position) -> Vec<u64>,
        mut take: impl FnMut(GameLines, Position, Vec<u32>) -> Result<()>,
    ) -> Result<()> {
        let mut sketch =
            (least_games > 1 && self.moves > SIFTED_MOVES).then(|| Sketch::for_moves(self.moves));
        if let Some(sketch) = &mut sketch {
            self.read(|lines, start| {
                hashes(&lines, start)
                    .into_iter()
                    .zip(lines.weights())
                    .for_each(|(hash, games)| sketch.add(hash, games));
                Ok(())
            })?;
        }
        self.read(|lines, start| {
            let mut weights: Vec<_> = lines.weights().collect();
            if let Some(sketch) = &sketch {
                for (weight, hash) in weights.iter_mut().zip(hashes(&lines, start)) {
                    *weight *= u32::from(sketch.may_reach(hash, least_games));
                }
            }
            take(lines, start, weights)
        })
    }

    fn read(&mut self, mut take: impl FnMut(GameLines, Position) -> Result<()>) -> Result<()> {
        self.games.iter().try_for_each(|&(_, start, place)| {
            self.interrupt.check()?;
            let lines = postcard::from_bytes(&self.spool.read(place)?).map_err(Error::value)?;
            take(lines, self.starts[start].0)
        })
    }
}

/// A count-min sketch: it may count a move too often, but never too seldom.
struct Sketch(Vec<u8>);

impl Sketch {
    const CACHE_LINE: usize = 64;

    fn for_moves(moves: usize) -> Self {
        Self(vec![0; moves.saturating_mul(6).clamp(1, 1 << 30).next_multiple_of(Self::CACHE_LINE)])
    }

    /// They are close together, since each visit to memory is slow.
    fn places(&self, hash: u64) -> [usize; 2] {
        let first = (((hash >> 32) * self.0.len() as u64) >> 32) as usize;
        [first, first ^ (hash as usize % Self::CACHE_LINE)]
    }

    fn add(&mut self, hash: u64, games: u32) {
        for place in self.places(hash) {
            self.0[place] = self.0[place].saturating_add(games.try_into().unwrap_or(u8::MAX));
        }
    }

    fn may_reach(&self, hash: u64, games: usize) -> bool {
        self.places(hash).iter().all(|&place| self.0[place] >= games.try_into().unwrap_or(u8::MAX))
    }
}

enum Outcome {
    Lines {
        start: Position,
        moves: usize,
        bytes: Vec<u8>,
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
        let Some(game) = found.whole_tree() else { return results.put(Outcome::CutMatch) };
        let lines = GameLines::of(&game, found.game.outcome(), self.plies);
        let bytes = postcard::to_stdvec(&lines).expect("memory can be written to");
        results.put(Outcome::Lines { start: *game.start(), moves: lines.moves().len(), bytes });
    }

    fn meet_cut_game(&mut self, results: &mut ChunkResults<Outcome>) {
        results.put(Outcome::Cut);
    }
}

fn report_left_out(
    games: &[GameNumber],
    reason: &str,
    scan: Scan,
    observer: &mut impl Observer,
) -> Result<()> {
    let Some(first) = games.first().map(|&first| scan.collection.name_of(first)) else {
        return Ok(());
    };
    let message = match games.len() {
        1 => format!("{first} is left out {reason}"),
        count => format!("{} are left out {reason}; the first is {first}", counted(count, "game")),
    };
    observer.notice(Notice::LeftOut(Error::value(message)))
}
