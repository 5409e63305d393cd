//! Having an engine judge every move of a game's main line.

mod files;
mod novelty;
mod review;

pub use files::FileAnnotator;
pub use novelty::novelties;
pub use review::Review;

use std::collections::HashMap;
use std::ops::ControlFlow::Continue;

use crate::chess::{
    Color, Evaluation, Game, GameResult, Judgement, Move, Position, Score, Status, Timeline,
};
use crate::engine::{Assessment, Effort, Engine, EnginePosition, MultiPv, ScoredLine};
use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use crate::lookup::{Tablebase, Wdl};
use crate::pipeline::{Pace, Workers};
use review::{BadMove, VARIATION_PLIES};

/// What the rules or the tables say counts as deeper than any search.
const EXACT: usize = limits::ENGINE_DEPTH;
/// The centipawns of a win by the tables, in which the engine sees no mate.
const TABLE_WIN: i64 = 20_000;

pub const USUAL_EFFORT: Effort = Effort::Depth(14);

#[derive(Clone, Copy)]
pub struct Annotator<'a> {
    pub engine: &'a Engine,
    pub tablebase: Option<&'a Tablebase>,
    pub effort: Effort,
    pub workers: &'a Workers,
}

impl Annotator<'_> {
    /// The game must have a move. The threads share its positions, so that one game keeps every core
    /// busy. `progress` is told each ply that is done, and how many there are.
    pub fn review(
        self,
        game: &Game,
        mut progress: impl FnMut(usize, usize) -> Result<()>,
    ) -> Result<Review> {
        let line = game.main_line();
        let moves = line.moves();
        let subjects: Vec<_> =
            (0..=moves.len()).map(|ply| EnginePosition::with_repetitions(&line, ply)).collect();
        let jobs: Vec<_> = subjects.iter().copied().zip(draws(game, &line)).collect();
        let best = |&(subject, draw): &_| match draw {
            Some(Draw::Final) => Ok(exactly(0, Vec::new())),
            // The game may yet be played on, and a later run must then be free to say otherwise.
            Some(Draw::Claimed) => {
                let depth = self.assess(subject, MultiPv::Best)?.best.depth;
                Ok(ScoredLine { depth, ..exactly(0, Vec::new()) })
            }
            None => self.best(subject),
        };
        let scored_lines = self.on_all_threads(&jobs, best, |ply| progress(ply, moves.len()))?;
        if scored_lines[..moves.len()].iter().all(|scored| scored.score.is_none()) {
            return Err(Error::value(format!("{} gives no scores", self.engine.name())));
        }

        let doubted = doubted_choices(&line, &scored_lines);
        let other = |&index: &usize| self.other_than(moves[index], subjects[index]);
        let others = self.on_all_threads(&doubted, other, |_| Ok(()))?;
        let alternatives = doubted.into_iter().zip(others).collect();
        let mut review = review(line, &scored_lines, &alternatives);
        review.defer_to(game);
        Ok(review)
    }

    /// Where the tables know the outcome, the engine is believed only if it sees the mate.
    fn best(self, subject: EnginePosition) -> Result<ScoredLine> {
        let (position, thought) = (subject.position(), self.assess(subject, MultiPv::Best)?.best);
        let Some(tablebase) = self.tablebase else { return Ok(thought) };
        let Some(outcome) = tablebase.sure_outcome(&position)? else { return Ok(thought) };
        let sign = (outcome.for_white(position.turn()) as i64).signum();
        let seen = thought.score.map(|score| score.centipawns(position.turn()));
        if outcome != Wdl::Draw && seen == Some(sign * Score::MATE) {
            return Ok(thought);
        }
        let plies = if outcome == Wdl::Draw { 1 } else { VARIATION_PLIES };
        Ok(exactly(sign * TABLE_WIN, tablebase.best_line(position, plies)?))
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

fn exactly(centipawns: i64, line: Vec<Move>) -> ScoredLine {
    ScoredLine { score: Some(Score::Centipawns(centipawns)), line, depth: EXACT }
}

#[derive(Clone, Copy)]
enum Draw {
    Final,
    Claimed,
}

/// For each ply. A draw is taken to be claimed where the game ends, unless somebody won.
fn draws(game: &Game, line: &Timeline) -> Vec<Option<Draw>> {
    let is_won = game.tags().result().known().is_some_and(|result| result != GameResult::Draw);
    let draw = |(ply, position): (usize, &Position)| {
        let status = Status::new(position, line.repetitions(ply));
        let is_claimed = ply == line.moves().len() && !is_won && status.may_claim_draw();
        let draw =
            if status.is_draw() { Some(Draw::Final) } else { is_claimed.then_some(Draw::Claimed) };
        draw.filter(|_| position.impossibility().is_none())
    };
    line.positions().iter().enumerate().map(draw).collect()
}

/// Of a move by `mover` that leaves one score, where another was to be had.
fn judgement(mover: Color, to_be_had: Option<Score>, left: Option<Score>) -> Option<Judgement> {
    let sign = if mover == Color::White { 1 } else { -1 };
    Judgement::of(sign * to_be_had?.centipawns(mover), sign * left?.centipawns(!mover))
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
fn review(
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
    let evaluation = |(score, scored): (Option<Score>, &ScoredLine)| {
        Some(Evaluation {
            score: score?,
            depth: u32::try_from(scored.depth).ok().filter(|&it| it > 0),
        })
    };
    let evaluations = scores.into_iter().zip(scored_lines).map(evaluation).collect();
    Review { judged: (1..=line.moves().len()).collect(), line, evaluations, bad_moves }
}
