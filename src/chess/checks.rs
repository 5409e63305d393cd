//! Finding checks and mates without trying every move.

use std::ops::ControlFlow::Continue;

use cozy_chess::{
    get_bishop_moves, get_king_moves, get_knight_moves, get_pawn_attacks, get_rook_moves,
};

use super::{BitBoard, Move, MoveKind, Position, Role};

/// What a move must do to check the enemy king.
pub struct Checks {
    /// For each role, the squares from which it would attack the king.
    posts: [BitBoard; 6],
    /// The mover's pieces that may uncover a check, wherever they go.
    screens: BitBoard,
}

impl Checks {
    /// `None` if there is no king to check.
    #[inline(always)]
    pub fn in_position(position: &Position) -> Option<Self> {
        let (defender, occupied) = (!position.turn(), position.occupied());
        let king = position.king(defender)?;
        let (diagonal, straight) =
            (get_bishop_moves(king, occupied), get_rook_moves(king, occupied));
        let posts = [
            get_pawn_attacks(king, defender),
            get_knight_moves(king),
            diagonal,
            straight,
            diagonal | straight,
            get_king_moves(king),
        ];
        // On a mere diagram the king may stand in check already, and then any move may do.
        let is_checked = Role::ALL
            .iter()
            .any(|&role| !posts[role as usize].is_disjoint(position.us() & position.by_role(role)));
        let screens = if is_checked { BitBoard::FULL } else { position.shields_of(defender) };
        Some(Self { posts, screens })
    }

    /// True for every check, and for few other moves.
    #[inline(always)]
    pub fn may_include(&self, mv: Move) -> bool {
        mv.plain_role().is_none_or(|role| {
            self.posts[role as usize].has(mv.target()) | self.screens.has(mv.from())
        })
    }
}

impl Position {
    /// Whether a move, perhaps one remembered from another position, is legal here.
    #[inline(always)]
    pub fn allows_plain(&self, mv: Move) -> bool {
        let (from, to) = (mv.from(), mv.target());
        mv.plain_role().is_some_and(|role| {
            self.able_to_reach(role, to).has(from)
                && !self.promotes(role, to)
                && self.unpromoted_move(role, from, to) == mv
                && self.spares_king(from, to)
        })
    }

    #[inline(always)]
    pub fn can_mate(&self) -> bool {
        let Some(checks) = Checks::in_position(self) else { return false };
        let is_king_idle = checks.screens.is_disjoint(self.by_role(Role::King) & self.us())
            && self.castling_rooks(self.turn()).is_empty();
        let mut candidates = super::MoveList::new();
        let _ = self.generate_some(
            !is_king_idle,
            #[inline(always)]
            |mut batch| {
                if (batch.kind as u8) <= MoveKind::King as u8 {
                    batch.targets &=
                        checks.posts[batch.kind as usize] | batch.targets_from(checks.screens);
                }
                batch.moves().for_each(|mv| candidates.push(mv));
                Continue(())
            },
        );
        candidates.iter().any(|&mv| self.after(mv).is_mate())
    }
}
