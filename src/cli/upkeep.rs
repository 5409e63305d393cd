//! `tura index` and `tura check`.

use std::path::PathBuf;

use super::{App, signals};
use crate::error::Result;
use crate::ops;
use crate::render::{self, OnFault, Output, Reporter, Sink};
use crate::store::{Scan, update_index};
use crate::words::counted;

impl App {
    pub(super) fn index(&mut self, files: &[PathBuf]) -> Result<()> {
        signals::tidy_up_on_termination(signals::Prompt::Absent);
        let options = &self.session.state.settings.read_options();
        for file in files {
            let mut reporter = Reporter::new(&mut self.printer, "indexing", OnFault::Warn);
            let indexed = update_index(file, options, &self.session.workers(), &mut reporter)?;
            reporter.finish()?;
            // A reader that has had enough, such as `head`, must not cost a later file its index.
            self.printer.outlive_reader_if(|| true);
            self.printer.emit(Output::Text(render::index_summary(&indexed)))?;
        }
        Ok(())
    }

    pub(super) fn check(&mut self, files: &[PathBuf]) -> Result<()> {
        let scan = Scan { collection: &self.collection(files)?, workers: &self.session.workers() };
        let mut reporter = Reporter::new(&mut self.printer, "checking", OnFault::ListAll);
        let games = ops::check(scan, &mut reporter)?;
        reporter.finish()?;
        self.printer.emit(Output::Text(format!("{}, no faults", counted(games, "game"))))
    }
}
