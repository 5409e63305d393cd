//! What can be asked of games: plain functions from a request to typed results. The prompt and the
//! command line both call them, and leave the showing to `render`.

mod census;
mod check;
mod convert;
mod find;
mod group;
mod load;
mod save;
mod search;
mod solve;

pub use check::check;
pub use convert::{convert, convert_one};
pub use find::{Find, Hit, Row, count, find};
pub use group::{Scores, explore, tally};
pub use load::{load, load_at};
pub use save::{Destination, SaveFormat, save_copies, save_game, save_text};
pub use search::{Search, Select};
pub use solve::{LineAnswer, solve_lines};
