//! Game files in and out.

mod chunks;
pub mod epd;
mod game;
mod header;
mod lexicon;
mod movetext;
mod options;
mod replay;
mod scan;
mod split;
mod start;
mod stream;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod write;

pub use chunks::{Chunk, Chunks};
pub use game::{Loaded, build, notation_for, salvage};
pub use header::Header;
pub use movetext::ResolvedMoves;
pub use options::{Depth, ReadOptions, copy_of};
pub use replay::{Needs, Replayed, Replayer, Report, Visitor};
pub use split::{Extents, Kind};
pub use start::{rules_of, start_of};
pub use stream::{Entry, Games};
