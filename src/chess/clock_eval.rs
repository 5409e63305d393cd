//! The clock and the evaluation that a move's comments carry, as `[%clk]` and `[%eval]`.

use memchr::memchr_iter;

const MATE: i32 = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClockEval {
    /// Whole seconds left.
    pub clock: Option<i32>,
    /// Centipawns for White.
    pub eval: Option<i32>,
}

impl ClockEval {
    /// Takes from a comment whatever is still missing.
    pub fn read(&mut self, comment: &[u8]) {
        for start in memchr_iter(b'[', comment) {
            let command = &comment[start..];
            if let Some(rest) = command.strip_prefix(b"[%clk") {
                self.clock = self.clock.or_else(|| seconds(argument(rest)?));
            } else if let Some(rest) = command.strip_prefix(b"[%eval") {
                self.eval = self.eval.or_else(|| centipawns(argument(rest)?));
            }
        }
    }
}

/// The first argument; an evaluation may be followed by `,depth`.
fn argument(rest: &[u8]) -> Option<&str> {
    let end = rest.iter().position(|byte| matches!(byte, b']' | b',' | b'['))?;
    str::from_utf8(rest[..end].trim_ascii()).ok()
}

fn seconds(time: &str) -> Option<i32> {
    let whole = time.split('.').next()?;
    whole
        .split(':')
        .try_fold(0_i32, |sum, part| sum.checked_mul(60)?.checked_add(part.parse().ok()?))
}

fn centipawns(score: &str) -> Option<i32> {
    match score.strip_prefix('#') {
        Some(moves) => Some(if moves.starts_with('-') { -MATE } else { MATE }),
        None => {
            let pawns = score.parse::<f64>().ok().filter(|pawns| pawns.is_finite())?;
            Some((pawns * 100.0).round() as i32)
        }
    }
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
            ("[%eval #-3]", None, Some(-MATE)),
            ("[%eval\n#1]", None, Some(MATE)),
            ("[%clk soon] [%eval NaN] [%clk 99999999:0:0] [%clk", None, None),
        ] {
            let mut clock_eval = ClockEval::default();
            clock_eval.read(comment.as_bytes());
            assert_eq!(clock_eval, ClockEval { clock, eval }, "{comment}");
        }
    }
}
