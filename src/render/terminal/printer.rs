//! Writing a session's output to standard output and standard error.

use std::cell::LazyCell;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use annotate_snippets::Level;
use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, WeakProgressBar};
use terminal_size::{Height, Width, terminal_size_of};

use super::meter::Bar;
use crate::chess::{BitBoard, Notation};
use crate::engine::Announcer;
use crate::error::{Error, ErrorKind, Result};
use crate::query::Value;
use crate::render::output::Unwatched;
use crate::render::table::layout::Screen;
use crate::render::table::rows::{Content, json_line};
use crate::render::{Console, Diagram, Medium, Meter, Output, Sink, Theme, diagnostic};
use crate::undecoded;
use crate::words::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Gets only values and what was asked for.
    Script,
    /// Gets boards and notes too.
    Person,
}

pub struct Printer {
    pub audience: Audience,
    /// Whether work goes on when nobody reads the output any more. It is asked only then.
    outlives_reader: LazyCell<bool, Box<dyn FnOnce() -> bool + Send>>,
    pub console: Option<Arc<dyn Console>>,
    json: bool,
    theme: Theme,
    error_theme: Theme,
    /// The prompt draws the board again only when it differs from this.
    last_drawn: Option<Diagram>,
    /// It is taken off the screen while something else is written.
    bar: WeakProgressBar,
    /// What the latest error or warning has suggested, for the prompt's history.
    pub retry: Option<String>,
}

impl Printer {
    pub fn new(color: ColorChoice, ascii: bool) -> Self {
        color.write_global();
        let theme = |choice| Theme { color: choice != ColorChoice::Never, ascii };
        Self {
            audience: Audience::Script,
            outlives_reader: LazyCell::new(Box::new(|| false)),
            console: None,
            json: false,
            theme: theme(AutoStream::choice(&io::stdout())),
            error_theme: theme(AutoStream::choice(&io::stderr())),
            last_drawn: None,
            bar: WeakProgressBar::new(),
            retry: None,
        }
    }

    #[must_use]
    pub fn with_json(self, json: bool) -> Self {
        Self { json, ..self }
    }

    pub fn outlive_reader_if(&mut self, has_more_to_do: impl FnOnce() -> bool + Send + 'static) {
        self.outlives_reader = LazyCell::new(Box::new(has_more_to_do));
    }

    pub fn theme(&self) -> Theme {
        self.theme
    }

    pub fn error(&mut self, error: &Error) {
        self.complain(error, Level::ERROR);
    }

    fn complain(&mut self, error: &Error, level: Level<'static>) {
        self.retry = error.retry().map(String::from);
        let text = diagnostic::render(error, level, self.error_theme);
        // With standard error gone, there is nowhere left to say so.
        let _ = writeln!(AutoStream::always_ansi(io::stderr().lock()), "{text}");
    }

    /// Takes a board as seen, so that only a change to it is drawn.
    pub fn assume_drawn(&mut self, diagram: Diagram) {
        self.last_drawn = Some(diagram);
    }

    pub fn draw_if_changed(&mut self, diagram: Diagram, caption: &str) -> Result<()> {
        if self.is_interactive() && self.last_drawn.as_ref() != Some(&diagram) {
            self.draw(diagram, caption)
        } else {
            Ok(())
        }
    }

    fn draw(&mut self, diagram: Diagram, caption: &str) -> Result<()> {
        self.assume_drawn(diagram.clone().marking(BitBoard::EMPTY));
        // A caption that is cut ends in three dots.
        let columns = match self.medium() {
            Medium::Screen(screen) if self.is_interactive() => screen.columns.saturating_sub(3),
            _ => Diagram::FULL_WIDTH,
        };
        if self.json {
            self.text(&diagram.draw(Theme::PLAIN, caption, columns))
        } else {
            write_line(&diagram.draw(self.theme, caption, columns))
        }
    }

    pub fn note(&self, note: &str) -> Result<()> {
        if self.is_interactive() && !note.is_empty() { self.text(note) } else { Ok(()) }
    }

    fn is_interactive(&self) -> bool {
        self.audience == Audience::Person && !self.json
    }

    fn text(&self, text: &str) -> Result<()> {
        if self.json { write_line(&json_line(&text.into())) } else { write_line(&printable(text)) }
    }

    fn values(&self, values: &[Value], notation: Notation) -> Result<()> {
        if self.json {
            return values.iter().try_for_each(|value| write_line(&json_line(&value.json())));
        }
        self.text(&values.iter().map(|value| value.shown(notation)).collect::<Vec<_>>().join(" "))
    }

    fn show(&mut self, output: Output) -> Result<()> {
        let is_interactive = self.is_interactive();
        match output {
            Output::Answer(value @ Value::Squares(squares), _, diagram)
                if is_interactive && squares.bits() != 0 =>
            {
                self.draw(diagram.marking(squares.0), &value.to_string())
            }
            Output::Answer(Value::Moves(moves), ..) if is_interactive && moves.list.is_empty() => {
                self.text("(no moves)")
            }
            Output::Answer(value, notation, _) => self.values(&[value], notation),
            Output::Print(values, notation) => self.values(&values, notation),
            Output::Text(text) => self.text(&text),
            Output::Data(bytes) if io::stdout().is_terminal() => {
                undecoded::text_of(&bytes).lines().try_for_each(|line| write_line(&printable(line)))
            }
            Output::Styled(text) => write_line(&text),
            Output::Grid(_) => unreachable!("a terminal is no window"),
            Output::Table(table) => self.values(&[Value::Table(Box::new(table))], Notation::SAN),
            Output::Data(bytes) => io::stdout().write_all(&bytes).map_err(Error::output),
            Output::Fault(fault) => {
                self.error(&fault);
                Ok(())
            }
            Output::Board(diagram) => self.draw(diagram, ""),
            Output::Note(note) => self.note(&note),
            Output::Remark(remark) => {
                let _ = writeln!(io::stderr(), "{}", printable(&remark));
                Ok(())
            }
            Output::Warning(warning) => {
                self.complain(&warning, Level::WARNING);
                Ok(())
            }
        }
    }
}

impl Screen {
    /// That of standard output.
    pub fn of_terminal(theme: Theme) -> Self {
        const USUAL_SIZE: (Width, Height) = (Width(80), Height(24));
        let (Width(columns), Height(rows)) = terminal_size_of(io::stdout()).unwrap_or(USUAL_SIZE);
        Self { columns: columns.into(), rows: rows.into(), theme }
    }
}

fn write_line(line: &str) -> Result<()> {
    let mut stdout = AutoStream::always_ansi(io::stdout().lock());
    stdout.write_all(format!("{line}\n").as_bytes()).map_err(Error::output)
}

impl Sink for Printer {
    fn shows_notes(&self) -> bool {
        self.is_interactive()
    }

    fn emit(&mut self, output: Output) -> Result<()> {
        let outcome = match self.bar.upgrade() {
            Some(bar) => bar.suspend(|| self.show(output)),
            None => self.show(output),
        };
        match outcome {
            Err(error) if error.kind() == ErrorKind::OutputClosed && *self.outlives_reader => {
                Ok(())
            }
            outcome => outcome,
        }
    }

    fn medium(&self) -> Medium {
        if self.json {
            return Medium::Json;
        }
        if !io::stdout().is_terminal() {
            return Medium::Pipe;
        }
        Medium::Screen(Screen::of_terminal(self.theme))
    }

    fn meter(&mut self, label: &str) -> Box<dyn Meter> {
        // The bar of a loop stands for all the work inside it.
        let has_bar = self.bar.upgrade().is_some_and(|bar| !bar.is_finished());
        if has_bar || !io::stderr().is_terminal() {
            return Box::new(Unwatched);
        }
        let bar = Bar::new(label);
        self.bar = bar.downgrade();
        Box::new(bar)
    }

    fn console(&self) -> Option<Arc<dyn Console>> {
        // It would be drawn over what the person sees.
        self.bar.upgrade().inspect(ProgressBar::finish_and_clear);
        self.console.clone()
    }

    fn announcer(&self) -> Announcer {
        // A progress bar may be on the line, and is drawn again below.
        let wipe = if io::stderr().is_terminal() { "\r\x1b[K" } else { "" };
        Arc::new(move |text| {
            let _ =
                writeln!(AutoStream::always_ansi(io::stderr().lock()), "{wipe}{}", printable(text));
        })
    }
}
