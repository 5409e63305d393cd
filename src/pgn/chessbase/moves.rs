//! A game's moves and variations, as a list of codes.

use std::fmt;

use super::cipher::decipher;
use super::men::Men;
use crate::chess::{File, Game, NodeId, Position, Rank, Square, Timeline, Wing, color_name};
use crate::error::{Error, Result};
use crate::limits;

/// Positions from which a variation is still to come. Each holds memory, and takes only one byte to claim.
const MOST_FORKS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Short(u8),
    /// Two squares and a promotion.
    Long(u16),
    /// The position has another move after the line that begins here.
    Fork,
    /// Of a line. The next begins at the latest fork.
    End,
}

impl Code {
    pub const NULL: Self = Self::Short(0);

    /// In standard chess.
    pub fn wing(self) -> Option<Wing> {
        match self {
            Self::Short(9) => Some(Wing::King),
            Self::Short(10) => Some(Wing::Queen),
            _ => None,
        }
    }
}

/// ChessBase counts up the a-file first.
pub fn square(number: usize) -> Square {
    Square::new(File::index(number >> 3 & 7), Rank::index(number & 7))
}

/// The whole tree, depth first and with each main move first.
#[derive(Default)]
pub struct Codes {
    pub list: Vec<Code>,
    /// Of the main line.
    pub plies: usize,
    pub has_variations: bool,
}

impl Codes {
    pub fn read(&mut self, encoding: u8, bytes: &[u8]) -> Result<()> {
        self.list.clear();
        self.plies = decipher(encoding, bytes, &mut self.list).ok_or_else(|| {
            Error::value(format!("its moves are in encoding {encoding}, which is unknown"))
                .with_help("unless it is a variant or is damaged, ChessBase can write it as PGN")
        })?;
        // Only forks can make the main line longer than its moves.
        self.has_variations = self.list.get(self.plies).is_some_and(|&code| code != Code::End);
        Ok(())
    }

    /// Plays the main line on a line that holds the first position. The moves that are played become the nodes of any
    /// tree, in their order.
    #[inline]
    pub fn play(
        &self,
        main_line: &mut Timeline,
        with_variations: bool,
        mut tree: Option<&mut Game>,
    ) -> Result<(), Stop> {
        let (mut node, mut men, mut nesting) = (NodeId::ROOT, Men::of(main_line.last()), 0);
        let (mut rest, mut forks, mut variation) = (&self.list[..], Vec::new(), None);
        loop {
            let is_in_main_line = variation.is_none();
            let line = variation.as_mut().unwrap_or(&mut *main_line);
            let plies = line.moves().len();
            let stop = |line: &Timeline| Stop { before: *line.last(), is_in_main_line, nesting };
            if nesting > limits::VARIATION_DEPTH {
                return Err(stop(line));
            }
            rest = &rest[men.play(rest, line)..];
            if let Some(tree) = &mut tree {
                line.moves()[plies..].iter().for_each(|&mv| node = tree.add_child(node, mv));
            }
            match rest.split_off_first() {
                None if self.list.is_empty() => return Ok(()),
                Some(Code::Fork) if !with_variations => {}
                Some(Code::Fork) if forks.len() < MOST_FORKS => {
                    forks.push((*line.last(), node, men, nesting + 1));
                }
                Some(Code::End) => {
                    let Some(fork) = forks.pop() else { return Ok(()) };
                    variation.get_or_insert_with(|| Timeline::new(fork.0)).restart(&fork.0);
                    (_, node, men, nesting) = fork;
                }
                _ => return Err(stop(line)),
            }
        }
    }
}

/// Where a tree cannot be read on.
pub struct Stop {
    before: Position,
    pub is_in_main_line: bool,
    pub nesting: usize,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (side, number) = (color_name(self.before.turn()), self.before.move_number());
        let line = if self.is_in_main_line { "" } else { " in a variation" };
        write!(f, "{side}'s move {number}{line}")
    }
}
