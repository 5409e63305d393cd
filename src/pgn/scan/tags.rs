//! Scanning a game's tag pairs.

use std::ops::Range;

use memchr::memchr2;

use super::bytes::{name_length, tag_length};
use crate::chess::{GameResult, Position, Rules, Tags};
use crate::pgn::read::excerpt::LONGEST_TAG_OPENING;
use crate::pgn::{Header, rules_of};
use crate::syntax::parse_tag_pair;
use crate::undecoded;

pub struct ScannedTags {
    /// From the game's first byte to the first byte after its tags that is not space.
    pub range: Range<usize>,
    pub start: Position,
    result: ResultTag,
}

#[derive(Clone, Copy, Default)]
enum ResultTag {
    #[default]
    Missing,
    Standard(GameResult),
    /// `?`, or a forfeit.
    Other,
}

impl ScannedTags {
    /// Whether there is nothing to say of the Result tag and the last token together.
    pub fn agrees_with(&self, last_token: Option<GameResult>) -> bool {
        match (self.result, last_token) {
            (ResultTag::Standard(tag), Some(token)) => {
                tag == token || !tag.is_known() || !token.is_known()
            }
            (ResultTag::Other, None) => false,
            _ => true,
        }
    }
}

/// What is noted of the tags as they go by, to save looking for it again.
#[derive(Default)]
struct Seen {
    events: usize,
    whites: usize,
    result: ResultTag,
    has_set_up: bool,
}

impl Seen {
    #[inline(always)]
    fn note(&mut self, name: &[u8], value: &[u8]) {
        self.events += usize::from(name == b"Event");
        self.whites += usize::from(name == b"White");
        self.has_set_up |= name.eq_ignore_ascii_case(b"FEN")
            || name.eq_ignore_ascii_case(b"Variant") && value != b"Standard";
        if name.eq_ignore_ascii_case(b"Result") && matches!(self.result, ResultTag::Missing) {
            self.result = standard_result(value).map_or(ResultTag::Other, ResultTag::Standard);
        }
    }
}

/// Reads the tags of the game at or after an offset, and writes them to `header` as a [`Header`].
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn tags(bytes: &[u8], at: usize, header: &mut Vec<u8>) -> Option<ScannedTags> {
    let mut rest = bytes[at..].trim_ascii_start();
    let game_start = bytes.len() - rest.len();
    if !rest.starts_with(b"[") && !rest.starts_with(b"1.") {
        return None;
    }
    let mut seen = Seen::default();
    header.clear();
    while rest.starts_with(b"[") {
        // Lines that are just as a header has them are copied together.
        let run = rest;
        while let Some(after) = usual_line(rest, &mut seen) {
            rest = after;
        }
        header.extend_from_slice(&run[..run.len() - rest.len()]);
        if rest.starts_with(b"[") {
            rest = unusual_line(rest, &mut seen, header)?;
        }
        rest = rest.trim_ascii_start();
    }
    if seen.events > 1 || seen.whites > 1 {
        return None;
    }
    let start = if seen.has_set_up { start_of(Header(header))? } else { Position::START };
    Some(ScannedTags { range: game_start..bytes.len() - rest.len(), start, result: seen.result })
}

fn standard_result(value: &[u8]) -> Option<GameResult> {
    GameResult::ALL.into_iter().find(|result| result.text().as_bytes() == value)
}

/// The name and the value of `[Name "value"]`, and the text after it.
#[inline(always)]
fn usual_pair(text: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    let rest = text.strip_prefix(b"[")?;
    // Neither search waits for the other.
    let (pair, after) = rest.split_at(tag_length(rest)?);
    let (name, quoted) = pair.split_at_checked(name_length(rest)?)?;
    let (value, rest) = (quoted.strip_prefix(b" \"")?, after.strip_prefix(b"\"]")?);
    // The grammar puts a result into its standard spelling.
    let is_odd_result = name.eq_ignore_ascii_case(b"Result") && standard_result(value).is_none();
    (!name.is_empty() && !is_odd_result).then_some((name, value, rest))
}

#[inline(always)]
fn usual_line<'t>(text: &'t [u8], seen: &mut Seen) -> Option<&'t [u8]> {
    let (name, value, rest) = usual_pair(text)?;
    let rest = rest.strip_prefix(b"\n").or_else(|| rest.strip_prefix(b"\r\n"))?;
    seen.note(name, value);
    Some(rest)
}

/// A usual pair with something else after it, or a line that the grammar is asked about.
fn unusual_line<'t>(text: &'t [u8], seen: &mut Seen, header: &mut Vec<u8>) -> Option<&'t [u8]> {
    if let Some((name, value, rest)) = usual_pair(text) {
        seen.note(name, value);
        header.extend_from_slice(&text[..text.len() - rest.len()]);
        header.push(b'\n');
        return Some(rest);
    }
    let (line, rest) = text.split_at(memchr2(b'\n', b'\r', text)?);
    let pair = parse_tag_pair(undecoded::text_of(line).trim_ascii_end())?;
    if pair.value.span.start > LONGEST_TAG_OPENING {
        return None;
    }
    seen.note(pair.name.as_bytes(), pair.value.node.as_bytes());
    let tags = Tags::new(vec![(pair.name, pair.value.node)], None);
    header.extend_from_slice(&undecoded::bytes_of(&tags.to_string()));
    Some(rest)
}

fn start_of(header: Header) -> Option<Position> {
    let rules = header.get("Variant").map_or(Ok(Rules::Standard), |name| rules_of(&name)).ok()?;
    let Some(fen) = header.get("FEN") else { return Some(Position::START.with_rules(rules)) };
    let (position, warnings) = super::fen(&fen, 0).ok()?.build(rules).ok()?;
    warnings.is_empty().then_some(position)
}
