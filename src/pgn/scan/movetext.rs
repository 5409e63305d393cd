//! Scanning a game's moves onto a sheet.

use memchr::{memchr2, memchr2_iter};
use smallvec::SmallVec;

use super::lexicon::{Glyphs, Lexicon, Word};
use super::sheet::{Mark, Sheet};
use super::usual::usual_text;
use crate::chess::{Color, GameResult, Nag, Position};
use crate::limits;
use crate::pgn::read::split::{EVENT, opens_tag};
use crate::pgn::{Depth, Needs};

/// No move with its glyphs is longer.
const LONGEST_WORD: usize = 32;

/// Each method that gives `None` leaves the game to the grammar.
pub struct MoveScanner<'s> {
    bytes: &'s [u8],
    at: usize,
    needs: Needs,
    lexicon: &'s mut Lexicon,
    sheet: &'s mut Sheet,
    line: ScannedLine,
    /// The lines that the present one is inside, the main line first.
    outer: SmallVec<[ScannedLine; 8]>,
}

#[derive(Clone, Copy)]
struct ScannedLine {
    /// How many moves the sheet had when this line was opened.
    opened_at: usize,
    /// How many of the sheet's moves are not this line's.
    others: usize,
    /// The half-moves from White's first to this line's first.
    first_ply: usize,
}

impl<'s> MoveScanner<'s> {
    pub fn new(
        bytes: &'s [u8],
        at: usize,
        start: &Position,
        needs: Needs,
        lexicon: &'s mut Lexicon,
        sheet: &'s mut Sheet,
    ) -> Self {
        sheet.clear();
        let first_ply = 2 * (start.move_number() as usize - 1) + start.turn() as usize;
        let line = ScannedLine { opened_at: 0, others: 0, first_ply };
        Self { bytes, at, needs, lexicon, sheet, line, outer: SmallVec::new() }
    }

    fn rest(&self) -> &'s [u8] {
        &self.bytes[self.at..]
    }

    /// The moves so far of the line being read.
    fn plies(&self) -> usize {
        self.sheet.moves.len() - self.line.others
    }

    fn next_ply(&self) -> usize {
        self.line.first_ply + self.plies()
    }

    /// Gives the offset at which the game ends, and its result.
    pub fn read_game(mut self) -> Option<(usize, Option<GameResult>)> {
        loop {
            let turn = Color::index(self.next_ply() % 2);
            let read = if self.keeps_comments() { usual_text::<true> } else { usual_text::<false> };
            self.at = read(self.bytes, self.at, turn, self.lexicon, self.sheet);
            match self.rest() {
                [b' ' | b'\n' | b'\r' | b'\t', ..] => self.at += 1,
                [b'{', ..] => self.brace_comment()?,
                [b';', ..] => self.line_comment(),
                [b'%', ..] if matches!(self.bytes[self.at - 1], b'\n' | b'\r') => {
                    self.line_comment()
                }
                [b'(', ..] => self.open_variation()?,
                [b')', ..] => self.close_variation()?,
                [] | [b'[', ..] => return Some((self.end_without_result()?, None)),
                [b'0'..=b'9', ..] if self.move_number()? => {}
                _ => match self.word() {
                    Word::Move(prepared) => self.sheet.moves.push(prepared),
                    Word::MarkedMove(prepared, glyphs) => {
                        self.sheet.moves.push(prepared);
                        self.glyphs(&glyphs);
                    }
                    Word::Glyphs(glyphs) => self.glyphs(&glyphs),
                    Word::Result(result) if self.outer.is_empty() => {
                        return Some((self.end_after_result()?, Some(result)));
                    }
                    Word::Result(_) | Word::ForTheGrammar => return None,
                },
            }
        }
    }

    /// Passes over a word, and gives its meaning.
    fn word(&mut self) -> Word {
        let is_end =
            |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'(' | b')' | b'{' | b';');
        let rest = self.rest();
        let (word, after) = rest.split_at(rest.iter().position(is_end).unwrap_or(rest.len()));
        self.at += word.len();
        match word {
            // Before a pawn's move it might be a piece's letter.
            b"N" | b"D"
                if after.starts_with(b"(") || may_begin_pawn_move(after.trim_ascii_start()) =>
            {
                Word::ForTheGrammar
            }
            b"N" => Word::Glyphs(Glyphs::from_iter([Nag::NOVELTY])),
            b"D" => Word::Glyphs(Glyphs::from_iter([Nag::DIAGRAM])),
            _ if word.is_empty() || word.len() > LONGEST_WORD => Word::ForTheGrammar,
            _ => self.lexicon.look_up(word),
        }
    }

    fn glyphs(&mut self, glyphs: &[Nag]) {
        if self.needs.depth == Depth::Tree {
            glyphs.iter().for_each(|&nag| self.sheet.mark(Mark::Glyph(nag)));
        }
    }

    /// Passes over a move number, and says whether one stood here.
    fn move_number(&mut self) -> Option<bool> {
        let rest = self.rest();
        let (digits, mut after) =
            rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
        let mut dots = 0;
        while let Some(after_dot) = trim_spaces(after).strip_prefix(b".") {
            dots += 1;
            after = after_dot;
        }
        if dots == 0 && !after.first().is_some_and(u8::is_ascii_whitespace) {
            return Some(false);
        }
        let number = digits.iter().try_fold(0_usize, |number, digit| {
            number.checked_mul(10)?.checked_add(usize::from(digit - b'0'))
        })?;
        let begins_another_game = number == 1 && self.plies() > 1;
        let fits_side = match (self.next_ply() % 2, dots) {
            (0, dots) => dots < 2,
            (_, dots) => dots >= 2 || number == self.next_ply() / 2 + 1,
        };
        // `0.5-0.5` is a result.
        if begins_another_game || !fits_side || number == 0 {
            return None;
        }
        self.at = self.bytes.len() - after.len();
        (dots > 0 || self.is_before_move()).then_some(true)
    }

    fn is_before_move(&mut self) -> bool {
        let at = self.at;
        self.at = self.bytes.len() - self.rest().trim_ascii_start().len();
        let is_move = matches!(self.word(), Word::Move(_) | Word::MarkedMove(..));
        self.at = at;
        is_move
    }

    #[inline(always)]
    fn brace_comment(&mut self) -> Option<()> {
        let text = &self.rest()[1..];
        // A new game cuts a comment short, and it takes a quote to begin one.
        let is_end = |&at: &usize| text[at] == b'}' || text[..=at].ends_with(EVENT);
        let length =
            memchr2_iter(b'}', b'"', text).find(is_end).filter(|&end| text[end] == b'}')?;
        self.comment(length);
        self.at += 1;
        Some(())
    }

    fn line_comment(&mut self) {
        let text = &self.rest()[1..];
        self.comment(memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    }

    /// Passes over a comment's opening byte and its text.
    #[inline(always)]
    fn comment(&mut self, length: usize) {
        let start = self.at + 1;
        self.at = start + length;
        if self.keeps_comments() {
            self.sheet.mark(Mark::Comment(start..self.at));
        }
    }

    fn keeps_comments(&self) -> bool {
        self.needs.depth == Depth::Tree || self.needs.clock_eval && self.outer.is_empty()
    }

    fn open_variation(&mut self) -> Option<()> {
        if self.plies() == 0 || self.outer.len() == limits::VARIATION_DEPTH {
            return None;
        }
        self.at += 1;
        self.sheet.has_variations = true;
        self.outer.push(self.line);
        let moves = self.sheet.moves.len();
        self.line = ScannedLine { opened_at: moves, others: moves, first_ply: self.next_ply() - 1 };
        if self.needs.depth >= Depth::Variations {
            self.sheet.mark(Mark::OpenVariation);
        }
        Some(())
    }

    fn close_variation(&mut self) -> Option<()> {
        if self.plies() == 0 {
            return None;
        }
        self.at += 1;
        let variation = std::mem::replace(&mut self.line, self.outer.pop()?);
        if self.needs.depth >= Depth::Variations {
            self.sheet.mark(Mark::CloseVariation);
            self.line.others += self.sheet.moves.len() - variation.opened_at;
        } else {
            self.sheet.moves.truncate(variation.opened_at);
        }
        Some(())
    }

    /// Comments on the line of the result still belong to its game.
    fn end_after_result(&mut self) -> Option<usize> {
        loop {
            let end = self.at;
            self.at = self.bytes.len() - trim_spaces(self.rest()).len();
            match self.rest() {
                [b'{', ..] => self.brace_comment()?,
                [b';', ..] => self.line_comment(),
                [] | [b'\n' | b'\r' | b'[', ..] if self.is_before_next_game() => {
                    return Some(self.bytes[..end].trim_ascii_end().len());
                }
                _ => return None,
            }
        }
    }

    /// Whose a comment between two games is, is for the splitter to say.
    fn is_before_next_game(&self) -> bool {
        matches!(self.rest().trim_ascii_start(), [] | [b'[' | b'1', ..])
    }

    fn end_without_result(&self) -> Option<usize> {
        let is_over = self.rest().is_empty() || opens_tag(self.rest());
        (is_over && self.outer.is_empty() && self.plies() > 0)
            .then(|| self.bytes[..self.at].trim_ascii_end().len())
    }
}

fn trim_spaces(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..]
}

fn may_begin_pawn_move(text: &[u8]) -> bool {
    !matches!(text, [b'0'..=b'9' | b'A'..=b'Z' | b'(' | b')' | b'{' | b'$', ..])
}
