//! Finding the plies of a line that pass a prefilter. Each part goes over the whole line in a loop of
//! its own, which is several times as fast as asking a closure at each ply.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::{MaterialTest, Prefilter};
use crate::chess::{PieceCounts, Position, Timeline};
use crate::query::EvalContext;

const WORD: usize = u64::BITS as usize;

/// A set of the plies of one line.
#[derive(Clone)]
pub struct Plies(SmallVec<[u64; 4]>);

impl Plies {
    #[inline]
    fn none_of(line: &Timeline) -> Self {
        Self(smallvec![0; line.positions().len().div_ceil(WORD)])
    }

    #[inline]
    fn of_range(line: &Timeline, range: Range<usize>) -> Self {
        let mut plies = Self::none_of(line);
        plies.insert(range);
        plies
    }

    #[inline(always)]
    fn such_that(line: &Timeline, passes: impl Fn(&Position) -> bool) -> Self {
        let word = |positions: &[Position]| {
            let bits = positions.iter().rev().map(|position| u64::from(passes(position)));
            bits.fold(0, |word, bit| word << 1 | bit)
        };
        Self(line.positions().chunks(WORD).map(word).collect())
    }

    #[inline]
    fn insert(&mut self, range: Range<usize>) {
        let below = |bit: usize| u64::MAX.unbounded_shr(WORD.saturating_sub(bit) as u32);
        for index in range.start / WORD..range.end.div_ceil(WORD) {
            let first = index * WORD;
            self.0[index] |= below(range.end - first) & !below(range.start.saturating_sub(first));
        }
    }

    #[inline]
    fn combine(&mut self, other: &Self, words: impl Fn(u64, u64) -> u64) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, &other)| *word = words(*word, other));
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline]
    pub fn first_from(&self, ply: usize) -> Option<usize> {
        let mut index = ply / WORD;
        let mut word = self.0.get(index)? & u64::MAX << (ply % WORD);
        while word == 0 {
            index += 1;
            word = *self.0.get(index)?;
        }
        Some(index * WORD + word.trailing_zeros() as usize)
    }

    fn last(&self) -> Option<usize> {
        let index = self.0.iter().rposition(|&word| word != 0)?;
        Some(index * WORD + self.0[index].ilog2() as usize)
    }
}

impl Prefilter {
    /// The plies that pass, or `None` for all of them. `context` is for the tags.
    pub fn plies(&self, line: &Timeline, context: &EvalContext) -> Option<Plies> {
        let end = line.positions().len();
        Some(match self {
            Self::Anything | Self::Check => return None,
            Self::All(parts) => {
                let mut each = parts.iter().filter_map(|part| part.plies(line, context));
                let mut all = each.next()?;
                while !all.is_empty()
                    && let Some(plies) = each.next()
                {
                    all.combine(&plies, |one, other| one & other);
                }
                all
            }
            Self::Any(parts) => {
                let mut any = Plies::none_of(line);
                for part in parts {
                    any.combine(&part.plies(line, context)?, |one, other| one | other);
                }
                any
            }
            Self::Earlier(part) => {
                let first = part.plies(line, context)?.first_from(0);
                Plies::of_range(line, first.map_or(0..0, |first| first + 1..end))
            }
            Self::Later(part) => {
                Plies::of_range(line, 0..part.plies(line, context)?.last().unwrap_or(0))
            }
            Self::Tags(test) if test.passes(context) => return None,
            Self::Tags(_) => Plies::none_of(line),
            Self::Placement(men) => match men.only_piece() {
                Some(piece) => Plies::such_that(line, |position| {
                    !position.pieces(piece.color, piece.role).is_disjoint(men.squares)
                }),
                None => Plies::such_that(line, |position| !men.find_in(position).is_empty()),
            },
            // Such a test, as of having any piece, passes at most plies and costs more than it saves.
            Self::Material(test) if test.passes(PieceCounts::of(&line.positions()[0])) => {
                return None;
            }
            Self::Material(test) => with_material(line, test),
            Self::Position(sought) => Plies::such_that(line, |position| position.repeats(sought)),
            Self::Event(event) => {
                let mut plies = Plies::none_of(line);
                for ply in event.earliest_ply(line)..end {
                    if event.happens_at(line, ply) {
                        plies.insert(ply..ply + 1);
                    }
                }
                plies
            }
            Self::LastPly => Plies::of_range(line, end - 1..end),
        })
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn with_material(line: &Timeline, test: &MaterialTest) -> Plies {
    let mut plies = Plies::none_of(line);
    let men = test.men();
    let mut passing_since = None;
    for ply in line.count_changes() {
        if let Some(first) = passing_since.take() {
            plies.insert(first..ply);
        }
        let position = &line.positions()[ply];
        if men.contains(&position.occupied().len()) && test.passes(PieceCounts::of(position)) {
            passing_since = Some(ply);
        }
    }
    if let Some(first) = passing_since {
        plies.insert(first..line.positions().len());
    }
    plies
}
