//! Working out once what is the same for a whole game, a whole line or a whole loop. It is worked
//! out when it is first asked for, so no error comes or goes.

use std::sync::Arc;

use super::Reads;
use crate::query::check::Checker;
use crate::query::check::binders::Small;
use crate::query::check::checked::Checked;
use crate::query::prefilter::{Prefilter, TagTest};
use crate::query::run::code::{Code, Eval, eval};
use crate::query::run::scratch::Slot;
use crate::query::{Fraction, Point};

/// What is cheaper than this is not worth keeping through a loop.
const WORTH_KEEPING: u32 = 6;
const COST_WHEN_KEPT: u32 = 2;

/// Where a value is kept, and under which stamp. `None` if it cannot be kept at this point.
trait Keeping: Fn(&Point) -> Option<(Slot, u64)> + Send + Sync + 'static {}
impl<K: Fn(&Point) -> Option<(Slot, u64)> + Send + Sync + 'static> Keeping for K {}

impl Checker {
    pub(in crate::query) fn hoist(&mut self, mut checked: Checked) -> Checked {
        if !matches!(
            checked.code,
            Code::Squares(_) | Code::Number(_) | Code::Fraction(_) | Code::Truth(_)
        ) {
            return checked;
        }
        checked.code = match checked.uses.reads {
            Reads::Tags => {
                let slots = [self.slot(), self.slot()];
                let keeping = move |point: &Point| {
                    Some((slots[usize::from(point.is_flipped)], point.scratch().line_stamp(0)))
                };
                match self.kept(checked.code, keeping) {
                    // Where its parts have tests of their own, an index can take those a tag at a time.
                    Code::Truth(truth) if checked.prefilter.is_anything() => {
                        let truth = Arc::new(truth);
                        checked.prefilter = Prefilter::Tags(TagTest::new(Arc::clone(&truth)));
                        Code::Truth(eval(move |point| truth(point)))
                    }
                    other => other,
                }
            }
            reads @ (Reads::Game | Reads::Line) => {
                let slots = [self.slot(), self.slot()];
                self.kept(checked.code, move |point: &Point| {
                    let is_of_line = reads == Reads::Line || point.is_flipped;
                    let line = if is_of_line { point.context.line.number() } else { 0 };
                    let stamp = point.scratch().line_stamp(line);
                    point.has_real_future().then_some((slots[usize::from(point.is_flipped)], stamp))
                })
            }
            _ => {
                let Some(variable) = self.loop_it_outlasts(&checked) else { return checked };
                let slot = self.slot();
                self.kept(checked.code, move |point: &Point| {
                    Some((slot, point.scratch().stamp(variable)))
                })
            }
        };
        checked.uses.cost = COST_WHEN_KEPT;
        checked
    }

    /// The variable of the outermost loop through which an expression stays the same.
    fn loop_it_outlasts(&self, checked: &Checked) -> Option<Slot> {
        if checked.uses.cost < WORTH_KEEPING {
            return None;
        }
        let innermost_used = checked.uses.variables.iter().max();
        self.loops
            .iter()
            .copied()
            .find(|variable| innermost_used.is_none_or(|used| used < variable))
    }

    /// Checks what will be asked at other points than the one where the loops around it stand.
    pub(in crate::query) fn displaced<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let loops = std::mem::take(&mut self.loops);
        let checked = check(self);
        self.loops = loops;
        checked
    }

    fn kept(&mut self, code: Code, keeping: impl Keeping) -> Code {
        match code {
            Code::Squares(squares) => Code::Squares(keep(squares, keeping)),
            Code::Number(number) => Code::Number(keep(number, keeping)),
            Code::Truth(truth) => Code::Truth(keep(truth, keeping)),
            // A register holds its numerator, and another beside it the denominator.
            Code::Fraction(number) => {
                let beside = [self.slot(), self.slot()];
                Code::Fraction(eval(move |point| {
                    let Some((slot, stamp)) = keeping(point) else { return number(point) };
                    let (scratch, beside) = (point.scratch(), beside[slot.0 % 2]);
                    let numerator = scratch.once(slot, stamp, || {
                        let number = number(point)?;
                        scratch.set(beside, Some(number.denominator()));
                        Some(number.numerator())
                    });
                    Some(Fraction::of_lowest_terms(numerator?, scratch.get(beside)?))
                }))
            }
            other => other,
        }
    }
}

fn keep<T: Small>(value: Eval<T>, keeping: impl Keeping) -> Eval<T> {
    eval(move |point| match keeping(point) {
        Some((slot, stamp)) => T::unpack(point.scratch().once(slot, stamp, || value(point).pack())),
        None => value(point),
    })
}
