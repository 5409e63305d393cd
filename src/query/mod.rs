//! Expressions: names and types are checked once, into closures that run at any point of any game.

mod board;
mod builtins;
mod check;
mod names;
mod optimise;
mod prefilter;
mod prelude;
mod run;
mod value;
mod whole;

pub use board::BoardQuery;
pub use builtins::{BUILTINS, Builtin};
pub use check::aggregates::{Aggregate, EACH, Formula, GroupColumn, GroupValue, Measure, Total};
pub use check::resolve::suggest_quotes;
pub use check::slips::refuse_unquoted;
pub use names::{Definition, Environment, Names, NamesCheckpoint, Procedure};
pub use optimise::{Reads, Uses};
pub use prefilter::{MaterialTest, PiecePattern, Plies, Prefilter, TagTest};
pub use prelude::{PRELUDE, PreludeName};
pub use run::scratch::Scratch;
pub use run::{EvalContext, GameMeta, Point};
pub use value::batch::{Batch, Column, DataType, Texts};
pub use value::fraction::{Fraction, Real, Wide};
pub use value::sort_key::{SortKey, SortKeys};
pub use value::table::{Cell, Table, distinct, plain_names};
pub use value::types::{TagKind, Type, ValueType};
pub use value::{Moves, Number, Square, Squares, Value};
pub use whole::{Query, Sourced};
