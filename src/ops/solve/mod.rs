//! Solving a file of problems, and turning a solution into a game.

mod file;
mod kept;
mod tags;
mod whole;

pub use file::{FileRequest, LineAnswer, SolvedLine, solve_lines};
pub use kept::KeptSolution;
pub use tags::own_stipulation;

pub use whole::{SolvedKey, WholeSolution};
