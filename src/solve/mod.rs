//! Counting the move tree, and solving problems.

mod perft;
mod solution;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use perft::divide;
pub use solution::{Continuation, Defence, Key, Try, keys};
pub use solver::Solver;
