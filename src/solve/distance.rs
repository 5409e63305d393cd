//! The fewest moves in which a man gets somewhere, if nothing is in its way and a pawn always finds
//! something to capture. No real game is quicker.

use std::sync::OnceLock;

use crate::chess::geometry::{forward, sideways, union};
use crate::chess::{BitBoard, Color, File, Piece, Rank, Role, Square, Wing, reach};
use crate::limits;

/// More than any problem has.
const NEVER: u8 = limits::PROBLEM_MOVES + MOST_MOVES as u8 + 2;

/// No man needs more moves than a pawn that walks the whole board and then becomes a knight.
const MOST_MOVES: usize = 14;

/// Where a man ends, and as what.
#[derive(Clone, Copy)]
pub struct Destination(u16);

impl Destination {
    /// Whatever becomes of the man, it is at this post.
    pub const ANYWHERE: Self = Self((Role::NUM * Square::NUM) as u16);
    const NUM: usize = Self::ANYWHERE.0 as usize + 1;

    #[inline(always)]
    pub fn new(role: Role, square: Square) -> Self {
        Self((role as usize * Square::NUM + square as usize) as u16)
    }
}

/// From one man on one square, to each post.
pub struct Distances {
    moves: [u8; Destination::NUM],
    within: [[BitBoard; Role::NUM]; MOST_MOVES],
}

impl Distances {
    pub const OF_CAPTURED: &Self = &{
        let mut moves = [NEVER; Destination::NUM];
        moves[Destination::ANYWHERE.0 as usize] = 0;
        Self { moves, within: [[BitBoard::EMPTY; Role::NUM]; MOST_MOVES] }
    };

    #[inline(always)]
    pub fn of(piece: Piece, square: Square, may_castle: bool) -> &'static Self {
        type Slot = OnceLock<Box<Distances>>;
        static KNOWN: [[[Slot; Square::NUM]; Piece::NUM]; 2] =
            [const { [const { [const { OnceLock::new() }; _] }; _] }; _];
        KNOWN[usize::from(may_castle)][piece.index()][square as usize]
            .get_or_init(|| Box::new(Self::work_out(piece, square, may_castle)))
    }

    #[inline(always)]
    pub fn to(&self, post: Destination) -> u8 {
        self.moves[usize::from(post.0)]
    }

    /// Where the man can stand as this role after no more than so many moves.
    #[inline(always)]
    pub fn within(&self, role: Role, moves: u8) -> BitBoard {
        self.within[usize::from(moves).min(MOST_MOVES - 1)][role as usize]
    }

    fn work_out(piece: Piece, square: Square, may_castle: bool) -> Self {
        let wings = if may_castle { &Wing::BOTH[..] } else { &[] };
        let castled = |file: fn(Wing) -> File| -> BitBoard {
            wings.iter().map(|&wing| Square::new(file(wing), square.rank())).collect()
        };
        let mut reached = [BitBoard::EMPTY; Role::NUM];
        reached[piece.role as usize] = square.bitboard();
        // Castling counts as the king's move, so the rook's costs nothing.
        if piece.role == Role::Rook {
            reached[Role::Rook as usize] |= castled(Wing::rook_file);
        }
        let mut distances = Self { ..*Self::OF_CAPTURED };
        for moves in 0..MOST_MOVES {
            distances.within[moves] = reached;
            for role in Role::ALL {
                for to in reached[role as usize] {
                    let fewest = &mut distances.moves[usize::from(Destination::new(role, to).0)];
                    *fewest = (moves as u8).min(*fewest);
                }
            }
            reached = one_move_on(reached, piece.color);
            if piece.role == Role::King {
                reached[Role::King as usize] |= castled(Wing::king_file);
            }
        }
        distances
    }
}

fn one_move_on(reached: [BitBoard; Role::NUM], color: Color) -> [BitBoard; Role::NUM] {
    let rank = |rank: Rank| rank.relative_to(color).bitboard();
    let single = forward(reached[Role::Pawn as usize], color);
    let advanced = single | sideways(single) | forward(single & rank(Rank::Third), color);
    Role::ALL.map(|role| {
        let stood = reached[role as usize];
        let moved = || union(stood, |from| reach(Piece::new(color, role), from, BitBoard::EMPTY));
        match role {
            Role::Pawn => stood | (advanced - rank(Rank::Eighth)),
            Role::King => stood | moved(),
            _ => stood | moved() | advanced & rank(Rank::Eighth),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::{Distances, MOST_MOVES, one_move_on};
    use crate::chess::{Piece, Square};

    #[test]
    fn no_man_gets_further_with_more_moves() {
        for piece in Piece::all() {
            for square in Square::ALL {
                let furthest = Distances::of(piece, square, false).within[MOST_MOVES - 1];
                assert_eq!(one_move_on(furthest, piece.color), furthest, "{piece} on {square}");
            }
        }
    }
}
