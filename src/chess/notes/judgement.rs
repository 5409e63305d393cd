//! Bad moves: how much of the winning chances they throw away, and how they are marked.

use crate::chess::{Game, Nag, NodeId};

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
        match self {
            Self::Inaccuracy => Nag::DUBIOUS,
            Self::Mistake => Nag::MISTAKE,
            Self::Blunder => Nag::BLUNDER,
        }
    }
}

impl Game {
    /// Nobody is asked for a null move, or for one that is marked as bad.
    pub fn is_worth_finding(&self, id: NodeId) -> bool {
        let is_bad = Judgement::ALL.iter().any(|bad| self.notes(id).nags.contains(&bad.nag()));
        !self.move_to(id).is_null() && !is_bad
    }

    /// The move that follows a node, or if that will not do the first alternative that will.
    pub fn move_to_find(&self, id: NodeId) -> Option<NodeId> {
        self.children(id).iter().copied().find(|&next| self.is_worth_finding(next))
    }
}
