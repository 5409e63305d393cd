//! The facade: statements applied to a board, each of them whole or not at all.

mod caption;
mod commands;
mod current_line;
mod editor;
mod executor;
mod open_games;
mod preview;
mod quiz;
mod script;
mod settings;
mod state;
mod tasks;
#[cfg(test)]
mod tests;
mod topics;
mod transcript;

pub(crate) use commands::vocabulary;
pub(crate) use executor::Flow;
pub(crate) use preview::Preview;
pub(crate) use script::Script;
pub(crate) use state::State;
pub(crate) use tasks::Checking;
pub(crate) use topics::Topic;

use std::ffi::OsStr;
use std::path::Path;

use crate::chess::Tags;
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::pipeline::Workers;
use crate::query::Value;
use crate::render::{Output, Sink};
use crate::source::Source;
use executor::Executor;

/// A board, the game that led to it, and the user's names.
///
/// ```
/// let mut session = tura::Session::new();
/// session.run("e4 e5 Bc4 Nc6 Qh5 Nf6")?;
/// let values = session.run("attackers(f7) & white; which move: mate")?;
/// assert_eq!(values[0].to_string(), "[c4 h5]");
/// assert_eq!(values[1].to_string(), "Qxf7#");
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Default)]
pub struct Session {
    pub(crate) state: State,
    interrupt: Interrupt,
    warnings: Vec<Error>,
}

impl Session {
    /// A session at the starting position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs statements, and gives what `tura` would print for them: each value, and as
    /// [`Value::Text`] whatever else was asked for. A program can read and write files and start an
    /// engine, so run only those that you trust.
    ///
    /// # Errors
    ///
    /// The first statement that fails ends the run. It changes nothing; those before it stand.
    ///
    /// ```
    /// let mut session = tura::Session::new();
    /// let error = session.run("e4; e5 Ke3").unwrap_err();
    /// assert_eq!(error.kind(), tura::ErrorKind::IllegalMove);
    /// assert_eq!(error.location(), Some((1, 8)));
    /// assert_eq!(session.run("ply")?, [tura::Value::Number(Some(1))]);
    /// # Ok::<(), tura::Error>(())
    /// ```
    pub fn run(&mut self, program: &str) -> Result<Vec<Value>, Error> {
        let script = Script::inline(Source::new("program", program));
        let mut outputs = Vec::new();
        let outcome = self.execute(&script, &mut outputs);
        self.interrupt.clear();
        self.warnings.clear();
        let mut values = Vec::new();
        for output in outputs {
            match output {
                Output::Warning(warning) | Output::Fault(warning) => self.warnings.push(warning),
                other => values.extend(other.into_values()),
            }
        }
        outcome.map(|_| values)
    }

    /// The warnings of the latest [`run`](Self::run).
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The position on the board, as FEN.
    pub fn fen(&self) -> String {
        self.state.position().fen()
    }

    /// A handle with which another thread can stop a [`run`](Self::run).
    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    pub(crate) fn execute(&mut self, script: &Script, out: &mut dyn Sink) -> Result<Flow> {
        crate::with_deep_stack(|| self.executor(script, out).program())
    }

    /// Runs a command that the command line stands for. `origin` names it in an error.
    pub(crate) fn run_command(
        &mut self,
        origin: &str,
        command: &str,
        arguments: &[&OsStr],
        out: &mut dyn Sink,
    ) -> Result<()> {
        let quoted = |word: &&OsStr| format!(" \"{}\"", Tags::escape(&word.to_string_lossy()));
        let statement = command.to_owned() + &arguments.iter().map(quoted).collect::<String>();
        self.execute(&Script::inline(Source::new(origin, statement)), out).map(drop)
    }

    /// The board stands at the game's end, unless that would give away the solution of a study.
    pub(crate) fn open_at_first_game(&mut self, path: &Path, out: &mut dyn Sink) -> Result<()> {
        self.run_command("tura", "open", &[path.as_os_str()], out)?;
        let script = Script::inline(Source::new("tura", ""));
        crate::with_deep_stack(|| self.executor(&script, out).put_first_game_on_board())
    }

    fn executor<'e>(&'e mut self, script: &'e Script, out: &'e mut dyn Sink) -> Executor<'e> {
        Executor::new(&mut self.state, &self.interrupt, script, out)
    }

    pub(crate) fn workers(&self) -> Workers {
        self.state.settings.workers(&self.interrupt)
    }
}
