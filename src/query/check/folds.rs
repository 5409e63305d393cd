//! `sum`, `min` and `max`, over squares, legal moves and recorded moves.

use super::Checker;
use super::binders::Small;
use super::checked::Checked;
use super::loops::{USUAL_MOVES, USUAL_SQUARES};
use super::operators::overflow;
use super::resolve::Scope;
use crate::chess::BitBoard;
use crate::error::{Error, Result};
use crate::query::optimise::Reads;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::run::scratch::Slot;
use crate::query::value::types::{Type, code, fail};
use crate::query::{Fraction, Number, Point, Real};
use crate::syntax::ast::{Domain, Expr, Fold};

enum Members {
    /// With the variable that stands for each.
    Squares(Eval<BitBoard>, Slot),
    Moves,
    Branches,
}

impl Members {
    fn each<T>(&self, point: &Point, body: &Eval<T>, mut take: impl FnMut(T)) {
        let scratch = point.scratch();
        match self {
            Self::Squares(squares, slot) => {
                scratch.restamp(*slot);
                for square in squares(point).iter().take_while(|_| !scratch.is_halted()) {
                    scratch.set(*slot, square.bitboard().pack());
                    take(body(point));
                }
            }
            Self::Moves => {
                let moves = point.position.legal_moves().into_iter();
                moves
                    .take_while(|_| !scratch.is_halted())
                    .for_each(|mv| take(point.imagine(mv, body)));
            }
            Self::Branches => {
                let nodes = point.branches().into_iter().take_while(|_| !scratch.is_halted());
                nodes.for_each(|(node, _)| take(point.at_node(node, body)));
            }
        }
    }

    /// `none` is passed over.
    fn extreme<T: Ord + 'static>(self, fold: Fold, body: Eval<Option<T>>) -> Eval<Option<T>> {
        eval(move |point| {
            let mut best = None;
            self.each(point, &body, |value| {
                let both = best.take().into_iter().chain(value);
                best = if fold == Fold::Min { both.min() } else { both.max() };
            });
            best
        })
    }
}

impl Checker {
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        domain: &Domain,
        body: &Expr,
        scope: Scope,
    ) -> Result<Code> {
        let (members, body) = self.members(domain, body, scope)?;
        let (type_of, place, word) = (body.type_of(), body.place.clone(), fold.name());
        Ok(match (fold, type_of) {
            (_, Type::Unknown) => Code::Unknown,
            (Fold::Sum, _) => {
                self.uses.may_fail |= self.uses.any_number;
                let advise = |error: Error| match type_of {
                    Type::Truth => error.with_help("`count(which …)` says for how many C holds"),
                    _ => error,
                };
                let body = body.into_typed::<Real>(word).map_err(advise)?;
                let sum = move |point: &Point| {
                    let mut sum = Some(Fraction::from(0));
                    members.each(point, &body, |value| {
                        if let Some((total, value)) = sum.zip(value) {
                            sum = total.plus(value);
                        }
                    });
                    sum.or_else(|| fail::<Real>(point, overflow(), &place))
                };
                if type_of == Type::Fraction {
                    code(sum)
                } else {
                    code(move |point| sum(point)?.whole())
                }
            }
            (_, Type::Fraction) => Code::Fraction(members.extreme(fold, body.into_typed(word)?)),
            _ if type_of.is_prose() => {
                let text = body.into_typed::<String>(word)?;
                let known = eval(move |point| Some(text(point)).filter(|text| !text.is_empty()));
                let extreme = members.extreme(fold, known);
                code(move |point| extreme(point).unwrap_or_default())
            }
            _ => Code::Number(members.extreme(fold, body.into_typed::<Number>(word)?)),
        })
    }

    fn members(
        &mut self,
        domain: &Domain,
        body: &Expr,
        scope: Scope,
    ) -> Result<(Members, Checked)> {
        let (members, body, times) = if let Domain::Squares(name, squares) = domain {
            let (squares, slot) = (self.typed(squares, scope, "in")?, self.slot());
            self.loops.push(slot);
            let (body, _) = self.with_variable(name, slot, Type::Squares, body, scope)?;
            self.loops.pop();
            self.uses.loops_over_squares = true;
            (Members::Squares(squares, slot), body, USUAL_SQUARES)
        } else {
            self.uses.read(Reads::Board);
            let body = self.displaced(|checker| checker.expression(body, scope))?;
            self.uses.other_lines |= matches!(domain, Domain::Branches);
            match domain {
                Domain::Branches => (Members::Branches, body, 1),
                _ => (Members::Moves, body, USUAL_MOVES),
            }
        };
        self.uses.spend(body.uses.cost.saturating_mul(times));
        Ok((members, body))
    }
}
