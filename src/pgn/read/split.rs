//! Finding where each game of a file begins and ends. What is inside a game is the grammar's affair.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use memchr::{memchr2, memchr3_iter};

use super::excerpt::{LONGEST_TAG_OPENING, length_before_decoding, window};
use crate::chess::GameResult;
use crate::limits;
use crate::source::count_lines;
use crate::syntax::{
    is_only_moves, leading_result, leading_space, line_breaks_in_tag, opens_with_move,
    opens_with_tag, opens_with_unknown_word,
};

/// At the start of a line this cuts short whatever is open, even a comment.
pub const EVENT: &[u8] = b"[Event \"";

/// With room for what tells a result from a move number.
const LONGEST_RESULT: usize = 16;

/// How far past its first line a tag pair is looked for.
const LONGEST_SECOND_LINE: usize = 1 << 10;

/// Bytes that open no comment, variation or tag. No result is made of these alone.
const PLAIN: [bool; 256] = {
    let mut plain = [false; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        plain[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(
                byte,
                b' ' | b'\n' | b'\r' | b'.' | b'+' | b'#' | b'=' | b'!' | b'?' | b'$'
            );
        byte += 1;
    }
    plain
};

static FIRST_MOVE: LazyLock<Finder> = LazyLock::new(|| Finder::new(b"\n1."));

pub fn opens_tag(text: &[u8]) -> bool {
    text.starts_with(EVENT) || opens_with_tag(&window(text, LONGEST_TAG_OPENING))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SegmentKind {
    Game,
    /// A title or the like, to be passed over with a warning.
    Text,
    /// Lines of `%` and `;` comments outside any game.
    Remarks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub range: Range<usize>,
    pub kind: SegmentKind,
    /// Whether its kind was decided by the tags after it, from which it must not be parted.
    pub leans_on_next: bool,
    pub has_result: bool,
}

/// The games of a text, and whatever stands between them.
pub struct Extents<'b> {
    bytes: &'b [u8],
    at: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Result,
    NextTags,
    /// A game without tags.
    NextMoves,
    EndOfText,
}

impl<'b> Extents<'b> {
    pub fn new(bytes: &'b [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    /// Where the game ends that has these tags. `None` if a comment only interrupts them.
    pub fn end_of_moves(bytes: &'b [u8], tags: Range<usize>) -> Option<usize> {
        let mut extents = Self::new(bytes, tags.end);
        while extents.rest().starts_with(b"{") && extents.skip_comment() {
            extents.skip_space();
        }
        extents.rest().first().filter(|&&byte| byte.is_ascii_alphanumeric() || byte == b'*')?;
        extents.skip_moves(&bytes[tags]);
        Some(bytes[..extents.at].trim_ascii_end().len())
    }

    fn rest(&self) -> &'b [u8] {
        &self.bytes[self.at..]
    }

    fn skip_space(&mut self) {
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += match byte {
                b' ' | b'\n' | b'\r' | b'\t' => 1,
                b'!'..=b'~' => return,
                _ => match leading_space(&window(self.rest(), 4)) {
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
        let rest = self.rest();
        let is_end = |&at: &usize| rest[at] == b'}' || rest[at + 1..].starts_with(EVENT);
        let end = memchr3_iter(b'}', b'\n', b'\r', rest).find(is_end);
        self.at += end.map_or(rest.len(), |end| end + 1);
        end.is_none_or(|end| rest[end] == b'}')
    }

    /// To just after `"]`, or to the end of the line if that never comes.
    fn skip_tag(&mut self) {
        let start = self.at;
        if self.skip_to_tag_end(start) {
            return;
        }
        let whole = window(&self.bytes[start..], self.at - start + LONGEST_SECOND_LINE);
        for _ in 0..line_breaks_in_tag(&whole) {
            self.skip_line();
            self.at += if self.rest().starts_with(b"\r\n") { 2 } else { 1 };
            self.skip_to_tag_end(start);
        }
    }

    /// False if the line ends first.
    fn skip_to_tag_end(&mut self, tag_start: usize) -> bool {
        let closes = |at: usize| {
            let before = self.bytes[tag_start..at].trim_ascii_end();
            let Some(value) = before.strip_suffix(b"\"") else { return false };
            value.contains(&b'"')
                && value.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
        };
        let mut stops = memchr3_iter(b']', b'\n', b'\r', self.rest()).map(|at| self.at + at);
        let end = stops.find(|&at| self.bytes[at] != b']' || closes(at));
        let is_closed = end.is_some_and(|end| self.bytes[end] == b']');
        self.at = end.map_or(self.bytes.len(), |end| end + usize::from(is_closed));
        is_closed
    }

    /// The grammar is asked only where a result could begin and a move number does not.
    fn skip_result(&mut self) -> bool {
        let could_be = match *self.rest() {
            [b'*', ..] | [b'0', b'.', b'5', ..] => true,
            [b'0' | b'1', next, ..] => !next.is_ascii_digit() && next != b'.',
            [first, ..] => !first.is_ascii(),
            [] => false,
        };
        if !could_be {
            return false;
        }
        let is_whole_line = |result: &&str| {
            matches!(self.rest().strip_prefix(result.as_bytes()), Some([b'\n' | b'\r', ..]))
        };
        if let Some(usual) = GameResult::ALL.map(GameResult::text).into_iter().find(is_whole_line) {
            self.at += usual.len();
            return true;
        }
        let start = &self.rest()[..self.rest().len().min(LONGEST_RESULT)];
        let Some(length) = leading_result(&String::from_utf8_lossy(start)) else { return false };
        self.at += length_before_decoding(start, length);
        true
    }

    /// Comments after the result still belong to its game, unless they open the next one.
    fn skip_afterword(&mut self) {
        loop {
            let gap = self.rest().iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            match self.bytes.get(self.at + gap) {
                Some(b';') => break self.skip_line(),
                Some(b'{') if self.skip_comment() => {}
                _ => break,
            }
        }
        let mut end = self.at;
        let mut is_apart = false;
        loop {
            let before = self.at;
            self.skip_space();
            let after_blank_line = count_lines(&self.bytes[before..self.at]) > 1;
            let is_at_tags = self.rest().is_empty() || self.rest().starts_with(b"[");
            // Those that a blank line parts from this game, and none from the next, are the next one's.
            if self.rest().is_empty()
                || !is_apart && (is_at_tags || after_blank_line)
                || is_at_tags && after_blank_line
            {
                end = before;
            }
            is_apart |= after_blank_line;
            match self.rest() {
                _ if self.is_at_remark(0) => self.skip_line(),
                [b'{', ..] if self.skip_closed_comment() => {}
                _ => break,
            }
        }
        self.at = end;
    }

    fn skip_closed_comment(&mut self) -> bool {
        self.skip_comment() && self.bytes[self.at - 1] == b'}'
    }

    /// But not over a result that is joined to a move.
    fn skip_word(&mut self) {
        let goes_on =
            |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'/' | 0x80..=0xBF);
        let rest = self.rest();
        let word = &rest[..1 + rest[1..].iter().take_while(goes_on).count()];
        let before_result = |result: GameResult| word.strip_suffix(result.text().as_bytes());
        self.at += match GameResult::ALL.into_iter().find_map(before_result) {
            Some(mv @ [b'A'..=b'z', .., b'1'..=b'8' | b'A'..=b'Z'] | mv @ [b'A'..=b'Z']) => {
                mv.len()
            }
            _ => word.len(),
        };
    }

    /// Passes over plain bytes, but not the word before the next other byte, which may begin a
    /// result. Gives the offset of that byte, or of a line that begins at move 1.
    fn skip_plain(&mut self) -> usize {
        // Bounded, or many lines that begin at move 1 would each look through all the rest.
        const STRIDE: usize = 1 << 10;
        let rest = &self.rest()[..self.rest().len().min(STRIDE)];
        let length = rest.iter().position(|&byte| !PLAIN[usize::from(byte)]).unwrap_or(rest.len());
        let length = FIRST_MOVE.find(&rest[..length]).map_or(length, |line_end| line_end + 1);
        let stop = self.at + length;
        let before_gap = &rest[..length.saturating_sub(1)];
        self.at +=
            before_gap.iter().rposition(u8::is_ascii_whitespace).map_or(0, |space| space + 1);
        stop
    }

    fn is_at_remark(&self, extent_start: usize) -> bool {
        let starts_line = || self.at == extent_start || b"\n\r".contains(&self.bytes[self.at - 1]);
        self.rest().starts_with(b";") || self.rest().starts_with(b"%") && starts_line()
    }

    /// Moves to the end of the extent that begins here. Its kind is known if it has tags, or only remarks.
    fn traverse(&mut self) -> (Ending, Option<SegmentKind>) {
        let start = self.at;
        let mut kind = Some(SegmentKind::Remarks);
        let mut has_event = false;
        // Comments before its tags open the game.
        let mut has_comment = false;
        loop {
            match self.rest() {
                [] => return (Ending::EndOfText, kind),
                _ if self.is_at_remark(start) => {
                    has_comment = true;
                    self.skip_line();
                }
                [b'[', ..]
                    if kind == Some(SegmentKind::Game)
                        || (self.at == start || has_comment) && opens_tag(self.rest()) =>
                {
                    let is_event = self.rest().starts_with(EVENT);
                    if has_event && is_event {
                        return (Ending::NextTags, kind);
                    }
                    has_event |= is_event;
                    kind = Some(SegmentKind::Game);
                    self.skip_tag();
                }
                [b']', ..] if kind == Some(SegmentKind::Game) => self.at += 1,
                [b'[', ..] if opens_tag(self.rest()) => return (Ending::NextTags, kind),
                [first, ..] => {
                    if kind == Some(SegmentKind::Remarks) {
                        kind = None;
                    }
                    if *first != b'{' {
                        let tags = if kind.is_some() { &self.bytes[start..self.at] } else { &[] };
                        return (self.skip_moves(tags), kind);
                    }
                    if !self.skip_comment() {
                        return (Ending::NextTags, kind);
                    }
                    has_comment = true;
                }
            }
            self.skip_space();
        }
    }

    /// From the first byte of a game's moves, which opens no remark.
    fn skip_moves(&mut self, tags: &[u8]) -> Ending {
        let start = self.at;
        let mut depth = 0_usize;
        let mut stop = self.skip_plain();
        loop {
            if self.at > stop {
                stop = self.skip_plain();
            }
            self.skip_space();
            match self.rest() {
                [] => return Ending::EndOfText,
                [b';' | b'%', ..] if self.is_at_remark(0) => self.skip_line(),
                [b'{', ..] if !self.skip_comment() => return Ending::NextTags,
                [b'{', ..] => {}
                [b'[', ..] if opens_tag(self.rest()) => return Ending::NextTags,
                [b'1', b'.', ..]
                    if depth == 0
                        && begins_game(tags, &self.bytes[start..self.at], self.rest()) =>
                {
                    return Ending::NextMoves;
                }
                _ if depth == 0 && self.skip_result() => {
                    self.skip_afterword();
                    return Ending::Result;
                }
                [byte, ..] if byte.is_ascii_alphanumeric() || *byte == b'$' => self.skip_word(),
                [byte, ..] => {
                    depth += usize::from(*byte == b'(');
                    depth = depth.saturating_sub(usize::from(*byte == b')'));
                    self.at += 1;
                }
            }
        }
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
        let kind =
            known.unwrap_or_else(|| if is_game() { SegmentKind::Game } else { SegmentKind::Text });
        Some(Extent {
            range: start..start + text.len(),
            kind,
            leans_on_next,
            has_result: ending == Ending::Result,
        })
    }
}

/// Whether the `1.` that `moves` opens with begins a game. `before` is the text since `tags`, which
/// are empty if there were none. It does after a blank line that follows prose or a forfeit.
fn begins_game(tags: &[u8], before: &[u8], moves: &[u8]) -> bool {
    let text = before.trim_ascii_end();
    let follows_blank_line = before.ends_with(b"\n") && count_lines(&before[text.len()..]) > 1;
    follows_blank_line
        && !moves.starts_with(b"1..")
        && (ends_in_forfeit(tags, text) || ends_in_prose(tags, text))
        && opens_with_move(&window(moves, LONGEST_TAG_OPENING))
}

fn ends_in_forfeit(tags: &[u8], text: &[u8]) -> bool {
    let last_word = text.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
    memmem::find(tags, &[b"[Result \"", last_word, b"\"]"].concat()).is_some()
}

/// Right after tags, a paragraph of prose is only a fault among their game's moves.
fn ends_in_prose(tags: &[u8], text: &[u8]) -> bool {
    let lines = text.rsplit(|&byte| byte == b'\n').take_while(|line| !line.trim_ascii().is_empty());
    let length = lines.map(|line| line.len() + 1).sum::<usize>().saturating_sub(1);
    let paragraph = text[text.len() - length..].trim_ascii_start();
    (tags.is_empty() || length < text.len())
        && !paragraph.starts_with(b"1.")
        && !paragraph.contains(&b'}')
        && opens_with_unknown_word(&window(paragraph, LONGEST_TAG_OPENING))
}
