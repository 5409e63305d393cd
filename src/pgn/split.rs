//! Finding where each game of a file begins and ends. What is inside a game is the grammar's affair.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr2, memchr3_iter};

use crate::limits;
use crate::syntax::{
    is_only_moves, leading_result, leading_space, opens_with_move, opens_with_tag,
};

/// At the start of a line this cuts short whatever is open, even a comment.
pub const EVENT: &[u8] = b"[Event \"";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Game,
    /// A title or the like, to be passed over with a warning.
    Text,
    /// Lines of `%` and `;` comments outside any game.
    Remarks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub range: Range<usize>,
    pub kind: Kind,
    /// Whether its kind was decided by the tags after it, from which it must not be parted.
    pub leans_on_next: bool,
}

/// The games of a text, and whatever stands between them.
pub struct Extents<'b> {
    bytes: &'b [u8],
    at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Start,
    Tags { has_event: bool },
    Moves,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Result,
    NextTags,
    EndOfText,
}

impl<'b> Extents<'b> {
    pub fn new(bytes: &'b [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    /// Enough text for the grammar to judge one token by.
    fn window(&self, length: usize) -> Cow<'b, str> {
        String::from_utf8_lossy(&self.bytes[self.at..self.bytes.len().min(self.at + length)])
    }

    fn skip_space(&mut self) {
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += match byte {
                b' ' | b'\n' | b'\r' | b'\t' => 1,
                b'!'..=b'~' => return,
                _ => match leading_space(&self.window(4)) {
                    Some(length) => length,
                    None => return,
                },
            };
        }
    }

    fn skip_line(&mut self) {
        self.at = memchr2(b'\n', b'\r', &self.bytes[self.at..])
            .map_or(self.bytes.len(), |end| self.at + end);
    }

    /// False if a new game cuts the comment short.
    fn skip_comment(&mut self) -> bool {
        let rest = &self.bytes[self.at..];
        let is_end = |&at: &usize| rest[at] == b'}' || rest[at + 1..].starts_with(EVENT);
        let end = memchr3_iter(b'}', b'\n', b'\r', rest).find(is_end);
        self.at += end.map_or(rest.len(), |end| end + 1);
        end.is_none_or(|end| rest[end] == b'}')
    }

    /// To just after `"]`, or to the end of the line if that never comes.
    fn skip_tag(&mut self) {
        let rest = &self.bytes[self.at..];
        let closes = |at: usize| {
            let Some(value) = rest[..at].trim_ascii_end().strip_suffix(b"\"") else { return false };
            value.contains(&b'"')
                && value.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
        };
        let end = memchr3_iter(b']', b'\n', b'\r', rest).find(|&at| rest[at] != b']' || closes(at));
        self.at += end.map_or(rest.len(), |end| end + usize::from(rest[end] == b']'));
    }

    fn opens_tag(&self) -> bool {
        self.bytes[self.at..].starts_with(EVENT) || opens_with_tag(&self.window(80))
    }

    /// The grammar is asked only where a result could begin and a move number does not.
    fn skip_result(&mut self) -> bool {
        let could_be = match self.bytes[self.at..] {
            [b'*', ..] | [b'0', b'.', b'5', ..] => true,
            [b'0' | b'1', next, ..] => !next.is_ascii_digit() && next != b'.',
            [first, ..] => !first.is_ascii(),
            [] => false,
        };
        let Some(window) = could_be.then(|| self.window(16)) else { return false };
        let Some(length) = leading_result(&window) else { return false };
        // A byte that is not UTF-8 has grown to three in the window.
        let grown = if self.bytes[self.at] == 0xEF {
            0
        } else {
            window[..length].matches('\u{FFFD}').count()
        };
        self.at += length - 2 * grown;
        true
    }

    /// Comments on the line of the result still belong to its game.
    fn skip_afterword(&mut self) {
        loop {
            let gap = self.bytes[self.at..]
                .iter()
                .take_while(|byte| matches!(byte, b' ' | b'\t'))
                .count();
            match self.bytes.get(self.at + gap) {
                Some(b';') => return self.skip_line(),
                Some(b'{') if self.skip_comment() => {}
                _ => return,
            }
        }
    }

    fn skip_word(&mut self) {
        let goes_on =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'/' | 0x80..=0xBF);
        self.at += 1 + self.bytes[self.at + 1..].iter().take_while(goes_on).count();
    }

    /// Moves to the end of the extent that begins here. Its kind is known if it has tags, or only remarks.
    fn traverse(&mut self) -> (Ending, Option<Kind>) {
        let start = self.at;
        let (mut stage, mut depth, mut kind) = (Stage::Start, 0_usize, Some(Kind::Remarks));
        let ending = loop {
            let Some(&byte) = self.bytes.get(self.at) else { break Ending::EndOfText };
            let is_remark = byte == b';'
                || byte == b'%' && (self.at == start || b"\n\r".contains(&self.bytes[self.at - 1]));
            // A tag may yet show that the remarks were all there was.
            kind = kind.filter(|&kind| {
                kind == Kind::Game || is_remark || byte == b'[' && self.opens_tag()
            });
            match (byte, stage) {
                _ if is_remark => self.skip_line(),
                (b'{', _) if !self.skip_comment() => break Ending::NextTags,
                (b'{', _) => {}
                (b'[', Stage::Tags { has_event }) => {
                    let is_event = self.bytes[self.at..].starts_with(EVENT);
                    if has_event && is_event {
                        break Ending::NextTags;
                    }
                    stage = Stage::Tags { has_event: has_event || is_event };
                    self.skip_tag();
                }
                (b'[', _) if self.opens_tag() && self.at > start => break Ending::NextTags,
                (b'[', Stage::Start) if self.opens_tag() => {
                    (stage, kind) = (Stage::Tags { has_event: false }, Some(Kind::Game));
                }
                _ if depth == 0 && self.skip_result() => {
                    self.skip_afterword();
                    break Ending::Result;
                }
                _ => {
                    stage = Stage::Moves;
                    depth = (depth + usize::from(byte == b'('))
                        .saturating_sub(usize::from(byte == b')'));
                    if byte.is_ascii_alphanumeric() || byte == b'$' {
                        self.skip_word()
                    } else {
                        self.at += 1
                    }
                }
            }
            self.skip_space();
        };
        (ending, kind)
    }
}

impl Iterator for Extents<'_> {
    type Item = Extent;

    fn next(&mut self) -> Option<Extent> {
        self.skip_space();
        let start = Some(self.at).filter(|&start| start < self.bytes.len())?;
        let (ending, known) = self.traverse();
        let text = self.bytes[start..self.at].trim_ascii_end();
        let leans_on_next = known.is_none() && ending == Ending::NextTags;
        let is_game = || {
            // Above tags it may be a title, such as "1. e4 for Black", unless it is moves throughout.
            let text = String::from_utf8_lossy(text);
            opens_with_move(&text)
                && (!leans_on_next || text.len() <= limits::GAME_BYTES && is_only_moves(&text))
        };
        let kind = known.unwrap_or_else(|| if is_game() { Kind::Game } else { Kind::Text });
        Some(Extent { range: start..start + text.len(), kind, leans_on_next })
    }
}
