//! Where the piece on each square began the game.

use super::{Move, Square};

#[derive(Clone, Copy, Debug)]
pub struct Origins([Square; Square::NUM]);

impl Origins {
    pub const AT_START: Self = Self(Square::ALL);

    /// Meaningless for an empty square.
    pub fn of(&self, square: Square) -> Square {
        self.0[square as usize]
    }

    #[must_use]
    pub fn after(self, mv: Move) -> Self {
        let mut after = self;
        after.0[mv.to() as usize] = self.of(mv.from());
        if let Some(wing) = mv.wing() {
            after.0[Square::new(wing.rook_file(), mv.from().rank()) as usize] =
                self.of(mv.target());
        }
        after
    }
}
