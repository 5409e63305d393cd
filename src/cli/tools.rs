//! The subcommands for those who write scripts: `test`, `check`, `fmt` and `parse`.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::args::ParseArgs;
use super::{App, signals};
use crate::error::{Error, Result};
use crate::io::Format;
use crate::ops::ScriptFile;
use crate::render::{OutlineWriter, Output, Sink};
use crate::session::assist::{Document, Explanation};
use crate::session::{Script, TestCounts};
use crate::source::Source;
use crate::syntax::Outline;

impl App {
    pub(super) fn test(&mut self, paths: &[PathBuf]) -> Result<()> {
        signals::tidy_up_on_termination(signals::Prompt::Absent);
        // The exit status must tell of every test, even if nobody reads on.
        self.printer.outlive_reader_if(|| true);
        let mut counts = TestCounts::default();
        for file in paths.iter().flat_map(|path| scripts_in(path)) {
            let script = file.and_then(|file| self.read(&file));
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
            self.status = super::FAILURE;
        }
        self.printer.emit(Output::Text(format!("{passed} passed, {failed} failed")))
    }

    pub(super) fn check_scripts(&mut self, files: &[PathBuf]) -> Result<()> {
        for file in files.iter().flat_map(|path| scripts_in(path)) {
            let faults = file
                .and_then(|file| self.read(&file))
                .and_then(|script| self.document(&script).faults());
            self.report(faults.unwrap_or_else(|unread| vec![unread]))?;
        }
        Ok(())
    }

    pub(super) fn format(&mut self, paths: &[PathBuf], only_checks: bool) -> Result<()> {
        signals::tidy_up_on_termination(signals::Prompt::Absent);
        self.printer.outlive_reader_if(|| true);
        for file in paths.iter().flat_map(|path| scripts_in(path)) {
            let outcome = file.and_then(|file| self.format_file(&file, only_checks));
            self.report(outcome.err())?;
        }
        Ok(())
    }

    fn format_file(&mut self, file: &Path, only_checks: bool) -> Result<()> {
        if Format::of(file).is_some_and(|format| format != Format::Script) {
            let error = Error::value(format!("{} is no script", file.display()));
            return Err(error.with_help("`tura convert` writes games anew"));
        }
        let is_piped = file == Path::new("-");
        let output = (!is_piped && !only_checks).then(|| ScriptFile::at(file)).transpose()?;
        let script = &self.read(file)?;
        let text = match self.document(script).formatted()? {
            Ok(text) => text,
            Err(faults) => return self.report(faults),
        };
        let differs = text != script.source.text();
        match output {
            Some(output) if differs => output.replace(&text),
            None if !only_checks => self.printer.emit(Output::Data(text.into())),
            None if differs => {
                self.status = super::FAILURE;
                self.printer.emit(Output::Text(script.source.name().into()))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn parse(&mut self, ParseArgs { program, rule, json }: &ParseArgs) -> Result<()> {
        let path = Path::new(program);
        let is_file = program == "-"
            || path.is_file()
            || Format::of(path) == Some(Format::Script) && !program.contains(' ');
        let script =
            &if is_file { self.read(path)? } else { Script::inline(Source::new("text", program)) };
        let source = &script.source;
        let (outlines, types) = match rule {
            Some(rule) => (
                vec![Outline::by_rule(rule, source.text()).map_err(|it| it.within(source))?],
                Default::default(),
            ),
            None => {
                let Explanation { outlines, types, syntax_faults, other_faults } =
                    self.document(script).explanation()?;
                self.report(syntax_faults)?;
                other_faults
                    .into_iter()
                    .try_for_each(|it| self.printer.emit(Output::Warning(it)))?;
                (outlines, types)
            }
        };
        let writer = OutlineWriter { source, types: &types };
        outlines.iter().try_for_each(|outline| {
            self.printer.emit(Output::Text(if *json {
                writer.json_line(outline)
            } else {
                writer.drawn(outline)
            }))
        })
    }

    fn read(&self, file: &Path) -> Result<Script> {
        Script::read(file, &self.session.interrupt())
    }

    fn document<'d>(&'d mut self, script: &'d Script) -> Document<'d> {
        Document { session: &mut self.session, script }
    }

    /// The work goes on, unless it has been stopped.
    fn report(&mut self, faults: impl IntoIterator<Item = Error>) -> Result<()> {
        for fault in faults {
            if fault.is_stop() {
                return Err(fault);
            }
            self.status = super::FAILURE;
            self.printer.error(&fault);
        }
        Ok(())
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
