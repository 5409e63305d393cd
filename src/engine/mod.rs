//! Talking UCI to another program.

mod client;
mod diff;
mod options;
mod process;
mod thinking;

pub use client::Engine;
pub use diff::{Difference, Finding};
pub use thinking::{AnalysisLine, Effort};
