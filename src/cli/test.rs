//! `tura test`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use walkdir::{DirEntry, WalkDir};

use super::{App, signals};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::render::{Output, Sink};
use crate::session::{Script, TestCounts};

impl App {
    pub(super) fn test(&mut self, paths: &[PathBuf]) -> Result<()> {
        signals::tidy_up_on_termination(signals::Prompt::Absent);
        // The exit status must tell of every test, even if nobody reads on.
        self.printer.outlive_reader_if(|| true);
        let mut counts = TestCounts::default();
        for file in paths.iter().flat_map(|path| scripts_in(path)) {
            let script = file.and_then(|file| Script::read(&file, &self.session.interrupt()));
            let outcome =
                script.and_then(|it| self.session.test(&it, &mut counts, &mut self.printer));
            counts.note_failure(outcome, &mut self.printer)?;
        }
        let TestCounts { passed, failed } = counts;
        if passed + failed == 0 {
            let warning =
                Error::value("there are no tests here").with_help("write `test \"name\" do … end`");
            self.printer.emit(Output::Warning(warning))?;
        }
        if failed > 0 {
            self.status = ExitCode::FAILURE;
        }
        self.printer.emit(Output::Text(format!("{passed} passed, {failed} failed")))
    }
}

/// Those of a folder and the folders in it, by name and without the hidden ones; or else the file itself.
fn scripts_in(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    let script = |entry: walkdir::Result<DirEntry>| match entry.map(DirEntry::into_path) {
        Ok(file) => {
            (Format::of(&file) == Some(Format::Script) && file.is_file()).then_some(Ok(file))
        }
        Err(cause) => Some(Err(Error::file("search", path, &cause.into()))),
    };
    entries.filter_entry(is_shown).filter_map(script).collect()
}
