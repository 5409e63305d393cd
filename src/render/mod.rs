//! How things look: boards, diagnostics, tables, JSON, CSV and SVG.

mod board;
mod complaints;
pub mod diagnostic;
mod json;
mod listing;
mod meter;
mod output;
mod printer;
mod solution;
mod svg;
mod text;

pub use board::{Diagram, Theme};
pub use complaints::Complaints;
pub use listing::{Listing, one_line};
pub use meter::ProgressMeter;
pub use output::{Output, Sink};
pub use printer::{Audience, Printer};
pub use solution::SolutionWriter;
pub use text::{on_one_line, printable};
