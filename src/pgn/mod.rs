//! Game files in and out.

mod chunks;
mod game;
mod input;
mod movetext;
mod opening;
mod positions;
mod save;
mod split;
mod stream;

pub use chunks::{Chunk, Chunks};
pub use game::{Loaded, build, notation_for};
pub use input::{Input, Origin, ReadOptions};
pub use movetext::{Depth, Reading};
pub use opening::{rules_of, start_of};
pub use positions::{Lines, epd};
pub use save::{Existing, save};
pub use split::{Extents, Kind};
pub use stream::{Entry, Games};
