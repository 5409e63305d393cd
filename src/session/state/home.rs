//! The file that a game on the board belongs to.

use std::path::{Path, PathBuf};

use crate::ops::Origin;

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
