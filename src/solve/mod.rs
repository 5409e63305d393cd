//! Counting the move tree, and solving problems.

mod distance;
mod forced;
mod help;
mod last_move;
mod lines;
mod perft;
mod problem;
mod proof_game;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use forced::solution::{Attack, Defence, Solution, Tries, Try, Watch};
pub use lines::TakeLine;
pub use perft::{Counting, divide};
pub use problem::{Problem, impossible_check};
pub use solver::Solver;
