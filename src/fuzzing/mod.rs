//! What must hold for any bytes at all. Each function panics if it does not. `.ci/fuzz/` gives them
//! to libFuzzer, and the tests give them seeded inputs and those that once failed.

mod book;
mod databases;
mod index;
mod program;
mod scanner;
#[cfg(test)]
pub(crate) mod seeds;
#[cfg(test)]
mod tests;

pub use book::book;
pub use databases::{chessbase, puzzles};
pub use index::index;
pub use program::program;
pub use scanner::scanner;
