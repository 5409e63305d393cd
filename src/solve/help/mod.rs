//! Play in which nobody resists: helpmates and series-movers, and their stalemates. The search
//! leaves out a move only if no picture of the goal is in reach after it.

mod flaws;
mod men;
mod pictures;
mod reachable;
mod search;
#[cfg(test)]
mod tests;

use std::ops::Index;

pub use search::HelpProblem;

use crate::chess::{Color, Play, Stipulation};

/// How many moves each colour may still make.
#[derive(Clone, Copy, Debug)]
struct MovesLeft([u8; Color::NUM]);

impl MovesLeft {
    fn of(stipulation: Stipulation, starter: Color) -> Self {
        let other = match stipulation.play {
            Play::Series => 0,
            Play::SeriesHelp => 1,
            _ => stipulation.length.moves,
        };
        let own = stipulation.own_moves();
        Self(Color::ALL.map(|color| if color == starter { own } else { other }))
    }

    #[inline(always)]
    fn less(mut self, color: Color, moves: u8) -> Self {
        self.0[color as usize] -= moves;
        self
    }

    fn plies(self) -> u8 {
        self.0.iter().sum()
    }
}

impl Index<Color> for MovesLeft {
    type Output = u8;

    #[inline(always)]
    fn index(&self, color: Color) -> &u8 {
        &self.0[color as usize]
    }
}
