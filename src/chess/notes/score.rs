//! How good an engine finds a position.

use std::fmt;

use crate::chess::Color;

/// From White's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i64),
    /// In so many moves. With 0, the side to move has been mated.
    Mate(i64),
    /// In a number of moves that is not stated.
    MateBy(Color),
}

impl Score {
    /// What any forced mate by White counts as, in centipawns.
    pub const MATE: i64 = 100_000;

    /// As `eval` has it.
    pub fn centipawns(self, turn: Color) -> i64 {
        match self {
            Self::Centipawns(centipawns) => centipawns.clamp(1 - Self::MATE, Self::MATE - 1),
            Self::Mate(0) if turn == Color::White => -Self::MATE,
            Self::Mate(moves) if moves < 0 => -Self::MATE,
            Self::MateBy(Color::Black) => -Self::MATE,
            Self::Mate(_) | Self::MateBy(_) => Self::MATE,
        }
    }

    /// Turns White's score into that of a side, or the other way round.
    #[must_use]
    pub fn seen_by(self, side: Color) -> Self {
        match self {
            _ if side == Color::White => self,
            Self::Centipawns(centipawns) => Self::Centipawns(centipawns.saturating_neg()),
            Self::Mate(moves) => Self::Mate(moves.saturating_neg()),
            Self::MateBy(winner) => Self::MateBy(!winner),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(centipawns) => format!("{:+.2}", centipawns as f64 / 100.0),
            Self::Mate(moves) => format!("#{moves}"),
            Self::MateBy(Color::White) => "mate".into(),
            Self::MateBy(Color::Black) => "-mate".into(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation {
    pub score: Score,
    /// Of the search that gave it, if that is known.
    pub depth: Option<u32>,
}

impl Evaluation {
    /// For a comment.
    pub fn as_command(self) -> String {
        let depth = self.depth.map(|depth| format!(",{depth}")).unwrap_or_default();
        match self.score {
            Score::Mate(moves) => format!("[%eval #{moves}{depth}]"),
            score => format!("[%eval {:.2}{depth}]", score.centipawns(Color::White) as f64 / 100.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{Comment, Notes};

    #[test]
    fn an_evaluation_reads_back_from_its_comment() {
        let centipawns = [0, -5, 29, 100, 115, -32_001].map(Score::Centipawns);
        for score in centipawns.into_iter().chain([0, 3, -1].map(Score::Mate)) {
            for written in [None, Some(14)].map(|depth| Evaluation { score, depth }) {
                let comments = vec![Comment::new(written.as_command())];
                let notes = Notes { comments, ..Notes::default() };
                assert_eq!(notes.evaluation(Color::Black), Some(written));
            }
        }
    }
}
