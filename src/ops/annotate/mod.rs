//! Having an engine judge every move of a game's main line.

mod files;
mod review;

use std::ops::ControlFlow::Continue;

pub use review::Review;

use review::BadMove;

use crate::chess::{Judgement, Move, Timeline};
use crate::engine::{Assessment, Breadth, Effort, Engines, Forecast, Subject};
use crate::error::{ErrorKind, Result};
use crate::pipeline::{Pace, Workers};

pub const USUAL_EFFORT: Effort = Effort::Depth(14);

#[derive(Clone, Copy)]
pub struct Annotator<'a> {
    pub engines: &'a Engines,
    pub effort: Effort,
    pub workers: &'a Workers,
}

/// A move of the line, with what the engine made of the positions around it.
struct Step<'s> {
    ply: usize,
    from: Subject<'s>,
    played: Move,
    before: &'s Forecast,
    after: &'s Forecast,
}

impl Annotator<'_> {
    /// The threads share the positions, so that one game keeps every core busy. `progress` is told
    /// each ply that is done, and how many there are.
    pub fn review(
        self,
        line: Timeline,
        mut progress: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<Review> {
        let moves = line.moves();
        let subjects: Vec<_> =
            (0..=moves.len()).map(|ply| Subject::with_repetitions(&line, ply)).collect();
        let workers = self.workers.at_pace(Pace::Slow);

        let mut forecasts = Vec::new();
        let assess = |&subject| self.assess(subject, Breadth::Best);
        workers.run(
            subjects.iter(),
            || assess,
            |assessment| {
                forecasts.push(assessment?.best);
                progress(forecasts.len() - 1, moves.len()).map(Continue)
            },
        )?;

        let mut bad_moves = Vec::new();
        let steps = moves.iter().enumerate().map(|(index, &played)| Step {
            ply: index + 1,
            from: subjects[index],
            played,
            before: &forecasts[index],
            after: &forecasts[index + 1],
        });
        let judge = |step| self.judge(step);
        workers.run(
            steps,
            || judge,
            |bad_move| {
                bad_moves.extend(bad_move?);
                Ok(Continue(()))
            },
        )?;

        let scores = forecasts.iter().map(|forecast| forecast.score).collect();
        Ok(Review { line, scores, bad_moves })
    }

    fn assess(self, subject: Subject, breadth: Breadth) -> Result<Assessment> {
        self.engines.assess(subject, self.effort, breadth, &self.workers.interrupt)
    }

    /// `None` unless the move is bad.
    fn judge(self, Step { ply, from, played, before, after }: Step) -> Result<Option<BadMove>> {
        if played.is_null() {
            return Ok(None);
        }
        let position = from.position();
        let mover = position.turn();
        let beside = |other: &Forecast| {
            let left = 100 - after.score?.chances(!mover);
            Judgement::of_loss(other.score?.chances(mover) - left)
        };
        let Some(judgement) = beside(before) else { return Ok(None) };
        // The engine may see too late that its own choice was bad. That is to blame only if some other
        // move looks clearly better than what came of it.
        let better = if before.line.first() == Some(&played) {
            self.other_than(played, from)?.filter(|other| beside(other).is_some())
        } else {
            Some(before.clone())
        };
        Ok(better.map(|better| BadMove { ply, position, played, judgement, better: better.line }))
    }

    /// `None` if the move is forced, or the engine gives only one line.
    fn other_than(self, played: Move, subject: Subject) -> Result<Option<Forecast>> {
        match self.assess(subject, Breadth::BestTwo) {
            Ok(Assessment { best, second }) => {
                let is_other =
                    |forecast: &Forecast| forecast.line.first().is_some_and(|&mv| mv != played);
                Ok([best].into_iter().chain(second).find(is_other))
            }
            Err(error) if error.kind() == ErrorKind::Value => Ok(None),
            Err(error) => Err(error),
        }
    }
}
