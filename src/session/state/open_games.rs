//! The opened files, the working set of their games, and the latest search of that.

use std::sync::Arc;

use crate::chess::Notation;
use crate::ops::{Grouping, Search, Table};
use crate::store::{Address, Collection, Selection, Sides};

#[derive(Clone)]
pub struct OpenGames {
    pub collection: Arc<Collection>,
    /// Each has kept some of the games of the one before it.
    pub filters: Vec<Arc<AppliedFilter>>,
    pub latest: Option<Arc<LatestSearch>>,
    pub shown_match: Option<ShownMatch>,
}

/// The match of the latest search that was last put on the board.
#[derive(Clone, Copy)]
pub struct ShownMatch {
    pub number: usize,
    /// The editor's number for it, which tells whether it is still there.
    pub game: usize,
    /// How many changes there were to undo then, which tells whether it has been edited.
    pub changes: usize,
}

pub struct AppliedFilter {
    pub written: String,
    pub games: Arc<Selection>,
}

pub struct LatestSearch {
    /// What `list` repeats.
    pub search: Search,
    /// As they were last shown.
    pub matches: Vec<MatchPlace>,
}

#[derive(Clone, Copy)]
pub struct MatchPlace {
    pub address: Address,
    pub variation: usize,
    pub ply: usize,
    pub sides: Sides,
}

/// What `save table` saves.
pub enum LatestTable {
    /// Moves are grouped as text, so for another notation they are grouped again.
    Groups {
        table: Table,
        notation: Notation,
        grouping: Box<Grouping>,
        collection: Arc<Collection>,
    },
    /// These may be millions, so they are found again rather than kept.
    Matches { names: Vec<String>, search: Search, collection: Arc<Collection> },
}

impl LatestTable {
    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Groups { table, .. } => table.names(),
            Self::Matches { names, .. } => names.clone(),
        }
    }
}

impl LatestSearch {
    pub fn games(&self) -> Selection {
        let games = self.matches.iter().map(|found| (found.address, found.sides));
        Selection::new(games, self.search.is_sided())
    }
}

impl OpenGames {
    pub fn new(collection: Collection) -> Self {
        Self {
            collection: Arc::new(collection),
            filters: Vec::new(),
            latest: None,
            shown_match: None,
        }
    }

    /// `None` is all the games.
    pub fn working_set(&self) -> Option<Arc<Selection>> {
        self.filters.last().map(|filter| Arc::clone(&filter.games))
    }
}
