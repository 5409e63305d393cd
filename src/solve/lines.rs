//! A solution as whole lines, each from the diagram to the goal.

use std::cmp::Reverse;
use std::ops::ControlFlow::Continue;
use std::sync::{Arc, Mutex};

use super::forced::one_shorter;
use super::help::HelpProblem;
use super::proof_game::ProofGame;
use super::{Problem, Solver};
use crate::chess::{Move, Play, Position, Stipulation};
use crate::error::Result;
use crate::pipeline::Workers;

/// Lines are handed over as they are found, since a cooked problem can have millions.
pub type TakeLine<'a> = dyn FnMut(&[Move]) -> Result<()> + 'a;

impl Problem {
    /// Every solution of help or series play, or of a proof game. A series has a null move between each two of its own.
    /// `progress` is told the share of the work that has just been finished.
    pub fn help_lines(
        &self,
        workers: &Workers,
        progress: impl Fn(f64),
        take: &mut TakeLine,
    ) -> Result<()> {
        if self.stipulation.play == Play::ProofGame {
            let new =
                || ProofGame::new(&self.position, self.stipulation.length, &workers.interrupt);
            return self.share_out(workers, progress, new, ProofGame::is_key, |game, mv| {
                game.lines(mv, take)
            });
        }
        let problem = &HelpProblem::new(&self.position, self.stipulation);
        let (new, is_key) =
            (|| Solver::new(&workers.interrupt), |solver: &mut _, mv| problem.is_key(solver, mv));
        self.share_out(workers, progress, new, is_key, |solver, mv| problem.lines(solver, mv, take))
    }

    /// A key is followed by the searcher that found it, whose table holds the way to the goal.
    fn share_out<S: Send>(
        &self,
        workers: &Workers,
        progress: impl Fn(f64),
        new: impl Fn() -> S + Sync,
        is_key: impl Fn(&mut S, Move) -> bool + Sync,
        mut follow: impl FnMut(&mut S, Move) -> Result<()>,
    ) -> Result<()> {
        let first_moves = self.in_order(&self.start(), self.start().legal_moves());
        let new_worker = || {
            let (searcher, is_key) = (Arc::new(Mutex::new(new())), &is_key);
            move |&mv: &Move| {
                is_key(&mut *searcher.lock().ok()?, mv).then(|| (mv, Arc::clone(&searcher)))
            }
        };
        progress(0.0);
        workers.run(first_moves.iter(), new_worker, |key| {
            if let Some((mv, searcher)) = key {
                follow(&mut searcher.lock().expect("no worker has panicked"), mv)?;
            }
            progress(1.0 / first_moves.len() as f64);
            Ok(Continue(()))
        })?;
        Ok(workers.interrupt.check()?)
    }

    /// The lines of forced play that begin with a key, or with the null move for the set play: every
    /// defence, the stiffest first, with each of its quickest answers.
    pub fn forced_lines(
        &self,
        solver: &mut Solver,
        first: Move,
        take: &mut TakeLine,
    ) -> Result<()> {
        let after = self.position.after(first);
        self.defences(solver, &after, self.stipulation, &mut vec![first], take)?;
        Ok(solver.interrupt.check()?)
    }

    /// The last move of the line counts among the stipulation's.
    fn defences(
        &self,
        solver: &mut Solver,
        position: &Position,
        stipulation: Stipulation,
        line: &mut Vec<Move>,
        take: &mut TakeLine,
    ) -> Result<()> {
        let Stipulation { play, goal, .. } = stipulation;
        if play == Play::Direct && goal.is_reached(position) && line[..] != [Move::NULL] {
            return take(line);
        }
        let answered = |reply| {
            (reply, self.quickest(solver, &position.after(reply), one_shorter(stipulation)))
        };
        let replies = self.in_order(position, stipulation.moves(position));
        let mut defences: Vec<_> = replies.into_iter().map(answered).collect();
        defences.sort_by_key(|(_, answer)| Reverse(answer.length));
        for (reply, answer) in defences {
            solver.interrupt.check()?;
            let after = position.after(reply);
            line.push(reply);
            if play != Play::Direct && goal.is_reached(&after) {
                take(line)?;
            }
            for mv in answer.moves {
                let rest = stipulation.with_own_moves(answer.length);
                line.push(mv);
                self.defences(solver, &after.after(mv), rest, line, take)?;
                line.pop();
            }
            line.pop();
        }
        Ok(())
    }
}
