//! A game's tags and main line, as far as that could be read. What was read before is looked up only
//! when it is asked for.

use std::borrow::Cow;

use super::Location;
use crate::chess::{ClockEval, GameResult, RecordedResult, Tags, Timeline};
use crate::undecoded;

#[derive(Clone, Copy)]
pub struct GameView<'r> {
    pub source: TagSource<'r>,
    pub last_token: Option<GameResult>,
    /// From an index, it goes only as far as the search has said that it looks.
    pub timeline: &'r Timeline,
    pub has_variations: bool,
    /// Whether a fault has cut the main line short.
    pub is_cut: bool,
    /// Of each move from the first; those missing from the end have none.
    pub clock_eval: &'r [ClockEval],
}

/// Where a game's tags and its place are looked up.
#[derive(Clone, Copy)]
pub enum TagSource<'r> {
    Text { offset: u64, header: Header<'r> },
    Stored(StoredGame<'r>),
}

impl<'r> GameView<'r> {
    /// Where it begins in its file.
    pub fn offset(&self) -> u64 {
        match self.source {
            TagSource::Text { offset, .. } => offset,
            TagSource::Stored(game) => game.games.location(game.index).offset,
        }
    }

    /// In any letter case.
    pub fn tag(&self, name: &str) -> Option<Cow<'r, str>> {
        match self.source {
            TagSource::Text { header, .. } => header.get(name),
            TagSource::Stored(game) => game.games.tag(game.index, name),
        }
    }

    /// As a [`Header`] has it.
    pub fn header_text(&self) -> Cow<'r, [u8]> {
        self.header_text_with(None)
    }

    /// Given names, it may leave out the other tags.
    pub fn header_text_with(&self, names: Option<&[&str]>) -> Cow<'r, [u8]> {
        match self.source {
            TagSource::Text { header, .. } => header.0.into(),
            TagSource::Stored(game) => game.games.header_text(game.index, names).into(),
        }
    }

    pub fn result(&self) -> RecordedResult<'r> {
        RecordedResult { tag: self.tag("Result"), last_token: self.last_token }
    }

    /// The result as a score counts it.
    pub fn outcome(&self) -> GameResult {
        match self.source {
            TagSource::Text { .. } => self.result().for_score(self.timeline.last()),
            TagSource::Stored(game) => game.games.outcome(game.index),
        }
    }
}

/// Games by their index.
pub trait StoredGames {
    fn location(&self, game: usize) -> Location;
    /// In any letter case.
    fn tag(&self, game: usize, name: &str) -> Option<Cow<'_, str>>;
    /// As a [`Header`](super::Header) has it. Given names, it may leave out the other tags.
    fn header_text(&self, game: usize, names: Option<&[&str]>) -> Vec<u8>;
    /// The result as a score counts it.
    fn outcome(&self, game: usize) -> GameResult;
}

#[derive(Clone, Copy)]
pub struct StoredGame<'s> {
    pub games: &'s dyn StoredGames,
    pub index: usize,
}

/// Lines of exactly the form `[Name "value"]`, each ended by a line feed.
#[derive(Clone, Copy)]
pub struct Header<'h>(pub &'h [u8]);

impl<'h> Header<'h> {
    fn lines(self) -> impl Iterator<Item = &'h [u8]> {
        let mut start = 0;
        memchr::memchr_iter(b'\n', self.0)
            .filter_map(move |end| self.0.get(std::mem::replace(&mut start, end + 1) + 1..end))
    }

    /// In any letter case.
    pub fn get(self, name: &str) -> Option<Cow<'h, str>> {
        self.written(name).map(Self::value)
    }

    /// What stands between the tag's quotes.
    pub fn written(self, name: &str) -> Option<&'h [u8]> {
        let is_named = |line: &&[u8]| {
            line.get(name.len()) == Some(&b' ')
                && line[..name.len()].eq_ignore_ascii_case(name.as_bytes())
        };
        self.lines().find(is_named).map(|line| between_quotes(&line[name.len()..]))
    }

    pub fn result(self, last_token: Option<GameResult>) -> RecordedResult<'h> {
        RecordedResult { tag: self.get("Result"), last_token }
    }

    pub fn names(self) -> impl Iterator<Item = Cow<'h, str>> {
        self.written_pairs().map(|(name, _)| String::from_utf8_lossy(name))
    }

    pub fn pairs(self) -> impl Iterator<Item = (Cow<'h, str>, Cow<'h, str>)> {
        self.written_pairs()
            .map(|(name, value)| (String::from_utf8_lossy(name), Self::value(value)))
    }

    pub fn tags(self, last_token: Option<GameResult>) -> Tags {
        Tags::new(
            self.pairs().map(|(name, value)| (name.into(), value.into())).collect(),
            last_token,
        )
    }

    /// Each name, and what stands between its quotes.
    pub fn written_pairs(self) -> impl Iterator<Item = (&'h [u8], &'h [u8])> {
        self.lines().filter_map(|line| {
            let (name, rest) = line.split_at(memchr::memchr(b' ', line)?);
            Some((name, between_quotes(rest)))
        })
    }

    /// Adds one of [`Self::written_pairs`] to a header's text.
    #[inline]
    pub fn write_pair(name: &str, written: &[u8], text: &mut Vec<u8>) {
        text.push(b'[');
        text.extend_from_slice(name.as_bytes());
        text.extend_from_slice(b" \"");
        text.extend_from_slice(written);
        text.extend_from_slice(b"\"]\n");
    }

    /// The value for what stands between the quotes.
    pub fn value(written: &[u8]) -> Cow<'_, str> {
        match undecoded::text_of(written) {
            Cow::Borrowed(written) => Tags::unescape(written),
            Cow::Owned(written) => Tags::unescape(&written).into_owned().into(),
        }
    }
}

/// From ` "value"]`. Only a forged index has anything else.
fn between_quotes(rest: &[u8]) -> &[u8] {
    let rest = rest.trim_ascii_end();
    rest.get(2..rest.len().saturating_sub(2)).unwrap_or_default()
}
