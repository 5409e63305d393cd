//! Counting the move tree, and solving problems.

mod doubts;
mod forced;
mod help;
mod last_move;
mod lines;
mod perft;
mod problem;
mod solution;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use doubts::impossible_check;
pub use lines::TakeLine;
pub use perft::{Counting, divide};
pub use problem::Problem;
pub use solution::{Attack, Defence, Solution, Tries, Try};
pub use solver::Solver;
