//! Bad moves: how much of the winning chances they throw away, and how they are marked.

use crate::chess::{Color, Game, Nag, NodeId, Notes, Score};

/// Of the curve that Lichess has fitted to its games.
const STEEPNESS: f64 = 0.003_682_08;

/// From 0 to 100, for the side that is so many centipawns ahead.
pub fn win_chance(centipawns: i64) -> i64 {
    exact_chance(centipawns).round() as i64
}

fn exact_chance(centipawns: i64) -> f64 {
    100.0 / (1.0 + (-STEEPNESS * centipawns as f64).exp())
}

/// From the mover's centipawns before a move and after it.
pub fn chances_lost(before: i64, after: i64) -> f64 {
    (exact_chance(before) - exact_chance(after)).max(0.0)
}

/// From 0 to 100, by Lichess's formula. The centipawns are one player's, at each ply of a game from its
/// first position. `None` if none of that player's moves has them on both sides.
pub fn accuracy(centipawns: &[Option<i64>], moves_first: bool) -> Option<f64> {
    let bounded = |centipawns: i64| exact_chance(centipawns.clamp(-1000, 1000));
    let chances: Vec<_> = centipawns.iter().map(|known| known.map(bounded)).collect();
    let plies = chances.len().checked_sub(1)?;
    let window = (plies / 10).clamp(2, 8);
    // A move weighs more where the chances swing.
    let weighed = |ply: usize| {
        let lost = (chances[ply]? - chances[ply + 1]?).max(0.0);
        let accuracy = 103.166_810_071_164_9 * (-0.043_544_153_867_539_51 * lost).exp()
            - 2.166_924_740_191_411;
        let around = chances[(ply + 2).saturating_sub(window)..].iter().take(window).flatten();
        let middle = mean(around.clone().copied());
        let spread = mean(around.map(|chance| (chance - middle).powi(2))).sqrt();
        Some((accuracy.clamp(0.0, 100.0), spread.clamp(0.5, 12.0)))
    };
    let moves: Vec<_> = (usize::from(!moves_first)..plies).step_by(2).filter_map(weighed).collect();
    let weighted = mean(moves.iter().map(|(accuracy, weight)| accuracy * weight))
        / mean(moves.iter().map(|&(_, weight)| weight));
    let harmonic = mean(moves.iter().map(|(accuracy, _)| accuracy.max(1.0).recip())).recip();
    (!moves.is_empty()).then(|| f64::midpoint(weighted, harmonic))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / count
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
            _ => match chances_lost(before, after) {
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

    /// Whether it is a plain variation of a move that is marked as good. In a study, most of those are tries.
    pub fn is_outshone(&self, id: NodeId) -> bool {
        let main = self.children(self.parent(id))[0];
        matches!(self.notes(main).mark(), Some("!" | "!!")) && self.notes(id).mark().is_none()
    }

    /// The moves after a node that solve a puzzle there, with the main one first.
    pub fn moves_to_find(&self, id: NodeId) -> Vec<NodeId> {
        let solves = |&next: &NodeId| self.is_worth_finding(next) && !self.is_outshone(next);
        self.children(id).iter().copied().filter(solves).collect()
    }

    /// Whether one who learns a side's moves is asked for this one.
    pub fn is_asked_of(&self, side: Color, id: NodeId) -> bool {
        let is_by_first_mover = self.ply(id) % 2 == 1;
        is_by_first_mover == (self.start().turn() == side) && self.is_worth_finding(id)
    }

    /// Each line after a node that asks something of a side, by its first move that no earlier line has. The main
    /// line comes first, and each line before those that branch from it.
    pub fn lines_to_learn(&self, side: Color, start: NodeId) -> Vec<NodeId> {
        let mut lines = Vec::new();
        let mut unvisited: Vec<NodeId> = self.children(start).iter().rev().copied().collect();
        while let Some(first) = unvisited.pop() {
            if self.line_from(first).any(|node| self.is_asked_of(side, node)) {
                lines.push(first);
            }
            let later = self.line_from(first).skip(1);
            let branches: Vec<_> = later.flat_map(|node| self.variations_of(node)).collect();
            unvisited.extend(branches.into_iter().rev());
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::Judgement::{self, Blunder, Inaccuracy, Mistake};
    use crate::chess::Score;

    /// Lichess's own tests want about 100, 10, 50, 76 and 20.
    #[test]
    fn accuracy_weighs_the_worst_moves_most() {
        let of_white = |plies: &[i64]| {
            let all: Vec<_> = [15].iter().chain(plies).copied().map(Some).collect();
            super::accuracy(&all, true).map(|accuracy| accuracy.round() as i64)
        };
        assert_eq!(of_white(&[]), None);
        assert_eq!(of_white(&[15, 15]), Some(100));
        assert_eq!(of_white(&[-900, -900]), Some(11));
        assert_eq!(of_white(&[&[15; 20][..], &[-900]].concat()), Some(47));
        assert_eq!(of_white(&[-50, 15].repeat(50)), Some(77));
        assert_eq!(of_white(&[-435, 15].repeat(50)), Some(21));
    }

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
