//! Winning chances, and how much of them a bad move throws away.

use super::Nag;

/// Of the curve that Lichess has fitted to its games.
const STEEPNESS: f64 = 0.003_682_08;

/// From 0 to 100, for the side that is so many centipawns ahead.
pub fn win_chance(centipawns: i64) -> i64 {
    (100.0 / (1.0 + (-STEEPNESS * centipawns as f64).exp())).round() as i64
}

/// The prelude has the same three names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// Of a move that loses so many points of winning chances.
    pub fn of_loss(points: i64) -> Option<Self> {
        match points {
            15.. => Some(Self::Blunder),
            10.. => Some(Self::Mistake),
            5.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }

    pub fn nag(self) -> Nag {
        Nag(match self {
            Self::Inaccuracy => 6,
            Self::Mistake => 2,
            Self::Blunder => 4,
        })
    }
}
