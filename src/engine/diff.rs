//! Finding where an engine's move generator parts from ours.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Engine;
use super::client::{Activity, EnginePosition, REPLY_TIMEOUT, UciClient, require_real};
use crate::chess::{Move, Notation, Position};
use crate::error::Result;
use crate::host::Instant;
use crate::interrupt::Interrupt;

/// An engine that is being debugged may be this many times slower than our count, and no more.
const SLOWNESS: u32 = 1_000;
/// More than any position has.
const MOST_MOVES: usize = 1_000;

pub struct Difference {
    /// From the position where the comparison began.
    pub moves: Vec<Move>,
    pub position: Position,
    pub finding: Finding,
}

pub enum Finding {
    Moves {
        missing: Vec<String>,
        extra: Vec<String>,
    },
    /// The lists agree all the way down, as when a move is not taken back properly or a hash errs.
    Count {
        ours: u64,
        theirs: u64,
    },
}

pub enum DiffOutcome {
    /// With the number of leaves.
    Agreed(u64),
    /// With the first difference.
    Differs(Difference),
}

type Divide<'d> = dyn FnMut(&Position, u32) -> Result<Vec<(Move, u64)>> + 'd;

impl Engine {
    /// `divide` is our own count.
    pub fn diff(
        &self,
        start: &Position,
        depth: u32,
        interrupt: &Interrupt,
        divide: &mut Divide,
    ) -> Result<DiffOutcome> {
        require_real(start)?;
        let (mut moves, mut position, mut suspicion) = (Vec::new(), *start, None);
        for depth in (1..=depth).rev() {
            let began = Instant::now();
            let counts = divide(&position, depth)?;
            let allowed = REPLY_TIMEOUT + began.elapsed() * SLOWNESS;
            let ours: BTreeMap<_, _> = counts
                .iter()
                .map(|&(mv, count)| (Notation::UCI.write(&position, mv), (mv, count)))
                .collect();
            let their_counts = self.lend(interrupt, |client| {
                let subject = EnginePosition { start, moves: &moves, game: None };
                client.set_up(subject, self.settings.clone(), interrupt)?;
                client.perft(depth, allowed, interrupt)
            })?;
            let (mut theirs, mut extra) = (BTreeMap::new(), Vec::new());
            for (name, count) in their_counts {
                if !ours.contains_key(&name) || theirs.insert(name.clone(), count).is_some() {
                    extra.push(name);
                }
            }
            let missing: Vec<String> =
                ours.keys().filter(|&name| !theirs.contains_key(name)).cloned().collect();
            if !missing.is_empty() || !extra.is_empty() {
                return Ok(DiffOutcome::Differs(Difference {
                    moves,
                    position,
                    finding: Finding::Moves { missing, extra },
                }));
            }
            let Some((&(mv, ours), &theirs)) =
                ours.values().zip(theirs.values()).find(|((_, ours), theirs)| ours != *theirs)
            else {
                let leaves = counts.iter().map(|(_, count)| count).sum();
                return Ok(suspicion.map_or(DiffOutcome::Agreed(leaves), DiffOutcome::Differs));
            };
            moves.push(mv);
            position.play(mv);
            suspicion = Some(Difference {
                moves: moves.clone(),
                position,
                finding: Finding::Count { ours, theirs },
            });
        }
        Ok(suspicion.map_or(DiffOutcome::Agreed(1), DiffOutcome::Differs))
    }
}

impl UciClient {
    /// `go perft` is no part of UCI. Stockfish's form is the custom: `e2e4: 20` lines, then a total.
    fn perft(
        &mut self,
        depth: u32,
        allowed: Duration,
        interrupt: &Interrupt,
    ) -> Result<Vec<(String, u64)>> {
        let deadline = Instant::now() + allowed;
        self.activity = Activity::Busy;
        self.process.send(&format!("go perft {depth}"));
        let mut counts = Vec::new();
        while counts.len() < MOST_MOVES
            && let Some(line) = self.next_line(deadline, interrupt)?
        {
            let line = line.to_lowercase();
            let words: Vec<&str> =
                line.split([' ', '\t', ':', '-', '=']).filter(|word| !word.is_empty()).collect();
            match words[..] {
                [name, count]
                    if looks_like_move(name)
                        && let Ok(count) = count.parse() =>
                {
                    counts.push((name.to_owned(), count))
                }
                ["nodes" | "total", ..] => return self.counted(counts),
                [total] if total.parse::<u64>().is_ok() => return self.counted(counts),
                ["bestmove", ..] => break,
                _ => {}
            }
        }
        Err(self
            .fault("did not answer `go perft`")
            .with_help("it should print lines such as `e2e4: 20`, and then `Nodes searched: 400`"))
    }

    fn counted<T>(&mut self, counts: T) -> Result<T> {
        self.activity = Activity::Idle;
        Ok(counts)
    }
}

/// Loosely, since a faulty generator may well name a square that is off the board.
fn looks_like_move(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        [_, b'0'..=b'9', _, b'0'..=b'9'] | [_, b'0'..=b'9', _, b'0'..=b'9', _]
    )
}
