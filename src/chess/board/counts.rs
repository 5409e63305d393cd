//! How many there are of each piece, wherever they stand.

use super::geometry::has_several;
use crate::chess::{BitBoard, Color, Piece, Position, Role, Timeline, worth};

/// By [`Piece::index`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceCounts(pub [u8; Piece::NUM]);

impl PieceCounts {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut counts = [0; Piece::NUM];
        for (index, count) in counts.iter_mut().enumerate() {
            let Piece { color, role } = Piece::of_index(index);
            *count = position.pieces(color, role).len() as u8;
        }
        Self(counts)
    }

    /// The reverse of [`Self::signature`].
    pub fn of_signature(text: &str) -> Option<Self> {
        let (white, black) = text.split_once('v')?;
        let mut counts = [0_u8; Piece::NUM];
        for (color, letters) in [(Color::White, white), (Color::Black, black)] {
            for letter in letters.chars() {
                let index = Piece::new(color, Piece::from_letter(letter)?.role).index();
                counts[index] = counts[index].checked_add(1)?;
            }
        }
        Some(Self(counts))
    }

    pub fn of_pieces(pieces: &[Piece]) -> Self {
        let mut counts = Self::default();
        pieces.iter().for_each(|piece| counts.0[piece.index()] += 1);
        counts
    }

    /// As endgame tables name them: `KRPvKR`.
    pub fn signature(self) -> String {
        let men = |color| {
            let letters = |&role: &Role| {
                let count = self.0[Piece::new(color, role).index()];
                std::iter::repeat_n(Piece::new(Color::White, role).letter(), count.into())
            };
            Role::ALL.iter().rev().flat_map(letters).collect::<String>()
        };
        format!("{}v{}", men(Color::White), men(Color::Black))
    }

    pub fn total(self) -> u32 {
        self.0.into_iter().map(u32::from).sum()
    }

    /// With the colours exchanged.
    #[must_use]
    pub fn flipped(self) -> Self {
        Self(std::array::from_fn(|index| self.0[Piece::of_index(index).flipped().index()]))
    }
}

impl Timeline {
    /// The first ply, and each at which a capture or a promotion has changed the counts.
    #[inline(always)]
    pub fn count_changes(&self) -> impl Iterator<Item = usize> {
        // Either kind of move lessens the men or the pawns, and no move adds to them.
        let mut previous = None;
        self.positions().iter().enumerate().filter_map(move |(ply, position)| {
            let size = position.occupied().len() + position.by_role(Role::Pawn).len();
            (previous.replace(size) != Some(size)).then_some(ply)
        })
    }
}

impl Position {
    pub fn material(&self, squares: BitBoard) -> u32 {
        // Loops ask about one piece at a time, which needs no counting.
        if has_several(squares) {
            self.worth(|pieces| (pieces & squares).len())
        } else {
            self.worth(|pieces| u32::from(!pieces.is_disjoint(squares)))
        }
    }

    #[inline(always)]
    fn worth(&self, count: impl Fn(BitBoard) -> u32) -> u32 {
        Role::ALL.into_iter().map(|role| worth(role) * count(self.by_role(role))).sum()
    }
}
