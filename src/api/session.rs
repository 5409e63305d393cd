//! Running programs in a session, and taking games to and from it.

use super::{Diagram, Game, Node, Position, Progress};
use crate::Session;
use crate::error::{Error, Result};
use crate::query::{Cell, Value};
use crate::render::{self, Medium, Meter, Sink};
use crate::session::Script;
use crate::source::Source;
use crate::words::printable;

/// What a statement has to show, for [`Session::run_showing`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Output {
    /// The value of an expression, and the board that it was asked of.
    Answer(Value, Diagram),
    /// Values for one line, a table, or any other text that was asked for.
    Print(Vec<Value>),
    /// As `show` draws it.
    Board(Diagram),
    /// What the prompt would say, and a script would not.
    Note(String),
    /// What stops no work.
    Warning(Error),
}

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
        let (mut values, mut warnings) = (Vec::new(), Vec::new());
        let outcome = self.run_showing(program, &Progress::default(), |output| match output {
            Output::Answer(value, _) => values.push(value),
            Output::Print(printed) => values.extend(printed),
            Output::Board(diagram) => values.push(Value::Text(diagram.to_string())),
            Output::Note(_) => {}
            Output::Warning(warning) => warnings.push(warning),
        });
        (self.warnings, self.printed_before_error) = (warnings, Vec::new());
        if let Err(error) = outcome {
            self.printed_before_error = values;
            return Err(error);
        }
        Ok(values)
    }

    /// As [`run`](Self::run), for a front end: it hands `show` each output as it comes, and keeps none.
    ///
    /// # Errors
    ///
    /// As `run`.
    pub fn run_showing(
        &mut self,
        program: &str,
        progress: &Progress,
        show: impl FnMut(Output) + Send,
    ) -> Result<(), Error> {
        self.showing(program, progress, show, |session, out| {
            session.execute(&Script::inline(Source::new("program", program)), out).map(drop)
        })
    }

    /// The value of one expression, where the board stands. Here `e4` is a square, and not a move.
    ///
    /// ```
    /// use tura::{Session, Value};
    ///
    /// let mut session = Session::new();
    /// session.define("who", Value::Text("O'Kelly \"Alberic\"".into()))?;
    /// assert_eq!(session.ask("who contains \"kelly\"")?, Value::Truth(true));
    /// # Ok::<(), tura::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If it does not parse, has a wrong name or type, or cannot be worked out.
    pub fn ask(&mut self, expression: &str) -> Result<Value, Error> {
        let mut warnings = Vec::new();
        let keep = |output| {
            if let Output::Warning(warning) = output {
                warnings.push(warning);
            }
        };
        let outcome = self.showing(expression, &Progress::default(), keep, |session, out| {
            session.evaluate(expression, out)
        });
        self.warnings = warnings;
        outcome.map(Value::into_unicode)
    }

    /// Does as `let` does, with a value that is never read as the language.
    ///
    /// # Errors
    ///
    /// If the word cannot be a name, or the value is moves or a table.
    pub fn define(&mut self, name: &str, value: Value) -> Result<(), Error> {
        self.state.name_value(name, value)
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

    /// The warnings of the latest [`run`](Self::run) or [`ask`](Self::ask).
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The position on the board.
    pub fn position(&self) -> Position {
        Position(*self.state.position())
    }

    /// The board, as `show` would draw it.
    pub fn diagram(&self) -> Diagram {
        Diagram(self.state.diagram())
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

    /// As [`set_game`](Self::set_game), with a copy of the node's game and the board at the node.
    pub fn set_node(&mut self, node: Node) {
        self.state.set_game(node.game.tree.clone());
        self.state.go_to(node.id);
    }

    fn showing<T>(
        &mut self,
        text: &str,
        progress: &Progress,
        show: impl FnMut(Output) + Send,
        work: impl FnOnce(&mut Self, &mut dyn Sink) -> Result<T>,
    ) -> Result<T> {
        let trust = self.state.settings.trust;
        trust.check_program(text.len())?;
        let most_bytes = trust.output_bytes();
        let outcome = work(self, &mut Relay { show, progress, bytes: 0, most_bytes });
        self.interrupt().clear();
        outcome
    }
}

/// Passes on what a program prints.
struct Relay<'r, S> {
    show: S,
    progress: &'r Progress,
    bytes: usize,
    most_bytes: usize,
}

impl<S: FnMut(Output) + Send> Sink for Relay<'_, S> {
    fn medium(&self) -> Medium {
        Medium::Values
    }

    fn meter(&mut self, label: &str) -> Box<dyn Meter> {
        self.progress.meter(label)
    }

    fn emit(&mut self, output: render::Output) -> Result<()> {
        let output = Output::of(output);
        self.bytes += output.bytes();
        (self.show)(output);
        if self.bytes > self.most_bytes {
            return Err(Error::size_limit("this program prints too much", self.most_bytes));
        }
        Ok(())
    }
}

impl Output {
    fn of(output: render::Output) -> Self {
        use render::Output as Inner;
        match output {
            Inner::Answer(value, _, diagram) => {
                Self::Answer(value.into_unicode(), Diagram(diagram))
            }
            Inner::Board(diagram) => Self::Board(Diagram(diagram)),
            Inner::Note(note) => Self::Note(printable(&note).into()),
            Inner::Remark(remark) => Self::Warning(Error::value(remark)),
            Inner::Warning(warning) | Inner::Fault(warning) => Self::Warning(warning),
            other => {
                Self::Print(other.into_values().into_iter().map(Value::into_unicode).collect())
            }
        }
    }

    /// About what [`Session::run`] keeps of it.
    fn bytes(&self) -> usize {
        let of_value = |value: &Value| {
            size_of::<Value>()
                + match value {
                    Value::Text(text) => text.len(),
                    Value::Table(table) => table.rows.len() * table.names.len() * size_of::<Cell>(),
                    _ => 0,
                }
        };
        match self {
            Self::Answer(value, _) => of_value(value),
            Self::Print(values) => values.iter().map(of_value).sum(),
            Self::Board(diagram) => of_value(&Value::Text(diagram.to_string())),
            Self::Note(_) => 0,
            Self::Warning(warning) => warning.message().len(),
        }
    }
}
