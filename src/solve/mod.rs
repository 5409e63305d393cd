//! Counting the move tree, and solving problems.

mod perft;
mod solution;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use perft::divide;
pub use solution::{Attack, Defence, Problem, Solution, Try};
pub use solver::Solver;
