//! The statements that have succeeded, kept so that `save` can write them as a script.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::host;
use crate::source::{Place, Source};
use crate::syntax::{SESSION_HEADING, text_literal};

#[derive(Default)]
pub struct Transcript {
    statements: Vec<Recorded>,
    /// Where statements name files, and which. A path in a script is relative to the script.
    paths: BTreeMap<(usize, usize), (Place, PathBuf)>,
}

struct Recorded {
    statement: Place,
    /// What a script needs after it, and the prompt did not.
    ending: &'static str,
}

/// It orders the places of one source.
fn key(source: &Arc<Source>, offset: usize) -> (usize, usize) {
    (Arc::as_ptr(source).addr(), offset)
}

impl Transcript {
    pub fn len(&self) -> usize {
        self.statements.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.statements.truncate(len);
    }

    pub fn record(&mut self, statement: Place, ending: &'static str) {
        self.statements.push(Recorded { statement, ending });
    }

    pub fn record_path(&mut self, written: Place, path: PathBuf) {
        self.paths.insert(key(&written.source, written.span.start), (written, path));
    }

    /// For what came about otherwise than by a statement that could be run again.
    pub fn record_text(&mut self, text: String) {
        let span = (0..text.len()).into();
        self.record(Place { source: Source::new("session", text), span }, "");
    }

    pub fn script(&self, destination: &Path) -> String {
        let absolute = |path: &Path| host::absolute(path).unwrap_or_else(|_| path.into());
        let folder = absolute(destination).with_file_name("");
        let mut script = format!("{SESSION_HEADING}\n");
        for Recorded { statement: Place { source, span }, ending } in &self.statements {
            let mut from = span.start;
            for (_, (written, path)) in self.paths.range(key(source, from)..key(source, span.end)) {
                let path = absolute(path);
                let shown = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy();
                script += &source.text()[from..written.span.start];
                script += &text_literal(&shown);
                from = written.span.end;
            }
            script += &format!("{}{ending}\n", source.text()[from..span.end].trim_end());
        }
        script
    }
}
