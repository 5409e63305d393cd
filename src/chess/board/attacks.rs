//! Who attacks what: checks, pins and x-rays.

use cozy_chess::{
    get_between_rays, get_bishop_moves, get_bishop_rays, get_king_moves, get_knight_moves,
    get_pawn_attacks, get_rook_moves, get_rook_rays,
};

use super::geometry::{has_several, union};
use crate::chess::{BitBoard, Color, Piece, Position, Role, Square};

#[inline(always)]
pub fn reach(piece: Piece, from: Square, occupied: BitBoard) -> BitBoard {
    match piece.role {
        Role::Pawn => get_pawn_attacks(from, piece.color),
        Role::Knight => get_knight_moves(from),
        Role::Bishop => get_bishop_moves(from, occupied),
        Role::Rook => get_rook_moves(from, occupied),
        Role::Queen => get_bishop_moves(from, occupied) | get_rook_moves(from, occupied),
        Role::King => get_king_moves(from),
    }
}

impl Position {
    #[inline(always)]
    pub fn diagonal_movers(&self) -> BitBoard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    #[inline(always)]
    pub fn straight_movers(&self) -> BitBoard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// The pieces of one colour that attack a square, were these the occupied squares.
    #[inline(always)]
    pub fn attackers_by(&self, color: Color, square: Square, occupied: BitBoard) -> BitBoard {
        let attackers = get_pawn_attacks(square, !color) & self.by_role(Role::Pawn)
            | get_knight_moves(square) & self.by_role(Role::Knight)
            | get_king_moves(square) & self.by_role(Role::King)
            | get_bishop_moves(square, occupied) & self.diagonal_movers()
            | get_rook_moves(square, occupied) & self.straight_movers();
        attackers & self.by_color(color)
    }

    pub fn attackers(&self, squares: BitBoard) -> BitBoard {
        let by = |color, square| self.attackers_by(color, square, self.occupied());
        union(squares, |square| by(Color::White, square) | by(Color::Black, square))
    }

    /// What line pieces would newly attack were each ray's first blocker gone.
    pub fn xray(&self, squares: BitBoard) -> BitBoard {
        union(squares & (self.diagonal_movers() | self.straight_movers()), |from| {
            let direct = self.reach_from(from, self.occupied());
            self.reach_from(from, self.occupied() - direct) - direct
        })
    }

    fn reach_from(&self, from: Square, occupied: BitBoard) -> BitBoard {
        self.piece_at(from).map_or(BitBoard::EMPTY, |piece| reach(piece, from, occupied))
    }

    #[inline(always)]
    pub fn checkers_of(&self, color: Color) -> BitBoard {
        let Some(king) = self.king(color) else { return BitBoard::EMPTY };
        self.attackers_by(!color, king, self.occupied())
    }

    #[inline(always)]
    pub fn checkers(&self) -> BitBoard {
        self.checkers_of(self.turn())
    }

    #[inline(always)]
    pub fn is_check(&self) -> bool {
        self.is_in_check(self.turn())
    }

    #[inline(always)]
    pub fn is_in_check(&self, color: Color) -> bool {
        let Some(king) = self.king(color) else { return false };
        self.is_attacked(king, !color, self.by_color(!color), self.occupied())
    }

    /// Whether the mover's king is out of check once a piece has gone from one square to another.
    #[inline(always)]
    pub fn spares_king(&self, from: Square, to: Square) -> bool {
        let Some(king) = self.king(self.turn()) else { return true };
        let occupied = (self.occupied() - from.bitboard()) | to.bitboard();
        !self.is_attacked(
            if king == from { to } else { king },
            !self.turn(),
            self.them() - to.bitboard(),
            occupied,
        )
    }

    /// `side` is those pieces of the colour that count.
    ///
    /// Asked of nearly every position in a search. Few line pieces are even in line with the
    /// square, so this beats the tables of line moves, which are too large to stay in the cache.
    #[inline(always)]
    pub fn is_attacked(
        &self,
        square: Square,
        color: Color,
        side: BitBoard,
        occupied: BitBoard,
    ) -> bool {
        let leapers = get_pawn_attacks(square, !color) & self.by_role(Role::Pawn)
            | get_knight_moves(square) & self.by_role(Role::Knight)
            | get_king_moves(square) & self.by_role(Role::King);
        let is_open = |sniper| get_between_rays(square, sniper).is_disjoint(occupied);
        let snipers = self.snipers(color, square) & side;
        // Whether there is a sniper cannot be predicted, so the first is tested without a branch.
        let first = Square::index(snipers.0.trailing_zeros() as usize % Square::NUM);
        let if_first_is_open = BitBoard(u64::from(is_open(first)).wrapping_neg());
        !(leapers & side | snipers & if_first_is_open).is_empty()
            || has_several(snipers) && snipers.iter().any(is_open)
    }

    /// The line pieces of a colour that would attack a square on an empty board.
    #[inline(always)]
    pub fn snipers(&self, color: Color, square: Square) -> BitBoard {
        let aligned = get_bishop_rays(square) & self.diagonal_movers()
            | get_rook_rays(square) & self.straight_movers();
        aligned & self.by_color(color)
    }

    /// Pieces of either colour that alone stand between a side's king and an enemy line piece.
    #[inline(always)]
    pub fn shields_of(&self, color: Color) -> BitBoard {
        let Some(king) = self.king(color) else { return BitBoard::EMPTY };
        union(self.snipers(!color, king), |sniper| {
            let blockers = get_between_rays(king, sniper) & self.occupied();
            if has_several(blockers) { BitBoard::EMPTY } else { blockers }
        })
    }

    /// Pieces of either colour that are pinned to their own king.
    pub fn pinned(&self) -> BitBoard {
        let of = |color| self.shields_of(color) & self.by_color(color);
        of(Color::White) | of(Color::Black)
    }
}
