//! The fast way through a clean game. At anything else it gives up, and the grammar reads that game.

use std::ops::Range;

use memchr::{memchr, memchr2_iter};

use super::lexicon::{Lexicon, Word};
use super::split::EVENT;
use super::{Depth, rules_of};
use crate::chess::{GameResult, Position, Readings, Rules, Timeline};
use crate::limits;
use crate::syntax::parse_fen;

pub struct Scanner<'b> {
    bytes: &'b [u8],
    at: usize,
}

/// Where the scanner puts a game's main line.
pub struct Sheet<'s> {
    pub timeline: &'s mut Timeline,
    /// One for each move as far as the last that has a comment, if they are wanted.
    pub readings: Option<&'s mut Vec<Readings>>,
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
        let (mut variant, mut fen, mut events) = (None, None, 0);
        while let Some(rest) = self.rest().strip_prefix(b"[") {
            let (name, rest) =
                rest.split_at(rest.iter().position(|byte| !byte.is_ascii_alphanumeric())?);
            let rest = rest.strip_prefix(b" \"").filter(|_| !name.is_empty())?;
            let (value, rest) = rest.split_at(
                rest.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n' | b'\r'))?,
            );
            let rest = rest.strip_prefix(b"\"]\n").or_else(|| rest.strip_prefix(b"\"]\r\n"))?;
            self.at = self.bytes.len() - rest.len();
            events += usize::from(name == b"Event");
            if name.eq_ignore_ascii_case(b"FEN") {
                fen = fen.or(Some(value));
            } else if name.eq_ignore_ascii_case(b"Variant") {
                variant = variant.or(Some(value));
            }
        }
        if self.at == start || events > 1 {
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

    /// Plays the main line, checking each move, as far as a result that ends its line.
    #[inline(always)]
    pub fn moves(
        &mut self,
        lexicon: &mut Lexicon,
        sheet: Sheet,
        depth: Depth,
    ) -> Option<GameResult> {
        let Sheet { timeline, mut readings } = sheet;
        let mut position = *timeline.last();
        loop {
            match *self.bytes.get(self.at)? {
                b' ' | b'\n' | b'\r' => self.at += 1,
                b'{' => {
                    let comment = self.comment()?;
                    if let Some(readings) =
                        readings.as_mut().filter(|_| !timeline.moves().is_empty())
                    {
                        readings.resize(timeline.moves().len(), Readings::default());
                        readings.last_mut()?.read(comment);
                    }
                }
                b'(' if depth == Depth::MainLine && !timeline.moves().is_empty() => {
                    self.variation(lexicon)?
                }
                first => {
                    if first.is_ascii_digit() && self.move_number() {
                        continue;
                    }
                    let (packed, length) = self.word()?;
                    match lexicon.get(packed) {
                        Some(Word::Move(prepared)) => {
                            let (mv, after) = prepared.play(&position)?;
                            position = after;
                            timeline.push(mv, after);
                        }
                        Some(Word::Ornament) => {}
                        Some(&Word::Result(result)) => {
                            return self.end_game(length).then_some(result);
                        }
                        Some(Word::ForTheGrammar) => return None,
                        None => {
                            lexicon.learn(packed);
                            continue;
                        }
                    }
                    self.at += length;
                    self.at += usize::from(self.bytes.get(self.at) == Some(&b' '));
                }
            }
        }
    }

    /// Passes over digits and dots, if that is what stands here.
    #[inline(always)]
    fn move_number(&mut self) -> bool {
        let rest = self.rest();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let dots = rest[digits..].iter().take_while(|&&byte| byte == b'.').count();
        self.at += if dots > 0 { digits + dots } else { 0 };
        dots > 0
    }

    /// The bytes up to the next space or control character, if there are at most eight.
    #[inline(always)]
    fn word(&self) -> Option<(u64, usize)> {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        let eight = u64::from_le_bytes(
            self.rest().first_chunk().copied().unwrap_or_else(|| padded(self.rest())),
        );
        // Sets the top bit of the first byte that is below `!`, and of none before it.
        let ends = eight.wrapping_sub(ONES * u64::from(b'!')) & !eight & (ONES << 7);
        if ends == 0 {
            return self.rest().get(8).is_none_or(u8::is_ascii_whitespace).then_some((eight, 8));
        }
        let length = ends.trailing_zeros() as usize / 8;
        Some((eight & ((1 << (8 * length)) - 1), length))
    }

    fn end_game(&mut self, result_length: usize) -> bool {
        self.at += result_length;
        matches!(self.rest().iter().find(|&&byte| byte != b' '), None | Some(b'\n' | b'\r'))
    }

    #[inline(always)]
    fn comment(&mut self) -> Option<&'b [u8]> {
        let rest = &self.rest()[1..];
        // A new game cuts a comment short, and it takes a quote to begin one.
        let is_end = |&at: &usize| rest[at] == b'}' || rest[..=at].ends_with(EVENT);
        let end = memchr2_iter(b'}', b'"', rest).find(is_end).filter(|&end| rest[end] == b'}')?;
        self.at += end + 2;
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
                _ => {
                    let (_, length) = self.word()?;
                    let length = memchr(b')', &self.rest()[..length]).unwrap_or(length);
                    let packed = u64::from_le_bytes(padded(&self.rest()[..length]));
                    match lexicon.get(packed) {
                        Some(Word::Move(_) | Word::Ornament)
                            if !self.rest()[..length].contains(&b'(') =>
                        {
                            self.at += length
                        }
                        Some(_) => return None,
                        None => lexicon.learn(packed),
                    }
                }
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
                    let is_whole = self.at + result.text().len() > before.len();
                    return (depth == 0 && is_whole && self.end_game(result.text().len()))
                        .then_some(());
                }
            }
        }
    }
}

fn padded(bytes: &[u8]) -> [u8; 8] {
    let mut eight = [0; 8];
    eight[..bytes.len()].copy_from_slice(bytes);
    eight
}
