//! Trying one move that only takes a man from square to square, without listing the others.

use cozy_chess::{
    get_between_rays, get_bishop_rays, get_king_moves, get_knight_moves, get_pawn_attacks,
    get_pawn_quiets, get_rook_rays,
};

use crate::chess::{BitBoard, Color, Move, Piece, Position, Rank, Role, Square};

/// For each side, square and kind of man.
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

/// Where a man could go on an empty board without promoting.
#[inline(always)]
pub fn route(Piece { color, role }: Piece, from: Square) -> BitBoard {
    ROUTES[color as usize][from as usize][role as usize]
}

/// What a man may find on the square that he goes to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Landing {
    pub may_be_quiet: bool,
    pub may_capture: bool,
}

impl Landing {
    #[inline(always)]
    pub fn of(role: Role, keeps_file: bool) -> Self {
        let is_piece = role != Role::Pawn;
        Self { may_be_quiet: is_piece | keeps_file, may_capture: is_piece | !keeps_file }
    }
}

impl Position {
    /// Whether a move, perhaps one remembered from another position, is plain and legal here.
    #[inline(always)]
    pub fn allows_plain(&self, mv: Move) -> bool {
        let Some(role) = mv.plain_role() else { return false };
        let (from, to) = (mv.from(), mv.target());
        self.pieces(self.turn(), role).has(from)
            && route(Piece::new(self.turn(), role), from).has(to)
            && self.allows_step(from, to, Landing::of(role, from.file() == to.file()))
    }

    /// The same, of a man who is known to stand there and to have such a [`route`]. It takes no branch on his kind, which
    /// could not be predicted.
    #[inline(always)]
    pub fn allows_step(&self, from: Square, to: Square, landing: Landing) -> bool {
        let (occupied, prey) = (self.occupied(), self.them() - self.by_role(Role::King));
        let lands = |squares: BitBoard, may: bool| squares.0 >> to as u8 & u64::from(may);
        lands(!occupied, landing.may_be_quiet) | lands(prey, landing.may_capture) != 0
            && get_between_rays(from, to).is_disjoint(occupied)
            && self.spares_king(from, to)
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
