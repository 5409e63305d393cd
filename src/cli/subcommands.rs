//! Which subcommand does what, the files that it reads, and the two small ones: `index` and `check`.

use std::path::PathBuf;

use clap::CommandFactory;
use same_file::Handle;

use super::args::{Cli, Command, TaskFile};
use super::{App, signals};
use crate::error::{Error, Result};
use crate::host::with_deep_stack;
use crate::io::{self, Format};
use crate::ops::{self, Grouping};
use crate::render::{self, OnFault, Output, Reporter, Sink};
use crate::session::{Checking, Script};
use crate::store::{Collection, Scan, update_index};
use crate::syntax::Task;
use crate::words::{counted, quoted};

impl App {
    pub(super) fn subcommand(&mut self, command: &Command) -> Result<()> {
        match command {
            // Nothing nests in a task's input, and a new thread would be a good part of its time.
            Command::Replay { .. } | Command::Knights(_) | Command::Verdict(_) => {
                self.dispatch(command)
            }
            _ => with_deep_stack(|| self.dispatch(command)),
        }
    }

    fn dispatch(&mut self, command: &Command) -> Result<()> {
        match command {
            Command::Replay { input, unchecked: true } => {
                self.task(Task::Replay, Checking::Unchecked, input)
            }
            Command::Replay { input, unchecked: false } => {
                self.task(Task::Replay, Checking::Rules, input)
            }
            Command::Knights(input) => self.task(Task::Knights, Checking::Rules, input),
            Command::Verdict(input) => self.task(Task::Verdict, Checking::Rules, input),
            Command::Find(args) => self.find(args),
            Command::Table(args) => self.table(args),
            Command::Tally(args) => self.group("tally", args, Grouping::tally),
            Command::Stats(args) => self.group("stats", args, Grouping::stats),
            Command::Explore(args) => self.explore(args),
            Command::Crosstable(args) => self.crosstable(args),
            Command::Index { files } => self.index(files),
            Command::Check { files } => self.check(files),
            Command::Test { paths } => self.test(paths),
            Command::Fmt { paths, check } => self.format(paths, *check),
            Command::Parse(args) => self.parse(args),
            Command::Lsp { .. } => crate::lsp::serve(&mut self.session),
            Command::Solve(args) => self.solve(args),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "tura", &mut script);
                self.printer.emit(Output::Data(script))
            }
            Command::Man { page } => self.printer.emit(Output::Data(man_page(page.as_deref())?)),
            Command::Convert(args) => self.convert(args),
            Command::Merge(args) => self.merge(args),
            Command::Annotate(args) => self.annotate(args),
        }
    }

    fn task(&mut self, task: Task, checking: Checking, input: &TaskFile) -> Result<()> {
        self.session.task(
            task,
            checking,
            &Script::read(&input.file, &self.session.interrupt())?,
            &mut self.printer,
        )
    }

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
        let is_script = |file: &PathBuf| Format::of(file) == Some(Format::Script) || file.is_dir();
        let (scripts, files): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_script);
        self.check_scripts(&scripts)?;
        if files.is_empty() {
            return Ok(());
        }
        let scan = Scan { collection: &self.collection(&files)?, workers: &self.session.workers() };
        let mut reporter = Reporter::new(&mut self.printer, "checking", OnFault::ListAll);
        let games = ops::check(scan, &mut reporter)?;
        reporter.finish()?;
        self.printer.emit(Output::Text(format!("{}, no faults", counted(games, "game"))))
    }

    pub(super) fn collection(&self, files: &[PathBuf]) -> Result<Collection> {
        refuse_output_as_input(files)?;
        let options = self.session.state.settings.read_options();
        Collection::indexed(files, options, &self.session.interrupt())
    }
}

fn man_page(subcommand: Option<&str>) -> Result<Vec<u8>> {
    let mut whole = Cli::command().disable_help_subcommand(true);
    whole.build();
    let unknown = |name| Error::value(format!("there is no subcommand {}", quoted(name)));
    let command = subcommand
        .map_or(Ok(&whole), |name| whole.find_subcommand(name).ok_or_else(|| unknown(name)))?;
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).render(&mut page).map_err(Error::output)?;
    Ok(page)
}

/// Refuses `tura find … a.pgn >> a.pgn`, which would feed on its own output.
pub(super) fn refuse_output_as_input(files: &[PathBuf]) -> Result<()> {
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|about| about.is_file());
    let Some(output) = Handle::stdout().ok().filter(is_file) else { return Ok(()) };
    match io::find_among(&output, files) {
        Some(path) => {
            Err(Error::value(format!("{} is both an input and the output", path.display())))
        }
        None => Ok(()),
    }
}
