//! What a search finds.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::api::{Game, Move, Position};
use crate::host::{locked, with_deep_stack};
use crate::interrupt::Interrupt;
use crate::ops::{self, Row};
use crate::store::{Collection, Fetcher};
use crate::{Error, Value, undecoded};

/// A position at which a query holds.
#[derive(Clone)]
pub struct Match {
    pub(super) row: Arc<Row>,
    pub(super) files: Arc<SearchedFiles>,
    pub(super) interrupt: Interrupt,
}

/// What the matches of one search share, to read their games again.
pub(super) struct SearchedFiles {
    pub collection: Collection,
    pub fetcher: Mutex<Fetcher>,
}

impl Match {
    /// The file that its game is in.
    pub fn file(&self) -> &Path {
        &self.files.collection.files()[self.row.number.file].path
    }

    /// Its game's number in that file, from 1.
    pub fn game_number(&self) -> usize {
        self.row.number.in_file
    }

    /// A tag of its game, in any letter case. This needs no reading.
    pub fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.row.hit.header().get(name).map(shown)
    }

    /// Each tag's name and value, in the order written.
    pub fn tags(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        self.row.hit.header().pairs().map(|(name, value)| (name, shown(value)))
    }

    /// The line that it is in: 0 for the main line, and the variations from 1 as PGN has them.
    pub fn variation(&self) -> usize {
        self.row.hit.variation
    }

    /// How many moves of either side lead to it.
    pub fn ply(&self) -> usize {
        self.row.hit.ply
    }

    /// The position that matched.
    pub fn position(&self) -> Position {
        Position(self.row.hit.position())
    }

    /// The move that leads to it; `None` at the game's first position.
    pub fn played(&self) -> Option<Move> {
        self.row.hit.played().map(|(&before, mv)| Move { before, mv })
    }

    /// One for each of the query's columns.
    pub fn values(&self) -> &[Value] {
        &self.row.hit.columns
    }

    /// Has this handle stop [`game`](Self::game), in place of the database's.
    #[must_use]
    pub fn with_interrupt(self, interrupt: Interrupt) -> Self {
        Self { interrupt, ..self }
    }

    /// Reads its whole game from the file. In file order that costs one more pass in all; a step
    /// back in a compressed file unpacks it anew. A fault in the game becomes one of its
    /// [warnings](Game::warnings).
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has changed since the search.
    pub fn game(&self) -> Result<Game, Error> {
        let SearchedFiles { collection, fetcher } = &*self.files;
        with_deep_stack(|| {
            let mut fetcher = locked(fetcher);
            ops::load_at(collection, self.row.address(), &mut fetcher, &self.interrupt)
        })
        .map(|fetched| Game::of_loaded(fetched.loaded))
    }
}

fn shown(value: Cow<str>) -> Cow<str> {
    if undecoded::is_in(&value) { undecoded::shown(&value).into_owned().into() } else { value }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match")
            .field("file", &self.file())
            .field("game_number", &self.game_number())
            .field("variation", &self.variation())
            .field("ply", &self.ply())
            .field("values", &self.values())
            .finish_non_exhaustive()
    }
}
