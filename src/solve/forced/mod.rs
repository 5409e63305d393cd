//! Exhaustive search for play against resistance: direct, self and reflex mates, and their stalemates.
//! Moves are only ever reordered, or left out where they cannot give the final mate.

pub(super) mod proof_numbers;
pub(super) mod solution;

use super::table::{TableKey, Turn};
use super::{Solver, last_move};
use crate::chess::{Goal, Move, Play, Position, Stipulation};
use crate::limits;

const DEPTHS: usize = limits::PROBLEM_MOVES as usize + 1;

/// Moves to try first, for each number of moves left.
pub struct KillerMoves {
    /// The defences that last refuted an attack.
    refutations: [[Move; 2]; DEPTHS],
    /// The attack that last succeeded.
    threats: [Move; DEPTHS],
}

impl Default for KillerMoves {
    fn default() -> Self {
        Self { refutations: [[Move::NULL; 2]; DEPTHS], threats: [Move::NULL; DEPTHS] }
    }
}

/// In each of these, the stipulation's length is what the attack has left.
impl Solver {
    /// The fewest moves, this one included, in which a first move meets the stipulation.
    pub(super) fn forced_length(
        &mut self,
        position: &Position,
        mv: Move,
        stipulation: Stipulation,
    ) -> Option<u8> {
        self.fewest(stipulation, |solver, shorter| solver.is_forced_key(position, mv, shorter))
    }

    /// The fewest moves in which the side to move forces the goal.
    pub fn shortest_win(&mut self, position: &Position, stipulation: Stipulation) -> Option<u8> {
        self.fewest(stipulation, |solver, shorter| solver.wins(position, shorter))
    }

    fn fewest(
        &mut self,
        most: Stipulation,
        holds: impl Fn(&mut Self, Stipulation) -> bool,
    ) -> Option<u8> {
        (1..=most.length.moves).find(|&moves| holds(self, most.with_own_moves(moves)))
    }

    /// With the attack to move.
    #[inline(always)]
    pub(super) fn holds(&mut self, position: &Position, stipulation: Stipulation) -> bool {
        match (stipulation.play, stipulation.length.moves) {
            (_, 0) => false,
            (Play::Direct, 1) => last_move::reaches(stipulation.goal, position),
            _ => self.remembered(position, stipulation),
        }
    }

    /// With the defence to move. The move just played still counts among those left.
    #[inline(always)]
    pub(super) fn holds_after(&mut self, position: &Position, stipulation: Stipulation) -> bool {
        match (stipulation.play, stipulation.length.moves) {
            (Play::Direct, 1) => stipulation.goal.is_reached(position),
            (Play::Reflex, moves) => {
                last_move::reaches(stipulation.goal, position)
                    || moves > 1 && self.has_no_defence(position, stipulation)
            }
            _ => self.has_no_defence(position, stipulation),
        }
    }

    fn remembered(&mut self, position: &Position, stipulation: Stipulation) -> bool {
        let Stipulation { play, goal, length } = stipulation;
        let turn = if play == Play::Direct { Turn::Winner } else { Turn::Loser };
        let question = TableKey::new(position, play, goal, turn);
        if let Some(known) = self.table.answer(&question, length.moves) {
            return known;
        }
        let succeeds = !self.must_stop() && self.attack(position, stipulation);
        if !self.is_overtaken() {
            self.table.store(question, length.moves, succeeds);
        }
        succeeds
    }

    fn attack(&mut self, position: &Position, stipulation: Stipulation) -> bool {
        if stipulation.play == Play::Direct && self.holds(position, one_shorter(stipulation)) {
            return true;
        }
        if stipulation.play == Play::Reflex && last_move::reaches(stipulation.goal, position) {
            return false;
        }
        let depth = usize::from(stipulation.length.moves);
        let mut candidates = position.legal_moves();
        // Most attacks fail, and then their order makes no difference, so it is not worth much.
        bring_forward(&mut candidates, |mv| depth > 2 && position.after(mv).is_check());
        bring_forward(&mut candidates, |mv| mv == self.killers.threats[depth]);
        let key =
            candidates.into_iter().find(|&mv| self.holds_after(&position.after(mv), stipulation));
        key.inspect(|&key| self.killers.threats[depth] = key).is_some()
    }

    /// Whether the attack gets its way after this reply.
    #[inline(always)]
    pub(super) fn is_futile(
        &mut self,
        position: &Position,
        reply: Move,
        stipulation: Stipulation,
    ) -> bool {
        let after = position.after(reply);
        stipulation.play != Play::Direct && stipulation.goal.is_reached(&after)
            || self.holds(&after, one_shorter(stipulation))
    }

    fn has_no_defence(&mut self, position: &Position, stipulation: Stipulation) -> bool {
        let depth = usize::from(stipulation.length.moves);
        let [latest, earlier] = self.killers.refutations[depth];
        // Near the leaves any refutation will do, and one from a sister line spares listing the moves.
        let is_shallow = depth <= 2 || stipulation.play != Play::Direct;
        if is_shallow {
            if position.allows_plain(latest) && !self.is_futile(position, latest, stipulation) {
                return false;
            }
            if position.allows_plain(earlier) && !self.is_futile(position, earlier, stipulation) {
                self.killers.refutations[depth] = [earlier, latest];
                return false;
            }
        }
        let mut replies = position.legal_moves();
        if replies.is_empty() {
            let reached = if position.is_check() { Goal::Mate } else { Goal::Stalemate };
            return stipulation.play == Play::Direct && reached == stipulation.goal;
        }
        if !is_shallow {
            // Further up, the cheapest refutation to prove is one that leaves the attack few moves.
            replies.sort_by_cached_key(|&reply| freedom(position, reply));
        }
        let refutation =
            replies.into_iter().find(|&reply| !self.is_futile(position, reply, stipulation));
        refutation
            .inspect(|&found| {
                if found != latest {
                    self.killers.refutations[depth] = [found, latest]
                }
            })
            .is_none()
    }
}

#[inline(always)]
pub(super) fn one_shorter(mut stipulation: Stipulation) -> Stipulation {
    stipulation.length.moves -= 1;
    stipulation
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn freedom(position: &Position, reply: Move) -> u32 {
    position.after(reply).count_moves()
}

fn bring_forward(moves: &mut [Move], is_promising: impl Fn(Move) -> bool) {
    let mut front = 0;
    for index in 0..moves.len() {
        if is_promising(moves[index]) {
            moves.swap(front, index);
            front += 1;
        }
    }
}
