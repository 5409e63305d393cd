//! Which subcommand does what.

use clap::CommandFactory;

use super::App;
use super::args::{Cli, Command, TaskFile};
use crate::error::{Error, Result};
use crate::ops::Grouping;
use crate::pipeline::with_deep_stack;
use crate::render::{Output, Sink};
use crate::session::{Checking, Script};
use crate::syntax::Task;
use crate::words::quoted;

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
            Command::Index { files } => self.index(files),
            Command::Check { files } => self.check(files),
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
