//! The opened files, the working set of their games, and the latest search of that.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use twox_hash::XxHash3_64;

use super::editor::BoardState;
use crate::chess::Notation;
use crate::ops::{Grouping, Heading, Search, Table};
use crate::store::{Address, Collection, Selection, Sides, Stamp};

#[derive(Clone)]
pub struct OpenGames {
    pub collection: Arc<Collection>,
    /// Each has kept some of the games of the one before it.
    pub filters: Vec<Arc<AppliedFilter>>,
    pub latest: Option<Arc<LatestSearch>>,
    pub shown_match: Option<ShownMatch>,
    /// What was on the board when that search was made.
    pub board_at_search: Option<BoardState>,
    /// How many of the latest matches `delete game` has taken.
    pub deleted_matches: usize,
    /// Of the files, after the session last changed one itself.
    pub own_stamps: Vec<Stamp>,
    /// What would make the working set again, and after them the latest search. Only a window keeps them.
    pub steps: Vec<Arc<[String]>>,
    /// How many of those make the working set.
    pub settled_steps: usize,
}

/// The match of the latest search that was last put on the board.
#[derive(Clone, Copy)]
pub struct ShownMatch {
    pub number: usize,
    pub board: BoardState,
}

pub struct AppliedFilter {
    pub written: String,
    pub choice: FilterChoice,
    pub games: Arc<Selection>,
}

/// How a filter chooses, so that it can do so again when the files change.
#[derive(Clone)]
pub enum FilterChoice {
    Condition(Search),
    Unique(Search),
    Matches(Arc<LatestSearch>),
}

pub struct LatestSearch {
    /// What `list` repeats.
    pub search: Search,
    /// If `list` has since shown it with clauses of its own.
    pub listing: Option<Search>,
    /// As they were last shown.
    pub matches: Vec<MatchPlace>,
    /// The files that it was made in, which may have changed since.
    pub collection: Weak<Collection>,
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
    Matches { headings: Vec<Heading>, search: Box<Search>, collection: Arc<Collection> },
}

impl LatestSearch {
    /// What a limit has left out stays out, however `list` sorts the rest.
    pub fn new(search: Search, matches: Vec<MatchPlace>, collection: &Arc<Collection>) -> Self {
        let mut new =
            Self { search, listing: None, matches, collection: Arc::downgrade(collection) };
        if new.search.limit.is_some() {
            new.search.within = Some(Arc::new(new.games()));
        }
        new
    }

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
            board_at_search: None,
            deleted_matches: 0,
            own_stamps: Vec::new(),
            steps: Vec::new(),
            settled_steps: 0,
        }
    }

    /// It changes whenever a match's number may come to mean another game.
    pub fn key(&self) -> String {
        let mut hasher = XxHash3_64::new();
        self.steps.hash(&mut hasher);
        self.collection.paths().iter().for_each(|path| Stamp::edition(path).hash(&mut hasher));
        format!("{:x}", hasher.finish())
    }

    /// `None` is all the games.
    pub fn working_set(&self) -> Option<Arc<Selection>> {
        self.filters.last().map(|filter| Arc::clone(&filter.games))
    }
}
