//! Trying one move that only takes a man from square to square, without listing the others.

use cozy_chess::{
    get_between_rays, get_bishop_rays, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_pawn_quiets, get_rook_rays,
};

use crate::chess::{BitBoard, Color, Move, Position, Rank, Role, Square};

/// For each side and square, where each kind of man could go on an empty board without promoting.
static ROUTES: [[[BitBoard; Role::NUM]; Square::NUM]; Color::NUM] =
    [routes(Color::White), routes(Color::Black)];

const fn routes(color: Color) -> [[BitBoard; Role::NUM]; Square::NUM] {
    let (mut all, mut index) = ([[BitBoard::EMPTY; Role::NUM]; Square::NUM], 0);
    while index < Square::NUM {
        let from = Square::ALL[index];
        let steps =
            get_pawn_attacks(from, color).0 | get_pawn_quiets(from, color, BitBoard::EMPTY).0;
        let pawn = BitBoard(steps & !Rank::Eighth.relative_to(color).bitboard().0);
        let (bishop, rook) = (get_bishop_rays(from), get_rook_rays(from));
        all[index] = [
            pawn,
            get_knight_moves(from),
            bishop,
            rook,
            BitBoard(bishop.0 | rook.0),
            get_king_moves(from),
        ];
        index += 1;
    }
    all
}

impl Position {
    /// Whether a move, perhaps one remembered from another position, is plain and legal here.
    #[inline(always)]
    pub fn allows_plain(&self, mv: Move) -> bool {
        let Some(role) = mv.plain_role() else { return false };
        self.pieces(self.turn(), role).has(mv.from())
            && self.allows_step(role, mv.from(), mv.target())
    }

    /// The same, of a man who is known to stand there. It takes no branch on his kind, which could not be predicted.
    #[inline(always)]
    pub fn allows_step(&self, role: Role, from: Square, to: Square) -> bool {
        let (is_pawn, is_straight) = (role == Role::Pawn, from.file() == to.file());
        let prey = self.them() - self.by_role(Role::King);
        let can_land = !(is_pawn & is_straight) & prey.has(to)
            | (!is_pawn | is_straight) & !self.occupied().has(to);
        let is_on_route = ROUTES[self.turn() as usize][from as usize][role as usize].has(to);
        let is_open = get_between_rays(from, to).is_disjoint(self.occupied());
        can_land & is_on_route & is_open && self.spares_king(from, to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_it_allows_just_the_plain_moves_that_are_legal() {
        crate::fuzzing::seeds::repeat(40, |rng| {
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
