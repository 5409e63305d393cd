//! A file's game, as a query sees it.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use crate::chess::{ClockEval, Game, GameResult, Notation, RecordedResult};
use crate::pgn::{Depth, Excerpt, GameView, Needs, ReadOptions, Reader};
use crate::query::GameMeta;

pub struct FileMeta<'r> {
    pub game: GameView<'r>,
    /// If the search has asked for it.
    pub number: Option<usize>,
    pub excerpt: Option<Excerpt<'r>>,
    /// If the search has read it.
    pub tree: Option<&'r Game>,
    pub trees: &'r TreeReader,
    /// A query may ask for it at every ply.
    pub(in crate::ops) pgn: OnceCell<String>,
}

impl<'r> FileMeta<'r> {
    pub fn new(game: GameView<'r>, trees: &'r TreeReader) -> Self {
        Self { game, number: None, excerpt: None, tree: None, trees, pgn: OnceCell::new() }
    }

    /// It is read now if the search has not read it. `None` without the game's text.
    pub fn tree(&self) -> Option<Cow<'r, Game>> {
        match self.tree {
            Some(tree) => Some(Cow::Borrowed(tree)),
            None => self.trees.read(self.excerpt?).map(Cow::Owned),
        }
    }
}

/// For what needs more of a game than a search reads.
pub struct TreeReader {
    options: ReadOptions,
    reader: OnceCell<RefCell<Reader>>,
}

impl TreeReader {
    pub fn new(options: &ReadOptions) -> Self {
        Self { options: options.clone(), reader: OnceCell::new() }
    }

    fn read(&self, excerpt: Excerpt) -> Option<Game> {
        let new_reader = || Reader::new(&self.options, Needs::of(Depth::Tree)).into();
        let mut reader = self.reader.get_or_init(new_reader).borrow_mut();
        reader.only_game(&excerpt.to_chunk()).ok().map(|resolved| resolved.game)
    }
}

impl GameMeta for FileMeta<'_> {
    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.game.tag(name)
    }

    fn result(&self) -> RecordedResult<'_> {
        self.game.result()
    }

    fn outcome(&self) -> GameResult {
        self.game.outcome()
    }

    fn number(&self) -> Option<usize> {
        self.number
    }

    fn is_cut(&self) -> bool {
        self.game.is_cut
    }

    fn clock_eval(&self) -> Option<&[ClockEval]> {
        Some(self.game.clock_eval)
    }

    fn pgn(&self) -> String {
        let write = || self.tree().map(|tree| tree.pgn(Notation::SAN)).unwrap_or_default();
        self.pgn.get_or_init(write).clone()
    }
}
