//! What a reader is told: how the files are written, and how much of each game is needed.

use encoding_rs::Encoding;

use crate::chess::Letters;

/// How game files are written, where they do not say so themselves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadOptions {
    /// `None` is UTF-8. A byte-order mark overrides it.
    pub encoding: Option<&'static Encoding>,
    alphabets: Vec<Letters>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::new(None, &[])
    }
}

impl ReadOptions {
    /// Each game is read in the first of the alphabets that it keeps to. English is the last.
    pub fn new(encoding: Option<&'static Encoding>, preferred: &[Letters]) -> Self {
        let mut alphabets = Vec::new();
        for &letters in preferred.iter().chain([&Letters::English]) {
            if !alphabets.contains(&letters) {
                alphabets.push(letters);
            }
        }
        Self { encoding, alphabets }
    }

    /// Never empty.
    pub fn alphabets(&self) -> &[Letters] {
        &self.alphabets
    }
}

/// How far a game is read. Each takes in those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Where it begins and ends.
    Extent,
    /// Its tags and its main line. The words of variations are read, but their moves are not played.
    #[default]
    MainLine,
    /// Every move of every variation is played, for the sake of the faults.
    Variations,
    /// The tree is built, with its comments and glyphs.
    Tree,
}

/// What a pass over games needs of each. What is not needed costs nothing.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub depth: Depth,
    /// The clocks and evaluations of the main line.
    pub clock_eval: bool,
    /// The game's own bytes, which an index lacks.
    pub text: bool,
}

impl Needs {
    pub fn of(depth: Depth) -> Self {
        Self { depth, clock_eval: false, text: false }
    }
}
