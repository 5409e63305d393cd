//! Bad moves: how much of the winning chances they throw away, and how they are marked.

use crate::chess::{Game, Nag, NodeId, Notes, Score};

/// Of the curve that Lichess has fitted to its games.
const STEEPNESS: f64 = 0.003_682_08;

/// From 0 to 100, for the side that is so many centipawns ahead.
pub fn win_chance(centipawns: i64) -> i64 {
    exact_chance(centipawns).round() as i64
}

fn exact_chance(centipawns: i64) -> f64 {
    100.0 / (1.0 + (-STEEPNESS * centipawns as f64).exp())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// By Lichess's rule, from the mover's centipawns before a move and after it.
    pub fn of(before: i64, after: i64) -> Option<Self> {
        const LOST: i64 = -Score::MATE;
        // A mate matters less where the game is decided anyway.
        let of_mate = |margin| match margin {
            1000.. => Self::Inaccuracy,
            701.. => Self::Mistake,
            _ => Self::Blunder,
        };
        match (before, after) {
            (LOST, _) | (_, Score::MATE) => None,
            (Score::MATE, _) => Some(of_mate(after)),
            (_, LOST) => Some(of_mate(-before)),
            _ => match exact_chance(before) - exact_chance(after) {
                15.0.. => Some(Self::Blunder),
                10.0.. => Some(Self::Mistake),
                5.0.. => Some(Self::Inaccuracy),
                _ => None,
            },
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

impl Notes {
    /// With `?` or `??`. A move that is only dubious may still be one to play.
    pub fn is_marked_bad(&self) -> bool {
        self.nags.contains(&Nag::MISTAKE) || self.nags.contains(&Nag::BLUNDER)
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

#[cfg(test)]
mod tests {
    use super::Judgement::{self, Blunder, Inaccuracy, Mistake};
    use crate::chess::Score;

    #[test]
    fn losses_are_not_rounded_and_mates_have_their_own_rule() {
        let mate = Score::MATE;
        for (before, after, judgement) in [
            (0, -54, None),
            (0, -55, Some(Inaccuracy)),
            (0, -110, Some(Inaccuracy)),
            (0, -111, Some(Mistake)),
            (0, -168, Some(Mistake)),
            (0, -169, Some(Blunder)),
            (5000, 799, Some(Inaccuracy)),
            (-700, -mate, Some(Blunder)),
            (-701, -mate, Some(Mistake)),
            (-1000, -mate, Some(Inaccuracy)),
            (mate, 700, Some(Blunder)),
            (mate, 999, Some(Mistake)),
            (mate, 1000, Some(Inaccuracy)),
            (mate, -mate, Some(Blunder)),
            (mate, mate, None),
            (-mate, -mate, None),
        ] {
            assert_eq!(Judgement::of(before, after), judgement, "{before} to {after}");
        }
    }
}
