//! What can be asked of games: plain functions from a request to typed results. The prompt and the
//! command line both call them, and leave the showing to `render`.

mod annotate;
mod drill_log;
mod groups;
mod merge;
mod puzzle;
mod read;
mod rewrite;
mod search;
mod solve;
mod write;

pub use annotate::{Annotator, FileAnnotator, Review, USUAL_EFFORT, novelties};
pub use drill_log::DrillLog;
pub use groups::Grouping;
pub use groups::table::{Heading, Published, Scale, Table};
pub use merge::caption::{caption_in, is_merged_tree};
pub use merge::{MergeRequest, Merged};
pub use puzzle::Puzzle;
pub use read::book::load_book;
pub use read::check::check;
pub use read::games::{create_pgn, each_game, load_text};
pub use read::origin::{Fetched, Origin};
pub use read::{game_of, load, load_at, load_each, matching_node};
pub use rewrite::{
    GameCounts, Rewrite, RewriteRequest, TagSetting, Trimming, WriteGame, convert_numbered,
};
pub use search::find::{Hit, Row, count, filter, find};
pub use search::parts::{table_batches, table_text};
pub use search::request::{Column, Request, sort_keys};
pub use search::unique::unique;
pub use search::{BothSides, Search, Select, Variations};
pub use solve::{
    FileRequest, KeptSolution, LineAnswer, SolvedKey, SolvedLine, WholeSolution, load_problem,
    own_stipulation, popeye_input, solve_lines,
};
pub use write::file::{Digest, ScriptFile};
pub use write::save::{
    Destination, Known, SaveMode, Written, save_copies, save_game, save_table, save_text,
};
pub use write::splice::{Spliced, Splices};
pub use write::{GameOutput, OutputRules, OutputWatch};
