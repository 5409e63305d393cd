#![doc = include_str!("../docs/library.md")]
// Much of the crate serves only the prompt and the command line, whose build finds what is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod error;
mod interrupt;
mod limits;
mod pipeline;
mod source;
mod trust;
mod undecoded;
mod words;

mod api;
mod chess;
#[cfg(feature = "cli")]
mod cli;
mod engine;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod host;
mod io;
mod lookup;
#[cfg(feature = "cli")]
mod lsp;
mod ops;
mod pgn;
mod query;
mod render;
#[cfg(feature = "cli")]
mod repl;
mod session;
mod solve;
mod store;
mod syntax;

pub use api::{
    Cell, Color, Database, Diagram, Game, Grouping, Match, Move, Node, NodeId, Outcome, Output,
    Piece, Position, Problem, Progress, Query, QueryBuilder, Results, Role, Solution, Square,
    Table,
};
pub use error::{Error, ErrorKind};
pub use interrupt::Interrupt;
pub use query::{Batch, Column, Fraction, Moves, Squares, Texts, Value};
pub use session::{Session, prompt};

/// In a browser, all files are these, in memory.
#[cfg(target_family = "wasm")]
pub mod files {
    pub use crate::host::{
        Checkpoint, files as list, put_file as put, remove_file as remove, with_file as read,
    };
}

/// Runs the `tura` program, and gives its exit status. The first argument is its name. It takes over the
/// process's signals and streams, and may end the process.
#[cfg(feature = "cli")]
pub fn main(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
    cli::main(arguments)
}
