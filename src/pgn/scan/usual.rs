//! Runs of move numbers, known moves and comments, which is what most of a file is.

use std::hint::cold_path;
use std::slice;

use super::bytes::{CLOCK_LENGTH, comment_length, opens_with_clock, word_length};
use super::lexicon::Lexicon;
use super::sheet::{Mark, Sheet};
use crate::chess::Color::{self, Black, White};
use crate::chess::Prepared;

/// Holds a number, a move and the start of what follows.
type Glance = [u8; 16];

/// Reads from an offset, and gives that of the first thing that is not usual.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn usual_text<const KEEPS_COMMENTS: bool>(
    bytes: &[u8],
    at: usize,
    turn: Color,
    lexicon: &Lexicon,
    sheet: &mut Sheet,
) -> usize {
    let mut run = Run::<KEEPS_COMMENTS> { end: bytes.len(), rest: &bytes[at..], lexicon, sheet };
    // The code is made once for each side, since each has its own kind of number.
    if turn == White || run.ply(Black).is_some() {
        while run.ply(White).is_some() && run.ply(Black).is_some() {}
    }
    run.at()
}

/// Each method that gives `None` has stopped before something unusual.
struct Run<'r, const KEEPS_COMMENTS: bool> {
    /// The offset at which `rest` ends.
    end: usize,
    rest: &'r [u8],
    lexicon: &'r Lexicon,
    sheet: &'r mut Sheet,
}

impl<'r, const KEEPS_COMMENTS: bool> Run<'r, KEEPS_COMMENTS> {
    #[inline(always)]
    fn at(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline(always)]
    fn skip(&mut self, length: usize) -> Option<()> {
        self.rest = self.rest.get(length..)?;
        Some(())
    }

    #[inline(always)]
    fn ply(&mut self, turn: Color) -> Option<()> {
        loop {
            let glance: &Glance = self.rest.first_chunk()?;
            let is_first = || self.sheet.moves.len() <= 1;
            let from_number = self.rest;
            // Each arm reads its own move, so that where the move begins is predicted and not waited for.
            match (turn, glance) {
                (White, [b'1'..=b'9', b'0'..=b'9', b'.', b' ', ..]) => self.move_at(4, glance),
                (White, [b'1'..=b'9', b'0'..=b'9', b'.' | b' ', ..]) => self.move_at(3, glance),
                (White, [b'2'..=b'9', b'.', b' ', ..]) => self.move_at(3, glance),
                (White, [b'2'..=b'9', b'.' | b' ', ..]) => self.move_at(2, glance),
                (White, [b'1', b'.', b' ', ..]) if is_first() => self.move_at(3, glance),
                (White, [b'1', b'.' | b' ', ..]) if is_first() => self.move_at(2, glance),
                (_, [b'A'..=b'z' | 0x80..=0xFF, ..]) => self.move_at(0, glance),
                (Black, [b'1'..=b'9', b'0'..=b'9', b'.', b'.', b'.', b' ', ..]) => {
                    self.move_at(6, glance)
                }
                (Black, [b'2'..=b'9', b'.', b'.', b'.', b' ', ..]) => self.move_at(5, glance),
                (Black, [b'1', b'.', b'.', b'.', b' ', ..]) if is_first() => {
                    self.move_at(5, glance)
                }
                (_, [b'{', ..]) => {
                    self.comment(self.rest)?;
                    continue;
                }
                (_, [b'\n' | b'\r' | b' ', ..]) => {
                    self.skip(1)?;
                    continue;
                }
                _ => None,
            }?;
            return match self.rest {
                // Its end need not be sought.
                [b'{', ..] if opens_with_clock(self.rest) => self.pass(&self.rest[CLOCK_LENGTH..]),
                // A move has no brace or quote, so the search need not wait for the move's length.
                [b'{', ..] => self.comment(from_number),
                _ => Some(()),
            };
        }
    }

    /// With the space after it.
    #[inline(always)]
    fn move_at(&mut self, start: usize, glance: &Glance) -> Option<()> {
        let eight = u64::from_le_bytes(*glance[start..].first_chunk()?);
        let length = word_length(eight);
        let end = start + length;
        let Some(known) = self.lexicon.known_move(eight, length) else {
            cold_path();
            // A search for the bracket too would slow every move.
            let [word @ .., b')'] = &glance[start..end] else { return None };
            self.sheet.moves.push(*self.lexicon.known_move(eight, word.len())?);
            return self.skip(end - 1);
        };
        if glance[end] != b' ' {
            return match glance[end..].first_chunk()? {
                b"\r\n" => self.take(known, end + 2),
                [b'\n' | b'\r', _] => self.take(known, end + 1),
                _ => None,
            };
        }
        self.take(known, end + 1)
    }

    #[inline(always)]
    fn take(&mut self, known: &Prepared, length: usize) -> Option<()> {
        // Unlike `push`, this loads the move only once there is room for it.
        self.sheet.moves.extend_from_slice(slice::from_ref(known));
        self.skip(length)
    }

    /// `searched` is the text from its brace, or from the move before that.
    #[inline(always)]
    fn comment(&mut self, searched: &'r [u8]) -> Option<()> {
        self.pass(&searched[comment_length(searched)?..])
    }

    /// Passes over a comment whose end is known, and any space after it.
    #[inline(always)]
    fn pass(&mut self, from_close: &'r [u8]) -> Option<()> {
        let after = match from_close {
            [b'}', b' ', after @ ..] | [b'}', after @ ..] => after,
            _ => return None,
        };
        if KEEPS_COMMENTS {
            self.sheet.mark(Mark::Comment(self.at() + 1..self.end - from_close.len()));
        }
        self.rest = after;
        Some(())
    }
}
