//! The facade: statements applied to a board, each of them whole or not at all.

pub(crate) mod assist;
mod commands;
mod help;
pub mod prompt;
mod run;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use commands::Command;
pub(crate) use help::topics::Topic;
pub(crate) use help::vocabulary;
pub(crate) use run::Flow;
pub(crate) use run::inspection::Inspection;
pub(crate) use run::script::{Script, path_from};
pub(crate) use run::tasks::Checking;
pub(crate) use run::testing::TestCounts;
pub(crate) use state::settings::Settings;
pub(crate) use state::{State, turn_prompt};

use std::ffi::OsStr;
use std::fmt;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::host::with_deep_stack;
use crate::interrupt::Interrupt;
use crate::pipeline::Workers;
use crate::query::{Environment, Sourced, Value};
use crate::render::Sink;
use crate::source::Source;
use crate::syntax::text_literal;
use crate::trust::Trust;
use run::Executor;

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
    pub(crate) time_limit: Option<Duration>,
    /// Those of the latest run.
    pub(crate) warnings: Vec<Error>,
    pub(crate) printed_before_error: Vec<Value>,
}

impl Session {
    /// A session at the starting position.
    pub fn new() -> Self {
        Self::default()
    }

    /// A session for programs that nobody has read, such as those sent to a bot. It touches no file
    /// and starts no program, works on one thread, and has tighter limits on text and output.
    ///
    /// Give it a time limit too, which also bounds the memory that one run can fill. What a session
    /// can undo grows from run to run, so make one for each stranger, and do not keep it long.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tura::{ErrorKind, Session};
    ///
    /// let mut session = Session::sandboxed().with_time_limit(Duration::from_millis(500));
    /// assert_eq!(session.run("save \"game.pgn\"").unwrap_err().kind(), ErrorKind::Forbidden);
    /// assert_eq!(session.run("perft 20").unwrap_err().kind(), ErrorKind::TimedOut);
    /// ```
    pub fn sandboxed() -> Self {
        let mut session = Self::new().with_threads(NonZeroUsize::MIN);
        session.state.settings.trust = Trust::Sandboxed;
        session
    }

    /// Makes each [`run`](Self::run) fail with [`ErrorKind::TimedOut`](crate::ErrorKind) after this time.
    #[must_use]
    pub fn with_time_limit(self, time: Duration) -> Self {
        Self { time_limit: Some(time), ..self }
    }

    /// Has searches, `solve` and `perft` use so many threads, instead of one for each core.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.state.settings.threads = Some(threads);
        self
    }

    /// Has this handle stop a [`run`](Self::run), in place of the session's own.
    #[must_use]
    pub fn with_interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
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
        let interrupt = &self.timed_interrupt();
        with_deep_stack(|| Executor::new(&mut self.state, interrupt, script, out).program())
    }

    /// The value of a text that is one expression.
    pub(crate) fn evaluate(&mut self, expression: &str, out: &mut dyn Sink) -> Result<Value> {
        let interrupt = &self.timed_interrupt();
        with_deep_stack(|| {
            let Sourced { expr, source } = Sourced::parse("expression", expression)?;
            let script = Script::inline(Arc::clone(&source));
            let value = Executor::new(&mut self.state, interrupt, &script, out).value(&expr);
            value.map_err(|error| error.in_whole(&source))
        })
    }

    /// Its time counts from now.
    fn timed_interrupt(&self) -> Interrupt {
        match self.time_limit {
            Some(time) => self.interrupt.nested(Some(time)),
            None => self.interrupt.clone(),
        }
    }

    pub(crate) fn environment(&self) -> Environment<'_> {
        self.state.environment(&self.interrupt)
    }

    /// Runs a command that the command line stands for. `origin` names it in an error.
    pub(crate) fn run_command(
        &mut self,
        origin: &str,
        command: &str,
        arguments: &[&OsStr],
        out: &mut dyn Sink,
    ) -> Result<()> {
        let quoted = |word: &&OsStr| format!(" {}", text_literal(&word.to_string_lossy()));
        let statement = command.to_owned() + &arguments.iter().map(quoted).collect::<String>();
        self.execute(&Script::inline(Source::new(origin, statement)), out).map(drop)
    }

    /// The board stands at the game's end, unless that would give away the solution of a study.
    pub(crate) fn open_at_first_game(&mut self, path: &Path, out: &mut dyn Sink) -> Result<()> {
        self.run_command("tura", "open", &[path.as_os_str()], out)?;
        let script = Script::inline(Source::new("tura", ""));
        with_deep_stack(|| commands::put_first_game_on_board(&mut self.executor(&script, out)))
    }

    fn executor<'e>(&'e mut self, script: &'e Script, out: &'e mut dyn Sink) -> Executor<'e> {
        Executor::new(&mut self.state, &self.interrupt, script, out)
    }

    pub(crate) fn workers(&self) -> Workers {
        self.state.settings.workers(&self.interrupt)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("fen", &self.fen()).finish_non_exhaustive()
    }
}
