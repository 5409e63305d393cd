//! What a reader is told: what a file holds, how it is written, and how much of
//! each game is needed.

use std::path::Path;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use crate::chess::Letters;
use crate::error::Result;
use crate::io::{Format, InputFile};
use crate::pgn::puzzles::Layout;
use crate::syntax::opens_with_fen;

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
    /// Its number in its file, for which the games are counted before the threads get them.
    pub number: bool,
}

impl Needs {
    pub fn of(depth: Depth) -> Self {
        Self { depth, clock_eval: false, text: false, number: false }
    }
}

/// Enough of a line to tell whether it begins with a FEN.
const OPENING_BYTES: usize = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileFormat {
    #[default]
    Pgn,
    /// A FEN or an EPD record on each line, each of which is a game with no moves.
    Positions,
    /// A table of Lichess's, with a game in each row.
    Puzzles,
    /// Records of one length, which point into other files.
    ChessBase,
}

impl FileFormat {
    pub fn of_name(name: impl AsRef<Path>) -> Option<Self> {
        match Format::of(name)? {
            Format::Pgn => Some(Self::Pgn),
            Format::Fen | Format::Epd => Some(Self::Positions),
            _ => None,
        }
    }

    /// `opening` is the start of its text, or of any of its games.
    pub fn of_file(file: &InputFile, opening: &[u8]) -> Result<Self> {
        match Self::of_name(&file.name) {
            _ if file.base.is_some() => Ok(Self::ChessBase),
            Some(named) => Ok(named),
            None if Layout::of(&file.first_line).is_some() => Ok(Self::Puzzles),
            None if Format::of(&file.name) == Some(Format::Csv) => Err(Layout::refusal(&file.name)),
            None => Ok(Self::of_text(opening)),
        }
    }

    /// Whether games can be put back into such a file.
    pub fn is_written(self) -> bool {
        matches!(self, Self::Pgn | Self::Positions)
    }

    /// By the first line that is neither blank nor a `#` comment.
    pub fn of_text(text: &[u8]) -> Self {
        let mut lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
        let first =
            lines.find(|line| !line.is_empty() && !line.starts_with(b"#")).unwrap_or_default();
        let opening = String::from_utf8_lossy(&first[..first.len().min(OPENING_BYTES)]);
        let is_position = !opening.starts_with('[')
            && opens_with_fen(opening.trim_start_matches(['\0', '\u{FEFF}']));
        if is_position { Self::Positions } else { Self::Pgn }
    }
}
