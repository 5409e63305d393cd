//! Rare things that happen in a game, and that can be found without asking at every ply.

use crate::chess::{MoveKind, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Mate,
    Stalemate,
    Promotion,
    EnPassant,
}

impl Event {
    pub const ALL: [Self; 4] = [Self::Mate, Self::Stalemate, Self::Promotion, Self::EnPassant];

    /// No earlier ply can have it.
    #[inline]
    pub fn earliest_ply(self, line: &Timeline) -> usize {
        match self {
            // No move follows a mate, not even the null move.
            Self::Mate => line.moves().len(),
            Self::Stalemate => 0,
            Self::Promotion | Self::EnPassant => 1,
        }
    }

    #[inline]
    pub fn happens_at(self, line: &Timeline, ply: usize) -> bool {
        let played = || line.moves().get(ply.checked_sub(1)?);
        let position = &line.positions()[ply];
        match self {
            Self::Mate => position.is_mate(),
            Self::Stalemate => {
                line.moves().get(ply).is_none_or(|next| next.is_null()) && position.is_stalemate()
            }
            Self::Promotion => played().is_some_and(|mv| mv.promotion().is_some()),
            Self::EnPassant => played().is_some_and(|mv| mv.kind() == MoveKind::EnPassant),
        }
    }

    #[inline]
    pub fn happens_in(self, line: &Timeline) -> bool {
        (self.earliest_ply(line)..line.positions().len()).any(|ply| self.happens_at(line, ply))
    }
}
