//! A resolved move, in two bytes.

use std::fmt;

use crate::chess::{Role, Square, Wing};
use MoveKind::{PromoteToBishop, PromoteToKnight, PromoteToQueen, PromoteToRook};

/// What moves and how. Knowing the role spares the position a square-by-square table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
    PromoteToKnight,
    PromoteToBishop,
    PromoteToRook,
    PromoteToQueen,
    EnPassant,
    Castle,
    Null,
}

impl MoveKind {
    pub const PROMOTIONS: [Self; 4] =
        [PromoteToQueen, PromoteToKnight, PromoteToRook, PromoteToBishop];

    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        match self {
            PromoteToKnight => Some(Role::Knight),
            PromoteToBishop => Some(Role::Bishop),
            PromoteToRook => Some(Role::Rook),
            PromoteToQueen => Some(Role::Queen),
            _ => None,
        }
    }
}

/// Castling is stored as the king going to its rook's square, which is unambiguous in Chess960.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u16);

impl Move {
    pub const NULL: Self = Self::new(MoveKind::Null, Square::A1, Square::A1);

    #[inline(always)]
    pub const fn new(kind: MoveKind, from: Square, to: Square) -> Self {
        Self((kind as u16) << 12 | (from as u16) << 6 | to as u16)
    }

    /// The first kinds are the roles, in their order.
    #[inline(always)]
    pub const fn plain(role: Role, from: Square, to: Square) -> Self {
        Self((role as u16) << 12 | (from as u16) << 6 | to as u16)
    }

    #[inline(always)]
    pub const fn kind(self) -> MoveKind {
        match self.0 >> 12 {
            0 => MoveKind::Pawn,
            1 => MoveKind::Knight,
            2 => MoveKind::Bishop,
            3 => MoveKind::Rook,
            4 => MoveKind::Queen,
            5 => MoveKind::King,
            6 => PromoteToKnight,
            7 => PromoteToBishop,
            8 => PromoteToRook,
            9 => PromoteToQueen,
            10 => MoveKind::EnPassant,
            11 => MoveKind::Castle,
            _ => MoveKind::Null,
        }
    }

    /// The role, for the great majority of moves: those that take one piece from square to square.
    #[inline(always)]
    pub const fn plain_role(self) -> Option<Role> {
        Role::try_index(self.0 as usize >> 12)
    }

    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::index_const(self.0 as usize >> 6 & 63)
    }

    /// The square as stored: the rook's, for castling.
    #[inline(always)]
    pub const fn target(self) -> Square {
        Square::index_const(self.0 as usize & 63)
    }

    /// Where the moving piece lands: the king's new square, for castling.
    pub fn to(self) -> Square {
        match self.wing() {
            Some(wing) => Square::new(wing.king_file(), self.from().rank()),
            None => self.target(),
        }
    }

    /// `None` for the null move.
    pub fn role(self) -> Option<Role> {
        self.plain_role().or_else(|| match self.kind() {
            MoveKind::Null => None,
            MoveKind::Castle => Some(Role::King),
            _ => Some(Role::Pawn),
        })
    }

    pub fn promotion(self) -> Option<Role> {
        // Asked first, since which piece moves cannot be predicted.
        if self.plain_role().is_some() { None } else { self.kind().promotion() }
    }

    pub fn wing(self) -> Option<Wing> {
        (self.kind() == MoveKind::Castle).then(|| Wing::of(self.from(), self.target()))
    }

    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    #[inline(always)]
    pub const fn of_bits(bits: u16) -> Self {
        Self(bits)
    }

    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    /// The same move with ranks mirrored.
    pub fn flipped(self) -> Self {
        if self.is_null() {
            return self;
        }
        Self::new(self.kind(), self.from().flip_rank(), self.target().flip_rank())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}{}", self.kind(), self.from(), self.target())
    }
}
