//! A person at a keyboard, as the commands that wait for one see them.

#[cfg(feature = "cli")]
pub(super) mod meter;
#[cfg(feature = "cli")]
pub(super) mod printer;

use super::Screen;
use crate::chess::{Notation, Position};
use crate::error::Result;

pub trait Console: Send + Sync {
    /// The terminal is as it was again once this is dropped.
    fn full_screen(&self) -> Result<Box<dyn FullScreen>>;

    /// A line, for which Tab completes the position's moves. `None` is Ctrl-C or Ctrl-D.
    fn ask_move(&self, position: &Position, notation: Notation) -> Result<Option<String>>;
}

pub trait FullScreen {
    fn screen(&self) -> Screen;

    /// The lines fit the screen, and are safe to print.
    fn draw(&mut self, lines: &[String]) -> Result<()>;

    /// `None` if no key comes soon.
    fn key(&mut self) -> Result<Option<Key>>;
}

/// One that `view` knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[expect(missing_docs, reason = "keys are known by their names")]
#[non_exhaustive]
pub enum Key {
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
    /// Ctrl-C and Ctrl-D too.
    Escape,
    Letter(char),
}
