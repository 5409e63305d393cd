//! A game's tag pairs and its result.

use std::borrow::Cow;
use std::fmt;

use crate::chess::{GameResult, RecordedResult};

/// Tag pairs in the order given. Names are matched in any letter case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags {
    pub pairs: Vec<(String, String)>,
    /// The result after the moves, which real files do not always repeat in a tag.
    pub last_token: Option<GameResult>,
    /// The EPD operations that the pairs came from, if they did.
    pub operations: Vec<Operation>,
}

/// An operation of an EPD record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub opcode: String,
    /// The operands without their quotes, as a tag has them.
    pub value: String,
    /// The operands as they were written.
    pub operands: String,
}

impl Tags {
    /// The names that most files have.
    pub const USUAL: &[&str] = &[
        "Event",
        "Site",
        "Date",
        "Round",
        "White",
        "Black",
        "Result",
        "WhiteElo",
        "BlackElo",
        "ECO",
        "Opening",
        "TimeControl",
        "Termination",
    ];

    /// Those that name a study's chapter, an EPD record or a puzzle, which has no players.
    pub const OF_NAME: [&str; 3] = ["ChapterName", "id", "PuzzleId"];

    /// Those that give the first position. Other readers know them only in this spelling.
    pub const OF_START: [&str; 3] = ["FEN", "SetUp", "Variant"];

    pub fn new(pairs: Vec<(String, String)>, last_token: Option<GameResult>) -> Self {
        Self { pairs, last_token, operations: Vec::new() }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.index_of(name).map(|index| self.pairs[index].1.as_str())
    }

    pub fn result(&self) -> RecordedResult<'_> {
        RecordedResult { tag: self.get("Result").map(Cow::Borrowed), last_token: self.last_token }
    }

    /// `None` if it is missing, or only says that it is unknown.
    pub fn known(&self, name: &str) -> Option<&str> {
        self.get(name).and_then(informative)
    }

    /// Who played, where and when, and how it ended, as far as the tags say.
    pub fn headline(&self) -> String {
        let known = |name| self.known(name);
        let result = self.result().text();
        let sides = ["White", "Black"].map(known);
        let players = sides
            .iter()
            .any(Option::is_some)
            .then(|| sides.map(|name| name.unwrap_or("?")).join(" - "));
        let rest = ["id", "PuzzleId", "Event", "Date"]
            .into_iter()
            .filter_map(known)
            .chain(informative(&result));
        players.as_deref().into_iter().chain(rest).collect::<Vec<_>>().join(", ")
    }

    pub fn escape(value: &str) -> String {
        value.replace('\\', "\\\\").replace('"', "\\\"")
    }

    /// On a line of its own.
    pub fn write_pair(out: &mut impl fmt::Write, name: &str, value: &str) -> fmt::Result {
        let is_plain = !value.bytes().any(|byte| matches!(byte, b'\\' | b'"' | b'\n' | b'\r'));
        let written: Cow<str> = if is_plain {
            value.into()
        } else {
            Self::escape(value).replace(['\n', '\r'], " ").into()
        };
        ["[", name, " \"", &written, "\"]\n"].into_iter().try_for_each(|part| out.write_str(part))
    }

    /// The value that stands between a tag pair's quotes.
    pub fn unescape(written: &str) -> Cow<'_, str> {
        if !written.contains('\\') {
            return Cow::Borrowed(written);
        }
        let pieces = written.split("\\\\").map(|piece| piece.replace("\\\"", "\""));
        Cow::Owned(pieces.collect::<Vec<_>>().join("\\"))
    }

    pub fn remove(&mut self, name: &str) {
        self.pairs.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.pairs.iter().position(|(other, _)| other.eq_ignore_ascii_case(name))
    }
}

/// `None` if a value only says that it is unknown.
pub fn informative(value: &str) -> Option<&str> {
    Some(value).filter(|value| !value.trim_matches(['?', '.', '*', ' ', ',']).is_empty())
}

/// One pair a line, as PGN's export format has them.
impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pairs.iter().try_for_each(|(name, value)| Self::write_pair(f, name, value))
    }
}
