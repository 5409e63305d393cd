//! Each subcommand's arguments, handed to the session.

use std::path::{Path, PathBuf};

use clap::CommandFactory;
use same_file::Handle;

use super::App;
use super::args::{Cli, Command, FindArgs, GameFiles, TaskFile};
use crate::error::{Error, Result};
use crate::render::{Output, Sink};
use crate::search::Select;
use crate::session::{Checking, Conversion, Find, Script, Strictness};
use crate::syntax::Task;
use crate::with_deep_stack;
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
            Command::Tally { value, condition, games } => {
                let strictness = self.prepare(games)?;
                self.session.tally(
                    value,
                    condition.as_deref(),
                    &games.files,
                    strictness,
                    &mut self.printer,
                )
            }
            Command::Check { files } => self.session.check(inputs(files)?, &mut self.printer),
            Command::Solve { stipulation, file } => {
                inputs(std::slice::from_ref(file))?;
                self.session.solve_file(*stipulation, file, &mut self.printer)
            }
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Cli::command(), "tura", &mut script);
                self.printer.emit(Output::Data(script))
            }
            Command::Man { page } => self.printer.emit(Output::Data(man_page(page.as_deref())?)),
            Command::Convert { files, to, letters, game } => {
                let conversion =
                    Conversion { files: inputs(files)?, form: *to, letters: *letters, only: *game };
                self.session.convert(&conversion, &mut self.printer)
            }
        }
    }

    fn task(&mut self, task: Task, checking: Checking, input: &TaskFile) -> Result<()> {
        self.session.task(task, checking, &Script::read(&input.file)?, &mut self.printer)
    }

    fn find(&mut self, args: &FindArgs) -> Result<()> {
        let find = Find {
            strictness: self.prepare(&args.games)?,
            condition: &args.condition,
            files: &args.games.files,
            format: (!args.count).then_some(args.format),
            columns: &args.columns,
            sort: args.sort.as_deref(),
            select: if args.all { Select::All } else { Select::One },
            limit: args.limit,
        };
        self.session.find(&find, &mut self.printer)
    }

    fn prepare(&mut self, games: &GameFiles) -> Result<Strictness> {
        inputs(&games.files)?;
        for path in &games.scripts {
            self.session.execute(&Script::read(path)?, &mut self.printer)?;
        }
        Ok(if games.strict { Strictness::Strict } else { Strictness::Lenient })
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
fn inputs(files: &[PathBuf]) -> Result<&[PathBuf]> {
    let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|about| about.is_file());
    let Some(output) = Handle::stdout().ok().filter(is_file) else { return Ok(files) };
    let handle = |path: &Path| match path.to_str() {
        Some("-") => Handle::stdin().ok(),
        _ => path.is_file().then(|| Handle::from_path(path).ok())?,
    };
    match files.iter().find(|path| handle(path).as_ref() == Some(&output)) {
        Some(path) => {
            Err(Error::value(format!("{} is both an input and the output", path.display())))
        }
        None => Ok(files),
    }
}
