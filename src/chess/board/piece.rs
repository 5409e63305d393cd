//! Pieces, with their letters and names.

use std::fmt;

use crate::chess::{Color, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub color: Color,
    pub role: Role,
}

impl Piece {
    pub const NUM: usize = Color::NUM * Role::NUM;

    pub const fn new(color: Color, role: Role) -> Self {
        Self { color, role }
    }

    /// White's from pawn to king, and then Black's.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.color as usize * Role::NUM + self.role as usize
    }

    #[inline(always)]
    pub const fn of_index(index: usize) -> Self {
        Self::new(Color::ALL[index / Role::NUM], Role::ALL[index % Role::NUM])
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::NUM).map(Self::of_index)
    }

    #[must_use]
    pub fn flipped(self) -> Self {
        Self::new(!self.color, self.role)
    }

    /// Reads a FEN letter: capitals are White's.
    pub fn from_letter(letter: char) -> Option<Self> {
        let role = Role::try_from(letter.to_ascii_lowercase()).ok()?;
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Self { color, role })
    }

    pub fn is_letter(word: &str) -> bool {
        word.parse().ok().and_then(Self::from_letter).is_some()
    }

    pub fn letter(self) -> char {
        let letter = char::from(self.role);
        match self.color {
            Color::White => letter.to_ascii_uppercase(),
            Color::Black => letter,
        }
    }

    pub fn figurine(self) -> char {
        let figurines = match self.color {
            Color::White => ['♙', '♘', '♗', '♖', '♕', '♔'],
            Color::Black => ['♟', '♞', '♝', '♜', '♛', '♚'],
        };
        figurines[self.role as usize]
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", color_name(self.color).to_lowercase(), role_name(self.role))
    }
}

pub fn color_name(color: Color) -> &'static str {
    match color {
        Color::White => "White",
        Color::Black => "Black",
    }
}

/// In pawns.
#[inline(always)]
pub const fn worth(role: Role) -> u32 {
    [1, 3, 3, 5, 9, 0][role as usize]
}

pub fn role_name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize]
}
