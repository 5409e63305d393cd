//! The clock and the evaluation that a move's comments carry, as `[%clk]` and `[%eval]`.

use memchr::memchr_iter;
use serde::{Deserialize, Serialize};

use super::Color;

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

#[cfg(test)]
mod tests {
    use super::*;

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
}
