//! The changes by which a problem's twin is made.

use super::geometry::shift;
use super::setup::SetupError;
use crate::chess::{BitBoard, Piece, Position, Role, Square, Transform};

#[derive(Clone, Copy, Debug)]
pub enum Twinning {
    Add(Piece, Square),
    Remove(Square),
    /// Any man on the second square is lost.
    Move(Square, Square),
    Exchange(Square, Square),
    /// For both colours.
    Substitute(Role, Role),
    SwapColors,
    /// In degrees, against the clock.
    Rotate(u32),
    /// So that the first square goes to the second.
    Mirror(Square, Square),
    Shift(Square, Square),
}

#[derive(Debug, thiserror::Error)]
pub enum TwinError {
    #[error("no man stands on {0}")]
    NoMan(Square),
    #[error("the man on {0} would leave the board")]
    OffBoard(Square),
    #[error("a board turns by 90, 180 or 270 degrees")]
    Angle,
    #[error("a mirror takes one corner to another, as `a1 h1` does")]
    NoMirror,
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl Twinning {
    pub fn apply(self, diagram: &Position) -> Result<Position, TwinError> {
        let man = |square| diagram.piece_at(square).ok_or(TwinError::NoMan(square));
        let turned = |swaps_axes, flips_files, flips_ranks| {
            let symmetry = Transform::Symmetry { swaps_axes, flips_files, flips_ranks };
            diagram.rearranged(|piece, squares| (piece, symmetry.squares(squares)))
        };
        Ok(match self {
            Self::Add(piece, square) => diagram.with_pieces(piece, square.bitboard())?,
            Self::Remove(square) => man(square).map(|_| diagram.without(square.bitboard()))?,
            Self::Move(from, to) => {
                diagram.without(from.bitboard()).with_pieces(man(from)?, to.bitboard())?
            }
            Self::Exchange(one, other) => {
                let rest = diagram.without(one.bitboard() | other.bitboard());
                rest.with_pieces(man(one)?, other.bitboard())?
                    .with_pieces(man(other)?, one.bitboard())?
            }
            Self::Substitute(old, role) => diagram.rearranged(|piece, squares| {
                (if piece.role == old { Piece { role, ..piece } } else { piece }, squares)
            })?,
            Self::SwapColors => diagram.rearranged(|piece, squares| (piece.flipped(), squares))?,
            Self::Rotate(90) => turned(true, true, false)?,
            Self::Rotate(180) => turned(false, true, true)?,
            Self::Rotate(270) => turned(true, false, true)?,
            Self::Rotate(_) => return Err(TwinError::Angle),
            Self::Mirror(one, other) => match (one.min(other), one.max(other)) {
                (Square::A1, Square::H1) | (Square::A8, Square::H8) => turned(false, true, false)?,
                (Square::A1, Square::A8) | (Square::H1, Square::H8) => turned(false, false, true)?,
                (Square::A1, Square::H8) => turned(true, true, true)?,
                (Square::H1, Square::A8) => turned(true, false, false)?,
                _ => return Err(TwinError::NoMirror),
            },
            Self::Shift(from, to) => {
                let (right, up) =
                    (to.file() as i64 - from.file() as i64, to.rank() as i64 - from.rank() as i64);
                if let Some(lost) =
                    (diagram.occupied() - shift(BitBoard::FULL, -right, -up)).next_square()
                {
                    return Err(TwinError::OffBoard(lost));
                }
                diagram.rearranged(|piece, squares| (piece, shift(squares, right, up)))?
            }
        })
    }
}

impl Position {
    /// `change` is given each kind of man with its squares.
    fn rearranged(
        &self,
        change: impl Fn(Piece, BitBoard) -> (Piece, BitBoard),
    ) -> Result<Self, SetupError> {
        let new = self.edited(|new| {
            new.erase(BitBoard::FULL);
            for (piece, squares) in
                Piece::all().map(|piece| change(piece, self.pieces(piece.color, piece.role)))
            {
                new.place(piece, squares);
            }
        });
        new.check_kings().map(|()| new)
    }
}
