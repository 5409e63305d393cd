//! What a window is given to put in its transcript.

use annotate_snippets::Level;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::query::Value;
use crate::render::{Diagram, Grid, Medium, Meter, Output, Sink, Theme, diagnostic};
use crate::words::printable;
use crate::{Progress, undecoded};

/// One thing that a statement has to show. Its text has no control characters but line breaks and tabs.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shown {
    /// What was asked for, in lines that may be aligned.
    Text {
        /// With no final line break.
        text: String,
    },
    /// What a script would not be told.
    Note {
        /// With no final line break.
        text: String,
    },
    /// The answer to an expression.
    Value {
        /// As it prints.
        text: String,
        /// Those that it names.
        squares: Vec<String>,
    },
    /// As `show` draws it, and a drill for each question.
    Board {
        /// It refers to the [`Prompt::shapes`](super::Prompt::shapes).
        svg: String,
        /// Those that are marked.
        squares: Vec<String>,
    },
    /// The rows or the matches of a search.
    Table(Grid),
    /// What stops no work.
    Warning(Fault),
    /// What has failed.
    Error(Fault),
    /// `view` wants the board to have the keys.
    View,
}

/// An error or a warning.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// As a terminal has it.
    pub report: String,
    /// A line that may be what was meant.
    pub retry: Option<String>,
    /// Where it begins in a script that is being edited: the line and the column, from 1.
    pub place: Option<(usize, usize)>,
}

impl Fault {
    pub(super) fn error(error: &Error) -> Self {
        Self::of(error, Level::ERROR)
    }

    fn of(error: &Error, level: Level<'static>) -> Self {
        Self {
            report: diagnostic::render(error, level, Theme::PLAIN),
            retry: error.retry().map(String::from),
            place: error.location().filter(|_| error.source_name() == Some(super::SCRIPT_NAME)),
        }
    }
}

pub struct Window<'w, S> {
    pub show: S,
    pub progress: &'w Progress,
}

impl<S: FnMut(Shown) + Send> Sink for Window<'_, S> {
    fn medium(&self) -> Medium {
        Medium::Window
    }

    fn meter(&mut self, label: &str) -> Box<dyn Meter> {
        self.progress.meter(label)
    }

    fn emit(&mut self, output: Output) -> Result<()> {
        Shown::of(output).into_iter().for_each(&mut self.show);
        Ok(())
    }
}

impl Shown {
    fn of(output: Output) -> Option<Self> {
        let lines = |text: &str| Self::Text { text: printable(text).into() };
        Some(match output {
            Output::Answer(value, notation, _) => Self::Value {
                text: match &value {
                    Value::Moves(moves) if moves.list.is_empty() => "(no moves)".into(),
                    _ => printable(&value.shown(notation)).into(),
                },
                squares: if let Value::Squares(squares) = value {
                    squares.names()
                } else {
                    Vec::new()
                },
            },
            Output::Print(values, notation) => lines(
                &values.iter().map(|value| value.shown(notation)).collect::<Vec<_>>().join(" "),
            ),
            Output::Text(text) | Output::Styled(text) => lines(&text),
            Output::Data(bytes) => lines(undecoded::text_of(&bytes).trim_end()),
            Output::Table(table) => lines(&Value::Table(table.into()).to_string()),
            Output::Grid(grid) if grid.columns[0].cells.is_empty() && !grid.key.is_empty() => {
                return None;
            }
            Output::Grid(grid) => Self::Table(grid),
            Output::Board(diagram) => Self::board(&diagram),
            Output::Note(note) if note.is_empty() => return None,
            Output::Note(note) | Output::Remark(note) => {
                Self::Note { text: printable(&note).into() }
            }
            Output::Warning(warning) => Self::Warning(Fault::of(&warning, Level::WARNING)),
            Output::Fault(fault) => Self::Error(Fault::error(&fault)),
        })
    }

    fn board(diagram: &Diagram) -> Self {
        let squares = crate::Squares(diagram.marked).names();
        Self::Board { svg: diagram.svg_in_page(&diagram.position.fen()), squares }
    }
}
