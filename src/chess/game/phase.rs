//! Where the opening and the middlegame end, by Lichess's rule.

use crate::chess::{BitBoard, Color, Position, Rank, Role};

/// A game is in the latest that any of its positions has begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const NAMES: [&str; 3] = ["opening", "middlegame", "endgame"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn has_begun(self, position: &Position) -> bool {
        let officers =
            position.occupied() - position.by_role(Role::King) - position.by_role(Role::Pawn);
        let has_left_home =
            |side| (position.by_color(side) & Rank::First.relative_to(side).bitboard()).len() < 4;
        match self {
            Self::Opening => true,
            Self::Middlegame => {
                officers.len() <= 10
                    || Color::ALL.into_iter().any(has_left_home)
                    || mixedness(position) > 150
            }
            Self::Endgame => officers.len() <= 6,
        }
    }
}

/// How far the armies have come among each other: a sum over every block of four squares.
fn mixedness(position: &Position) -> u32 {
    const A1_TO_B2: u64 = 0x0303;
    let of_block = |file: u32, rank: u32| {
        let block = BitBoard(A1_TO_B2 << (file + 8 * (rank - 1)));
        match Color::ALL.map(|side| (position.by_color(side) & block).len()) {
            [0, 1] => 1 + rank,
            [0, 2] if rank < 6 => 8 - rank,
            [0, 3 | 4] if rank < 7 => 10 - rank,
            [1, 0] => 9 - rank,
            [1, 1] => 5 + rank.abs_diff(4),
            [1, 2] => 11 - rank,
            [1, 3] => 12 - rank,
            [2, 0] if rank > 2 => rank,
            [2, 1] => 3 + rank,
            [2, 2] => 7,
            [3 | 4, 0] if rank > 1 => 2 + rank,
            [3, 1] => 4 + rank,
            _ => 0,
        }
    };
    (1..=7).flat_map(|rank| (0..7).map(move |file| of_block(file, rank))).sum()
}
