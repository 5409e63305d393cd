//! Game files in and out.

mod chunks;
mod game;
mod header;
mod input;
mod lexicon;
mod movetext;
mod positions;
mod replay;
mod save;
mod scan;
mod split;
mod start;
mod stream;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use chunks::{Chunk, Chunks};
pub use game::{Loaded, build, notation_for, salvage};
pub use header::Header;
pub use input::{Input, Origin, ReadOptions, copy_of, name_of, undecodable};
pub use movetext::{Depth, ResolvedLine};
pub use positions::{Lines, epd};
pub use replay::{Needs, Replayed, Replayer, Report, Visitor};
pub use save::{Existing, save};
pub use split::{Extents, Kind};
pub use start::{rules_of, start_of};
pub use stream::{Entry, Games};
