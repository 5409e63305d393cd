//! What is known of a position from outside its game.

mod book;
mod openings;
mod polyglot;
mod tablebase;

pub use book::{Book, BookLines};
pub use openings::Opening;
pub use polyglot::{Polyglot, PolyglotBuilder};
pub use tablebase::{Dtz, MoveValue, Tablebase, Wdl};
