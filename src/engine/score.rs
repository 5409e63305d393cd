//! How good an engine finds a position.

use std::fmt;

use crate::chess::{ClockEval, Color, win_chance};

/// From White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i64),
    /// In so many moves. With 0, the side to move has been mated.
    Mate(i64),
}

impl Score {
    /// As `eval` would read it from [`Self::as_command`].
    pub fn centipawns(self, turn: Color) -> i64 {
        let mate = i64::from(ClockEval::MATE);
        match self {
            Self::Centipawns(centipawns) => centipawns.clamp(1 - mate, mate - 1),
            Self::Mate(0) if turn == Color::White => -mate,
            Self::Mate(moves) if moves < 0 => -mate,
            Self::Mate(_) => mate,
        }
    }

    /// The winning chances of the side to move, from 0 to 100.
    pub fn chances(self, turn: Color) -> i64 {
        let for_white = win_chance(self.centipawns(turn));
        if turn == Color::White { for_white } else { 100 - for_white }
    }

    /// For a comment.
    pub fn as_command(self) -> String {
        match self {
            Self::Centipawns(_) => {
                format!("[%eval {:.2}]", self.centipawns(Color::White) as f64 / 100.0)
            }
            Self::Mate(moves) => format!("[%eval #{moves}]"),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(centipawns) => format!("{:+.2}", centipawns as f64 / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_reads_back_from_its_comment() {
        let centipawns = [0, -5, 29, 115, -32_001, i64::MAX].map(Score::Centipawns);
        for score in centipawns.into_iter().chain([0, 3, -1].map(Score::Mate)) {
            for turn in Color::ALL {
                let mut read = ClockEval::default();
                read.read(score.as_command().as_bytes(), turn);
                assert_eq!(read.eval.map(i64::from), Some(score.centipawns(turn)), "{score:?}");
            }
        }
    }
}
