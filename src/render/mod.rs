//! How things look: boards, diagnostics, tables, JSON, CSV and SVG.

mod board;
mod content;
mod csv;
pub mod diagnostic;
mod games;
mod heat_map;
mod json;
mod layout;
mod listing;
mod matches;
mod meter;
mod output;
mod printer;
mod reporter;
mod rows;
mod screen_table;
mod solution;
mod summaries;
mod svg;
mod tables;
mod text;

pub use board::{Diagram, Theme};
pub use games::{GameFormat, GameWriter};
pub use matches::{MatchFormat, MatchWriter};
pub use meter::ProgressMeter;
pub use output::{Medium, Output, Sink};
pub use printer::{Audience, Printer};
pub use reporter::{OnFault, Reporter};
pub use rows::{RowWriter, TableFormat, explore_lines};
pub use solution::{SolutionWriter, write_answer};
pub use summaries::{index_summary, merge_summary, unique_summary};
pub use tables::{TablePrinter, TableView};
pub use text::{on_one_line, printable, value_on_one_line};
