//! `and`, `or` and `then`, with the cheap conditions asked first where that cannot show, and the
//! engine last in any case.

use std::mem::take;

use super::{Reads, Uses};
use crate::error::Result;
use crate::query::check::Checker;
use crate::query::check::checked::{Checked, Compiled};
use crate::query::check::resolve::Scope;
use crate::query::prefilter::Prefilter;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::run::time;
use crate::syntax::ast::{Expr, ExprKind, Infix};

/// A condition that has been checked as a part of a longer one.
pub struct Term {
    holds: Eval<bool>,
    prefilter: Prefilter,
    may_fail: bool,
    asks_engine: bool,
    cost: u32,
}

impl Term {
    pub fn new(mut checked: Checked, context: &str) -> Result<Self> {
        let Uses { may_fail, engine: asks_engine, cost, .. } = checked.uses;
        let prefilter = checked.take_prefilter();
        Ok(Self { prefilter, may_fail, asks_engine, cost, holds: checked.into_typed(context)? })
    }
}

impl Checker {
    /// A chain of `and`, or one of `or`.
    pub(in crate::query) fn chain(
        &mut self,
        operator: Infix,
        whole: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        let mut operands = Vec::new();
        let mut rest = whole;
        while let ExprKind::Infix(inner, left, right) = &rest.node
            && inner.node == operator
        {
            operands.push(&**right);
            rest = left;
        }
        operands.push(rest);
        let word = if operator == Infix::And { "and" } else { "or" };
        let term = |operand| Term::new(self.expression(operand, scope)?, word);
        let terms = operands.into_iter().rev().map(term).collect::<Result<_>>()?;
        Ok(if operator == Infix::And { self.all(terms) } else { self.any(terms) })
    }

    pub(in crate::query) fn then(
        &mut self,
        before: &Expr,
        now: &Expr,
        scope: Scope,
    ) -> Result<Compiled> {
        self.uses.read(Reads::Board);
        let before =
            Term::new(self.displaced(|checker| checker.expression(before, scope))?, "then")?;
        let before = Term {
            holds: time::previous(before.holds),
            prefilter: before.prefilter.earlier(),
            ..before
        };
        let now = Term::new(self.expression(now, scope)?, "then")?;
        Ok(self.all(vec![before, now]))
    }

    pub(in crate::query) fn all(&mut self, mut terms: Vec<Term>) -> Compiled {
        let prefilter = Prefilter::all(terms.iter_mut().map(|term| take(&mut term.prefilter)));
        self.in_turn(terms, Join::All).only_if(prefilter)
    }

    pub(in crate::query) fn any(&mut self, mut terms: Vec<Term>) -> Compiled {
        let prefilter = Prefilter::any(terms.iter_mut().map(|term| take(&mut term.prefilter)));
        self.in_turn(terms, Join::Any).only_if(prefilter)
    }

    fn in_turn(&mut self, mut terms: Vec<Term>, join: Join) -> Compiled {
        terms.sort_by_key(|term| term.asks_engine);
        // Costs are guesses, so the order as written stands unless they are far apart.
        for run in terms.split_mut(|term| term.may_fail) {
            run.sort_by_key(|term| term.cost.max(1).ilog2() / 2);
        }
        // Each is taken to settle the matter half of the time.
        self.uses.cost =
            terms.iter().rev().fold(0, |later, term| term.cost.saturating_add(later / 2));
        let conditions = terms.into_iter().map(|term| term.holds).collect();
        Code::Truth(joined(conditions, join).expect("there is a term")).into()
    }
}

#[derive(Clone, Copy)]
enum Join {
    All,
    Any,
}

fn joined(mut conditions: Vec<Eval<bool>>, join: Join) -> Option<Eval<bool>> {
    if conditions.len() <= 1 {
        return conditions.pop();
    }
    // Two are the usual number, and each then has a call of its own to be predicted.
    Some(match (<[_; 2]>::try_from(conditions), join) {
        (Ok([first, second]), Join::All) => eval(move |point| first(point) && second(point)),
        (Ok([first, second]), Join::Any) => eval(move |point| first(point) || second(point)),
        (Err(many), Join::All) => eval(move |point| many.iter().all(|holds| holds(point))),
        (Err(many), Join::Any) => eval(move |point| many.iter().any(|holds| holds(point))),
    })
}
