//! Trying one move that only takes a man from square to square, without listing the others.

use std::sync::LazyLock;

use cozy_chess::get_between_rays;

use crate::chess::board::attacks::reach;
use crate::chess::board::geometry::forward;
use crate::chess::{BitBoard, Color, Move, Piece, Position, Rank, Role, Square};

/// For each man and square, where he could go on an empty board without promoting.
static ROUTES: LazyLock<[[[BitBoard; Square::NUM]; Role::NUM]; Color::NUM]> = LazyLock::new(|| {
    let routes = |color: Color, role, from: Square| {
        let ahead = forward(from.bitboard(), color);
        let pushes = ahead | forward(ahead & Rank::Third.relative_to(color).bitboard(), color);
        match reach(Piece::new(color, role), from, BitBoard::EMPTY) {
            attacks if role != Role::Pawn => attacks,
            attacks => (attacks | pushes) - Rank::Eighth.relative_to(color).bitboard(),
        }
    };
    Color::ALL.map(|color| Role::ALL.map(|role| Square::ALL.map(|from| routes(color, role, from))))
});

impl Position {
    /// Whether a move, perhaps one remembered from another position, is plain and legal here. It takes no branch on the kind of
    /// man, which could not be predicted.
    #[inline(always)]
    pub fn allows_plain(&self, mv: Move) -> bool {
        let (from, to) = (mv.from(), mv.target());
        let Some(role) = mv.plain_role() else { return false };
        let (is_pawn, is_straight) = (role == Role::Pawn, from.file() == to.file());
        let prey = self.them() - self.by_role(Role::King);
        let can_land = !(is_pawn & is_straight) & prey.has(to)
            | (!is_pawn | is_straight) & !self.occupied().has(to);
        let is_on_route = ROUTES[self.turn() as usize][role as usize][from as usize].has(to);
        let is_open = get_between_rays(from, to).is_disjoint(self.occupied());
        self.pieces(self.turn(), role).has(from) & can_land & is_on_route & is_open
            && self.spares_king(from, to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_it_allows_just_the_plain_moves_that_are_legal() {
        crate::seeds::repeat(40, |rng| {
            let mut position = Position::START;
            for _ in 0..rng.usize(..200) {
                rng.choice(position.legal_moves()).inspect(|&mv| position.play(mv));
            }
            let legal = position.legal_moves();
            for bits in 0..(Role::NUM as u16) << 12 {
                let mv = Move::of_bits(bits);
                assert_eq!(
                    position.allows_plain(mv),
                    legal.contains(&mv),
                    "{mv:?} in {}",
                    position.fen()
                );
            }
        });
    }
}
