//! The statements that have succeeded, kept so that `save` can write them as a script.

use std::path::{self, Path, PathBuf};

use crate::source::{Place, Source, Span};
use crate::syntax::text_literal;

pub const HEADING: &str = "# A saved tura session.";

#[derive(Default)]
pub struct Transcript(Vec<Recorded>);

struct Recorded {
    statement: Place,
    /// Where it names a file, and which. A path in a script is relative to the script.
    paths: Vec<(Span, PathBuf)>,
    /// What a script needs after it, and the prompt did not.
    ending: &'static str,
}

impl Transcript {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn record(&mut self, statement: Place, paths: Vec<(Span, PathBuf)>, ending: &'static str) {
        self.0.push(Recorded { statement, paths, ending });
    }

    /// For what came about otherwise than by a statement that could be run again.
    pub fn record_text(&mut self, text: String) {
        let span = (0..text.len()).into();
        self.record(Place { source: Source::new("session", text), span }, Vec::new(), "");
    }

    pub fn script(&self, destination: &Path) -> String {
        let absolute = |path: &Path| path::absolute(path).unwrap_or_else(|_| path.into());
        let folder = absolute(destination).with_file_name("");
        let mut script = format!("{HEADING}\n");
        for Recorded { statement: Place { source, span }, paths, ending } in &self.0 {
            let mut from = span.start;
            for (written, path) in paths {
                let path = absolute(path);
                let shown = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy();
                script += &source.text()[from..written.start];
                script += &text_literal(&shown);
                from = written.end;
            }
            script += &format!("{}{ending}\n", source.text()[from..span.end].trim_end());
        }
        script
    }
}
