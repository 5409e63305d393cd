//! Tests of how many there are of each piece.

use std::ops::RangeInclusive;

use crate::chess::{Piece, PieceCounts};

/// What each piece adds to a sum, by [`Piece::index`].
pub type Weights = [i64; Piece::NUM];

/// Bounds on each count, and on sums of them.
#[derive(Clone, Debug)]
pub struct MaterialTest {
    least: PieceCounts,
    most: PieceCounts,
    sums: Vec<(Weights, RangeInclusive<i64>)>,
}

impl Default for MaterialTest {
    fn default() -> Self {
        let most = PieceCounts([u8::MAX; Piece::NUM]);
        Self { least: PieceCounts::default(), most, sums: Vec::new() }
    }
}

impl MaterialTest {
    pub fn exactly(counts: PieceCounts) -> Self {
        Self { least: counts, most: counts, sums: Vec::new() }
    }

    pub fn of_sum(weights: Weights, range: RangeInclusive<i64>) -> Self {
        let mut test = Self::default();
        let as_count = |bound: i64| bound.clamp(0, u8::MAX.into()) as u8;
        let counted = || (0..Piece::NUM).filter(|&index| weights[index] != 0);
        let is_count = counted().all(|index| weights[index] == 1);
        let is_one_count = counted().count() == 1 && *range.end() >= 0;
        if is_count && (is_one_count || range == (0..=0)) {
            for index in counted() {
                test.least.0[index] = as_count(*range.start());
                test.most.0[index] = as_count(*range.end());
            }
        } else {
            test.sums.push((weights, range));
        }
        test
    }

    #[must_use]
    pub fn and(mut self, other: Self) -> Self {
        for index in 0..Piece::NUM {
            self.least.0[index] = self.least.0[index].max(other.least.0[index]);
            self.most.0[index] = self.most.0[index].min(other.most.0[index]);
        }
        self.sums.extend(other.sums);
        self
    }

    #[must_use]
    pub fn flipped(&self) -> Self {
        fn swapped(by_piece: &Weights) -> Weights {
            std::array::from_fn(|index| by_piece[Piece::of_index(index).flipped().index()])
        }
        Self {
            least: self.least.flipped(),
            most: self.most.flipped(),
            sums: self.sums.iter().map(|(by, range)| (swapped(by), range.clone())).collect(),
        }
    }

    /// Bounds on the number of men on the board.
    pub fn men(&self) -> RangeInclusive<u32> {
        self.least.total()..=self.most.total()
    }

    #[inline(always)]
    pub fn passes(&self, counts: PieceCounts) -> bool {
        self.may_pass(counts, counts)
    }

    /// False if no counts between these pass.
    #[inline(always)]
    pub fn may_pass(&self, PieceCounts(low): PieceCounts, PieceCounts(high): PieceCounts) -> bool {
        let overlaps = |index: usize| {
            (low[index] <= self.most.0[index]) & (self.least.0[index] <= high[index])
        };
        let reaches = |(weights, range): &(Weights, RangeInclusive<i64>)| {
            let (mut lowest, mut highest) = (0, 0);
            for (index, weight) in weights.iter().enumerate() {
                let ends = [low[index], high[index]].map(|count| weight * i64::from(count));
                lowest += ends[0].min(ends[1]);
                highest += ends[0].max(ends[1]);
            }
            lowest <= *range.end() && *range.start() <= highest
        };
        (0..Piece::NUM).fold(true, |all, index| all & overlaps(index))
            && self.sums.iter().all(reaches)
    }
}
