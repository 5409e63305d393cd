//! What no move can undo.

use crate::chess::{Color, Position, Rank, Role};

impl Position {
    /// False if no moves from here can give a position that repeats the other.
    #[inline(always)]
    pub fn may_lead_to(&self, other: &Self) -> bool {
        let keeps_enough = |color| {
            let [pawns, other_pawns] =
                [self, other].map(|position| position.pieces(color, Role::Pawn));
            let [first, second] =
                [Rank::First, Rank::Second].map(|rank| rank.relative_to(color).bitboard());
            // On a mere diagram, a pawn may still step up to its second rank.
            let has_home_pawns =
                (other_pawns & second).is_subset(pawns) | !pawns.is_disjoint(first);
            has_home_pawns
                & (other_pawns.len() <= pawns.len())
                & (other.by_color(color).len() <= self.by_color(color).len())
        };
        other.castling.is_subset(self.castling)
            & keeps_enough(Color::White)
            & keeps_enough(Color::Black)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::chess::Position;
    use crate::chess::testing::{random_diagram, random_game, random_play};

    #[test]
    fn each_position_of_a_line_may_lead_to_every_later_one() {
        let mut rng = Rng::with_seed(16);
        for round in 0..300 {
            let diagram = random_diagram(&mut rng, round % 40);
            for line in [random_play(&mut rng, diagram, 40), random_game(&mut rng, 100)] {
                for (ply, position) in line.positions().iter().enumerate() {
                    let later = &line.positions()[ply..];
                    assert!(
                        later.iter().all(|later| position.may_lead_to(later)),
                        "{}",
                        position.fen()
                    );
                }
            }
        }
    }

    #[test]
    fn a_game_soon_cannot_lead_back_to_its_start() {
        let line = random_play(&mut Rng::with_seed(17), Position::START, 40);
        assert!(!line.last().may_lead_to(&Position::START));
    }
}
