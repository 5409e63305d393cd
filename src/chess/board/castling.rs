//! Castling, by the rules of Chess960, of which the usual rules are one case.

use cozy_chess::get_between_rays;

use crate::chess::{BitBoard, Color, File, Move, MoveKind, Position, Rank, Role, Rules, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wing {
    King,
    Queen,
}

impl Wing {
    pub const BOTH: [Self; 2] = [Self::King, Self::Queen];

    #[inline(always)]
    pub fn of(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    #[inline(always)]
    pub fn king_file(self) -> File {
        match self {
            Self::King => File::G,
            Self::Queen => File::C,
        }
    }

    #[inline(always)]
    pub fn rook_file(self) -> File {
        match self {
            Self::King => File::F,
            Self::Queen => File::D,
        }
    }

    pub fn corner(self, color: Color) -> Square {
        let file = if self == Self::King { File::H } else { File::A };
        Square::new(file, Rank::First.relative_to(color))
    }

    pub fn name(self) -> &'static str {
        if self == Self::King { "kingside" } else { "queenside" }
    }
}

/// What stands in the way of a castling for which the right is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Occupied(Square),
    Attacked { square: Square, by: Square },
}

#[inline(always)]
fn walk(from: Square, to: Square) -> BitBoard {
    get_between_rays(from, to) | to.bitboard()
}

const CORNERS: [Square; 4] = [Square::A1, Square::H1, Square::A8, Square::H8];

impl Position {
    /// The problem that stands after some moves from this first position. By the composers' Codex, a
    /// side may castle unless something shows that it has lost the right.
    pub fn as_problem(&self, moves: impl IntoIterator<Item = Move>) -> Self {
        let is_presumed =
            |(bit, corner): (u8, Square)| (self.presumed >> bit & 1 == 1).then_some(corner);
        let presumed: BitBoard = (0..).zip(CORNERS).filter_map(is_presumed).collect();
        let start = Self { castling: self.castling | presumed, presumed: 0, ..*self };
        moves.into_iter().fold(start, |position, mv| position.after(mv))
    }

    pub fn presumes_castling(&self) -> bool {
        self.presumed != 0
    }

    /// As bits, the corners whose king and rook are at home, but have no right.
    pub(super) fn idle_corners(&self) -> u8 {
        let is_idle = |corner: Square| {
            let color = if corner.rank() == Rank::First { Color::White } else { Color::Black };
            self.pieces(color, Role::Rook).has(corner)
                && self.king(color) == Some(Square::new(File::E, corner.rank()))
                && !self.castling.has(corner)
                && self.rules == Rules::Standard
        };
        (0..).zip(CORNERS).map(|(bit, corner)| u8::from(is_idle(corner)) << bit).sum()
    }

    pub fn has_castling_rights(&self) -> bool {
        !self.castling.is_empty()
    }

    #[inline(always)]
    pub fn castling_rooks(&self, color: Color) -> BitBoard {
        self.castling & Rank::First.relative_to(color).bitboard()
    }

    /// The castling move for which the side to move still has the right, legal now or not.
    #[inline(always)]
    pub fn castling_move(&self, wing: Wing) -> Option<Move> {
        let king = self.king(self.turn())?;
        let rook = self.castling_rooks(self.turn()).iter().find(|&r| Wing::of(king, r) == wing)?;
        Some(Move::new(MoveKind::Castle, king, rook))
    }

    #[inline(always)]
    pub fn castling_obstacle(&self, king: Square, rook: Square) -> Option<Obstacle> {
        let wing = Wing::of(king, rook);
        let king_path = walk(king, Square::new(wing.king_file(), king.rank()));
        let rook_path = walk(rook, Square::new(wing.rook_file(), king.rank()));
        let others = self.occupied() - king.bitboard() - rook.bitboard();
        if let Some(square) = ((king_path | rook_path) & others).next_square() {
            return Some(Obstacle::Occupied(square));
        }
        // The rook is left out, since in Chess960 it may be all that shields the king's new square.
        let is_attacked =
            |&square: &Square| self.is_attacked(square, !self.turn(), self.them(), others);
        let square = (king_path | king.bitboard()).iter().find(is_attacked)?;
        Some(Obstacle::Attacked {
            square,
            by: self.attackers_by(!self.turn(), square, others).next_square()?,
        })
    }
}
