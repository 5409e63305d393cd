//! A solution as a composer wants it: keys, threats, defences, tries and helpmate lines.

use std::num::NonZeroUsize;
use std::ops::ControlFlow::Continue;

use super::Solver;
use crate::chess::{Genre, Move, Position, Stipulation};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::pipeline;

#[derive(Clone, Copy)]
pub struct Key {
    pub mv: Move,
    /// The fewest moves in which it works.
    pub length: u8,
}

/// What follows an attacking move that does not mate at once.
pub struct Continuation {
    /// What would follow if the defence could pass. None of these is zugzwang, or a check.
    pub threats: Vec<Move>,
    pub defences: Vec<Defence>,
}

pub struct Defence {
    pub mv: Move,
    /// Whether it stops every threat.
    pub parries: bool,
    /// The quickest ways on. There are none if the defence itself gives a selfmate's mate.
    pub answers: Vec<Key>,
}

pub struct Try {
    pub mv: Move,
    pub refutation: Move,
}

/// Every key, with the first moves shared among threads.
pub fn keys(
    position: &Position,
    stipulation: Stipulation,
    threads: NonZeroUsize,
    interrupt: &Interrupt,
    progress: impl Fn(f64),
) -> Result<Vec<Key>> {
    let (moves, mut keys) = (position.legal_moves(), Vec::new());
    let new_worker = || {
        let mut solver = Solver::new(interrupt);
        move |&mv: &Move| solver.length(position, mv, stipulation).map(|length| Key { mv, length })
    };
    progress(0.0);
    pipeline::run(moves.iter(), threads, new_worker, |key| {
        interrupt.check()?;
        keys.extend(key);
        progress(1.0 / moves.len() as f64);
        Ok(Continue(()))
    })?;
    Ok(keys)
}

impl Solver {
    fn quickest(&mut self, position: &Position, genre: Genre, most: u8) -> Vec<Key> {
        let Some(length) = (1..=most).find(|&moves| self.has_key(position, genre, moves)) else {
            return Vec::new();
        };
        self.keys(position, Stipulation { genre, moves: length.into() })
            .into_iter()
            .map(|mv| Key { mv, length })
            .collect()
    }

    /// For a mate or a selfmate.
    pub fn continuation(&mut self, position: &Position, key: Key, genre: Genre) -> Continuation {
        let (after, left) = (position.after(key.mv), key.length - 1);
        let threats = if after.is_check() {
            Vec::new()
        } else {
            self.quickest(&after.after(Move::NULL), genre, left)
        };
        let defence = |mv| {
            let answers = self.quickest(&after.after(mv), genre, left);
            let is_threat = |answer: &Key| {
                threats
                    .iter()
                    .any(|threat| (threat.mv, threat.length) == (answer.mv, answer.length))
            };
            Defence { mv, parries: !answers.iter().any(is_threat), answers }
        };
        let defences = after.legal_moves().into_iter().map(defence).collect();
        Continuation { threats: threats.iter().map(|threat| threat.mv).collect(), defences }
    }

    /// The first moves that exactly one defence refutes.
    pub fn tries(
        &mut self,
        position: &Position,
        Stipulation { genre, moves }: Stipulation,
    ) -> Vec<Try> {
        let attempt = |mv| {
            let after = position.after(mv);
            let mut refutations = after
                .legal_moves()
                .into_iter()
                .filter(|&reply| !self.is_futile(&after, reply, genre, moves as u8));
            let refutation = refutations.next()?;
            refutations.next().is_none().then_some(Try { mv, refutation })
        };
        position.legal_moves().into_iter().filter_map(attempt).collect()
    }

    /// Hands over each way to go on from `line`, which ends in a helping move, to a mate within
    /// `moves` of the mating side.
    pub fn helpmates(
        &mut self,
        position: &Position,
        moves: u8,
        line: &mut Vec<Move>,
        take: &mut dyn FnMut(&[Move]) -> Result<()>,
    ) -> Result<()> {
        for mv in position.legal_moves() {
            self.interrupt().check()?;
            let after = position.after(mv);
            line.push(mv);
            if after.is_mate() {
                take(line)?;
            }
            for help in
                self.keys(&after, Stipulation { genre: Genre::Help, moves: u32::from(moves) - 1 })
            {
                line.push(help);
                self.helpmates(&after.after(help), moves - 1, line, take)?;
                line.pop();
            }
            line.pop();
        }
        Ok(())
    }
}
