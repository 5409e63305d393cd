//! Expressions: names and types are checked once, into closures that run at any point of any game.

mod aggregate;
mod binders;
mod builtins;
mod check;
mod code;
mod comparison;
mod context;
mod dates;
mod hoist;
mod logic;
mod loops;
mod names;
mod narrowing;
mod operators;
mod point;
mod position_text;
mod prefilter;
mod prelude;
mod scope;
mod scratch;
mod seeker;
mod sort_key;
mod symmetry;
mod time;
mod transforms;
mod uses;
mod value;
mod value_type;
mod variables;

use std::ops::Range;
use std::sync::Arc;

pub use aggregate::{Aggregate, EACH};
pub use builtins::{BUILTINS, Builtin};
pub use code::{TagKind, Type};
pub use context::{EvalContext, GameMeta};
pub use dates::unquoted as unquoted_date;
pub use names::Names;
pub use point::Point;
pub use prefilter::{MaterialTest, Men, Plies, Prefilter, TagTest};
pub use prelude::PRELUDE;
pub use scope::suggest_quotes;
pub use scratch::Scratch;
pub use sort_key::SortKey;
pub use uses::{Reads, Uses};
pub use value::{Moves, Squares, Value};
pub use value_type::{Number, ValueType};

use crate::chess::{Line, Position};
use crate::engine::Engines;
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::lookup::{Book, Tablebase};
use crate::source::{Place, Source};
use crate::syntax::ast::Expr;
use check::{Checker, Compiled};
use code::{Checked, Eval};
use logic::Term;

/// An expression, and the text that it was read from.
#[derive(Clone)]
pub struct Sourced {
    pub expr: Expr,
    pub source: Arc<Source>,
}

impl Sourced {
    pub fn place(&self) -> Place {
        Place { source: Arc::clone(&self.source), span: self.expr.span }
    }

    pub fn text(&self) -> &str {
        self.source.slice(self.expr.span)
    }
}

/// What an expression may consult, beside the game that it is asked of.
#[derive(Clone, Copy)]
pub struct Environment<'e> {
    pub names: &'e Names,
    /// The position on the session's board.
    pub board: Position,
    pub book: Option<&'e Arc<Book>>,
    pub engines: Option<&'e Engines>,
    pub tablebase: Option<&'e Arc<Tablebase>>,
}

impl<'e> Environment<'e> {
    /// With the start on the board, and nothing to consult.
    pub fn of_names(names: &'e Names) -> Self {
        Self { names, board: Position::START, book: None, engines: None, tablebase: None }
    }
}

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
        Self::build(written, environment, |checked| checked.into(context))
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

impl Query<SortKey> {
    /// Something to sort by: a number, text or a tag.
    pub fn ranking(written: &Sourced, environment: Environment) -> Result<Self> {
        Self::build(written, environment, SortKey::of)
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
        Self::of(all, checker.slots, |checked| checked.into(context)).map(Some)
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

    fn of(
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
