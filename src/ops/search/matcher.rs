//! Asking a search's condition at each ply of a game, from each side.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::iter::successors;

use super::census::TagCensus;
use super::file_meta::{FileMeta, TreeReader};
use super::rank::Rank;
use crate::chess::{Color, Game, Line, Tree};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::ops::{BothSides, Search, Select};
use crate::pgn::{FileGame, GameSource, GameView};
use crate::query::{EvalContext, Plies, Query, Scratch, Value};
use crate::store::{Scan, Sides};
use crate::trust::Room;

/// A matching ply, while its game is still at hand.
pub struct Match<'m> {
    pub game: &'m GameView<'m>,
    pub meta: &'m FileMeta<'m>,
    pub origin: GameSource<'m>,
    pub line: Line<'m>,
    /// Its rank may be taken, and so may the columns.
    pub point: &'m mut MatchPoint,
    pub columns: &'m mut Vec<Value>,
}

impl<'m> Match<'m> {
    /// For a search [`Search::with_trees`]. `None` if the main line is broken.
    pub fn whole_tree(&self) -> Option<Cow<'m, Game>> {
        if self.game.is_cut { None } else { self.meta.tree() }
    }
}

pub struct MatchPoint {
    /// The line's number.
    pub variation: usize,
    pub ply: usize,
    /// The one from which the columns are asked.
    pub side: Color,
    /// All from which it matched.
    pub sides: Sides,
    pub rank: Rank,
}

impl MatchPoint {
    /// In the order in which a game is searched.
    fn place(&self) -> (usize, usize) {
        (self.variation, self.ply)
    }
}

/// A search on one thread.
pub(super) struct Matcher<'m> {
    pub search: &'m Search,
    census: &'m TagCensus,
    interrupt: Interrupt,
    is_sided: bool,
    enters_variations: bool,
    /// A tree may also be there only to be written.
    asks_tree: bool,
    tests_tags: bool,
    /// The index of the file that is being read.
    pub file: usize,
    trees: TreeReader,
    scratches: [Scratches; Color::NUM],
    found: Vec<MatchPoint>,
    columns: Vec<Value>,
    /// For the matches of one chunk, which wait together.
    pub room: Room,
}

/// For one side. Each query numbers its own slots, so each needs a scratch of its own.
struct Scratches {
    condition: Option<Scratch>,
    rank: Option<Scratch>,
    per: Option<Scratch>,
    columns: Vec<Scratch>,
}

impl Scratches {
    fn new(search: &Search, interrupt: &Interrupt) -> Self {
        Self {
            condition: search.condition.as_ref().map(|condition| condition.scratch(interrupt)),
            rank: search.ranking.as_ref().map(|ranking| ranking.keys.scratch(interrupt)),
            per: search.per.as_ref().map(|per| per.scratch(interrupt)),
            columns: search.columns.iter().map(|column| column.scratch(interrupt)).collect(),
        }
    }

    fn forget_game(&mut self) {
        self.condition
            .iter_mut()
            .chain(&mut self.rank)
            .chain(&mut self.per)
            .chain(&mut self.columns)
            .for_each(Scratch::forget_game);
    }
}

impl<'m> Matcher<'m> {
    pub fn new(search: &'m Search, scan: Scan, census: &'m TagCensus) -> Self {
        Self {
            search,
            census,
            interrupt: scan.workers.interrupt.clone(),
            is_sided: search.is_sided(),
            enters_variations: search.enters_variations(),
            asks_tree: search.enters_variations() || search.uses().needs_tree(),
            tests_tags: search.tests_tags(),
            file: 0,
            trees: TreeReader::new(scan.collection.options()),
            scratches: Color::ALL.map(|_| Scratches::new(search, &scan.workers.interrupt)),
            found: Vec::new(),
            columns: Vec::new(),
            room: search.trust.room(),
        }
    }

    fn sides_of(&self, game: &GameView) -> Sides {
        let within = self.search.within.as_ref();
        let sides = within.map_or(Sides::BOTH, |within| within.sides_of(self.file, game.offset()));
        if self.is_sided || sides == Sides::NEITHER { sides } else { Sides::only(Color::White) }
    }

    /// False if the working set or the tags alone show that no ply can match.
    pub fn wants(&mut self, unplayed: &GameView) -> bool {
        let sides = self.sides_of(unplayed);
        if sides == Sides::NEITHER {
            return false;
        }
        self.census.count(unplayed);
        let Some(condition) = &self.search.condition else { return true };
        if !self.tests_tags || self.search.is_thorough {
            return true;
        }
        let meta = &FileMeta::new(*unplayed, &self.trees);
        let passes = |side| {
            let Some(scratch) = &mut self.scratches[side as usize].condition else { return true };
            scratch.forget_game();
            let context = EvalContext { line: Line::Only(unplayed.timeline), meta, side, scratch };
            condition.prefilter().passes_tags(&context)
        };
        // Unless the tag settles it, the result depends on the moves, which are not read yet.
        let awaits_result =
            || condition.uses().has_tag("Result") && unplayed.result().known().is_none();
        sides.iter().any(passes) || awaits_result()
    }

    #[inline]
    pub fn each_match(
        &mut self,
        game: &FileGame,
        number: Option<usize>,
        mut take: impl FnMut(Match),
    ) -> Result<()> {
        let Some(view) = game.view else { return Ok(()) };
        let search = self.search;
        let sides = self.sides_of(&view);
        let meta = &FileMeta {
            number,
            excerpt: game.origin.excerpt(),
            tree: game.tree.as_deref(),
            ..FileMeta::new(view, &self.trees)
        };
        let tree = if self.asks_tree { meta.tree.map(Tree::of) } else { None };
        let line = |number| {
            tree.as_ref().map_or(Line::Only(view.timeline), |tree| Line::InTree(tree, number))
        };
        let lines = match &tree {
            Some(tree) if self.enters_variations => tree.line_count(),
            _ => 1,
        };

        self.found.clear();
        for side in sides.iter() {
            let scratches = &mut self.scratches[side as usize];
            scratches.forget_game();
            search.find_from(side, (0..lines).map(line), meta, scratches, &mut self.found)?;
        }
        if sides == Sides::BOTH && search.both_sides == BothSides::Once {
            search.merge_sides(&mut self.found);
        }
        for found in &mut self.found {
            // With `each`, one match can be much work.
            self.interrupt.check()?;
            let (line, side, ply) = (line(found.variation), found.side, found.ply);
            let context = |scratch| EvalContext { line, meta, side, scratch };
            let scratches = &self.scratches[side as usize];
            self.columns.resize_with(search.columns.len(), || Value::Number(None));
            let columns = search.columns.iter().zip(&scratches.columns);
            for ((column, scratch), place) in columns.zip(&mut self.columns) {
                // Moved whole, a value that has just been written field by field stalls the processor.
                match (place, column.at(&context(scratch).point(ply))) {
                    (Value::Number(place), Value::Number(Some(number))) => *place = Some(number),
                    (place, value) => *place = value,
                }
                scratch.outcome()?;
            }
            if let (Some(per), Some(scratch)) = (&search.per, &scratches.per) {
                found.rank.group = per.at(&context(scratch).point(ply)).to_string().into();
                scratch.outcome()?;
            }
            self.room.take(&(&self.columns, &found.rank))?;
            take(Match {
                game: &view,
                meta,
                origin: game.origin,
                line,
                point: found,
                columns: &mut self.columns,
            });
        }
        Ok(())
    }
}

impl Search {
    /// Adds a game's matches from one side.
    #[inline]
    fn find_from<'g>(
        &self,
        side: Color,
        lines: impl Iterator<Item = Line<'g>>,
        meta: &FileMeta,
        scratches: &Scratches,
        matches: &mut Vec<MatchPoint>,
    ) -> Result<()> {
        let mut best: Option<MatchPoint> = None;
        'lines: for line in lines {
            let (variation, sides) = (line.number(), Sides::only(side));
            let point = |ply, rank| MatchPoint { variation, ply, side, sides, rank };
            if self.takes_every_ply() {
                let plies = line.first_own_ply()..line.last_ply() + 1;
                matches.extend(plies.map(|ply| point(ply, Rank::default())));
                continue;
            }
            let context = |scratch| EvalContext { line, meta, side, scratch };
            let of_condition = scratches.condition.as_ref().map(context);
            let asked = self.condition.as_deref().zip(of_condition.as_ref());
            // Lines share their pasts, which a prefilter would go over again for each.
            let is_branched = meta.tree.is_some() && meta.game.has_variations;
            let passing = match asked {
                Some((condition, context)) if !is_branched => {
                    condition.prefilter().plies(meta.game.timeline, context)
                }
                _ => None,
            };
            let mut from = line.first_own_ply();
            while let Some(ply) = self.next_match(line, asked, passing.as_ref(), from)? {
                let mut rank = Rank::default();
                if let (Some(ranking), Some(scratch)) = (&self.ranking, &scratches.rank) {
                    rank.keys = ranking.keys.at(&context(scratch).point(ply));
                    scratch.outcome()?;
                }
                let found = point(ply, rank);
                if self.select == Select::All {
                    matches.push(found);
                } else if best.as_ref().is_none_or(|best| self.preference(&found, best).is_lt()) {
                    best = Some(found);
                    if self.ranking.is_none() {
                        break 'lines;
                    }
                }
                from = ply + 1;
            }
        }
        matches.extend(best);
        Ok(())
    }

    fn takes_every_ply(&self) -> bool {
        let asks = self.condition.is_some() || self.position.is_some() || self.ranking.is_some();
        self.select == Select::All && !asks
    }

    /// The first from a ply on. With no `passing` plies given, all are tried.
    #[inline]
    fn next_match(
        &self,
        line: Line,
        asked: Option<(&Query<bool>, &EvalContext)>,
        passing: Option<&Plies>,
        from: usize,
    ) -> Result<Option<usize>> {
        let stops = |&ply: &usize| {
            self.position.as_ref().is_none_or(|position| position.fits(line.position(ply)))
                && asked.is_none_or(|(condition, context)| {
                    context.scratch.is_halted() || condition.at(&context.point(ply))
                })
        };
        let mut rest = from..line.last_ply() + 1;
        let found = match (passing, asked) {
            (Some(plies), _) => {
                successors(plies.first_from(from), |ply| plies.first_from(ply + 1)).find(stops)
            }
            (None, Some((condition, context))) if self.position.is_none() => {
                condition.first_among(rest, context)
            }
            (None, _) => rest.find(stops),
        };
        asked.map_or(Ok(()), |(_, context)| context.scratch.outcome()).map(|()| found)
    }

    /// Less is the one that ranks first, or else the earlier.
    fn preference(&self, one: &MatchPoint, other: &MatchPoint) -> Ordering {
        self.by_rank(&one.rank, &other.rank).then(one.place().cmp(&other.place()))
    }

    /// Leaves a game, or each of its positions, there once. Between equals, White's match stays.
    fn merge_sides(&self, matches: &mut Vec<MatchPoint>) {
        let place = |found: &MatchPoint| (self.select == Select::All).then(|| found.place());
        matches.sort_by(|a, b| place(a).cmp(&place(b)).then_with(|| self.preference(a, b)));
        matches.dedup_by(|found, kept| {
            let is_repeat = place(found) == place(kept);
            if is_repeat {
                kept.sides = Sides::BOTH;
            }
            is_repeat
        });
    }
}
