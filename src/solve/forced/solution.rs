//! The solution of forced play as a composer wants it: keys, threats, defences, tries and set play.

use std::ops::ControlFlow::Continue;

use super::one_shorter;
use crate::chess::{Move, Play, Position, Stipulation};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::pipeline::{Pace, Workers};
use crate::solve::{Problem, Solver, last_move};

/// Whether a solution has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tries {
    With,
    Without,
}

/// What is told of the work as it goes.
#[derive(Clone, Copy)]
pub enum Watch {
    /// This share of it has just been finished.
    Advanced(f64),
    /// Of a long problem, as soon as one is known.
    FirstKey(Move),
}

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
#[derive(Clone)]
pub struct Try {
    pub mv: Move,
    pub refutation: Move,
}

impl Attack {
    pub fn threats(&self) -> &[Move] {
        self.continuation.as_ref().map_or(&[], |continuation| &continuation.threats)
    }
}

impl Problem {
    /// The first moves are shared among threads. The thread that finds
    /// a key works out its tree, since its table holds most of the answers by then.
    pub fn solve(
        &self,
        wanted: Tries,
        workers: &Workers,
        mut watch: impl FnMut(Watch) -> Result<()>,
    ) -> Result<Solution> {
        const LONG_MOVES: u8 = 5;
        watch(Watch::Advanced(0.0))?;
        let mut is_key_wanted = self.stipulation.length.moves >= LONG_MOVES;
        let quick_key = Solver::new(&workers.interrupt).quick_key(&self.position, self.stipulation);
        workers.interrupt.check()?;
        let mut tell = |told| match told {
            Watch::FirstKey(_) if !std::mem::take(&mut is_key_wanted) => Ok(()),
            _ => watch(told),
        };
        quick_key.map(Watch::FirstKey).into_iter().try_for_each(&mut tell)?;
        let with_tries = wanted == Tries::With;
        let first_moves = self.in_order(&self.position, self.stipulation.moves(&self.position));
        let new_worker = || {
            let mut solver = Solver::new(&workers.interrupt);
            move |&mv: &Move| match self.key(&mut solver, mv) {
                None if with_tries => (None, self.as_try(&mut solver, mv)),
                key => (key, None),
            }
        };
        let mut keys = Vec::new();
        let mut tries = Vec::new();
        workers.at_pace(Pace::Slow).run(first_moves.iter(), new_worker, |(key, attempt)| {
            key.iter().try_for_each(|key| tell(Watch::FirstKey(key.moves[0])))?;
            keys.extend(key);
            tries.extend(attempt);
            tell(Watch::Advanced(1.0 / first_moves.len() as f64))?;
            Ok(Continue(()))
        })?;
        Ok(Solution { keys, tries: with_tries.then_some(tries) })
    }

    /// The moves that the defence could not afford, were it to move first.
    pub fn set_play(&self, interrupt: &Interrupt) -> Result<Vec<Defence>> {
        let (mut solver, position) = (Solver::new(interrupt), self.position.after_pass());
        let mut replies = self.stipulation.moves(&position);
        replies.retain(|&mut reply| solver.is_futile(&position, reply, self.stipulation));
        let (left, no_threat) = (one_shorter(self.stipulation), Attack::default());
        let defence = |mv| self.defence(&mut solver, &position, mv, &no_threat, left);
        let defences = self.in_order(&position, replies).into_iter().map(defence).collect();
        interrupt.check()?;
        Ok(defences)
    }

    fn key(&self, solver: &mut Solver, mv: Move) -> Option<Attack> {
        let is_key = solver.is_forced_key(&self.position, mv, self.stipulation);
        let length =
            is_key.then(|| solver.forced_length(&self.position, mv, self.stipulation))??;
        let continuation = self.continuation(solver, &self.position.after(mv), length);
        Some(Attack { moves: vec![mv], length, continuation })
    }

    /// With the defence to move, after the first move of an attack of this length.
    fn continuation(
        &self,
        solver: &mut Solver,
        position: &Position,
        length: u8,
    ) -> Option<Continuation> {
        if !position.can_move() || solver.interrupt.is_raised() {
            return None;
        }
        let left = self.stipulation.with_own_moves(length - 1);
        let threat = match position.is_check() || self.is_compelled(position) {
            true => Attack::default(),
            false => self.quickest(solver, &position.after(Move::NULL), left),
        };
        let replies = self.in_order(position, self.stipulation.moves(position));
        let defence = |mv| self.defence(solver, position, mv, &threat, left);
        let defences = replies.into_iter().map(defence).collect();
        Some(Continuation { threats: threat.moves, defences })
    }

    /// Whether the side to move must reach the goal at once.
    pub fn is_compelled(&self, position: &Position) -> bool {
        self.stipulation.play == Play::Reflex && last_move::reaches(self.stipulation.goal, position)
    }

    fn defence(
        &self,
        solver: &mut Solver,
        position: &Position,
        mv: Move,
        threat: &Attack,
        left: Stipulation,
    ) -> Defence {
        let after = position.after(mv);
        let mut answer = self.quickest(solver, &after, left);
        let parries = answer.length != threat.length
            || !answer.moves.iter().any(|mv| threat.moves.contains(mv));
        if parries && let Some(&first) = answer.moves.first() {
            answer.continuation = self.continuation(solver, &after.after(first), answer.length);
        }
        Defence { mv, parries, answer }
    }

    pub(in crate::solve) fn quickest(
        &self,
        solver: &mut Solver,
        position: &Position,
        most: Stipulation,
    ) -> Attack {
        let Some(length) = solver.shortest_win(position, most) else { return Attack::default() };
        let keys = solver.keys(position, most.with_own_moves(length));
        Attack { moves: self.in_order(position, keys), length, continuation: None }
    }

    fn as_try(&self, solver: &mut Solver, mv: Move) -> Option<Try> {
        let after = self.position.after(mv);
        let refutes = |&reply: &Move| !solver.is_futile(&after, reply, self.stipulation);
        let mut refutations = self.stipulation.moves(&after).into_iter().filter(refutes);
        let refutation = refutations.next()?;
        refutations.next().is_none().then_some(Try { mv, refutation })
    }
}
