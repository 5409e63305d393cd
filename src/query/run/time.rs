//! Looking along the game for the plies at which a condition holds. What has been seen is remembered,
//! which keeps a search linear.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Eval, eval};
use super::scratch::Slot;
use crate::chess::geometry::union;
use crate::chess::{BitBoard, Origins};
use crate::query::Point;
use crate::query::optimise::Uses;
use crate::query::value::Number;
use crate::query::value::types::Answer;

pub fn previous<T: Answer>(value: Eval<T>) -> Eval<T> {
    at_found(|point| point.ply.checked_sub(1), value)
}

pub fn next<T: Answer>(value: Eval<T>) -> Eval<T> {
    at_found(|point| (point.ply < point.last_ply()).then_some(point.ply + 1), value)
}

/// A value at the ply that `find` gives, if it gives one.
pub fn at_found<T: Answer>(
    find: impl Fn(&Point) -> Option<usize> + Send + Sync + 'static,
    value: Eval<T>,
) -> Eval<T> {
    eval(move |point| find(point).map_or_else(T::absent, |ply| point.at(ply, &value)))
}

pub fn origin(point: &Point, squares: BitBoard) -> BitBoard {
    let real_ply = point.ply.min(point.last_real_ply());
    let imagined = (real_ply + 1..=point.ply).filter_map(|ply| point.unflipped_move(ply));
    let real = point.context.line.up_to(real_ply, |line| line.origins(real_ply));
    let origins = imagined.fold(real, Origins::after);
    let pieces = point.oriented_squares(squares & point.position.occupied());
    point.oriented_squares(union(pieces, |square| origins.of(square).bitboard()))
}

/// A variable that is new at each ply would otherwise fill the memory with what is never asked again.
const MOST_ENTRIES: usize = 1 << 18;

/// Each seeker is used in one way only: forward, backward, for counting, or over the tree.
pub struct Seeker {
    pub slot: Slot,
    pub condition: Eval<bool>,
    pub uses: Uses,
}

impl Seeker {
    #[inline]
    pub fn first(&self, point: &Point, plies: Range<usize>) -> Option<usize> {
        // It is asked at every ply, and on the main line the answer is nearly always known.
        if point.has_real_future() && point.context.line.number() == 0 {
            let known = self.plain_place(point, &point.scratch().memo.sought).get();
            if known.covers(&plies) {
                return known.found_before(plies.end);
            }
        }
        self.seek_first(point, plies)
    }

    #[inline(never)]
    fn seek_first(&self, point: &Point, plies: Range<usize>) -> Option<usize> {
        self.stretches(point, plies).into_iter().find_map(|(line, plies)| {
            self.recall(point, line, &point.scratch().memo.sought, |known| {
                known.first(plies, |ply| self.holds_at(point, ply))
            })
        })
    }

    pub fn last(&self, point: &Point, plies: Range<usize>) -> Option<usize> {
        // Counted from the far end, the last is the first.
        let mirrored = |place: usize| usize::MAX - 1 - place;
        self.stretches(point, plies).into_iter().rev().find_map(|(line, plies)| {
            let places = mirrored(plies.end - 1)..mirrored(plies.start) + 1;
            self.recall(point, line, &point.scratch().memo.sought, |known| {
                known.first(places, |place| self.holds_at(point, mirrored(place))).map(mirrored)
            })
        })
    }

    pub fn count(&self, point: &Point, plies: Range<usize>) -> usize {
        let count = |(line, plies)| {
            self.recall(point, line, &point.scratch().memo.counted, |known| {
                known.count(plies, |ply| self.holds_at(point, ply))
            })
        };
        self.stretches(point, plies).into_iter().map(count).sum()
    }

    /// Whether the condition holds at some position of the tree but the point's own.
    pub fn is_elsewhere(&self, point: &Point) -> bool {
        let tree = point.tree();
        let all = tree.position_count();
        let own = point.index_in_tree().unwrap_or(all);
        let holds =
            |index| point.scratch().is_halted() || point.at_node(tree.node(index), &self.condition);
        [0..own, own + 1..all]
            .into_iter()
            .enumerate()
            .filter(|(_, indices)| !indices.is_empty())
            .any(|(part, indices)| {
                let memo = &point.scratch().memo.sought;
                self.recall(point, Some(part), memo, |known| known.first(indices, holds)).is_some()
            })
    }

    #[inline(always)]
    fn holds_at(&self, point: &Point, ply: usize) -> bool {
        point.scratch().is_halted() || point.at(ply, &self.condition)
    }

    /// Cuts plies into runs, each with the line under which it is remembered, if any. A line shares
    /// what is known of its past with the lines that have the same, unless the condition looks ahead.
    fn stretches(
        &self,
        point: &Point,
        plies: Range<usize>,
    ) -> SmallVec<[(Option<usize>, Range<usize>); 2]> {
        let mut stretches = SmallVec::new();
        let mut end = plies.end;
        let mut add = |line, start: usize| {
            let start = start.max(plies.start);
            if start < end {
                stretches.push((line, start..end));
                end = start;
            }
        };
        let line = point.context.line;
        if self.uses.later_plies {
            add(point.has_real_future().then(|| line.number()), 0);
        } else {
            add(None, point.real_positions());
            line.ancestry().for_each(|line| add(Some(line.number()), line.first_own_ply()));
        }
        stretches.reverse();
        stretches
    }

    /// It stays empty if the condition has variables.
    #[inline]
    fn plain_place<'m, K>(&self, point: &Point, memory: &'m Memory<K>) -> &'m Cell<K> {
        &memory.plain[self.slot.0][usize::from(point.is_flipped)]
    }

    /// What is known is taken out while it is in use, since the condition may use the memory too.
    #[inline]
    fn recall<K: Default, T>(
        &self,
        point: &Point,
        part: Option<usize>,
        memory: &Memory<K>,
        ask: impl FnOnce(&mut K) -> T,
    ) -> T {
        match part {
            None => ask(&mut K::default()),
            Some(0) if self.uses.variables.is_empty() => {
                let place = self.plain_place(point, memory);
                let mut known = place.take();
                let answer = ask(&mut known);
                place.set(known);
                memory.has_plain.set(true);
                answer
            }
            Some(part) => self.recall_by_key(point, part, &memory.keyed, ask),
        }
    }

    #[inline(never)]
    fn recall_by_key<K: Default, T>(
        &self,
        point: &Point,
        part: usize,
        memo: &RefCell<FxHashMap<MemoKey, K>>,
        ask: impl FnOnce(&mut K) -> T,
    ) -> T {
        let values = self.uses.variables.iter().map(|&slot| point.scratch().get(slot)).collect();
        let key = MemoKey { slot: self.slot, is_flipped: point.is_flipped, part, values };
        let mut known = memo.borrow_mut().get_mut(&key).map(std::mem::take).unwrap_or_default();
        let answer = ask(&mut known);
        let mut memo = memo.borrow_mut();
        if memo.len() == MOST_ENTRIES {
            memo.retain(|key, _| key.values.is_empty());
        }
        memo.insert(key, known);
        answer
    }
}

pub struct Memo {
    sought: Memory<SoughtPlies>,
    counted: Memory<CountedPlies>,
}

struct Memory<K> {
    /// Of the first part, for conditions with no variables: by slot, and by whether the point is flipped.
    plain: Box<[[Cell<K>; 2]]>,
    has_plain: Cell<bool>,
    keyed: RefCell<FxHashMap<MemoKey, K>>,
}

#[derive(PartialEq, Eq, Hash)]
struct MemoKey {
    slot: Slot,
    is_flipped: bool,
    /// The line, or else which part of the tree.
    part: usize,
    /// Of the variables that the condition uses.
    values: SmallVec<[Number; 2]>,
}

/// The places from `start` to before `end`, at which the condition is known to fail, and whether it holds right after them.
#[derive(Clone, Copy, Default)]
struct SoughtPlies {
    start: usize,
    end: usize,
    is_found: bool,
}

/// Plies that have been asked, and those among them at which the condition holds.
#[derive(Default)]
struct CountedPlies {
    asked: Range<usize>,
    hits: VecDeque<usize>,
}

impl Memo {
    pub fn new(slots: usize) -> Self {
        Self { sought: Memory::new(slots), counted: Memory::new(slots) }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.sought.clear();
        self.counted.clear();
    }
}

impl<K: Default> Memory<K> {
    fn new(slots: usize) -> Self {
        let plain = std::iter::repeat_with(Default::default).take(slots).collect();
        Self { plain, has_plain: Cell::new(false), keyed: RefCell::default() }
    }

    #[inline]
    fn clear(&mut self) {
        if self.has_plain.take() {
            self.plain.fill_with(Default::default);
        }
        self.keyed.get_mut().clear();
    }
}

impl SoughtPlies {
    /// Whether the first of the places is known without asking.
    #[inline]
    fn covers(self, places: &Range<usize>) -> bool {
        (self.start..=self.end).contains(&places.start) && (self.is_found || self.end >= places.end)
    }

    #[inline]
    fn found_before(self, end: usize) -> Option<usize> {
        (self.is_found && self.end < end).then_some(self.end)
    }

    /// `holds` is asked only within `places`.
    fn first(&mut self, places: Range<usize>, holds: impl Fn(usize) -> bool) -> Option<usize> {
        let look = |mut places: Range<usize>| places.find(|&place| holds(place));
        let Range { start, end } = places;
        if start > self.end {
            *self = Self { start, end: start, is_found: false };
        } else if start < self.start {
            match look(start..self.start.min(end)) {
                Some(place) => *self = Self { start, end: place, is_found: true },
                None if end < self.start => {
                    *self = Self { start, end, is_found: false };
                    return None;
                }
                None => self.start = start,
            }
        }
        if !self.is_found && self.end < end {
            let found = look(self.end..end);
            (self.end, self.is_found) = (found.unwrap_or(end), found.is_some());
        }
        self.found_before(end)
    }
}

impl CountedPlies {
    /// `holds` is asked only within `plies`.
    fn count(&mut self, plies: Range<usize>, holds: impl Fn(usize) -> bool) -> usize {
        if plies.start > self.asked.end || plies.end < self.asked.start {
            self.asked = plies.start..plies.start;
            self.hits.clear();
        }
        for ply in (plies.start..self.asked.start).rev().filter(|&ply| holds(ply)) {
            self.hits.push_front(ply);
        }
        self.hits.extend((self.asked.end..plies.end).filter(|&ply| holds(ply)));
        self.asked = self.asked.start.min(plies.start)..self.asked.end.max(plies.end);
        let before = |end: usize| self.hits.partition_point(|&ply| ply < end);
        before(plies.end) - before(plies.start)
    }
}
