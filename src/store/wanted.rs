//! What a scan is told: how much of each game is needed, and which games an index may leave out.

use super::{Selection, Sides};
use crate::chess::Position;
use crate::pgn::{Depth, Needs};
use crate::query::{Prefilter, Query};

pub struct Wanted<'w> {
    pub needs: Needs,
    pub choice: Choice<'w>,
}

/// A worker may be shown other games too. Faults are reported whatever the choice.
pub enum Choice<'c> {
    All,
    OnlyFaults,
    /// From the game with this number on, or else the last.
    From(usize),
    Passing(ScanFilter<'c>),
}

/// The games in which a search may find a match.
pub struct ScanFilter<'f> {
    pub within: Option<&'f Selection>,
    pub prefilter: Prefilter,
    /// The one that the prefilter's tests of tags are parts of.
    pub condition: Option<&'f Query<bool>>,
    /// From which those tests are asked.
    pub sides: Sides,
    pub reach: Reach,
    /// If not, a game without variations may come without its tree.
    pub needs_every_tree: bool,
    /// Whether faults are looked for even in games that fail the tests of tags.
    pub is_thorough: bool,
    /// Where the worker wants only to count the next moves, and so will take an index's counts in place of games.
    pub counted_at: Option<Position>,
}

/// How far into its main line a search looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Start,
    /// To the move after a match.
    Match,
    End,
}

impl<'w> Wanted<'w> {
    pub fn all(needs: Needs) -> Self {
        Self { needs, choice: Choice::All }
    }

    pub(super) fn filter(&self) -> Option<&ScanFilter<'w>> {
        if let Choice::Passing(filter) = &self.choice { Some(filter) } else { None }
    }

    pub(super) fn reach(&self) -> Reach {
        self.filter().map_or(Reach::End, |filter| filter.reach)
    }

    /// Whether each game that is chosen must be read from its file.
    pub(super) fn needs_all_text(&self) -> bool {
        let needs_every_tree = self.filter().is_none_or(|filter| filter.needs_every_tree);
        self.needs.text || self.needs.depth == Depth::Tree && needs_every_tree
    }

    /// Fetching every game by its address would be slower than reading the file through.
    pub(super) fn gains_from_index(&self) -> bool {
        let is_every_game = match &self.choice {
            Choice::All | Choice::OnlyFaults => true,
            Choice::From(_) => false,
            Choice::Passing(filter) => filter.within.is_none() && filter.prefilter.is_anything(),
        };
        !(is_every_game && self.needs_all_text())
    }
}
