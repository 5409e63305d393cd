//! Picking out the moves that may give check, without playing any.

use std::ops::ControlFlow::Continue;

use super::{Batch, BatchOrigin};
use crate::chess::board::attacks::reach;
use crate::chess::{BitBoard, MoveList, Piece, Position, Role};

impl Position {
    /// Every legal move after which the other side is in check, and a few more.
    pub fn possible_checks(&self) -> MoveList {
        let mut list = MoveList::new();
        let Some(king) = self.king(!self.turn()) else { return list };
        // On a mere diagram it may stand in check already.
        if self.is_in_check(!self.turn()) {
            return self.legal_moves();
        }
        let posts =
            Role::ALL.map(|role| reach(Piece::new(!self.turn(), role), king, self.occupied()));
        let screens = self.shields_of(!self.turn()) & self.us();
        let king_may_check =
            !(screens & self.by_role(Role::King) | self.castling_rooks(self.turn())).is_empty();
        let _ = self.generate_some(king_may_check, |batch| {
            let direct = Role::try_index(batch.kind as usize)
                .map_or(BitBoard::FULL, |role| posts[role as usize]);
            let discovering = match batch.origin {
                BatchOrigin::Square(from) if screens.has(from) => BitBoard::FULL,
                BatchOrigin::Square(_) => BitBoard::EMPTY,
                BatchOrigin::Step(step) => {
                    BitBoard(screens.0.rotate_left(step.rem_euclid(64) as u32))
                }
            };
            for mv in (Batch { targets: batch.targets & (direct | discovering), ..batch }).moves() {
                list.push(mv);
            }
            Continue(())
        });
        list
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::chess::testing::{random_diagram, random_game, random_play};
    use crate::chess::{Move, MoveList};

    #[test]
    fn no_check_is_left_out() {
        let mut rng = Rng::with_seed(13);
        for round in 0..600 {
            let diagram = random_diagram(&mut rng, round % 30);
            let line = if round % 2 == 0 {
                random_play(&mut rng, diagram, 20)
            } else {
                random_game(&mut rng, 120)
            };
            for position in line.positions() {
                let checks = |moves: MoveList| {
                    moves
                        .into_iter()
                        .filter(|&mv| position.after(mv).is_check())
                        .collect::<Vec<Move>>()
                };
                assert_eq!(
                    checks(position.possible_checks()),
                    checks(position.legal_moves()),
                    "{}",
                    position.fen()
                );
            }
        }
    }
}
