//! Asking a condition at each ply of each game.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::ledger::Tray;
use super::survey::Examiner;
use super::{Collection, Event, Survey};
use crate::chess::{ClockEval, Letters, Notation, Position, RecordedResult};
use crate::error::Result;
use crate::pgn::{self, Depth, Replayed};
use crate::query::{EvalContext, GameMeta, Point, Query, Scratch, Uses, Value};

/// Which of a game's matching plies are its matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select {
    /// The earliest, or with a ranking the highest.
    One,
    All,
}

pub struct Search<'q> {
    /// With none, each game matches at its first position.
    pub condition: Option<&'q Query<bool>>,
    /// Only where this position stands.
    pub position: Option<Position>,
    pub columns: &'q [Query<Value>],
    pub ranking: Option<&'q Query<Value>>,
    pub select: Select,
    /// Whether games that their tags rule out are read all the same, so that their faults are found.
    pub is_thorough: bool,
}

/// A matching ply, while its game is still at hand.
pub struct Match<'m> {
    pub game: &'m Replayed<'m>,
    pub ply: usize,
    pub columns: Vec<Value>,
    pub rank: Option<Rank>,
}

/// A ranking's value. `none` is the lowest number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Number(Option<i64>),
    Text(String),
}

impl<'q> Search<'q> {
    pub fn new(condition: Option<&'q Query<bool>>) -> Self {
        Self {
            condition,
            position: None,
            columns: &[],
            ranking: None,
            select: Select::One,
            is_thorough: false,
        }
    }

    /// `keep` takes from each match what `take` will need; it runs on the worker threads.
    pub fn run<T: Send>(
        &self,
        collection: &Collection,
        survey: &Survey,
        keep: impl Fn(Match) -> T + Sync,
        take: impl FnMut(Event<T>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut uses = Uses::default();
        let others = self.columns.iter().chain(self.ranking).map(Query::uses);
        self.condition
            .map(Query::uses)
            .into_iter()
            .chain(others)
            .for_each(|part| uses.include(part));
        let survey = Survey { needs_text: survey.needs_text || uses.game_text, ..survey.clone() };
        let scratch = || Scratch::quiet(&survey.interrupt);
        let new_finder = || Finder {
            search: self,
            keep: &keep,
            letters: survey.options.letters,
            scratch: scratch(),
            rank_scratch: scratch(),
            column_scratch: self.columns.iter().map(|_| scratch()).collect(),
        };
        survey.run(collection, Depth::MainLine, uses.clock_eval, new_finder, take)
    }
}

/// Each query numbers its own slots, so each needs a scratch of its own.
struct Finder<'f, K> {
    search: &'f Search<'f>,
    keep: &'f K,
    letters: Letters,
    scratch: Scratch,
    rank_scratch: Scratch,
    column_scratch: Vec<Scratch>,
}

impl<T: Send, K: Fn(Match) -> T> Examiner for Finder<'_, K> {
    type Found = T;

    fn wants(&mut self, unplayed: &Replayed) -> bool {
        let Some(tag_filter) =
            self.search.condition.and_then(Query::tag_filter).filter(|_| !self.search.is_thorough)
        else {
            return true;
        };
        self.scratch.forget_game();
        let passes = ask(tag_filter, &self.meta(unplayed), &self.scratch, 0);
        // Unless the tag settles it, `@Result` depends on the last token, which is not read yet.
        let awaits_result = || {
            self.search.condition.is_some_and(|condition| condition.uses().has_tag("Result"))
                && unplayed.header.result(None).known().is_none()
        };
        passes.unwrap_or(true) || awaits_result()
    }

    fn examine(&mut self, game: &Replayed, tray: &mut Tray<T>) -> Result<()> {
        let scratches =
            [&mut self.scratch, &mut self.rank_scratch].into_iter().chain(&mut self.column_scratch);
        scratches.for_each(Scratch::forget_game);
        let (search, meta) = (self.search, self.meta(game));
        let context = EvalContext { timeline: game.timeline, meta: &meta, scratch: &self.scratch };
        let (mut best, mut from): (Option<(usize, Option<Rank>)>, _) = (None, 0);
        while let Some(ply) = search.next_match(&context, from) {
            self.scratch.outcome()?;
            let rank = search
                .ranking
                .map(|ranking| ask(|point| ranking.at(point), &meta, &self.rank_scratch, ply));
            let rank = rank.transpose()?.map(Rank::from);
            match search.select {
                Select::All => self.put(&meta, ply, rank, tray)?,
                Select::One if rank.is_none() => return self.put(&meta, ply, rank, tray),
                Select::One if best.as_ref().is_none_or(|(_, highest)| rank > *highest) => {
                    best = Some((ply, rank))
                }
                Select::One => {}
            }
            from = ply + 1;
        }
        self.scratch.outcome()?;
        best.map_or(Ok(()), |(ply, rank)| self.put(&meta, ply, rank, tray))
    }
}

impl<T, K: Fn(Match) -> T> Finder<'_, K> {
    fn meta<'r>(&self, game: &'r Replayed<'r>) -> FileRecord<'r> {
        FileRecord { game, letters: self.letters }
    }

    fn put(
        &self,
        meta: &FileRecord,
        ply: usize,
        rank: Option<Rank>,
        tray: &mut Tray<T>,
    ) -> Result<()> {
        let column =
            |(query, scratch): (&Query<Value>, _)| ask(|point| query.at(point), meta, scratch, ply);
        let columns = self
            .search
            .columns
            .iter()
            .zip(&self.column_scratch)
            .map(column)
            .collect::<Result<_>>()?;
        tray.put(ply, (self.keep)(Match { game: meta.game, ply, columns, rank }));
        Ok(())
    }
}

impl Search<'_> {
    #[inline]
    fn next_match(&self, context: &EvalContext, from: usize) -> Option<usize> {
        let positions = context.timeline.positions();
        let mut plies = from..positions.len();
        match (self.condition, &self.position) {
            (Some(condition), None) => condition.first_from(context, from),
            (condition, position) => plies.find(|&ply| {
                position.as_ref().is_none_or(|position| position.repeats(&positions[ply]))
                    && condition.is_none_or(|condition| condition.at(&context.point(ply)))
            }),
        }
    }
}

fn ask<T>(
    query: impl Fn(&Point) -> T,
    meta: &FileRecord,
    scratch: &Scratch,
    ply: usize,
) -> Result<T> {
    let value = query(&EvalContext { timeline: meta.game.timeline, meta, scratch }.point(ply));
    scratch.outcome().map(|()| value)
}

impl From<Value> for Rank {
    fn from(value: Value) -> Self {
        if let Value::Number(number) = value {
            Self::Number(number)
        } else {
            Self::Text(value.to_string())
        }
    }
}

struct FileRecord<'r> {
    game: &'r Replayed<'r>,
    letters: Letters,
}

impl GameMeta for FileRecord<'_> {
    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.game.header.get(name)
    }

    fn result(&self) -> RecordedResult<'_> {
        self.game.header.result(self.game.result)
    }

    fn clock_eval(&self, ply: usize) -> ClockEval {
        self.game.clock_eval.get(ply - 1).copied().unwrap_or_default()
    }

    fn pgn(&self) -> String {
        let text = String::from_utf8_lossy(self.game.text);
        pgn::salvage(&text, self.letters).map(|game| game.pgn(Notation::SAN)).unwrap_or_default()
    }
}
