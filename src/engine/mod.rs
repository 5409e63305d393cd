//! Talking UCI to another program.

mod assessment;
mod client;
mod diff;
mod options;
mod pool;
mod process;
mod thinking;

pub use assessment::{Assessment, MultiPv, ScoredLine};
pub use client::{Announcer, EnginePosition, require_real};
pub use diff::{DiffOutcome, Difference, Finding};
pub use options::EngineOption;
pub use pool::{Engine, no_engine};
pub use process::Program;
pub use thinking::{AnalysisLine, Effort, SearchRequest};
