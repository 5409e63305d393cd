//! What to suggest to a person once a pass over game files has given its results.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::pgn::ReadOptions;
use crate::words::on_one_line;

/// Work that takes longer than this is worth an index.
const SLOW: Duration = Duration::from_secs(1);

pub(super) struct Advice {
    began: Instant,
    /// The files that were read through for want of an index.
    pub unindexed: Vec<(PathBuf, ReadOptions)>,
    pub passed_over_variations: bool,
    pub found_no_evaluations: bool,
}

impl Advice {
    /// The work's time counts from now.
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            unindexed: Vec::new(),
            passed_over_variations: false,
            found_no_evaluations: false,
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.to_index());
        if self.passed_over_variations {
            lines.push(
                "Variations were passed over. `variations on`, or --variations, searches them."
                    .into(),
            );
        }
        if self.found_no_evaluations {
            lines.push("None of these games has evaluations. `tura annotate` adds them.".into());
        }
        lines
    }

    fn to_index(&self) -> Option<String> {
        let (first, options) = self.unindexed.first().filter(|_| self.began.elapsed() > SLOW)?;
        let others = if self.unindexed.len() > 1 { " …" } else { "" };
        let proviso = if *options == ReadOptions::default() {
            ""
        } else {
            ", given the same encoding and notation"
        };
        Some(format!(
            "An index makes most searches much faster. `tura index {}{others}` builds it{proviso}.",
            on_one_line(&first.to_string_lossy())
        ))
    }
}
