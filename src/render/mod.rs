//! How things look: boards, diagnostics, tables, JSON, CSV and SVG.

mod board;
mod csv;
pub mod diagnostic;
mod games;
mod groups;
mod json;
mod matches;
mod meter;
mod output;
mod printer;
mod reporter;
mod solution;
mod svg;
mod text;

pub use board::{Diagram, Theme};
pub use games::{GameFormat, GameWriter};
pub use groups::{explore_table, write_tally};
pub use matches::{MatchFormat, MatchWriter};
pub use meter::ProgressMeter;
pub use output::{Output, Sink};
pub use printer::{Audience, Printer};
pub use reporter::{OnFault, Reporter};
pub use solution::{SolutionWriter, write_answer};
pub use text::{on_one_line, printable, value_on_one_line};
