//! Shapes on the board that do not depend on the pieces, and mirroring, turning and shifting them.

use cozy_chess::{get_between_rays, get_king_moves};

use crate::chess::{BitBoard, Color, File, Rank, Square, Step, Written};

#[inline(always)]
pub fn union(squares: BitBoard, mut of: impl FnMut(Square) -> BitBoard) -> BitBoard {
    let mut all = BitBoard::EMPTY;
    for square in squares {
        all |= of(square);
    }
    all
}

#[inline(always)]
pub fn has_several(squares: BitBoard) -> bool {
    squares.0 & squares.0.wrapping_sub(1) != 0
}

/// In the order of their names: a1, a2, … h8.
pub fn by_name(squares: BitBoard) -> impl Iterator<Item = Square> {
    File::ALL.into_iter().flat_map(move |file| squares & file.bitboard())
}

/// Eight lines of eight characters, rank 8 first, with no final newline.
pub fn grid(mut cell: impl FnMut(Square) -> char) -> String {
    let mut row = |rank| File::ALL.map(|file| cell(Square::new(file, rank))).iter().collect();
    Rank::ALL.into_iter().rev().map(&mut row).collect::<Vec<String>>().join("\n")
}

pub fn rectangle(corner: Square, opposite: Square) -> BitBoard {
    let spans = |a: u8, b: u8, at: u8| (a.min(b)..=a.max(b)).contains(&at);
    let inside = |square: &Square| {
        spans(corner.file() as u8, opposite.file() as u8, square.file() as u8)
            && spans(corner.rank() as u8, opposite.rank() as u8, square.rank() as u8)
    };
    Square::ALL.into_iter().filter(inside).collect()
}

pub fn around(squares: BitBoard) -> BitBoard {
    union(squares, get_king_moves)
}

pub fn between(these: BitBoard, those: BitBoard) -> BitBoard {
    union(these, |one| union(those, |other| get_between_rays(one, other)))
}

/// The fewest king's steps from a square of one set to a square of the other.
pub fn distance(these: BitBoard, those: BitBoard) -> Option<usize> {
    let wider = |&reached: &BitBoard| {
        let across = reached | sideways(reached);
        Some(across | forward(across, Color::White) | forward(across, Color::Black))
    };
    std::iter::successors(Some(these), wider)
        .take(File::NUM)
        .position(|reached| !reached.is_disjoint(those))
}

pub fn files(squares: BitBoard) -> BitBoard {
    union(squares, |square| square.file().bitboard())
}

pub fn ranks(squares: BitBoard) -> BitBoard {
    union(squares, |square| square.rank().bitboard())
}

/// Moves each square so many files to the right and ranks up; those that leave the board vanish.
pub fn shift(squares: BitBoard, right: i64, up: i64) -> BitBoard {
    let mut moved = squares;
    for _ in 0..right.unsigned_abs().min(8) {
        moved = if right > 0 { rightward(moved) } else { leftward(moved) };
    }
    let bits = 8 * up.unsigned_abs().min(8) as u32;
    BitBoard(if up > 0 { moved.0.unbounded_shl(bits) } else { moved.0.unbounded_shr(bits) })
}

/// One rank on, as that colour's pawns go.
#[inline(always)]
pub fn forward(squares: BitBoard, color: Color) -> BitBoard {
    BitBoard(match color {
        Color::White => squares.0 << 8,
        Color::Black => squares.0 >> 8,
    })
}

#[inline(always)]
pub fn leftward(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::A.bitboard()).0 >> 1)
}

#[inline(always)]
pub fn rightward(squares: BitBoard) -> BitBoard {
    BitBoard((squares - File::H.bitboard()).0 << 1)
}

#[inline(always)]
pub fn sideways(squares: BitBoard) -> BitBoard {
    leftward(squares) | rightward(squares)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transform {
    /// One of the board's eight symmetries. The reflections are made in this order.
    Symmetry {
        swaps_axes: bool,
        flips_files: bool,
        flips_ranks: bool,
    },
    Shift {
        right: i64,
        up: i64,
    },
}

impl Transform {
    /// The identity, and then files a and h swapped, come first.
    pub fn symmetries() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self::Symmetry {
            flips_files: bits & 1 != 0,
            flips_ranks: bits & 2 != 0,
            swaps_axes: bits & 4 != 0,
        })
    }

    /// By any files, and at most so many ranks. The identity comes first.
    pub fn shifts(most_ranks: i64) -> impl Iterator<Item = Self> {
        let either_way = |most: i64| (0..=most).chain(-most..0);
        either_way(most_ranks)
            .flat_map(move |up| either_way(7).map(move |right| Self::Shift { right, up }))
    }

    /// In a shift, whole ranks and whole files stay whole, and other squares may leave the board.
    pub fn squares(self, squares: BitBoard) -> BitBoard {
        match self {
            Self::Symmetry { swaps_axes, flips_files, flips_ranks } => {
                let swapped = |square: Square| {
                    Square::new(
                        File::index(square.rank() as usize),
                        Rank::index(square.file() as usize),
                    )
                };
                let squares =
                    if swaps_axes { squares.iter().map(swapped).collect() } else { squares };
                let squares = if flips_files { squares.flip_files() } else { squares };
                if flips_ranks { squares.flip_ranks() } else { squares }
            }
            Self::Shift { right, up } => {
                let right = if ranks(squares) == squares { 0 } else { right };
                let up = if files(squares) == squares { 0 } else { up };
                shift(squares, right, up)
            }
        }
    }

    /// Of so many files to the right and ranks up.
    pub fn direction(self, (right, up): (i64, i64)) -> (i64, i64) {
        let Self::Symmetry { swaps_axes, flips_files, flips_ranks } = self else {
            return (right, up);
        };
        let (right, up) = if swaps_axes { (up, right) } else { (right, up) };
        (if flips_files { -right } else { right }, if flips_ranks { -up } else { up })
    }
}

impl Written {
    /// With its squares changed, unless one is lost. Castling names none.
    pub fn with_squares(self, mut change: impl FnMut(BitBoard) -> BitBoard) -> Option<Self> {
        let Self::Step(step) = self else { return Some(self) };
        let to = change(step.to.bitboard()).next_square()?;
        let origins = change(step.origins());
        let from = origins.next_square()?;
        let from_file = origins.is_subset(from.file().bitboard()).then_some(from.file());
        let from_rank = origins.is_subset(from.rank().bitboard()).then_some(from.rank());
        Some(Self::Step(Step { to, from_file, from_rank, ..step }))
    }
}
