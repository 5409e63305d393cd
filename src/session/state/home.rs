//! The files that the games on the board belong to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::history::Version;
use crate::ops::{Origin, Spliced};

/// Of each game that `undo` or `redo` could bring back. The methods speak of the one on the board.
#[derive(Default)]
pub struct Homes {
    on_board: Version,
    /// By the numbers of their games.
    all: BTreeMap<usize, Home>,
    /// The latest file that was merged alone, with the number of the game that it went into.
    merged: Option<(usize, PathBuf)>,
}

impl Homes {
    pub(super) fn put_on_board(&mut self, version: Version) {
        self.on_board = version;
    }

    pub(super) fn forget_after(&mut self, game: usize) {
        self.all.split_off(&(game + 1));
    }

    pub fn present(&self) -> Option<&Home> {
        self.all.get(&self.on_board.game)
    }

    /// The game, as it is now, is in that place.
    pub fn set(&mut self, place: Place) {
        let Version { game, revision } = self.on_board;
        self.all.insert(game, Home { place, revision, latest_saved: revision });
    }

    /// For when its file has been put back as it was.
    pub fn restore(&mut self, home: Option<Home>) {
        self.all.remove(&self.on_board.game);
        self.all.extend(home.map(|home| (self.on_board.game, home)));
    }

    /// The game is an edit of an earlier one.
    pub fn inherit(&mut self, earlier: usize) {
        let home = self.all.get(&earlier).cloned();
        self.all.extend(home.map(|home| (self.on_board.game, home)));
    }

    pub fn note_merged(&mut self, path: &Path) {
        self.merged = Some((self.on_board.game, path.into()));
    }

    /// The file that the game's lines are kept in.
    pub fn repertoire(&self) -> Option<&Path> {
        let merged = self.merged.as_ref().filter(|(game, _)| *game == self.on_board.game);
        self.present().map(|home| home.place.path()).or(merged.map(|(_, path)| &**path))
    }

    /// Its home stays where it is, if it has one.
    pub fn note_saved_copy(&mut self) {
        let home = self.all.get_mut(&self.on_board.game);
        home.into_iter().for_each(|home| home.latest_saved = self.on_board.revision);
    }

    /// Whether its home has it as it is.
    pub fn is_up_to_date(&self) -> bool {
        self.present().is_some_and(|home| home.revision == self.on_board.revision)
    }

    /// The home of a game whose edits are in no file.
    pub fn unsaved(&self) -> Option<&Place> {
        let is_safe =
            |home: &Home| [home.revision, home.latest_saved].contains(&self.on_board.revision);
        self.present().filter(|home| !is_safe(home)).map(|home| &home.place)
    }

    /// Keeps up with games that the session's own rewrite has moved. `is_saved` is of the one on the board.
    pub fn follow(&mut self, spliced: &Spliced, is_saved: bool) {
        for (&game, home) in &mut self.all {
            if let Place::InFile(origin) = &mut home.place
                && let Some(now) = spliced.follow(origin, is_saved && game == self.on_board.game)
            {
                **origin = now;
            }
        }
    }
}

#[derive(Clone)]
pub struct Home {
    pub place: Place,
    /// The revision of the game that is there.
    pub revision: usize,
    /// The latest that was saved, there or in another file.
    pub latest_saved: usize,
}

#[derive(Clone)]
pub enum Place {
    /// Where it was read, perhaps among other games.
    InFile(Box<Origin>),
    /// A file that it was saved as, with its number in the one that it was read from.
    WholeFile(PathBuf, Option<usize>),
}

impl Place {
    pub fn path(&self) -> &Path {
        match self {
            Self::InFile(origin) => &origin.path,
            Self::WholeFile(path, _) => path,
        }
    }

    pub fn number(&self) -> Option<usize> {
        match self {
            Self::InFile(origin) => Some(origin.number),
            Self::WholeFile(_, number) => *number,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::InFile(origin) => origin.name(),
            Self::WholeFile(path, _) => path.display().to_string(),
        }
    }
}
