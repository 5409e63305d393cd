//! Help with a line that is still being typed: completion, colour and hints. It knows no terminal.

mod complete;
mod document;
mod highlight;
mod hint;
mod paths;
mod preview;

pub use complete::{Completion, spellings};
pub use document::{Document, Explanation};
pub use highlight::Highlight;

use std::path::Path;

use super::Session;
use crate::host::with_deep_stack;
use crate::syntax::{Unfinished, unfinished};
use preview::Preview;

/// It leaves the session as it found it.
pub struct Assistant<'s> {
    session: &'s mut Session,
    /// The hint and the colours of one keystroke share a preview.
    latest: Option<(String, Preview)>,
    /// Otherwise no move is offered.
    knows_board: bool,
    /// Where paths begin.
    folder: &'s Path,
}

impl<'s> Assistant<'s> {
    pub fn new(session: &'s mut Session) -> Self {
        Self { session, latest: None, knows_board: true, folder: Path::new("") }
    }

    /// For running a line, after which no preview holds.
    pub fn session(&mut self) -> &mut Session {
        self.latest = None;
        self.session
    }

    pub fn unfinished(&self, text: &str) -> Option<Unfinished> {
        let names = &self.session.state.names;
        with_deep_stack(|| unfinished(text, |word| names.contains(word)))
    }

    /// Whether the input goes on after this text and a line break. Blank lines are a way out.
    pub fn goes_on(&self, text: &str) -> bool {
        let blank_lines = text[text.trim_end().len()..].matches('\n').count();
        self.unfinished(text).is_some_and(|open| blank_lines < open.blank_lines())
    }

    fn preview(&mut self, text: &str) -> Preview {
        self.latest.take_if(|(previewed, _)| previewed != text);
        self.latest.get_or_insert_with(|| (text.into(), self.session.preview(text))).1.clone()
    }
}
