//! Game files in and out.

mod chessbase;
pub mod epd;
mod game;
mod given;
mod movetext;
mod puzzles;
mod read;
mod scan;
mod start;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod view;
mod write;

pub use game::{Loaded, ResolvedGame};
pub use given::{
    best_moves_given, move_given, move_of_word, moves_given, pattern_given, position_given,
};
pub use movetext::ResolvedMoves;
pub use read::chunks::{Chunk, ChunkStart, Chunks};
pub use read::cursor::Cursor;
pub use read::excerpt::{Excerpt, GameSource, Location};
pub use read::options::{Depth, FileFormat, Needs, ReadOptions};
pub use read::{FileGame, Reader, Segment};
pub use start::{Start, rules_of};
pub use view::{GameView, Header, StoredGame, StoredGames, TagSource};
pub use write::copy::Copier;
pub use write::tags::{check_tag_name, tag_value};
