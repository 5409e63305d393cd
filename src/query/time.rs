//! Looking along the game, in time linear in its length.

use std::ops::Range;

use smallvec::SmallVec;

use super::code::{Eval, Uses, eval};
use super::context::Slot;
use super::value_type::ValueType;
use super::{Point, Value};
use crate::chess::geometry::union;
use crate::chess::{BitBoard, Origins};

pub fn previous<T: ValueType>(value: Eval<T>) -> Eval<T> {
    eval(move |point| point.ply.checked_sub(1).map_or_else(T::absent, |ply| point.at(ply, &value)))
}

pub fn next<T: ValueType>(value: Eval<T>) -> Eval<T> {
    eval(
        move |point| {
            if point.ply < point.last_ply() { point.at(point.ply + 1, &value) } else { T::absent() }
        },
    )
}

/// Finds the first ply at which a condition has a given value, and remembers how far it has looked.
pub struct Seeker {
    pub slot: Slot,
    pub condition: Eval<bool>,
    pub uses: Uses,
    pub sought: bool,
}

/// One memory is kept for each orientation, and each value of the variables that the condition uses.
#[derive(PartialEq, Eq, Hash)]
pub struct SoughtKey(Slot, bool, SmallVec<[u64; 2]>);

/// Plies at which the sought value is known to be absent, and whether it is there right after them.
#[derive(Clone, Default)]
pub struct Sought {
    cleared: Range<usize>,
    is_found: bool,
}

impl Seeker {
    pub fn first(&self, point: &Point, plies: Range<usize>) -> Option<usize> {
        // What was learnt of the real game holds for an imagined one only up to where they part.
        let shared_end = match point.has_real_future() {
            true => plies.end,
            false if self.uses.later_plies => plies.start,
            false => plies
                .clone()
                .rev()
                .find(|&ply| point.is_real(ply))
                .map_or(plies.start, |ply| ply + 1),
        };
        let shared = plies.start..shared_end;
        let found = match self.key(point).filter(|_| !shared.is_empty()) {
            Some(key) => self.recall(point, key, shared),
            None => self.look(point, shared),
        };
        found.or_else(|| self.look(point, shared_end..plies.end))
    }

    fn look(&self, point: &Point, mut plies: Range<usize>) -> Option<usize> {
        plies.find(|&ply| {
            point.scratch().is_halted() || point.at(ply, &self.condition) == self.sought
        })
    }

    fn recall(&self, point: &Point, key: SoughtKey, plies: Range<usize>) -> Option<usize> {
        let sought = &point.scratch().sought;
        let mut known = sought.borrow().get(&key).cloned().unwrap_or_default();
        if plies.start > known.cleared.end {
            known = Sought { cleared: plies.start..plies.start, is_found: false };
        } else if plies.start < known.cleared.start {
            match self.look(point, plies.start..known.cleared.start.min(plies.end)) {
                Some(ply) => known = Sought { cleared: plies.start..ply, is_found: true },
                None if plies.end < known.cleared.start => return None,
                None => known.cleared.start = plies.start,
            }
        }
        if !known.is_found && known.cleared.end < plies.end {
            let found = self.look(point, known.cleared.end..plies.end);
            (known.cleared.end, known.is_found) = (found.unwrap_or(plies.end), found.is_some());
        }
        let found = Some(known.cleared.end).filter(|&ply| known.is_found && ply < plies.end);
        sought.borrow_mut().insert(key, known);
        found
    }

    fn key(&self, point: &Point) -> Option<SoughtKey> {
        let bits = |value: &Value| match *value {
            Value::Squares(squares) => Some(squares.bits()),
            Value::Truth(truth) => Some(truth.into()),
            Value::Number(number) => number.map(i64::cast_unsigned),
            Value::Text(_) | Value::Moves(_) => None,
        };
        let values = self.uses.variables.iter().map(|&slot| point.scratch().variable(slot, bits));
        Some(SoughtKey(self.slot, point.is_flipped, values.collect::<Option<_>>()?))
    }
}

pub fn origin(point: &Point, squares: BitBoard) -> BitBoard {
    let real_ply = (0..=point.ply).rev().find(|&ply| point.is_real(ply)).unwrap_or(0);
    let imagined = (real_ply + 1..=point.ply).filter_map(|ply| point.unflipped_move(ply));
    let origins = imagined.fold(point.context.timeline.origins(real_ply), Origins::after);
    let pieces = point.oriented_squares(squares & point.position.occupied());
    point.oriented_squares(union(pieces, |square| origins.of(square).bitboard()))
}
