//! A game's tags, kept as the text of PGN's export format and read only when asked for.

use std::borrow::Cow;

use crate::chess::{GameResult, RecordedResult, Tags};

/// Lines of exactly the form `[Name "value"]`, each ended by a line feed.
#[derive(Clone, Copy)]
pub struct Header<'h>(pub &'h [u8]);

impl<'h> Header<'h> {
    fn lines(self) -> impl Iterator<Item = &'h [u8]> {
        let mut start = 0;
        memchr::memchr_iter(b'\n', self.0)
            .map(move |end| &self.0[std::mem::replace(&mut start, end + 1) + 1..end])
    }

    /// In any letter case.
    pub fn get(self, name: &str) -> Option<Cow<'h, str>> {
        let is_named = |line: &&[u8]| {
            line.get(name.len()) == Some(&b' ')
                && line[..name.len()].eq_ignore_ascii_case(name.as_bytes())
        };
        self.lines().find(is_named).map(|line| value(&line[name.len()..]))
    }

    pub fn result(self, last_token: Option<GameResult>) -> RecordedResult<'h> {
        RecordedResult { tag: self.get("Result"), last_token }
    }

    pub fn names(self) -> impl Iterator<Item = Cow<'h, str>> {
        self.lines()
            .filter_map(|line| Some(String::from_utf8_lossy(&line[..memchr::memchr(b' ', line)?])))
    }

    pub fn pairs(self) -> impl Iterator<Item = (Cow<'h, str>, Cow<'h, str>)> {
        self.lines().filter_map(|line| {
            let (name, rest) = line.split_at(memchr::memchr(b' ', line)?);
            Some((String::from_utf8_lossy(name), value(rest)))
        })
    }
}

/// From ` "value"]`.
fn value(rest: &[u8]) -> Cow<'_, str> {
    let rest = rest.trim_ascii_end();
    match String::from_utf8_lossy(&rest[2..rest.len() - 2]) {
        Cow::Borrowed(written) => Tags::unescape(written),
        Cow::Owned(written) => Cow::Owned(Tags::unescape(&written).into_owned()),
    }
}
