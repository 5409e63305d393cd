//! Which positions are wanted of a scan, and what is asked at each.

pub(super) mod census;
pub(super) mod file_meta;
pub(super) mod find;
pub(super) mod matcher;
pub(super) mod parts;
pub(super) mod rank;
pub(super) mod request;
pub(super) mod unique;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::chess::{Color, Position, PositionPattern, Stated};
use crate::error::Result;
use crate::pgn::{Depth, FileGame, GameView, Needs};
use crate::pipeline::Pace;
use crate::query::{Prefilter, Query, Reads, Uses, Value};
use crate::store::{
    Choice, ChunkResults, Continuation, GameNumber, Notice, Observer, Overview, Reach, Scan,
    ScanFilter, Selection, Sides, Wanted, Worker,
};
use crate::trust::Trust;
use census::TagCensus;
use matcher::{Match, Matcher};
use rank::Ranking;

/// Which of a game's matching plies are its matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Select {
    /// The earliest, or with a ranking the one that ranks first.
    #[default]
    One,
    All,
}

/// What becomes of a game that matches from both sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BothSides {
    #[default]
    Once,
    Twice,
}

/// Whether a search looks into them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variations {
    /// As `Off`, but the user is told if there were any.
    #[default]
    Unset,
    Off,
    On,
}

#[derive(Clone, Default)]
pub struct Search {
    /// Only these games.
    pub within: Option<Arc<Selection>>,
    /// With none, every position matches.
    pub condition: Option<Arc<Query<bool>>>,
    /// Only where this position stands.
    pub position: Option<PositionPattern>,
    /// Whether all that is wanted of a match there is its next move and its result.
    pub counts_moves: bool,
    pub columns: Vec<Arc<Query<Value>>>,
    pub ranking: Option<Ranking>,
    pub select: Select,
    pub variations: Variations,
    pub both_sides: BothSides,
    pub limit: Option<usize>,
    /// The limit holds for each of its values.
    pub per: Option<Arc<Query<Value>>>,
    /// Whether games that cannot be matches are read all the same, so that their faults are found.
    pub is_thorough: bool,
    /// Whether each match comes with its game's text.
    pub with_text: bool,
    /// A match may come without its game's other tags, which spares an index their columns.
    pub only_tags: Option<&'static [&'static str]>,
    /// How far each game is read at least. Past the main line, each match has all of that.
    pub depth: Depth,
    /// Of what else is asked at each match.
    pub other_uses: Uses,
    pub trust: Trust,
}

/// What is done with the matches, on the thread that found them.
pub(super) trait Gatherer {
    type Output: Send;

    fn take(&mut self, found: Match, results: &mut ChunkResults<Self::Output>);

    /// Comes in place of matches, in a search that [only counts moves](Search::counts_moves).
    fn take_counted(&mut self, _games: &Continuation) {}

    /// Comes for each game whose main line is broken, before any match in it.
    fn meet_cut_game(&mut self, _results: &mut ChunkResults<Self::Output>) {}

    fn finish_chunk(&mut self, _results: &mut ChunkResults<Self::Output>) {}
}

impl Search {
    pub(super) fn uses(&self) -> Uses {
        let mut uses = self.other_uses.clone();
        self.condition.iter().for_each(|condition| uses.include(condition.uses()));
        self.columns.iter().chain(&self.per).for_each(|column| uses.include(column.uses()));
        self.ranking.iter().for_each(|ranking| uses.include(ranking.keys.uses()));
        uses
    }

    /// False if each game either matches at its first position or not at all.
    pub(super) fn looks_past_start(&self) -> bool {
        self.select == Select::All
            || self.position.is_some()
            || self.ranking.iter().any(|ranking| ranking.keys.uses().reads > Reads::Game)
            || self.condition.iter().any(|condition| condition.uses().reads > Reads::Game)
    }

    pub(super) fn enters_variations(&self) -> bool {
        self.variations == Variations::On && self.looks_past_start()
    }

    /// Whether each game is looked at from each side.
    pub fn is_sided(&self) -> bool {
        self.uses().side || self.within.as_ref().is_some_and(|within| within.is_sided())
    }

    /// So that each match has its game's tree. Where some games may not match, it is cheaper to build
    /// the trees of the others afterwards.
    #[must_use]
    pub(super) fn with_trees(self) -> Self {
        let depth = if self.condition.is_some() { Depth::Variations } else { Depth::Tree };
        Self { depth, with_text: true, ..self }
    }

    fn tests_tags(&self) -> bool {
        self.condition.iter().any(|condition| condition.prefilter().tests_tags())
    }

    fn reads_every_game(&self) -> bool {
        self.within.is_none() && self.limit.is_none() && !self.tests_tags()
    }

    /// The position, if an index's counts of all its games are those that are wanted.
    fn counted_at(&self) -> Option<Position> {
        let is_of_all = self.counts_moves && self.condition.is_none() && self.within.is_none();
        let pattern = self.position.filter(|pattern| pattern.stated == Stated::Everything);
        pattern.filter(|_| is_of_all).map(|pattern| pattern.position)
    }

    fn wanted(&self, uses: &Uses) -> Wanted<'_> {
        let needs_every_tree = uses.needs_tree() || self.depth == Depth::Tree;
        let needs_tree = needs_every_tree || self.enters_variations();
        let needs = Needs {
            depth: if needs_tree { Depth::Tree } else { self.depth },
            clock_eval: uses.clock_eval,
            number: uses.game_number,
            text: self.with_text || uses.game_text,
        };
        let reaches_end = uses.later_plies || self.depth > Depth::MainLine;
        let condition = self.condition.as_deref();
        let of_condition = condition.map(|condition| condition.prefilter().clone());
        let of_position = self.position.map(Prefilter::of_pattern);
        let filter = ScanFilter {
            within: self.within.as_deref(),
            prefilter: Prefilter::all(of_condition.into_iter().chain(of_position)),
            condition,
            sides: if self.is_sided() { Sides::BOTH } else { Sides::only(Color::White) },
            reach: match (reaches_end, self.looks_past_start()) {
                (true, _) => Reach::End,
                (false, true) => Reach::Match,
                (false, false) => Reach::Start,
            },
            needs_every_tree,
            is_thorough: self.is_thorough,
            counted_at: self.counted_at().filter(|_| !needs_tree),
        };
        Wanted { needs, choice: Choice::Passing(filter) }
    }

    /// Scans with a gatherer on each thread, and gives the number of games searched.
    pub(super) fn run<G: Gatherer, O: Observer>(
        &self,
        scan: Scan,
        new_gatherer: impl Fn() -> G + Sync,
        observer: &mut O,
        take: impl FnMut(&mut O, GameNumber, G::Output) -> Result<ControlFlow<()>>,
    ) -> Result<usize> {
        let uses = self.uses();
        let pace = if uses.engine { Pace::Slow } else { scan.workers.pace };
        let scan = Scan { workers: &scan.workers.at_pace(pace), ..scan };
        let census = &TagCensus::new(&uses.tags);
        let met = &Met::default();
        let new_worker = || SearchWorker {
            matcher: Matcher::new(self, scan, census),
            gatherer: new_gatherer(),
            census,
            met,
            seeks_eval: uses.eval,
        };
        let scanned = scan.run(&self.wanted(&uses), new_worker, observer, take)?;
        if self.reads_every_game() {
            scan.collection.note_whole_reading();
        }
        let games = self.within.as_ref().map_or(scanned, |within| within.len());
        if games > 0 {
            for warning in census.warnings() {
                observer.notice(Notice::DoubtfulTag(warning))?;
            }
        }
        let could_say_more =
            self.variations == Variations::Unset && self.looks_past_start() && !uses.other_lines;
        if could_say_more && met.variations.load(Ordering::Relaxed) {
            observer.notice(Notice::UnsearchedVariations)?;
        }
        let lacks_evals = met.moves.load(Ordering::Relaxed) && !met.evals.load(Ordering::Relaxed);
        if uses.eval && lacks_evals && !self.enters_variations() {
            observer.notice(Notice::NoEvaluations)?;
        }
        if self.both_sides == BothSides::Twice && met.both_sides.load(Ordering::Relaxed) {
            observer.notice(Notice::BothSides)?;
        }
        Ok(games)
    }
}

/// What some game of a search has had.
#[derive(Default)]
struct Met {
    moves: AtomicBool,
    variations: AtomicBool,
    evals: AtomicBool,
    /// A match from each side.
    both_sides: AtomicBool,
}

struct SearchWorker<'s, G> {
    matcher: Matcher<'s>,
    gatherer: G,
    census: &'s TagCensus,
    met: &'s Met,
    /// Until it has met one.
    seeks_eval: bool,
}

impl<G: Gatherer> Worker for SearchWorker<'_, G> {
    type Output = G::Output;

    fn begin_chunk(&mut self, file: usize) {
        self.matcher.file = file;
    }

    fn begin_block(&mut self, overview: Overview) {
        self.census.count_block(&overview);
        overview.continuations().iter().for_each(|games| self.gatherer.take_counted(games));
        self.met.variations.fetch_or(overview.has_variations(), Ordering::Relaxed);
    }

    fn wants(&mut self, unplayed: &GameView) -> bool {
        self.matcher.wants(unplayed)
    }

    fn visit(&mut self, game: FileGame, results: &mut ChunkResults<G::Output>) -> Result<()> {
        if game.view.is_some_and(|view| view.has_variations) {
            self.met.variations.store(true, Ordering::Relaxed);
        }
        game.view.iter().for_each(|view| self.census.count_times(view));
        if self.seeks_eval
            && let Some(view) = game.view
        {
            self.seeks_eval = view.clock_eval.iter().all(|noted| noted.eval.is_none());
            self.met.moves.fetch_or(!view.timeline.moves().is_empty(), Ordering::Relaxed);
            self.met.evals.fetch_or(!self.seeks_eval, Ordering::Relaxed);
        }
        if game.is_cut {
            self.gatherer.meet_cut_game(results);
        }
        let mut first_side = None;
        self.matcher.each_match(&game, results.game_number(), |found| {
            let is_other_side = *first_side.get_or_insert(found.point.side) != found.point.side;
            if is_other_side && !self.met.both_sides.load(Ordering::Relaxed) {
                self.met.both_sides.store(true, Ordering::Relaxed);
            }
            self.gatherer.take(found, results);
        })
    }

    fn finish_chunk(&mut self, results: &mut ChunkResults<G::Output>) {
        self.matcher.room = self.matcher.search.trust.room();
        self.gatherer.finish_chunk(results);
    }
}
