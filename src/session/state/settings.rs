//! The choices that a user has made.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;
use twox_hash::XxHash3_64;

use crate::chess::{Color, Letters, Notation, Position};
use crate::engine::Engine;
use crate::interrupt::Interrupt;
use crate::lookup::{Book, Tablebase};
use crate::ops::Variations;
use crate::pgn::ReadOptions;
use crate::pipeline::Workers;
use crate::query::{Environment, Names};
use crate::render::{Choice, GamePage, Look, Medium, TableView};
use crate::store::Stamp;
use crate::trust::Trust;

#[derive(Clone)]
pub struct Settings {
    pub notation: Notation,
    /// The side at the bottom of the board.
    pub orientation: Color,
    /// Of game files. `None` is UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// What game files are tried in before the notation's letters.
    pub file_letters: Letters,
    pub variations: Variations,
    /// For the next `pick`.
    pub seed: i64,
    pub book: Option<OpenBook>,
    pub engine: Option<Engine>,
    pub tablebase: Option<Arc<Tablebase>>,
    /// `None` is every core.
    pub threads: Option<NonZeroUsize>,
    pub trust: Trust,
}

/// With what it takes to read it again when its file changes.
#[derive(Clone)]
pub struct OpenBook {
    pub book: Arc<Book>,
    pub path: PathBuf,
    pub options: ReadOptions,
    /// `None` for a pipe, or a file that has gone.
    pub stamp: Option<Stamp>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            notation: Notation::default(),
            orientation: Color::White,
            encoding: None,
            file_letters: Letters::English,
            variations: Variations::default(),
            seed: 0,
            book: None,
            engine: None,
            tablebase: None,
            threads: None,
            trust: Trust::Full,
        }
    }
}

impl Settings {
    /// Gives the seed, and moves on to the next. Two that a user has set never lead to one another soon.
    pub fn draw(&mut self) -> i64 {
        let next = XxHash3_64::oneshot(&self.seed.to_le_bytes()).cast_signed();
        std::mem::replace(&mut self.seed, next)
    }

    pub fn read_options(&self) -> ReadOptions {
        ReadOptions::new(self.encoding, &[self.file_letters, self.notation.letters])
    }

    pub fn environment<'e>(
        &'e self,
        names: &'e Names,
        board: Position,
        interrupt: &'e Interrupt,
    ) -> Environment<'e> {
        Environment {
            names,
            board,
            notation: self.notation,
            seed: self.seed,
            book: self.book.as_ref().map(|open| &open.book),
            engine: self.engine.as_ref(),
            tablebase: self.tablebase.as_ref(),
            trust: self.trust,
            is_ahead: false,
            interrupt: Some(interrupt),
        }
    }

    pub fn table_view(&self, medium: Medium, limit: Option<usize>) -> TableView {
        let Self { notation, orientation, .. } = *self;
        TableView {
            medium,
            format: None,
            notation,
            orientation,
            limit,
            title: None,
            choice: Choice::None,
        }
    }

    pub fn game_page(&self, look: Look) -> GamePage {
        GamePage { notation: self.notation, orientation: self.orientation, look }
    }

    pub fn workers(&self, interrupt: &Interrupt) -> Workers {
        Workers::up_to(self.threads, interrupt)
    }
}
