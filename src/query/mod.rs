//! Expressions: names and types are checked once, into closures that run at any point of any game.

mod binders;
mod builtins;
mod check;
mod code;
mod context;
mod dates;
mod names;
mod operators;
mod point;
mod prelude;
mod scope;
mod sort_key;
mod symmetry;
mod time;
mod value;
mod value_type;

use std::sync::Arc;

pub use builtins::{BUILTINS, Builtin};
pub use code::{Type, Uses};
pub use context::{EvalContext, GameMeta, Scratch};
pub use dates::unquoted as unquoted_date;
pub use names::Names;
pub use point::Point;
pub use prelude::PRELUDE;
pub use scope::suggest_quotes;
pub use sort_key::SortKey;
pub use value::{Moves, Squares, Value};
pub use value_type::{Number, ValueType};

use crate::error::Result;
use crate::source::Source;
use crate::syntax::ast::Expr;
use check::Checker;
use code::{Checked, Eval, PlyFilter};

/// A checked expression whose value is a `T`.
pub struct Query<T> {
    eval: Eval<T>,
    type_of: Type,
    uses: Uses,
    tag_filter: Option<Eval<bool>>,
    ply_filter: PlyFilter,
}

impl<T: ValueType> Query<T> {
    /// `context` is whatever wants a `T`, for the message if the expression is of another type.
    pub fn new(expr: &Expr, source: &Arc<Source>, names: &Names, context: &str) -> Result<Self> {
        Self::build(expr, source, names, |checked| checked.into(context))
    }
}

impl Query<Value> {
    pub fn any(expr: &Expr, source: &Arc<Source>, names: &Names) -> Result<Self> {
        Self::build(expr, source, names, |checked| Ok(checked.code.into_value()))
    }
}

impl Query<SortKey> {
    /// Something to sort by: a number, text or a tag.
    pub fn ranking(expr: &Expr, source: &Arc<Source>, names: &Names) -> Result<Self> {
        Self::build(expr, source, names, SortKey::of)
    }
}

impl Query<bool> {
    /// A test of the tags alone, which a game must pass for the condition to hold at any ply.
    pub fn tag_filter(&self) -> Option<&Eval<bool>> {
        self.tag_filter.as_ref()
    }

    /// The first ply from `from` on at which the condition holds, or at which the scratch has failed.
    #[inline]
    pub fn first_from(&self, context: &EvalContext, from: usize) -> Option<usize> {
        self.ply_filter
            .plies(context.timeline.positions(), from)
            .find(|&ply| context.scratch.is_halted() || self.at(&context.point(ply)))
    }
}

impl<T> Query<T> {
    fn build(
        expr: &Expr,
        source: &Arc<Source>,
        names: &Names,
        convert: impl FnOnce(Checked) -> Result<Eval<T>>,
    ) -> Result<Self> {
        let mut checked = Checker::whole(expr, source, names)?;
        let (type_of, uses, tag_filter) =
            (checked.type_of(), checked.uses.clone(), checked.tag_filter.take());
        Ok(Self {
            ply_filter: checked.ply_filter,
            eval: convert(checked)?,
            type_of,
            uses,
            tag_filter,
        })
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
