//! A whole expression: with its text, and then checked and ready to be asked.

use std::ops::Range;
use std::sync::Arc;

use super::check::Checker;
use super::check::checked::{Checked, Compiled};
use super::optimise::logic::Term;
use super::run::code::Eval;
use super::{
    Definition, Environment, EvalContext, Point, Prefilter, Scratch, SortKey, SortKeys, Type, Uses,
    Value, ValueType,
};
use crate::chess::Line;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::source::{Place, Source};
use crate::syntax::ast::Expr;
use crate::syntax::parse_expression;

/// A checked expression whose value is a `T`.
pub struct Query<T> {
    eval: Eval<T>,
    type_of: Type,
    uses: Uses,
    prefilter: Prefilter,
    slots: usize,
}

impl<T: ValueType> Query<T> {
    /// `context` is whatever wants a `T`, for the message if the expression is of another type.
    pub fn new(written: &Sourced, environment: Environment, context: &str) -> Result<Self> {
        Self::build(written, environment, |checked| checked.into_typed(context))
    }

    pub fn into_any(self) -> Query<Value> {
        let Self { eval, uses, prefilter, slots, .. } = self;
        Query { eval: T::wrap(eval).into_value(), type_of: T::TYPE, uses, prefilter, slots }
    }
}

impl Query<Value> {
    pub fn any(written: &Sourced, environment: Environment) -> Result<Self> {
        Self::build(written, environment, |checked| Ok(checked.code.into_value()))
    }
}

impl Query<SortKeys> {
    /// What to sort by: numbers, texts or tags. `None` if there is nothing.
    pub fn ranking(keys: &[&Sourced], environment: Environment) -> Result<Option<Self>> {
        let mut checker = Checker::new(environment);
        let key = |key: &&Sourced| SortKey::of(checker.whole(key, environment.names)?);
        let keys: Vec<_> = keys.iter().map(key).collect::<Result<_>>()?;
        Ok((!keys.is_empty()).then(|| Self {
            eval: Box::new(move |point| keys.iter().map(|key| key(point)).collect()),
            type_of: Type::Unknown,
            uses: checker.uses,
            prefilter: Prefilter::Anything,
            slots: checker.slots,
        }))
    }
}

impl Query<bool> {
    /// Holds where each of the conditions does. Each comes with its `context`.
    pub fn all_of(
        conditions: &[(&str, Sourced)],
        environment: Environment,
    ) -> Result<Option<Self>> {
        let Some((context, first)) = conditions.first() else { return Ok(None) };
        let mut checker = Checker::new(environment);
        let term = |(context, condition): &(&str, _)| {
            Term::new(checker.whole(condition, environment.names)?, context)
        };
        let terms = conditions.iter().map(term).collect::<Result<_>>()?;
        let Compiled { code, prefilter, shape, .. } = checker.all(terms);
        let all = Checked { code, uses: checker.uses, place: first.place(), prefilter, shape };
        Self::of(all, checker.slots, |checked| checked.into_typed(context)).map(Some)
    }

    /// The first of the plies at which it holds, or at which asking has been given up.
    #[inline]
    pub fn first_among(&self, mut plies: Range<usize>, context: &EvalContext) -> Option<usize> {
        let stops = |point: &Point| context.scratch.is_halted() || self.at(point);
        let Line::Only(timeline) = context.line else {
            return plies.find(|&ply| stops(&context.point(ply)));
        };
        let mut point = context.point(0);
        for (ply, position) in plies.clone().zip(timeline.positions().get(plies)?) {
            (point.ply, point.position) = (ply, position);
            if stops(&point) {
                return Some(ply);
            }
        }
        None
    }

    pub fn prefilter(&self) -> &Prefilter {
        &self.prefilter
    }
}

impl<T> Query<T> {
    fn build(
        written: &Sourced,
        environment: Environment,
        convert: impl FnOnce(Checked) -> Result<Eval<T>>,
    ) -> Result<Self> {
        let mut checker = Checker::new(environment);
        let checked = checker.whole(written, environment.names)?;
        Self::of(checked, checker.slots, convert)
    }

    pub(super) fn of(
        mut checked: Checked,
        slots: usize,
        convert: impl FnOnce(Checked) -> Result<Eval<T>>,
    ) -> Result<Self> {
        Ok(Self {
            type_of: checked.type_of(),
            uses: checked.uses.clone(),
            prefilter: checked.take_prefilter(),
            slots,
            eval: convert(checked)?,
        })
    }

    /// The memory for asking it on one thread.
    pub fn scratch(&self, interrupt: &Interrupt) -> Scratch {
        Scratch::new(self.slots, interrupt)
    }

    pub fn type_of(&self) -> Type {
        self.type_of
    }

    pub fn uses(&self) -> &Uses {
        &self.uses
    }

    /// A failure, such as an overflow, is left in the context's [`Scratch`].
    #[inline(always)]
    pub fn at(&self, point: &Point) -> T {
        (self.eval)(point)
    }
}

impl Definition {
    /// Finds the faults that do not depend on its arguments, before it is given this name.
    pub fn check(&self, name: &str, environment: Environment) -> Result<()> {
        Checker::definition(name, self, environment)
    }
}

#[derive(Clone)]
pub struct Sourced {
    pub expr: Expr,
    pub source: Arc<Source>,
}

impl Sourced {
    /// A text that is one expression. `name` stands for its file in errors.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let source = Source::new(name, text);
        let expr = parse_expression(text).map_err(|error| error.in_whole(&source))?;
        Ok(Self { expr, source })
    }

    /// Checks it ahead of its use, and gives its type.
    pub fn check_ahead(&self, environment: Environment) -> Result<Type> {
        Ok(Checker::new(environment.ahead()).whole(self, environment.names)?.type_of())
    }

    pub fn check_ahead_as<T: ValueType>(
        &self,
        environment: Environment,
        context: &str,
    ) -> Result<()> {
        let checked = Checker::new(environment.ahead()).whole(self, environment.names)?;
        checked.into_typed::<T>(context).map(drop)
    }

    /// As a column, in which a group's values may stand.
    pub fn check_column_ahead(&self, environment: Environment) -> Result<Type> {
        let mut checker = Checker::new(environment.ahead());
        checker.group = Some(Vec::new());
        Ok(checker.whole(self, environment.names)?.type_of())
    }

    pub fn place(&self) -> Place {
        Place { source: Arc::clone(&self.source), span: self.expr.span }
    }

    pub fn text(&self) -> &str {
        self.source.slice(self.expr.span)
    }
}
