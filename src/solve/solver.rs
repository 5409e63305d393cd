//! Exhaustive search for mates, helpmates and selfmates. Moves are only ever reordered, or left out
//! where they cannot give the final mate, so no solution is lost.

use super::table::{Goal, Question, Table};
use crate::chess::{Genre, Move, MoveList, Position, Role, Stipulation};
use crate::interrupt::Interrupt;
use crate::limits;

const DEPTHS: usize = limits::PROBLEM_MOVES as usize + 1;

/// Once its interrupt is raised, its answers mean nothing, and it must not be used again.
pub struct Solver {
    table: Table,
    /// For each number of moves left, the defences that last refuted an attack.
    refutations: [[Move; 2]; DEPTHS],
    /// And the attack that last succeeded.
    threats: [Move; DEPTHS],
    interrupt: Interrupt,
}

impl Solver {
    pub fn new(interrupt: &Interrupt) -> Self {
        let (refutations, threats) = ([[Move::NULL; 2]; DEPTHS], [Move::NULL; DEPTHS]);
        Self { table: Table::default(), refutations, threats, interrupt: interrupt.clone() }
    }

    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// The fewest moves, this one included, in which a first move meets the stipulation.
    pub fn length(
        &mut self,
        position: &Position,
        mv: Move,
        stipulation: Stipulation,
    ) -> Option<u8> {
        let after = position.after(mv);
        (1..=stipulation.moves as u8)
            .find(|&moves| self.holds_after(&after, stipulation.genre, moves))
    }

    pub fn keys(&mut self, position: &Position, stipulation: Stipulation) -> MoveList {
        position
            .legal_moves()
            .into_iter()
            .filter(|&mv| self.length(position, mv, stipulation).is_some())
            .collect()
    }

    /// Whether the side to move has a key. Shorter solutions are far cheaper, and are tried first.
    pub fn has_key(&mut self, position: &Position, genre: Genre, moves: u8) -> bool {
        (1..=moves).any(|moves| self.holds(position, genre, moves))
    }

    /// With the starting side to move, and so many of its moves left.
    #[inline(always)]
    fn holds(&mut self, position: &Position, genre: Genre, moves: u8) -> bool {
        match (genre, moves) {
            (_, 0) => false,
            (Genre::Direct, 1) => can_mate(position),
            _ => self.remembered(position, Goal::Start(genre), moves),
        }
    }

    /// With the other side to move, the move just played being the first of so many.
    #[inline(always)]
    fn holds_after(&mut self, position: &Position, genre: Genre, moves: u8) -> bool {
        match (genre, moves) {
            (Genre::Direct, 1) => position.is_mate(),
            (Genre::Help, 1) => can_mate(position),
            (Genre::Help, _) => self.remembered(position, Goal::Assist, moves),
            (Genre::Direct | Genre::Selfmate, _) => self.has_no_defence(position, genre, moves),
        }
    }

    fn remembered(&mut self, position: &Position, goal: Goal, moves: u8) -> bool {
        let question = Question::new(position, goal);
        if let Some(known) = self.table.answer(&question, moves) {
            return known;
        }
        let succeeds = !self.interrupt.is_raised()
            && match goal {
                Goal::Start(Genre::Help) if moves == 1 => can_help_mate(position),
                Goal::Start(genre) => self.attack(position, genre, moves),
                Goal::Assist => {
                    can_mate(position)
                        || position
                            .legal_moves()
                            .iter()
                            .any(|&mv| self.holds(&position.after(mv), Genre::Help, moves - 1))
                }
            };
        self.table.store(question, moves, succeeds);
        succeeds
    }

    fn attack(&mut self, position: &Position, genre: Genre, moves: u8) -> bool {
        if genre == Genre::Direct && self.holds(position, genre, moves - 1) {
            return true;
        }
        let mut candidates = position.legal_moves();
        // Most attacks fail, and then their order makes no difference, so it is not worth much.
        if genre != Genre::Help {
            let threat = self.threats[usize::from(moves)];
            bring_forward(&mut candidates, |mv| moves > 2 && position.after(mv).is_check());
            bring_forward(&mut candidates, |mv| mv == threat);
        }
        let key =
            candidates.into_iter().find(|&mv| self.holds_after(&position.after(mv), genre, moves));
        key.inspect(|&key| self.threats[usize::from(moves)] = key).is_some()
    }

    /// Whether the attack gets its way after this reply.
    #[inline(always)]
    pub(super) fn is_futile(
        &mut self,
        position: &Position,
        reply: Move,
        genre: Genre,
        moves: u8,
    ) -> bool {
        let after = position.after(reply);
        genre == Genre::Selfmate && after.is_mate() || self.holds(&after, genre, moves - 1)
    }

    fn has_no_defence(&mut self, position: &Position, genre: Genre, moves: u8) -> bool {
        let depth = usize::from(moves);
        let [latest, earlier] = self.refutations[depth];
        // Near the leaves any refutation will do, and one from a sister line spares listing the moves.
        let is_shallow = moves <= 2 || genre == Genre::Selfmate;
        if is_shallow {
            if position.allows_plain(latest) && !self.is_futile(position, latest, genre, moves) {
                return false;
            }
            if position.allows_plain(earlier) && !self.is_futile(position, earlier, genre, moves) {
                self.refutations[depth] = [earlier, latest];
                return false;
            }
        }
        let mut replies = position.legal_moves();
        if replies.is_empty() {
            return genre == Genre::Direct && position.is_check();
        }
        if !is_shallow {
            // Further up, the cheapest refutation to prove is one that leaves the attack few moves.
            replies.sort_by_cached_key(|&reply| freedom(position, reply));
        }
        let refutation =
            replies.into_iter().find(|&reply| !self.is_futile(position, reply, genre, moves));
        refutation
            .inspect(|&found| {
                if found != latest {
                    self.refutations[depth] = [found, latest]
                }
            })
            .is_none()
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn can_mate(position: &Position) -> bool {
    position.can_mate()
}

/// The last move of the side that is to be mated, and the mate.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn can_help_mate(position: &Position) -> bool {
    let helpful = position.helpful_squares();
    let may_help = |mv: Move| {
        mv.plain_role().is_none_or(|role| role == Role::King || helpful.has(mv.target()))
    };
    position.legal_moves().iter().any(|&mv| may_help(mv) && can_mate(&position.after(mv)))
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
