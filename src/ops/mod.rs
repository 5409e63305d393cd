//! What can be asked of games: plain functions from a request to typed results. The prompt and the
//! command line both call them, and leave the showing to `render`.

mod annotate;
mod book;
mod census;
mod check;
mod convert;
mod file_meta;
mod find;
mod games;
mod groups;
mod load;
mod matcher;
mod merge;
mod output;
mod request;
mod rewrite;
mod save;
mod search;
mod solve;
mod table;
mod unique;

pub use annotate::{Annotator, Review, USUAL_EFFORT};
pub use book::load_book;
pub use check::check;
pub use convert::convert_one;
pub use find::{Hit, Row, count, filter, find, table_text};
pub use games::{create_pgn, each_game, load_text};
pub use groups::Grouping;
pub use load::{game_of, load, load_all, load_at, matching_node};
pub use merge::{MergeRequest, Merged};
pub use output::{OutputFile, OutputRules};
pub use request::{Column, Request};
pub use rewrite::{GameCounts, Rewrite, RewriteRequest, TagSetting, Trimming, WriteGame};
pub use save::{Destination, SaveMode, save_copies, save_game, save_table, save_text};
pub use search::{BothSides, Ranking, Search, Select, Variations};
pub use solve::{
    FileRequest, KeptSolution, LineAnswer, SolvedKey, SolvedLine, WholeSolution, own_stipulation,
    solve_lines,
};
pub use table::{Heading, Scale, Table, distinct};
pub use unique::unique;
