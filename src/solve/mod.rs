//! Counting the move tree, and solving problems.

mod parallel;
mod perft;

pub use perft::divide;
