//! Asking a condition at each ply of a game.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::census::TagCensus;
use crate::chess::{ClockEval, Notation, Position, RecordedResult};
use crate::error::Result;
use crate::pgn::{Depth, Excerpt, FileGame, GameView, Needs, Origin, Reader};
use crate::query::{EvalContext, GameMeta, Point, Query, Scratch, SortKey, Uses, Value};
use crate::store::{GameNumber, Notice, Observer, Scan, Worker};

/// Which of a game's matching plies are its matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select {
    /// The earliest, or with a ranking the highest.
    One,
    All,
}

/// Which positions are wanted, and what is asked at each.
#[derive(Clone, Copy)]
pub struct Search<'q> {
    /// With none, each game matches at its first position.
    pub condition: Option<&'q Query<bool>>,
    /// Only where this position stands.
    pub position: Option<Position>,
    pub columns: &'q [Query<Value>],
    pub ranking: Option<&'q Query<SortKey>>,
    pub select: Select,
    /// Whether games that cannot be matches are read all the same, so that their faults are found.
    pub is_thorough: bool,
}

/// A matching ply, while its game is still at hand.
pub(super) struct Match<'m> {
    pub game: GameView<'m>,
    pub origin: Origin<'m>,
    pub ply: usize,
    pub columns: Vec<Value>,
    pub rank: Option<SortKey>,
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

    fn uses(&self) -> Uses {
        let mut uses = Uses::default();
        self.condition.iter().for_each(|condition| uses.include(condition.uses()));
        self.columns.iter().for_each(|column| uses.include(column.uses()));
        self.ranking.iter().for_each(|ranking| uses.include(ranking.uses()));
        uses
    }

    /// Scans with a worker made round a matcher on each thread, and gives the number of games.
    pub(super) fn run<'s, W: Worker, O: Observer>(
        &'s self,
        scan: Scan<'s>,
        with_text: bool,
        new_worker: impl Fn(Matcher<'s>) -> W + Sync,
        observer: &mut O,
        take: impl FnMut(&mut O, GameNumber, W::Output) -> Result<ControlFlow<()>>,
    ) -> Result<usize> {
        let uses = self.uses();
        let text = with_text || uses.game_text;
        let needs = Needs { depth: Depth::MainLine, clock_eval: uses.clock_eval, text };
        let census = Arc::new(TagCensus::new(&uses.tags));
        let new_worker = || new_worker(Matcher::new(self, scan, Arc::clone(&census)));
        let games = scan.run(needs, new_worker, observer, take)?;
        if games > 0 {
            for warning in census.warnings() {
                observer.notice(Notice::UnknownTag(warning))?;
            }
        }
        Ok(games)
    }

    #[inline]
    fn next_match(&self, context: &EvalContext, from: usize) -> Option<usize> {
        let positions = context.timeline.positions();
        match (self.condition, &self.position) {
            (Some(condition), None) => condition.first_from(context, from),
            (condition, position) => (from..positions.len()).find(|&ply| {
                position.as_ref().is_none_or(|position| position.repeats(&positions[ply]))
                    && condition.is_none_or(|condition| {
                        context.scratch.is_halted() || condition.at(&context.point(ply))
                    })
            }),
        }
    }
}

/// A search on one thread. Each query numbers its own slots, so each needs a scratch of its own.
pub(super) struct Matcher<'m> {
    search: &'m Search<'m>,
    census: Arc<TagCensus>,
    /// For `pgn`, which needs more of a game than a search reads.
    tree_reader: RefCell<Reader>,

    scratch: Scratch,
    rank_scratch: Scratch,
    column_scratch: Vec<Scratch>,
}

impl<'m> Matcher<'m> {
    fn new(search: &'m Search, scan: Scan<'m>, census: Arc<TagCensus>) -> Self {
        let scratch = || Scratch::quiet(&scan.workers.interrupt);
        Self {
            search,
            census,
            tree_reader: Reader::new(scan.collection.options(), Needs::of(Depth::Tree)).into(),

            scratch: scratch(),
            rank_scratch: scratch(),
            column_scratch: search.columns.iter().map(|_| scratch()).collect(),
        }
    }

    /// False if the tags alone show that no ply can match.
    pub fn wants(&mut self, unplayed: &GameView) -> bool {
        self.census.count(unplayed.header);
        let Some(condition) = self.search.condition else { return true };
        let Some(tag_filter) = condition.tag_filter() else { return true };
        if self.search.is_thorough {
            return true;
        }
        self.scratch.forget_game();
        let meta = FileMeta { game: *unplayed, excerpt: None, tree_reader: &self.tree_reader };
        // Unless the tag settles it, `@Result` depends on the last token, which is not read yet.
        let awaits_result =
            || condition.uses().has_tag("Result") && unplayed.result().known().is_none();
        meta.ask(tag_filter, &self.scratch, 0).unwrap_or(true) || awaits_result()
    }

    #[inline]
    pub fn each_match(&mut self, game: &FileGame, mut take: impl FnMut(Match)) -> Result<()> {
        let Some(view) = game.view else { return Ok(()) };
        self.scratch.forget_game();
        self.rank_scratch.forget_game();
        self.column_scratch.iter_mut().for_each(Scratch::forget_game);

        let meta =
            FileMeta { game: view, excerpt: game.origin.excerpt(), tree_reader: &self.tree_reader };
        let context = EvalContext { timeline: view.timeline, meta: &meta, scratch: &self.scratch };
        let mut give = |ply, rank| {
            let columns = self.columns_at(&meta, ply)?;
            take(Match { game: view, origin: game.origin, ply, columns, rank });
            Ok(())
        };
        let mut best = None;
        let mut from = 0;
        while let Some(ply) = self.search.next_match(&context, from) {
            self.scratch.outcome()?;
            let rank = self.rank_at(&meta, ply)?;
            match self.search.select {
                Select::All => give(ply, rank)?,
                Select::One if rank.is_none() => return give(ply, rank),
                Select::One if best.as_ref().is_none_or(|(_, highest)| rank > *highest) => {
                    best = Some((ply, rank));
                }
                Select::One => {}
            }
            from = ply + 1;
        }
        self.scratch.outcome()?;
        best.map_or(Ok(()), |(ply, rank)| give(ply, rank))
    }

    fn rank_at(&self, meta: &FileMeta, ply: usize) -> Result<Option<SortKey>> {
        let Some(ranking) = self.search.ranking else { return Ok(None) };
        meta.ask(|point| ranking.at(point), &self.rank_scratch, ply).map(Some)
    }

    fn columns_at(&self, meta: &FileMeta, ply: usize) -> Result<Vec<Value>> {
        let columns = self.search.columns.iter().zip(&self.column_scratch);
        columns.map(|(column, scratch)| meta.ask(|point| column.at(point), scratch, ply)).collect()
    }
}

/// A file's game, as a query sees it.
struct FileMeta<'r> {
    game: GameView<'r>,
    excerpt: Option<Excerpt<'r>>,
    tree_reader: &'r RefCell<Reader>,
}

impl FileMeta<'_> {
    fn ask<T>(&self, query: impl Fn(&Point) -> T, scratch: &Scratch, ply: usize) -> Result<T> {
        let context = EvalContext { timeline: self.game.timeline, meta: self, scratch };
        let value = query(&context.point(ply));
        scratch.outcome().map(|()| value)
    }
}

impl GameMeta for FileMeta<'_> {
    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.game.header.get(name)
    }

    fn result(&self) -> RecordedResult<'_> {
        self.game.result()
    }

    fn clock_eval(&self, ply: usize) -> ClockEval {
        self.game.clock_eval.get(ply - 1).copied().unwrap_or_default()
    }

    fn pgn(&self) -> String {
        let Some(excerpt) = self.excerpt else { return String::new() };
        let mut reader = self.tree_reader.borrow_mut();
        let tree = reader.only_game(&excerpt.to_chunk());
        tree.map(|tree| tree.game.pgn(Notation::SAN)).unwrap_or_default()
    }
}
