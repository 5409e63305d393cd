//! The library's typed interface: thin wrappers that keep the inner types, and those of
//! dependencies, free to change.

mod budget;
mod database;
mod game;
mod listener;
mod matches;
mod piece;
mod position;
mod problem;
mod query;
mod results;
mod session;
mod snapshot;
#[cfg(test)]
mod tests;

pub use crate::query::{Cell, Square, Table};
pub use database::Database;
pub use game::{Game, Node, NodeId, Outcome};
pub use matches::Match;
pub use piece::{Color, Piece, Role};
pub use position::{Move, Position};
pub use problem::{Problem, Solution};
pub use query::{Grouping, Query, QueryBuilder};
pub use results::Results;
