//! What a composed problem asks for.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Genre {
    /// The side to move mates against any defence.
    Direct,
    /// Both sides work together to get the side to move mated.
    Help,
    /// The side to move forces the other to mate it.
    Selfmate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stipulation {
    pub genre: Genre,
    pub moves: u32,
}

impl fmt::Display for Stipulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", ["", "h", "s"][self.genre as usize], self.moves)
    }
}
