//! How things look: boards, diagnostics, tables, JSON, CSV, SVG and HTML.

mod advice;
mod analysis;
mod board;
mod console;
pub mod diagnostic;
mod faults;
mod games;
mod heat_map;
mod layout;
mod listing;
mod matches;
#[cfg(feature = "cli")]
mod meter;
mod notes;
mod output;
mod overlay;
mod page;
#[cfg(feature = "cli")]
mod printer;
mod reporter;
mod review;
mod rows;
mod screen_table;
mod solution;
mod summaries;
mod svg;
mod tablebase;
mod tables;
mod viewer;

pub use analysis::{analysis_row, diff_report, option_row};
pub use board::{Diagram, Theme};
pub use console::{Console, FullScreen, Key};
pub use faults::OnFault;
pub use games::GameWriter;
pub use layout::Screen;
pub use matches::MatchPrinter;
pub use notes::{clock_and_eval, numbered_move};
pub use output::{Medium, Meter, Output, Sink};
pub use page::{GamePage, MatchPage};
#[cfg(feature = "cli")]
pub use printer::{Audience, Printer};
pub use reporter::Reporter;
pub use review::review_summary;
pub use rows::RowWriter;
pub use solution::{SolutionPrinter, write_answer, write_counts};
pub use summaries::{index_summary, merge_summary, unique_summary};
pub use tablebase::{move_value_rows, tablebase_verdict};
pub use tables::{TablePrinter, TableView};
pub use viewer::ViewerFrame;
