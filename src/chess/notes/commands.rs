//! Commands inside a comment: the clock, the evaluation, coloured squares and arrows, as in `[%clk
//! 0:03:00]`, `[%eval 0.3]`, `[%csl Re5]` and `[%cal Ge2e4]`.

use std::ops::Range;

use memchr::memchr_iter;
use serde::{Deserialize, Serialize};

use crate::chess::{Color, Notes, Square};

const OPENING: &str = "[%";

pub(super) struct CommentCommand<'t> {
    /// With its brackets.
    pub range: Range<usize>,
    pub name: &'t str,
    pub arguments: &'t str,
}

/// One that is never closed is only text.
pub(super) fn comment_commands(text: &str) -> impl Iterator<Item = CommentCommand<'_>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let first = done + text[done..].find(OPENING)?;
        let closing = first + text[first..].find(']')?;
        let start = first + text[first..closing].rfind(OPENING)?;
        done = closing + 1;
        let inside = &text[start + OPENING.len()..closing];
        let rest =
            inside.trim_start_matches(|letter: char| letter.is_alphabetic() || letter == '_');
        let name = &inside[..inside.len() - rest.len()];
        Some(CommentCommand { range: start..done, name, arguments: rest.trim() })
    })
}

/// The pieces of text before, between and after them.
pub fn outside_commands(text: &str) -> impl Iterator<Item = &str> {
    let ranges = comment_commands(text).map(|command| command.range);
    let mut done = 0;
    ranges.chain(std::iter::once(text.len()..text.len())).map(move |range| {
        let piece = &text[done..range.start];
        done = range.end;
        piece
    })
}

/// ChessBase writes a mate as more centipawns than this.
const MOST_CENTIPAWNS: i32 = 32_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClockEval {
    /// Whole seconds left.
    pub clock: Option<i32>,
    /// Centipawns for White.
    pub eval: Option<i32>,
}

impl ClockEval {
    /// The evaluation of any forced mate by White.
    pub const MATE: i32 = 100_000;

    /// Takes from a comment whatever is still missing. `turn` is the side to move after its move.
    pub fn read(&mut self, comment: &[u8], turn: Color) {
        for start in memchr_iter(b'[', comment) {
            let command = &comment[start..];
            if let Some(rest) = command.strip_prefix(b"[%clk") {
                self.clock = self.clock.or_else(|| seconds(argument(rest)?.0));
            } else if let Some(rest) = command.strip_prefix(b"[%eval") {
                self.eval = self.eval.or_else(|| centipawns(argument(rest)?, turn));
            }
        }
    }
}

/// The first argument, and whether another follows it.
fn argument(rest: &[u8]) -> Option<(&str, bool)> {
    let end = rest.iter().position(|byte| matches!(byte, b']' | b',' | b'['))?;
    Some((str::from_utf8(rest[..end].trim_ascii()).ok()?, rest[end] == b','))
}

fn seconds(time: &str) -> Option<i32> {
    let whole = time.split('.').next()?;
    whole
        .split(':')
        .try_fold(0_i32, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?))
}

/// A score is in pawns, but a whole number before `,depth` is in centipawns.
fn centipawns((score, has_depth): (&str, bool), turn: Color) -> Option<i32> {
    if let Some(moves) = score.strip_prefix('#') {
        let is_mate_now = moves.parse() == Ok(0);
        let white_loses = if is_mate_now { turn == Color::White } else { moves.starts_with('-') };
        return Some(if white_loses { -ClockEval::MATE } else { ClockEval::MATE });
    }
    if has_depth && let Ok(whole) = score.parse::<i32>() {
        let is_mate = !(-MOST_CENTIPAWNS..=MOST_CENTIPAWNS).contains(&whole);
        return Some(if is_mate { whole.signum() * ClockEval::MATE } else { whole });
    }
    let pawns = score.parse::<f64>().ok().filter(|pawns| pawns.is_finite())?;
    Some((pawns * 100.0).round() as i32)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawingColor {
    Green,
    Red,
    Yellow,
    Blue,
}

impl DrawingColor {
    pub fn name(self) -> &'static str {
        match self {
            Self::Green => "green",
            Self::Red => "red",
            Self::Yellow => "yellow",
            Self::Blue => "blue",
        }
    }
}

/// An arrow, or if both ends are one a coloured square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Drawing {
    pub ink: DrawingColor,
    pub from: Square,
    pub to: Square,
}

impl Drawing {
    pub fn is_arrow(self) -> bool {
        self.from != self.to
    }

    /// Some programs have more colours, which are better drawn wrongly than not at all.
    fn parse(word: &str) -> Option<Self> {
        let (letter, squares) = word.split_at_checked(1)?;
        let ink = match letter {
            "R" => DrawingColor::Red,
            "Y" => DrawingColor::Yellow,
            "B" => DrawingColor::Blue,
            _ => DrawingColor::Green,
        };
        let (from, to) = squares.split_at_checked(2)?;
        let to = if to.is_empty() { from } else { to };
        Some(Self { ink, from: from.parse().ok()?, to: to.parse().ok()? })
    }
}

impl Notes {
    /// The squares, and then the arrows.
    pub fn drawings(&self) -> Vec<Drawing> {
        let lists = self.arguments_of("csl").chain(self.arguments_of("cal"));
        lists.flat_map(|list| list.split([',', ' ', '\n'])).filter_map(Drawing::parse).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Comment;

    #[test]
    fn comments_give_clock_and_eval() {
        for (comment, clock, eval) in [
            (" [%eval 0.29] [%clk 0:03:00] ", Some(180), Some(29)),
            ("[%clk 1:00:09.9]", Some(3609), None),
            ("[%eval -1.15,22]", None, Some(-115)),
            ("[%eval 25,18]", None, Some(25)),
            ("[%eval 3]", None, Some(300)),
            ("[%eval 32000,9]", None, Some(32_000)),
            ("[%eval -32767,0]", None, Some(-ClockEval::MATE)),
            ("[%eval #0]", None, Some(-ClockEval::MATE)),
            ("[%eval #-3]", None, Some(-ClockEval::MATE)),
            ("[%eval\n#1]", None, Some(ClockEval::MATE)),
            ("[%clk soon] [%eval NaN] [%clk 99999999:0:0] [%clk", None, None),
        ] {
            let mut clock_eval = ClockEval::default();
            clock_eval.read(comment.as_bytes(), Color::White);
            assert_eq!(clock_eval, ClockEval { clock, eval }, "{comment}");
        }
    }

    #[test]
    fn comments_give_squares_and_arrows() {
        let texts =
            ["[%cal Ge2e4, Bg1f3,Rz9a1,é] so [%call Ra1a2]", "[%csl Re5][%csl Oa1] [%cal Ya1"];
        let notes = Notes { comments: texts.map(Comment::new).into(), ..Notes::default() };
        let written = |Drawing { ink, from, to }| format!("{ink:?} {from}{to}");
        let found: Vec<_> = notes.drawings().into_iter().map(written).collect();
        assert_eq!(found, ["Red e5e5", "Green a1a1", "Green e2e4", "Blue g1f3"]);
    }
}
