//! Talking UCI to another program.

mod assessment;
mod client;
mod diff;
mod options;
mod pool;
mod process;
mod score;
mod thinking;

pub use assessment::{Assessment, Breadth, Forecast};
pub use client::{Announcer, Subject, require_real};
pub use diff::{Difference, Finding};
pub use pool::{Engines, no_engine};
pub use process::Program;
pub use score::Score;
pub use thinking::{AnalysisLine, Effort, Question};
