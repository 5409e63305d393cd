//! Collections of games, and the one way to go through them: on all cores, with results in file order.

mod collection;
mod fetch;
mod index;
mod numbering;
mod observer;
mod scan;
mod selection;
mod stamp;
mod wanted;

pub use collection::{Address, Collection, GameFile};
pub use fetch::Fetcher;
#[cfg(any(test, fuzzing))]
pub use index::forgery::forged;
pub use index::{Continuation, Indexed, Overview, has_index, update_index};
pub use numbering::{ChunkResults, GameNumber};
pub use observer::{Notice, Observer, OnlyProgress, Progress};
pub use scan::{Scan, Worker};
pub use selection::{Selection, Sides};
pub use stamp::Stamp;
pub use wanted::{Choice, Reach, ScanFilter, Wanted};
