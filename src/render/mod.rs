//! How things look: boards, diagnostics, tables, JSON, CSV, Parquet, SVG and HTML.

mod board;
mod games;
#[cfg(feature = "cli")]
mod outline;
mod output;
mod page;
#[cfg(feature = "cli")]
mod reply;
mod report;
mod solution;
mod table;
mod terminal;

pub use board::notes::{clock_and_eval, numbered_move};
pub use board::viewer::ViewerFrame;
pub use board::{Diagram, Theme};
pub use games::GameWriter;
#[cfg(feature = "cli")]
pub use outline::OutlineWriter;
pub use output::{Medium, Meter, Output, Sink, Unwatched};
pub use page::{DOCTYPE, GamePage, Look, MatchPage, MoveList, PageWords, Picture, choices};
#[cfg(feature = "cli")]
pub use reply::Reply;
pub use report::analysis::{
    analysis_row, diff_report, move_value_rows, option_row, tablebase_verdict,
};
pub use report::diagnostic;
pub use report::summaries::{index_summary, merge_summary, review_summary, unique_summary};
pub use report::{OnFault, Reporter};
pub use solution::{SolutionPrinter, write_answer, write_counts};
pub use table::grid::{Choice, Grid, GridColumn};
pub use table::layout::Screen;
pub use table::matches::MatchPrinter;
pub use table::writer::TableWriter;
pub use table::{TablePrinter, TableView};
#[cfg(feature = "cli")]
pub use terminal::printer::{Audience, Printer};
pub use terminal::{Console, FullScreen, Key};
