//! A solution as a composer wants it: keys, threats, defences, tries and helpmate lines.

use std::ops::ControlFlow::Continue;
use std::sync::{Arc, Mutex};

use super::Solver;
use crate::chess::{Genre, Move, MoveList, Notation, Position, Stipulation};
use crate::error::Result;
use crate::pipeline::Workers;

pub struct Problem {
    pub position: Position,
    pub stipulation: Stipulation,
    /// Moves come in the order in which they sort when written so.
    pub notation: Notation,
}

/// Of a mate or a selfmate.
pub struct Solution {
    pub keys: Vec<Attack>,
    /// `None` unless they were asked for.
    pub tries: Option<Vec<Try>>,
}

/// The quickest ways on for the attacking side. There are none after a selfmate's mate.
#[derive(Default)]
pub struct Attack {
    pub moves: Vec<Move>,
    /// How many moves of the attack it takes, this one included.
    pub length: u8,
    /// What follows the first of the moves, unless it ends the game or was already threatened.
    pub continuation: Option<Continuation>,
}

pub struct Continuation {
    /// What would follow if the defence could pass. With none it is zugzwang, or a check.
    pub threats: Vec<Move>,
    pub defences: Vec<Defence>,
}

pub struct Defence {
    pub mv: Move,
    /// Whether it stops every threat.
    pub parries: bool,
    pub answer: Attack,
}

/// A first move that exactly one defence refutes.
pub struct Try {
    pub mv: Move,
    pub refutation: Move,
}

impl Problem {
    /// Solves a mate or a selfmate, with the first moves shared among threads. The thread that finds
    /// a key works out its tree, since its table holds most of the answers by then.
    /// `progress` is told the share of the work that has just been finished.
    pub fn solve(
        &self,
        with_tries: bool,
        workers: &Workers,
        progress: impl Fn(f64),
    ) -> Result<Solution> {
        let first_moves = self.in_order(&self.position, self.position.legal_moves());
        let new_worker = || {
            let mut solver = Solver::new(&workers.interrupt);
            move |&mv: &Move| match self.key(&mut solver, mv) {
                None if with_tries => (None, self.as_try(&mut solver, mv)),
                key => (key, None),
            }
        };
        let mut keys = Vec::new();
        let mut tries = Vec::new();
        progress(0.0);
        workers.run(first_moves.iter(), new_worker, |(key, attempt)| {
            keys.extend(key);
            tries.extend(attempt);
            progress(1.0 / first_moves.len() as f64);
            Ok(Continue(()))
        })?;
        Ok(Solution { keys, tries: with_tries.then_some(tries) })
    }

    /// Hands over each line of a helpmate as it is found, since a cooked one can have millions.
    pub fn helpmates(
        &self,
        workers: &Workers,
        progress: impl Fn(f64),
        mut take: impl FnMut(&[Move]) -> Result<()>,
    ) -> Result<()> {
        let first_moves = self.in_order(&self.position, self.position.legal_moves());
        // A key comes with the solver that found it, whose table holds the way to the mates.
        let new_worker = || {
            let solver = Arc::new(Mutex::new(Solver::new(&workers.interrupt)));
            move |&mv: &Move| {
                solver.lock().ok()?.length(&self.position, mv, self.stipulation)?;
                Some((mv, Arc::clone(&solver)))
            }
        };
        progress(0.0);
        workers.run(first_moves.iter(), new_worker, |key| {
            if let Some((mv, solver)) = key {
                let mut solver = solver.lock().expect("no worker has panicked");
                let after = self.position.after(mv);
                solver.helpmates(&after, self.stipulation.moves, &mut vec![mv], &mut take)?;
            }
            progress(1.0 / first_moves.len() as f64);
            Ok(Continue(()))
        })?;
        Ok(workers.interrupt.check()?)
    }

    fn in_order(&self, position: &Position, mut moves: MoveList) -> Vec<Move> {
        moves.sort_by_cached_key(|&mv| self.notation.write(position, mv));
        moves.to_vec()
    }

    fn key(&self, solver: &mut Solver, mv: Move) -> Option<Attack> {
        let length = solver.length(&self.position, mv, self.stipulation)?;
        let continuation = self.continuation(solver, &self.position.after(mv), length - 1);
        Some(Attack { moves: vec![mv], length, continuation })
    }

    /// With the defence to move, and so many moves of the attack left.
    fn continuation(
        &self,
        solver: &mut Solver,
        position: &Position,
        left: u8,
    ) -> Option<Continuation> {
        if !position.can_move() || solver.interrupt().is_raised() {
            return None;
        }
        let threat = match position.is_check() {
            true => Attack::default(),
            false => self.quickest(solver, &position.after(Move::NULL), left),
        };
        let defence = |mv| {
            let after = position.after(mv);
            let mut answer = self.quickest(solver, &after, left);
            let parries = answer.length != threat.length
                || !answer.moves.iter().any(|mv| threat.moves.contains(mv));
            if parries && let Some(&first) = answer.moves.first() {
                answer.continuation =
                    self.continuation(solver, &after.after(first), answer.length - 1);
            }
            Defence { mv, parries, answer }
        };
        let replies = self.in_order(position, position.legal_moves());
        let defences = replies.into_iter().map(defence).collect();
        Some(Continuation { threats: threat.moves, defences })
    }

    fn quickest(&self, solver: &mut Solver, position: &Position, most: u8) -> Attack {
        let genre = self.stipulation.genre;
        let Some(length) = (1..=most).find(|&moves| solver.has_key(position, genre, moves)) else {
            return Attack::default();
        };
        let keys = solver.keys(position, Stipulation { genre, moves: length.into() });
        Attack { moves: self.in_order(position, keys), length, continuation: None }
    }

    fn as_try(&self, solver: &mut Solver, mv: Move) -> Option<Try> {
        let Stipulation { genre, moves } = self.stipulation;
        let after = self.position.after(mv);
        let mut refutations = after
            .legal_moves()
            .into_iter()
            .filter(|&reply| !solver.is_futile(&after, reply, genre, moves as u8));
        let refutation = refutations.next()?;
        refutations.next().is_none().then_some(Try { mv, refutation })
    }
}

impl Solver {
    /// Hands over each way to go on from `line`, which ends in a helping move, to a mate within
    /// `moves` of the mating side.
    fn helpmates(
        &mut self,
        position: &Position,
        moves: u32,
        line: &mut Vec<Move>,
        take: &mut dyn FnMut(&[Move]) -> Result<()>,
    ) -> Result<()> {
        let rest = Stipulation { genre: Genre::Help, moves: moves - 1 };
        for mv in position.legal_moves() {
            self.interrupt().check()?;
            let after = position.after(mv);
            line.push(mv);
            if after.is_mate() {
                take(line)?;
            }
            for help in self.keys(&after, rest) {
                line.push(help);
                self.helpmates(&after.after(help), rest.moves, line, take)?;
                line.pop();
            }
            line.pop();
        }
        Ok(())
    }
}
