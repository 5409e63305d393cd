//! What the tables say of a position or a move.

use std::cmp::Reverse;
use std::ops::Neg;

use crate::chess::{Color, Move};

/// The outcome for one side, with the fifty-move count at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss = -2,
    /// The fifty-move rule saves it.
    BlessedLoss,
    Draw,
    /// The fifty-move rule spoils it.
    CursedWin,
    Win,
}

impl Wdl {
    /// From the worst to the best, which is how tables number them.
    pub(super) const ALL: [Self; 5] =
        [Self::Loss, Self::BlessedLoss, Self::Draw, Self::CursedWin, Self::Win];

    /// The same outcome for White, if this is for `side`.
    #[must_use]
    pub fn for_white(self, side: Color) -> Self {
        if side == Color::White { self } else { -self }
    }

    pub(super) fn is_frustrated(self) -> bool {
        matches!(self, Self::BlessedLoss | Self::CursedWin)
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ALL[(2 - self as i8) as usize]
    }
}

/// For the side that makes the move.
#[derive(Clone, Copy, Debug)]
pub struct MoveValue {
    pub mv: Move,
    pub wdl: Wdl,
    /// With the move itself counted. `None` without the table.
    pub dtz: Option<u32>,
    pub is_mate: bool,
}

impl MoveValue {
    /// Lower is better: a winner hurries, and a loser holds out.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let plies = self.dtz.map(|dtz| i64::from(dtz) * (self.wdl as i64).signum());
        (Reverse(self.wdl), !self.is_mate, plies)
    }
}
