//! A game's moves and variations, as a list of codes.

use std::fmt;

use super::cipher::decipher;
use super::men::Men;
use crate::chess::{File, Game, NodeId, Position, Rank, Square, Tags, Timeline, Wing, color_name};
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
        let list = &mut self.list;
        list.clear();
        decipher(encoding, bytes, list).ok_or_else(|| {
            Error::value(format!("its moves are in encoding {encoding}, which is unknown"))
                .with_help("unless it is a variant or is damaged, ChessBase can write it as PGN")
        })?;
        let (mut plies, mut forks) = (0, 0);
        for code in list.iter().take_while(|code| !matches!(code, Code::End)) {
            if matches!(code, Code::Fork) { forks += 1 } else { plies += 1 }
        }
        (self.plies, self.has_variations) = (plies, forks > 0);
        Ok(())
    }

    /// On a line that holds the first position. `None` if a move is not legal.
    pub fn play_main_line(&self, line: &mut Timeline) -> Option<()> {
        let (mut men, mut rest) = (Men::of(line.last()), &self.list[..]);
        loop {
            match &rest[men.play(rest, line)..] {
                [Code::Fork, after @ ..] => rest = after,
                [Code::End, ..] => return Some(()),
                _ => return self.list.is_empty().then_some(()),
            }
        }
    }

    /// As far as it can be read. The moves are the game's nodes in their order.
    pub fn tree(&self, start: Position, with_variations: bool) -> (Game, Option<Stop>) {
        let (mut game, mut line) = (Game::new(start, Tags::default()), Timeline::new(start));
        let (mut node, mut men, mut forks) = (NodeId::ROOT, Men::of(&start), Vec::new());
        let (mut nesting, mut is_in_main_line) = (0, true);
        let mut rest = &self.list[..];
        loop {
            let played = men.play(rest, &mut line);
            nesting += usize::from(played > 0 && !game.children(node).is_empty());
            let stop = Some(Stop { before: *line.last(), is_in_main_line, nesting });
            if nesting > limits::VARIATION_DEPTH {
                return (game, stop);
            }
            for &mv in &line.moves()[game.ply(node)..] {
                node = game.add_child(node, mv);
            }
            match rest.get(played) {
                None if self.list.is_empty() => return (game, None),
                Some(Code::Fork) if forks.len() < MOST_FORKS => forks.push((node, men, nesting)),
                Some(Code::End) => {
                    let fork = forks.pop().filter(|_| with_variations);
                    let Some(fork) = fork else { return (game, None) };
                    ((node, men, nesting), is_in_main_line) = (fork, false);
                    line.truncate(game.ply(node));
                }
                _ => return (game, stop),
            }
            rest = &rest[played + 1..];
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
