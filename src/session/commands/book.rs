//! `book`.

use std::path::Path;
use std::sync::Arc;

use crate::error::Result;
use crate::ops;
use crate::render::{OnFault, Reporter};
use crate::session::executor::Executor;
use crate::syntax::ast::Expr;
use crate::words::counted;

impl Executor<'_> {
    pub fn book(&mut self, path: Option<&Expr>) -> Result<()> {
        match (path, &self.state.settings.book) {
            (None, Some(book)) => self.say(book.name.clone()),
            (None, None) => self.note("No book is open. book \"repertoire.pgn\" opens one.".into()),
            (Some(word), _) if self.is_own_word(word, "off") => {
                self.state.settings.book = None;
                Ok(())
            }
            (Some(path), _) => {
                let path = self.path(path, "book")?;
                self.open_book(&path)
            }
        }
    }

    fn open_book(&mut self, path: &Path) -> Result<()> {
        let (options, workers) = (self.state.settings.read_options(), self.workers());
        let mut reporter = Reporter::new(self.out, "reading", OnFault::Warn);
        let book = ops::load_book(path, options, &workers, &mut reporter)?;
        reporter.finish()?;
        let size = counted(book.move_count(), "move");
        self.state.settings.book = Some(Arc::new(book));
        let here = self.state.book_moves().unwrap_or_default();
        self.note(format!("{size}. Ask with book_moves, in_book or left_book.\n{here}"))
    }
}
