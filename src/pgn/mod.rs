//! Game files in and out.

mod game;
mod movetext;
mod opening;

pub use game::build;
pub use movetext::{Depth, Reading};
pub use opening::{rules_of, start_of};
