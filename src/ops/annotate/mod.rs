//! Having an engine judge every move of a game's main line.

mod files;
mod review;

pub use review::Review;

use std::collections::HashMap;
use std::ops::ControlFlow::Continue;

use crate::chess::{Color, Judgement, Move, Timeline};
use crate::engine::{Assessment, Effort, Engine, EnginePosition, MultiPv, Score, ScoredLine};
use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::{Pace, Workers};
use review::BadMove;

pub const USUAL_EFFORT: Effort = Effort::Depth(14);

#[derive(Clone, Copy)]
pub struct Annotator<'a> {
    pub engine: &'a Engine,
    pub effort: Effort,
    pub workers: &'a Workers,
}

impl Annotator<'_> {
    /// The line must have a move. The threads share its positions, so that one game keeps every core
    /// busy. `progress` is told each ply that is done, and how many there are.
    pub fn review(
        self,
        line: Timeline,
        mut progress: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<Review> {
        let moves = line.moves();
        let subjects: Vec<_> =
            (0..=moves.len()).map(|ply| EnginePosition::with_repetitions(&line, ply)).collect();
        let best = |&subject: &EnginePosition| Ok(self.assess(subject, MultiPv::Best)?.best);
        let scored_lines =
            self.on_all_threads(&subjects, best, |ply| progress(ply, moves.len()))?;
        if scored_lines[..moves.len()].iter().all(|scored| scored.score.is_none()) {
            return Err(Error::value(format!("{} gives no scores", self.engine.name())));
        }

        let doubted = doubted_choices(&line, &scored_lines);
        let other = |&index: &usize| self.other_than(moves[index], subjects[index]);
        let others = self.on_all_threads(&doubted, other, |_| Ok(()))?;
        let alternatives = doubted.into_iter().zip(others).collect();
        Ok(review(line, &scored_lines, &alternatives))
    }

    /// `progress` is told the index of each job that is done.
    fn on_all_threads<J: Sync, R: Send>(
        self,
        jobs: &[J],
        work: impl Fn(&J) -> Result<R> + Sync,
        mut progress: impl FnMut(usize) -> Result<()>,
    ) -> Result<Vec<R>> {
        let mut results = Vec::new();
        let take = |result: Result<R>| {
            results.push(result?);
            progress(results.len() - 1).map(Continue)
        };
        self.workers.at_pace(Pace::Slow).run(jobs.iter(), || &work, take)?;
        Ok(results)
    }

    fn assess(self, subject: EnginePosition, multi_pv: MultiPv) -> Result<Assessment> {
        self.engine.assess(subject, self.effort, multi_pv, &self.workers.interrupt)
    }

    /// `None` if the move is forced, or the engine gives only one line.
    fn other_than(self, played: Move, subject: EnginePosition) -> Result<Option<ScoredLine>> {
        match self.assess(subject, MultiPv::BestTwo) {
            Ok(Assessment { best, second }) => {
                let is_other =
                    |scored: &ScoredLine| scored.line.first().is_some_and(|&mv| mv != played);
                Ok([best].into_iter().chain(second).find(is_other))
            }
            Err(error) if error.kind() == ErrorKind::Value => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// Of a move by `mover` that leaves one score, where another was to be had.
fn judgement(mover: Color, to_be_had: Option<Score>, left: Option<Score>) -> Option<Judgement> {
    Judgement::of_loss(to_be_had?.chances(mover) - (100 - left?.chances(!mover)))
}

/// The indices of the moves that were the engine's own choice, and yet lost something.
fn doubted_choices(line: &Timeline, scored_lines: &[ScoredLine]) -> Vec<usize> {
    let is_doubted = |&index: &usize| {
        let (before, after) = (&scored_lines[index], &scored_lines[index + 1]);
        before.line.first() == Some(&line.moves()[index])
            && judgement(line.positions()[index].turn(), before.score, after.score).is_some()
    };
    (0..line.moves().len()).filter(is_doubted).collect()
}

/// `alternatives` has the best other move, if there is one, for each doubted choice.
pub fn review(
    line: Timeline,
    scored_lines: &[ScoredLine],
    alternatives: &HashMap<usize, Option<ScoredLine>>,
) -> Review {
    let mut scores: Vec<_> = scored_lines.iter().map(|scored| scored.score).collect();
    let mut bad_moves = Vec::new();
    // From the end, since a corrected score may clear the move that led to it.
    for (index, &played) in line.moves().iter().enumerate().rev() {
        let (position, left) = (line.positions()[index], scores[index + 1]);
        let beside = |other: &ScoredLine| judgement(position.turn(), other.score, left);
        if played.is_null() {
            continue;
        }
        let Some(judgement) = beside(&scored_lines[index]) else {
            continue;
        };
        let better = match alternatives.get(&index) {
            Some(alternative) => alternative.as_ref().filter(|other| beside(other).is_some()),
            None => Some(&scored_lines[index]),
        };
        match better.map(|better| better.line.clone()) {
            Some(better) => {
                bad_moves.push(BadMove { ply: index + 1, position, played, judgement, better });
            }
            None => scores[index] = left,
        }
    }
    bad_moves.reverse();
    Review { line, scores, bad_moves }
}
