//! Some of a collection's games, each from one side or both.

use std::ops::Range;

use super::{Address, GameNumber};
use crate::chess::Color;

/// A set of the two sides of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sides([bool; Color::NUM]);

impl Sides {
    pub const NEITHER: Self = Self([false; Color::NUM]);
    pub const BOTH: Self = Self([true; Color::NUM]);

    pub fn only(side: Color) -> Self {
        Self(Color::ALL.map(|color| color == side))
    }

    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] || other.0[index]))
    }

    /// White first.
    pub fn iter(self) -> impl Iterator<Item = Color> {
        Color::ALL.into_iter().filter(move |&side| self.0[side as usize])
    }
}

pub struct Selection {
    /// In file order.
    games: Vec<Member>,
    /// Whether sides had a part in choosing them. If not, each game is there from both.
    is_sided: bool,
}

struct Member {
    number: GameNumber,
    /// Threads read games before their numbers are known.
    offset: u64,
    sides: Sides,
}

impl Selection {
    /// A game may come more than once, and in any order.
    pub fn new(games: impl Iterator<Item = (Address, Sides)>, is_sided: bool) -> Self {
        let member = |(Address { number, location }, sides)| Member {
            number,
            offset: location.offset,
            sides: if is_sided { sides } else { Sides::BOTH },
        };
        let mut games: Vec<_> = games.map(member).collect();
        games.sort_by_key(|game| game.number);
        games.dedup_by(|game, kept| {
            let is_repeat = game.number == kept.number;
            if is_repeat {
                kept.sides = kept.sides.union(game.sides);
            }
            is_repeat
        });
        Self { games, is_sided }
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn is_sided(&self) -> bool {
        self.is_sided
    }

    pub fn sides_of(&self, file: usize, offset: u64) -> Sides {
        let index = self
            .games
            .binary_search_by_key(&(file, offset), |game| (game.number.file, game.offset));
        index.map_or(Sides::NEITHER, |index| self.games[index].sides)
    }

    /// Those of its games in one file whose numbers are in a range.
    pub(super) fn numbers(&self, file: usize, range: Range<usize>) -> impl Iterator<Item = usize> {
        let place =
            |in_file| self.games.partition_point(|game| game.number < GameNumber { file, in_file });
        self.games[place(range.start)..place(range.end)].iter().map(|game| game.number.in_file)
    }
}
