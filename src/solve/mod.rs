//! Counting the move tree, and solving problems.

mod distance;
mod doubts;
mod forced;
mod help;
mod last_move;
mod lines;
mod perft;
mod problem;
mod proof;
mod proof_game;
mod solution;
mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use doubts::impossible_check;
pub use lines::TakeLine;
pub use perft::{Counting, divide};
pub use problem::Problem;
pub use solution::{Attack, Defence, Solution, Tries, Try, Watch};
pub use solver::Solver;
