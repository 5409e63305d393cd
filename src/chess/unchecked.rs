//! Moving pieces as written, without asking how they move.

use super::{File, Illegal, MoveError, Piece, Position, Role, Square, Step, Wing, Written};

impl Position {
    /// A legal move is played as ever, so that both ways agree on legal games.
    pub fn after_unchecked(&self, written: &Written) -> Result<Self, MoveError> {
        let refusal = match self.resolve(written) {
            Ok(mv) => return Ok(self.after(mv)),
            Err(refusal) => refusal,
        };
        let forced = match written {
            Written::Castle(wing) => self.force_castling(*wing),
            Written::Step(step) => self.force_step(step, step.from().ok_or(refusal)?),
            Written::Null => Ok(self.with_turn(!self.turn())),
        };
        forced.map_err(MoveError::Illegal)
    }

    fn force_castling(&self, wing: Wing) -> Result<Self, Illegal> {
        let rook = wing.corner(self.turn());
        let king = Square::new(File::E, rook.rank());
        if self.king(self.turn()) != Some(king) || !self.pieces(self.turn(), Role::Rook).has(rook) {
            return Err(Illegal::NoCastlingRight(self.turn(), wing));
        }
        Ok(self.edited(|position| position.castle(king, rook)).with_turn(!self.turn()))
    }

    fn force_step(&self, step: &Step, from: Square) -> Result<Self, Illegal> {
        if let Some(wrong_start) = self.explain_start(step, from) {
            return Err(wrong_start);
        }
        let mover = self.piece_at(from).ok_or(Illegal::EmptyStart(from))?;
        let landed = Piece { role: step.promotion.unwrap_or(mover.role), ..mover };
        let moved = self.without(from.bitboard()).with_pieces(landed, step.to.bitboard());
        Ok(moved.map_err(|_| Illegal::BadPromotion(Role::King))?.with_turn(!mover.color))
    }
}
