//! The library's typed interface: thin wrappers that keep the inner types, and those of
//! dependencies, free to change.

mod budget;
mod diagram;
mod game;
mod piece;
mod position;
mod problem;
mod progress;
mod search;
mod session;
#[cfg(test)]
mod tests;

pub use crate::query::{Cell, Square, Table};
pub use diagram::Diagram;
pub use game::{Game, Node, NodeId, Outcome};
pub use piece::{Color, Piece, Role};
pub use position::{Move, Position};
pub use problem::{Problem, Solution};
pub use progress::Progress;
pub use search::{Database, Grouping, Match, Query, QueryBuilder, Results};
pub use session::Output;
