//! Running programs in a session, and taking games to and from it.

use super::{Game, Position};
use crate::Session;
use crate::error::{Error, Result};
use crate::query::{Cell, Value};
use crate::render::{Medium, Output, Sink};
use crate::session::Script;
use crate::source::Source;

impl Session {
    /// Runs statements, and gives what `tura` would print for them: each value, the rows or
    /// matches of a search as a [`Value::Table`], and as [`Value::Text`] whatever else was asked for.
    /// Unless the session is
    /// [sandboxed](Self::sandboxed), a program can read and write files and start other programs.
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
        (self.warnings, self.printed_before_error) = Default::default();
        self.state.settings.trust.check_program(program.len())?;
        let script = Script::inline(Source::new("program", program));
        let mut collector = Collector::new(self.state.settings.trust.output_bytes());
        let outcome = self.execute(&script, &mut collector);
        self.interrupt().clear();
        self.warnings = collector.warnings;
        if let Err(error) = outcome {
            self.printed_before_error = collector.values;
            return Err(error);
        }
        Ok(collector.values)
    }

    /// What the latest [`run`](Self::run) had printed when it failed. It is empty after one that did not.
    ///
    /// ```
    /// let mut session = tura::Session::new();
    /// assert!(session.run("count(moves); Ke2").is_err());
    /// assert_eq!(session.printed_before_error(), [tura::Value::Number(Some(20))]);
    /// ```
    pub fn printed_before_error(&self) -> &[Value] {
        &self.printed_before_error
    }

    /// The warnings of the latest [`run`](Self::run).
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The position on the board.
    pub fn position(&self) -> Position {
        Position(*self.state.position())
    }

    /// A copy of the game on the board.
    pub fn game(&self) -> Game {
        Game::of(self.state.game().clone())
    }

    /// Puts a game on the board, at the end of its main line. `undo` brings the old one back.
    ///
    /// ```
    /// let mut session = tura::Session::new();
    /// session.set_game("1. e4 e5 2. Nf3 *".parse()?);
    /// session.run("back; f4 {the King's Gambit}")?;
    /// assert!(session.game().to_string().ends_with("2. Nf3 (2. f4 {the King's Gambit}) *"));
    /// # Ok::<(), tura::Error>(())
    /// ```
    pub fn set_game(&mut self, game: Game) {
        self.state.set_game(game.tree);
    }
}

/// Keeps what a program prints.
struct Collector {
    values: Vec<Value>,
    warnings: Vec<Error>,
    bytes: usize,
    most_bytes: usize,
}

impl Collector {
    fn new(most_bytes: usize) -> Self {
        Self { values: Vec::new(), warnings: Vec::new(), bytes: 0, most_bytes }
    }
}

impl Sink for Collector {
    fn medium(&self) -> Medium {
        Medium::Values
    }

    fn emit(&mut self, output: Output) -> Result<()> {
        match output {
            Output::Warning(warning) | Output::Fault(warning) => {
                self.bytes += warning.message().len();
                self.warnings.push(warning);
            }
            other => {
                for value in other.into_values().into_iter().map(Value::into_unicode) {
                    self.bytes += size_of::<Value>();
                    self.bytes += match &value {
                        Value::Text(text) => text.len(),
                        Value::Table(table) => {
                            table.rows.len() * table.names.len() * size_of::<Cell>()
                        }
                        _ => 0,
                    };
                    self.values.push(value);
                }
            }
        }
        if self.bytes > self.most_bytes {
            return Err(Error::size_limit("this program prints too much", self.most_bytes));
        }
        Ok(())
    }
}
