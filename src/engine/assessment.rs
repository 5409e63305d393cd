//! An engine's opinion of a position, which does not depend on what it was asked before.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::client::{EnginePosition, require_real};
use super::options::OptionValue;
use super::thinking::SearchRequest;
use super::{AnalysisLine, Effort, Engine};
use crate::chess::{Move, Score};
use crate::error::Result;
use crate::host::locked;
use crate::interrupt::Interrupt;

/// When so many are remembered they are all forgotten, which changes no answer.
const MOST_REMEMBERED: usize = 200_000;

#[derive(Clone)]
pub struct Assessment {
    pub best: ScoredLine,
    /// If it was asked for, and there is another move.
    pub second: Option<ScoredLine>,
}

#[derive(Clone, Default)]
pub struct ScoredLine {
    /// `None` if the engine gave none, as some do when a move is forced.
    pub score: Option<Score>,
    /// A move, and what the engine expects to follow. It is empty if the game is over.
    pub line: Vec<Move>,
    /// The one that was asked for, or in a search by time the one that was reached.
    pub depth: usize,
}

/// How many of the best moves are scored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MultiPv {
    Best = 1,
    BestTwo,
}

/// A thread holds an entry's lock while it asks, so that no other asks the same.
#[derive(Default)]
pub(super) struct Assessments(Mutex<FxHashMap<AssessmentKey, Arc<Mutex<Option<Assessment>>>>>);

/// All that the engine is told.
#[derive(PartialEq, Eq, Hash)]
struct AssessmentKey {
    fen: String,
    moves: Vec<Move>,
    depth: usize,
    multi_pv: MultiPv,
}

impl Assessments {
    fn entry(&self, key: AssessmentKey) -> Arc<Mutex<Option<Assessment>>> {
        let mut all = locked(&self.0);
        if all.len() == MOST_REMEMBERED {
            all.clear();
        }
        Arc::clone(all.entry(key).or_default())
    }
}

impl Engine {
    /// An answer by depth is remembered.
    pub fn assess(
        &self,
        subject: EnginePosition,
        effort: Effort,
        multi_pv: MultiPv,
        interrupt: &Interrupt,
    ) -> Result<Assessment> {
        let Effort::Depth(depth) = effort else {
            return self.ask(subject, effort, multi_pv, interrupt);
        };
        let key = AssessmentKey {
            fen: subject.start.fen(),
            moves: subject.moves.into(),
            depth,
            multi_pv,
        };
        let entry = self.assessments.entry(key);
        let mut entry = locked(&entry);
        match &*entry {
            Some(known) => Ok(known.clone()),
            None => Ok(entry.insert(self.ask(subject, effort, multi_pv, interrupt)?).clone()),
        }
    }

    fn ask(
        &self,
        subject: EnginePosition,
        effort: Effort,
        multi_pv: MultiPv,
        interrupt: &Interrupt,
    ) -> Result<Assessment> {
        let position = subject.position();
        require_real(&position)?;
        if !position.can_move() {
            let score = if position.is_check() { Score::Mate(0) } else { Score::Centipawns(0) };
            let best = ScoredLine { score: Some(score), ..ScoredLine::default() };
            return Ok(Assessment { best, second: None });
        }
        // Threads would make its answer a matter of chance, and a move from its book has no score.
        let mut settings = self.settings.clone();
        settings.extend([OptionValue::new("Threads", 1), OptionValue::new("OwnBook", false)]);
        let request = SearchRequest { subject, effort, lines: Some(multi_pv as usize) };
        let mut heard = Heard::default();
        let mut hear = |line: AnalysisLine| {
            let depth = if let Effort::Depth(depth) = effort { depth } else { line.depth };
            heard.add(AnalysisLine { depth, ..line });
            Ok(())
        };
        let chosen =
            self.lend(interrupt, |client| client.think(request, settings, interrupt, &mut hear))?;
        Ok(heard.assessment(chosen, multi_pv))
    }
}

/// The latest line for each first move, the latest last. A score stays with the line that it came with,
/// since an engine's move need not be that of its last line.
#[derive(Default)]
struct Heard(Vec<AnalysisLine>);

impl Heard {
    fn add(&mut self, mut line: AnalysisLine) {
        // A line may come in two parts: its moves, and then its score.
        if line.moves.is_empty() {
            let moves = self.0.pop_if(|last| last.score.is_none() && last.rank == line.rank);
            line.moves = moves.map(|part| part.moves).unwrap_or_default();
        }
        let earlier = self.0.iter().position(|other| other.moves.first() == line.moves.first());
        line.score = line.score.or(earlier.and_then(|place| self.0.remove(place).score));
        self.0.push(line);
    }

    fn assessment(&self, chosen: Move, multi_pv: MultiPv) -> Assessment {
        let latest = |fits: &dyn Fn(&AnalysisLine) -> bool| {
            let line = self.0.iter().rfind(|line| line.score.is_some() && fits(line))?;
            Some(ScoredLine { score: line.score, line: line.moves.clone(), depth: line.depth })
        };
        // A first score that names no move is that of the position, and so of the engine's choice.
        let mut best =
            latest(&|line| line.moves.first().map_or(line.rank == 1, |&first| first == chosen))
                .unwrap_or_default();
        if best.line.is_empty() {
            let own = self.0.iter().find(|line| line.moves.first() == Some(&chosen));
            best.line = own.map_or(vec![chosen], |own| own.moves.clone());
        }
        let last_of = |rank| latest(&|line| line.rank == rank);
        let is_other = |other: &ScoredLine| other.line.first() != Some(&chosen);
        let second = last_of(2).filter(|_| multi_pv == MultiPv::BestTwo).and_then(|second| {
            if is_other(&second) { Some(second) } else { last_of(1).filter(is_other) }
        });
        Assessment { best, second }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;

    #[test]
    fn a_score_is_never_paired_with_the_move_of_another_line() {
        let moves = Position::START.legal_moves();
        let (chosen, other) = (Some(moves[0]), Some(moves[1]));
        for (lines, best, second) in [
            (&[(1, Some(10), chosen), (1, Some(500), other)][..], Some(10), None),
            (&[(1, Some(500), other)], None, None),
            (&[(1, Some(500), other), (1, None, chosen)], None, None),
            (&[(1, Some(500), other), (2, Some(10), chosen)], Some(10), Some(500)),
            (&[(1, Some(10), chosen), (1, None, other), (1, Some(500), None)], Some(10), None),
            (&[(1, Some(10), None), (1, None, chosen)], Some(10), None),
        ] {
            let mut heard = Heard::default();
            for &(rank, centipawns, first) in lines {
                let (score, moves) = (centipawns.map(Score::Centipawns), Vec::from_iter(first));
                heard.add(AnalysisLine { rank, depth: 1, score, moves });
            }
            let found = heard.assessment(moves[0], MultiPv::BestTwo);
            assert_eq!(found.best.line, [moves[0]]);
            let scores = [found.best.score, found.second.and_then(|second| second.score)];
            assert_eq!(scores, [best, second].map(|cp| cp.map(Score::Centipawns)), "{lines:?}");
        }
    }
}
