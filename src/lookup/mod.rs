//! What is known of a position from outside its game.

mod book;
mod openings;
mod polyglot;

pub use book::{Book, BookLines};
pub use openings::Opening;
pub use polyglot::{Polyglot, PolyglotBuilder};
