//! Each subcommand's arguments, handed to the session.

use std::path::{Path, PathBuf};

use same_file::Handle;

use super::App;
use super::args::{Command, FindArgs, GameFiles, TaskFile};
use crate::error::{Error, Result};
use crate::search::Select;
use crate::session::{Checking, Conversion, Find, Script, Strictness};
use crate::syntax::Task;

impl App {
    pub(super) fn subcommand(&mut self, command: &Command) -> Result<()> {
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
