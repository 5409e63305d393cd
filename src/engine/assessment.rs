//! An engine's opinion of a position, which does not depend on what it was asked before.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::client::{Subject, require_real};
use super::options::Setting;
use super::thinking::Question;
use super::{AnalysisLine, Effort, Engines, Score};
use crate::chess::Move;
use crate::error::Result;
use crate::interrupt::Interrupt;

/// When so many are remembered they are all forgotten, which changes no answer.
const MOST_REMEMBERED: usize = 200_000;

#[derive(Clone)]
pub struct Assessment {
    pub best: Forecast,
    /// If it was asked for, and there is another move.
    pub second: Option<Forecast>,
}

#[derive(Clone, Default)]
pub struct Forecast {
    /// `None` if the engine gave none, as some do when a move is forced.
    pub score: Option<Score>,
    /// A move, and what the engine expects to follow. It is empty if the game is over.
    pub line: Vec<Move>,
}

/// How many of the best moves are scored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Breadth {
    Best = 1,
    BestTwo,
}

/// A thread holds an entry's lock while it asks, so that no other asks the same.
#[derive(Default)]
pub(super) struct Assessments(Mutex<FxHashMap<Key, Arc<Mutex<Option<Assessment>>>>>);

/// All that the engine is told.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    fen: String,
    moves: Vec<Move>,
    depth: usize,
    breadth: Breadth,
}

impl Assessments {
    fn entry(&self, key: Key) -> Arc<Mutex<Option<Assessment>>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() == MOST_REMEMBERED {
            all.clear();
        }
        Arc::clone(all.entry(key).or_default())
    }
}

impl Engines {
    /// An answer by depth is remembered.
    pub fn assess(
        &self,
        subject: Subject,
        effort: Effort,
        breadth: Breadth,
        interrupt: &Interrupt,
    ) -> Result<Assessment> {
        let Effort::Depth(depth) = effort else {
            return self.ask(subject, effort, breadth, interrupt);
        };
        let key = Key { fen: subject.start.fen(), moves: subject.moves.into(), depth, breadth };
        let entry = self.assessments.entry(key);
        let mut entry = entry.lock().unwrap_or_else(PoisonError::into_inner);
        match &*entry {
            Some(known) => Ok(known.clone()),
            None => Ok(entry.insert(self.ask(subject, effort, breadth, interrupt)?).clone()),
        }
    }

    fn ask(
        &self,
        subject: Subject,
        effort: Effort,
        breadth: Breadth,
        interrupt: &Interrupt,
    ) -> Result<Assessment> {
        let position = subject.position();
        require_real(&position)?;
        if !position.can_move() {
            let score = if position.is_check() { Score::Mate(0) } else { Score::Centipawns(0) };
            let best = Forecast { score: Some(score), line: Vec::new() };
            return Ok(Assessment { best, second: None });
        }
        // Threads would make its answer a matter of chance, and a move from its book has no score.
        let mut settings = self.settings.clone();
        settings.extend([Setting::new("Threads", 1), Setting::new("OwnBook", false)]);
        let question = Question { subject, effort, lines: Some(breadth as usize) };
        let mut by_rank = BTreeMap::<usize, Forecast>::new();
        let mut hear = |heard: AnalysisLine| {
            if heard.rank <= breadth as usize {
                let forecast = by_rank.entry(heard.rank).or_default();
                forecast.score = heard.score.or(forecast.score);
                if !heard.moves.is_empty() {
                    forecast.line = heard.moves;
                }
            }
            Ok(())
        };
        let chosen =
            self.lend(interrupt, |engine| engine.think(question, settings, interrupt, &mut hear))?;
        let mut best = by_rank.remove(&1).unwrap_or_default();
        if best.line.first() != Some(&chosen) {
            best.line = vec![chosen];
        }
        Ok(Assessment { best, second: by_rank.remove(&2) })
    }
}
