//! The fast way through a clean game. At anything else it gives up, and the grammar reads that game.

use std::ops::Range;

use memchr::memchr2_iter;

use super::lexicon::{Lexicon, Word};
use super::split::EVENT;
use super::{Depth, rules_of};
use crate::chess::{ClockEval, GameResult, Position, Prepared, Rules};
use crate::limits;
use crate::syntax::parse_fen;

pub struct Scanner<'b> {
    bytes: &'b [u8],
    at: usize,
}

/// Where the scanner puts a game's main line.
pub struct Sheet<'s> {
    /// Not played yet: in a loop of their own, the look-ups of several words overlap.
    pub moves: &'s mut Vec<Prepared>,
    /// One for each move as far as the last that has a comment, if they are wanted.
    pub clock_eval: Option<&'s mut Vec<ClockEval>>,
}

impl<'b> Scanner<'b> {
    pub fn new(bytes: &'b [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    fn rest(&self) -> &'b [u8] {
        &self.bytes[self.at..]
    }

    /// The lines of tag pairs, and the first position that they give.
    pub fn tags(&mut self) -> Option<(Range<usize>, Position)> {
        self.at = self.bytes.len() - self.rest().trim_ascii_start().len();
        let start = self.at;
        let (mut variant, mut fen, mut events, mut whites) = (None, None, 0, 0);
        while let Some(rest) = self.rest().strip_prefix(b"[") {
            let (name, rest) =
                rest.split_at(rest.iter().position(|byte| !byte.is_ascii_alphanumeric())?);
            let rest = rest.strip_prefix(b" \"").filter(|_| !name.is_empty())?;
            let (value, rest) = rest.split_at(plain_text_length(rest)?);
            let rest = rest.strip_prefix(b"\"]\n").or_else(|| rest.strip_prefix(b"\"]\r\n"))?;
            self.at = self.bytes.len() - rest.len();
            events += usize::from(name == b"Event");
            whites += usize::from(name == b"White");
            if name.eq_ignore_ascii_case(b"Result") {
                GameResult::ALL.iter().find(|result| result.text().as_bytes() == value)?;
            } else if name.eq_ignore_ascii_case(b"FEN") {
                fen = fen.or(Some(value));
            } else if name.eq_ignore_ascii_case(b"Variant") {
                variant = variant.or(Some(value));
            }
        }
        if self.at == start || events > 1 || whites > 1 {
            return None;
        }
        let rules = variant
            .map_or(Some(Rules::Standard), |name| rules_of(str::from_utf8(name).ok()?).ok())?;
        let Some(fen) = fen else {
            return Some((start..self.at, Position::START.with_rules(rules)));
        };
        let (position, warnings) =
            parse_fen(str::from_utf8(fen).ok()?, 0).ok()?.build(rules).ok()?;
        warnings.is_empty().then_some((start..self.at, position))
    }

    /// Reads the main line as far as a result that ends its line.
    pub fn moves(
        &mut self,
        lexicon: &mut Lexicon,
        sheet: Sheet,
        depth: Depth,
    ) -> Option<GameResult> {
        let Sheet { moves, mut clock_eval } = sheet;
        loop {
            self.at = self.bytes.len() - known_moves(self.rest(), lexicon, moves).len();
            match *self.bytes.get(self.at)? {
                b' ' | b'\n' | b'\r' => self.at += 1,
                b'{' => {
                    let comment = self.comment()?;
                    if let Some(clock_eval) = clock_eval.as_mut().filter(|_| !moves.is_empty()) {
                        clock_eval.resize(moves.len(), ClockEval::default());
                        clock_eval.last_mut()?.read(comment);
                    }
                }
                b'(' if depth == Depth::MainLine && !moves.is_empty() => self.variation(lexicon)?,
                b'0' | b'1' if moves.len() > 1 && self.is_at_move_one() => return None,
                b'0'..=b'9' if self.move_number() => {}
                _ => match self.word(u8::is_ascii_whitespace, lexicon)? {
                    Word::Move(prepared) => moves.push(prepared),
                    Word::Ornament => {}
                    Word::Result(result) => return self.is_at_line_end().then_some(result),
                    Word::ForTheGrammar => return None,
                },
            }
        }
    }

    /// Which means that another game has begun.
    fn is_at_move_one(&self) -> bool {
        let zeros = self.rest().iter().take_while(|&&byte| byte == b'0').count();
        self.rest()[zeros..].starts_with(b"1.")
    }

    /// Passes over digits and dots, if that is what stands here.
    fn move_number(&mut self) -> bool {
        let rest = self.rest();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let dots = rest[digits..].iter().take_while(|&&byte| byte == b'.').count();
        self.at += if dots > 0 { digits + dots } else { 0 };
        dots > 0
    }

    /// Passes over a word of at most eight bytes, and gives its meaning.
    fn word(&mut self, is_end: fn(&u8) -> bool, lexicon: &mut Lexicon) -> Option<Word> {
        let word = self
            .rest()
            .split(is_end)
            .next()
            .filter(|word| !word.is_empty() && !word.contains(&0))?;
        let mut padded = [0; 8];
        padded.get_mut(..word.len())?.copy_from_slice(word);
        self.at += word.len();
        Some(lexicon.learn(u64::from_le_bytes(padded)))
    }

    fn is_at_line_end(&self) -> bool {
        matches!(self.rest().iter().find(|&&byte| byte != b' '), None | Some(b'\n' | b'\r'))
    }

    #[inline(always)]
    fn comment(&mut self) -> Option<&'b [u8]> {
        let rest = &self.rest()[1..];
        // A new game cuts a comment short, and it takes a quote to begin one.
        let is_end = |&at: &usize| rest[at] == b'}' || rest[..=at].ends_with(EVENT);
        let end = memchr2_iter(b'}', b'"', rest).find(is_end).filter(|&end| rest[end] == b'}')?;
        self.at += end + 2 + usize::from(rest.get(end + 1) == Some(&b' '));
        Some(&rest[..end])
    }

    /// A variation's words must all be known, but its moves are not played.
    fn variation(&mut self, lexicon: &mut Lexicon) -> Option<()> {
        let mut depth = 0;
        loop {
            match *self.bytes.get(self.at)? {
                b' ' | b'\n' | b'\r' => self.at += 1,
                b'{' => drop(self.comment()?),
                b'(' if depth < limits::VARIATION_DEPTH => {
                    (depth, self.at) = (depth + 1, self.at + 1)
                }
                b')' => (depth, self.at) = (depth - 1, self.at + 1),
                b'0'..=b'9' if self.move_number() => {}
                _ => match self.word(
                    |&byte| byte.is_ascii_whitespace() || matches!(byte, b'(' | b')'),
                    lexicon,
                )? {
                    Word::Move(_) | Word::Ornament => {}
                    Word::Result(_) | Word::ForTheGrammar => return None,
                },
            }
            if depth == 0 {
                return Some(());
            }
        }
    }

    /// Finds the result without reading the moves. It stops only at bytes that could end a game.
    pub fn skip_moves(&mut self) -> Option<()> {
        const PLAIN: [bool; 256] = {
            let (mut plain, mut byte) = ([false; 256], 0_u8);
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
        let mut depth = 0_usize;
        loop {
            self.at += self.rest().iter().position(|&byte| !PLAIN[usize::from(byte)])?;
            let (before, after) = self.bytes.split_at(self.at);
            match (before, after) {
                (_, [b'{', ..]) => drop(self.comment()?),
                (_, [b'(', ..]) => (depth, self.at) = (depth + 1, self.at + 1),
                (_, [b')', ..]) => (depth, self.at) = (depth.checked_sub(1)?, self.at + 1),
                ([.., b'O'], [b'-', b'O', ..]) => self.at += 1,
                _ => {
                    self.at = before.iter().rposition(u8::is_ascii_whitespace)? + 1;
                    let result = GameResult::ALL
                        .into_iter()
                        .find(|result| self.rest().starts_with(result.text().as_bytes()))?;
                    self.at += result.text().len();
                    return (depth == 0 && self.at > before.len() && self.is_at_line_end())
                        .then_some(());
                }
            }
        }
    }
}

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// Sets the top bit of the first byte that is below `limit`, and of none before it.
#[inline(always)]
fn below(eight: u64, limit: u8) -> u64 {
    eight.wrapping_sub(ONES * u64::from(limit)) & !eight & ONES << 7
}

/// How many bytes come before a quote, a backslash or a control character. It takes eight at a
/// glance, and so gives up within eight of the end.
#[inline(always)]
fn plain_text_length(text: &[u8]) -> Option<usize> {
    text.as_chunks().0.iter().enumerate().find_map(|(index, &eight)| {
        let eight = u64::from_le_bytes(eight);
        let equal = |byte: u8| below(eight ^ (ONES * u64::from(byte)), 1);
        let stops = equal(b'"') | equal(b'\\') | below(eight, b' ');
        (stops != 0).then(|| 8 * index + stops.trailing_zeros() as usize / 8)
    })
}

/// Reads a run of move numbers and moves that the lexicon knows, eight bytes at a glance, and gives
/// the text after it.
#[inline(always)]
fn known_moves<'b>(mut text: &'b [u8], lexicon: &Lexicon, moves: &mut Vec<Prepared>) -> &'b [u8] {
    while let Some(glance) = text.first_chunk::<16>() {
        let rest = match glance {
            [b'1'..=b'9', b'0'..=b'9', b'.', b'.', b'.', rest @ ..] => &rest[..],
            [b'1'..=b'9', b'0'..=b'9', b'.', rest @ ..] => rest,
            [b'2'..=b'9', b'.', b'.', b'.', rest @ ..] => rest,
            [b'2'..=b'9', b'.', rest @ ..] => rest,
            [b'{' | b'\n' | b'\r', ..] => break,
            _ => glance,
        };
        let rest = rest.strip_prefix(b" ").unwrap_or(rest);
        let Some(&eight) = rest.first_chunk() else { break };
        let eight = u64::from_le_bytes(eight);
        let length = below(eight, b'!').trailing_zeros() as usize / 8;
        if length == 8 || !rest[length].is_ascii_whitespace() {
            break;
        }
        let Some(Word::Move(prepared)) = lexicon.get(eight & ((1 << (8 * length)) - 1)) else {
            break;
        };
        moves.push(*prepared);
        text = &text[glance.len() - rest.len() + length + 1..];
    }
    text
}
