//! What a session has to say, before any choice of how to show it.

use std::sync::Arc;
use std::time::Duration;

use super::table::layout::Screen;
use super::{Console, Diagram, Grid, Theme};
use crate::chess::Notation;
use crate::engine::Announcer;
use crate::error::{Error, Result};
use crate::query::{Table, Value};
use crate::store::Progress;
use crate::words::counted;

pub enum Output {
    /// The value of an expression that stood as a statement, and the board that it was asked of.
    Answer(Value, Notation, Diagram),
    /// Values for one line.
    Print(Vec<Value>, Notation),
    Text(String),
    /// The contents of a file, line ends and all, to be passed on unchanged.
    Data(Vec<u8>),
    /// For [`Medium::Values`].
    Table(Table),
    /// For [`Medium::Window`].
    Grid(Grid),
    /// Lines for a screen, whose colours are ours and whose text is safe to print.
    Styled(String),
    Board(Diagram),
    /// For a person at the prompt; scripts are silent.
    Note(String),
    /// What became of the games, where standard output may hold the games themselves.
    Remark(String),
    Warning(Error),
    /// An error in one game or one line of many, after which the work goes on.
    Fault(Error),
}

/// What the output has to suit.
#[derive(Clone, Copy)]
pub enum Medium {
    Pipe,
    /// Under `--json`.
    Json,
    Screen(Screen),
    /// A person's too, with a board and tables of its own, and no way to wait for a key.
    Window,
    /// A program that embeds the library.
    Values,
}

impl Medium {
    pub fn is_screen(self) -> bool {
        matches!(self, Self::Screen(_))
    }

    pub fn is_for_person(self) -> bool {
        matches!(self, Self::Screen(_) | Self::Window)
    }
}

/// Where a session's output goes.
pub trait Sink: Send {
    fn emit(&mut self, output: Output) -> Result<()>;

    fn medium(&self) -> Medium {
        Medium::Pipe
    }

    fn shows_notes(&self) -> bool {
        self.medium().is_for_person()
    }

    fn meter(&mut self, _label: &str) -> Box<dyn Meter> {
        Box::new(Unwatched)
    }

    /// If someone is at both the keyboard and the screen.
    fn console(&self) -> Option<Arc<dyn Console>> {
        None
    }

    fn announcer(&self) -> Announcer {
        Arc::new(|_| {})
    }
}

/// How far long work has come.
pub trait Meter: Send + Sync {
    /// Adds a share of the whole work, which is 1.
    fn advance(&self, _share: f64) {}

    fn set_position(&self, _done: u64, _total: u64) {}

    /// The words are made from the time so far.
    fn set_message(&self, _words: &dyn Fn(Duration) -> String) {}
}

impl dyn Meter {
    pub fn show_scan(&self, Progress { games, bytes, total_bytes }: Progress) {
        if let Some(total) = total_bytes {
            self.set_position(bytes, total);
        }
        self.set_message(&|time| {
            let rate = games as f64 / time.as_secs_f64();
            let (rate, unit) = if rate < 10.0 { (60.0 * rate, "minute") } else { (rate, "second") };
            format!("{}, {rate:.0} a {unit}", counted(games, "game"))
        });
    }
}

pub struct Unwatched;

impl Meter for Unwatched {}

impl Sink for Vec<Output> {
    fn emit(&mut self, output: Output) -> Result<()> {
        self.push(output);
        Ok(())
    }
}

impl Output {
    /// What a script would have been shown, as values.
    pub fn into_values(self) -> Vec<Value> {
        match self {
            Self::Answer(value, ..) => vec![value],
            Self::Print(values, _) => values,
            Self::Text(text) | Self::Styled(text) => vec![Value::Text(text)],
            Self::Board(diagram) => {
                vec![Value::Text(diagram.draw(Theme::PLAIN, "", Diagram::FULL_WIDTH))]
            }
            Self::Table(table) => vec![Value::Table(Box::new(table))],
            Self::Data(bytes) => {
                vec![Value::Text(String::from_utf8_lossy(&bytes).into())]
            }
            Self::Grid(_) | Self::Note(_) | Self::Remark(_) | Self::Warning(_) | Self::Fault(_) => {
                Vec::new()
            }
        }
    }
}
