//! Sides and pieces.

use std::ops::Not;

use crate::chess;

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Color {
    White,
    Black,
}

impl Color {
    pub(super) fn of(color: chess::Color) -> Self {
        match color {
            chess::Color::White => Self::White,
            chess::Color::Black => Self::Black,
        }
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

/// A kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    pub(super) fn of(role: chess::Role) -> Self {
        match role {
            chess::Role::Pawn => Self::Pawn,
            chess::Role::Knight => Self::Knight,
            chess::Role::Bishop => Self::Bishop,
            chess::Role::Rook => Self::Rook,
            chess::Role::Queen => Self::Queen,
            chess::Role::King => Self::King,
        }
    }
}

/// What stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// Whose it is.
    pub color: Color,
    /// How it moves.
    pub role: Role,
}

impl Piece {
    /// As in FEN: a capital for White's.
    pub fn letter(self) -> char {
        let letter = char::from(b"PNBRQK"[self.role as usize]);
        if self.color == Color::White { letter } else { letter.to_ascii_lowercase() }
    }
}
