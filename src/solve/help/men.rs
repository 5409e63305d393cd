//! The men of a problem, each known by its number as it moves.

use crate::chess::{BitBoard, Color, Move, MoveKind, Piece, Position, Role, Square};
use crate::solve::distance::Distances;

/// A man's place among those of the first position, from a1 to h8.
pub type Man = usize;

#[derive(Clone, Copy)]
pub struct PieceIds {
    /// It means nothing on an empty square.
    on_square: [u8; Square::NUM],
    /// Those that could castle in the first position, and have not moved.
    castlers: BitBoard,
}

/// What a move does to one man.
pub struct Change {
    pub man: Man,
    pub color: Color,
    pub before: &'static Distances,
    pub after: &'static Distances,
}

impl PieceIds {
    pub fn of(position: &Position) -> Self {
        let mut men = Self { on_square: [0; _], castlers: BitBoard::EMPTY };
        for (man, square) in (0..).zip(position.occupied()) {
            men.on_square[square as usize] = man;
        }
        for color in Color::ALL {
            let rooks = position.castling_rooks(color);
            if !rooks.is_empty() {
                men.castlers |= rooks | position.pieces(color, Role::King);
            }
        }
        men
    }

    #[inline(always)]
    pub fn on(&self, square: Square) -> Man {
        self.on_square[square as usize].into()
    }

    #[inline(always)]
    pub fn distances(&self, piece: Piece, square: Square) -> &'static Distances {
        Distances::of(piece, square, self.castlers.has(square))
    }

    /// The change to the man that moves, and to any that it captures or castles with.
    #[inline(always)]
    pub fn changes(&self, position: &Position, mv: Move) -> (Change, Option<Change>) {
        let change = |piece: Piece, from, after| Change {
            man: self.on(from),
            color: piece.color,
            before: self.distances(piece, from),
            after,
        };
        let lands = |role, to| Distances::of(Piece::new(position.turn(), role), to, false);
        let role = mv.role().expect("the move is legal");
        let after = lands(mv.promotion().unwrap_or(role), mv.to());
        let mover = change(Piece::new(position.turn(), role), mv.from(), after);
        let square = match mv.kind() {
            MoveKind::EnPassant => Square::new(mv.target().file(), mv.from().rank()),
            _ => mv.target(),
        };
        let other = position.piece_at(square).map(|piece| match castled_rook(mv) {
            Some(to) => change(piece, square, lands(Role::Rook, to)),
            None => change(piece, square, Distances::OF_CAPTURED),
        });
        (mover, other)
    }

    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let mut men = *self;
        men.on_square[mv.to() as usize] = self.on_square[mv.from() as usize];
        if let Some(to) = castled_rook(mv) {
            men.on_square[to as usize] = self.on_square[mv.target() as usize];
        }
        men.castlers -= mv.from().bitboard() | mv.target().bitboard();
        men
    }
}

#[inline(always)]
fn castled_rook(mv: Move) -> Option<Square> {
    mv.wing().map(|wing| Square::new(wing.rook_file(), mv.from().rank()))
}
