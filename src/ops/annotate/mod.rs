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

impl Annotator<'_> {
    /// `progress` is told each ply that is done, and how many there are.
    pub fn review(
        self,
        line: Timeline,
        progress: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<Review> {
        let forecasts = self.forecasts(&line, progress)?;
        let mut bad_moves = Vec::new();
        for ply in 1..forecasts.len() {
            bad_moves.extend(self.judge(&line, ply, &forecasts[ply - 1], &forecasts[ply])?);
        }
        let scores = forecasts.iter().map(|forecast| forecast.score).collect();
        Ok(Review { line, scores, bad_moves })
    }

    /// The threads share the positions, so that one game keeps every core busy.
    fn forecasts(
        self,
        line: &Timeline,
        mut progress: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<Vec<Forecast>> {
        let plies = line.moves().len();
        let subjects: Vec<_> =
            (0..=plies).map(|ply| Subject::with_repetitions(line, ply)).collect();
        let assess = |subject| self.assess(subject, Breadth::Best);
        let mut forecasts = Vec::new();
        let take = |assessment: Result<Assessment>| {
            forecasts.push(assessment?.best);
            progress(forecasts.len() - 1, plies).map(Continue)
        };
        self.workers.at_pace(Pace::Slow).run(subjects.into_iter(), || assess, take)?;
        Ok(forecasts)
    }

    fn assess(self, subject: Subject, breadth: Breadth) -> Result<Assessment> {
        self.engines.assess(subject, self.effort, breadth, &self.workers.interrupt)
    }

    /// The move that leads to a ply, if it is bad.
    fn judge(
        self,
        line: &Timeline,
        ply: usize,
        before: &Forecast,
        after: &Forecast,
    ) -> Result<Option<BadMove>> {
        let (position, played) = (line.positions()[ply - 1], line.moves()[ply - 1]);
        let mover = position.turn();
        let (Some(had), Some(left), false) = (before.score, after.score, played.is_null()) else {
            return Ok(None);
        };
        let left = 100 - left.chances(!mover);
        let Some(judgement) = Judgement::of_loss(had.chances(mover) - left) else {
            return Ok(None);
        };
        // The engine may see too late that its own choice was bad. It is to blame only if some other
        // move looks better than what came of it.
        let better = if before.line.first() == Some(&played) {
            let other = self.other_than(played, Subject::with_repetitions(line, ply - 1))?;
            other.filter(|other| other.score.is_some_and(|score| score.chances(mover) > left))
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
