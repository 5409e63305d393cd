//! What the tables say of a position or a move.

use std::cmp::Reverse;
use std::ops::Neg;

use crate::chess::{Color, Move, Position};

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

/// The plies to a capture, a pawn's move or mate, when the winner hurries and the loser holds out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dtz {
    pub plies: u32,
    /// Whether its table counts whole moves, so that it may be one more.
    pub is_rounded: bool,
}

impl Dtz {
    pub(super) fn after(self, plies: u32) -> Self {
        Self { plies: self.plies + plies, ..self }
    }

    /// Whether a win comes before the fifty-move rule. `None` if that hangs on the rounding, which tables
    /// do not allow from a fresh clock.
    pub fn is_in_time(self, position: &Position) -> Option<bool> {
        let left = position.plies_to_fifty_moves();
        let is_close = self.is_rounded && self.plies == left && position.halfmoves() > 0;
        (!is_close).then_some(self.plies <= left)
    }
}

/// For the side that makes the move.
#[derive(Clone, Copy, Debug)]
pub struct MoveValue {
    pub mv: Move,
    pub wdl: Wdl,
    /// With the move itself counted. `None` without the table.
    pub dtz: Option<Dtz>,
    pub is_mate: bool,
}

impl MoveValue {
    /// Lower is better: a winner hurries, and a loser holds out.
    pub fn rank(&self) -> impl Ord + use<> {
        let plies = self.dtz.map(|dtz| i64::from(dtz.plies) * (self.wdl as i64).signum());
        (Reverse(self.wdl), !self.is_mate, plies)
    }
}
