//! Searching the moves that keep a picture in reach.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::MovesLeft;
use super::flaws::Target;
use super::pictures::Pictures;
use super::reachable::Reachable;
use crate::chess::{Goal, Move, Play, Position, Stipulation};
use crate::error::Result;
use crate::solve::table::{TableKey, Turn};
use crate::solve::{Solver, TakeLine, last_move};

/// A position and its stipulation. Threads share it, and so its pictures.
pub struct HelpProblem {
    position: Position,
    stipulation: Stipulation,
    target: Target,
    /// For each length. They are listed when that length is first searched.
    pictures: Vec<OnceLock<Option<Pictures>>>,
}

#[derive(Clone, Copy)]
struct SearchNode {
    position: Position,
    left: MovesLeft,
}

impl HelpProblem {
    pub fn new(position: &Position, stipulation: Stipulation) -> Self {
        let winner = stipulation.winner(position.turn());
        let pictures = (0..=stipulation.own_moves()).map(|_| OnceLock::new()).collect();
        Self {
            position: *position,
            stipulation,
            target: Target { goal: stipulation.goal, winner },
            pictures,
        }
    }

    /// Shorter solutions are far cheaper, and are tried first.
    pub fn is_key(&self, solver: &mut Solver, mv: Move) -> bool {
        (1..=self.stipulation.own_moves()).any(|moves| {
            let (root, reachable) = self.root(solver, moves);
            self.succeeds_by(solver, &root, &reachable, mv)
        })
    }

    /// Hands over each solution that begins with this move. A series has null moves between its own.
    pub fn lines(&self, solver: &mut Solver, mv: Move, take: &mut TakeLine) -> Result<()> {
        let (root, reachable) = self.root(solver, self.stipulation.own_moves());
        self.lines_by(solver, &root, &reachable, &mut vec![mv], take)
    }

    fn root(&self, solver: &Solver, moves: u8) -> (SearchNode, Reachable<'_>) {
        let left = MovesLeft::of(self.stipulation.with_own_moves(moves), self.position.turn());
        let root = SearchNode { position: self.position, left };
        let pictures =
            self.pictures[usize::from(moves)].get_or_init(|| self.list_pictures(solver, &root));
        (root, Reachable::all(pictures.as_ref()))
    }

    /// `None` if listing them would cost more than it can save.
    fn list_pictures(&self, solver: &Solver, node: &SearchNode) -> Option<Pictures> {
        let winner_men = node.position.by_color(self.target.winner).len();
        let steps = match node.left.plies() {
            // A short search is over sooner than its pictures are listed.
            ..6 => return None,
            // Each man widens the search that the pictures save.
            6 if winner_men < 8 && self.target.goal == Goal::Mate => 100_000,
            6 => 1_000_000,
            7 => 4_000_000,
            8.. => 16_000_000,
        };
        let list = |is_whole| {
            Pictures::list(
                &node.position,
                node.left,
                self.target,
                is_whole,
                steps,
                &solver.interrupt,
            )
        };
        // Whole pictures rule out more, and are more.
        (self.target.goal == Goal::Stalemate).then(|| list(true)).flatten().or_else(|| list(false))
    }

    /// Whether the goal can be reached from a node.
    fn succeeds(&self, solver: &mut Solver, node: &SearchNode, reachable: &Reachable) -> bool {
        let SearchNode { position, left } = node;
        let Stipulation { play, goal, .. } = self.stipulation;
        if left.plies() == 1 {
            return last_move::reaches(goal, position) && self.may_end(position);
        }
        let turn = if position.turn() == self.target.winner { Turn::Winner } else { Turn::Loser };
        let (question, moves) = (TableKey::new(position, play, goal, turn), left[position.turn()]);
        if let Some(known) = solver.table.answer(&question, moves) {
            return known;
        }
        let succeeds = !solver.interrupt.is_raised() && self.has_way(solver, node, reachable);
        solver.table.store(question, moves, succeeds);
        succeeds
    }

    fn has_way(&self, solver: &mut Solver, node: &SearchNode, reachable: &Reachable) -> bool {
        let by_any_move = |solver: &mut Solver, reachable: &Reachable| {
            node.position
                .legal_moves()
                .iter()
                .any(|&mv| self.succeeds_by(solver, node, reachable, mv))
        };
        match reachable {
            Reachable::Among { .. } => by_any_move(solver, reachable),
            Reachable::Unknown if node.left.0 == [1, 1] && self.target.goal == Goal::Mate => {
                last_move::allows_mate(&node.position)
                    && (self.stipulation.play != Play::HelpSelf || by_any_move(solver, reachable))
            }
            // With fewer moves left, there may now be few enough to list.
            Reachable::Unknown => {
                let pictures = self.list_pictures(solver, node);
                by_any_move(solver, &Reachable::all(pictures.as_ref()))
            }
        }
    }

    fn succeeds_by(
        &self,
        solver: &mut Solver,
        node: &SearchNode,
        reachable: &Reachable,
        mv: Move,
    ) -> bool {
        let Some(reachable) = reachable.after(&node.position, mv) else { return false };
        let after = node.after(mv);
        self.is_goal(&after) && self.may_end(&node.position)
            || self.next(&after).iter().any(|next| self.succeeds(solver, next, &reachable))
    }

    /// The last move of `line` is the one to play.
    fn lines_by(
        &self,
        solver: &mut Solver,
        node: &SearchNode,
        reachable: &Reachable,
        line: &mut Vec<Move>,
        take: &mut TakeLine,
    ) -> Result<()> {
        solver.interrupt.check()?;
        let (mv, played) = (*line.last().expect("a line has a move"), line.len());
        let after = node.after(mv);
        if self.is_goal(&after) {
            return if self.may_end(&node.position) { take(line) } else { Ok(()) };
        }
        let Some(reachable) = reachable.after(&node.position, mv) else { return Ok(()) };
        for next in self.next(&after) {
            if !self.succeeds(solver, &next, &reachable) {
                continue;
            }
            if next.position.turn() != after.position.turn() {
                line.push(Move::NULL);
            }
            for mv in next.position.legal_moves() {
                line.push(mv);
                self.lines_by(solver, &next, &reachable, line, take)?;
                line.pop();
            }
            line.truncate(played);
        }
        Ok(())
    }

    fn is_goal(&self, node: &SearchNode) -> bool {
        node.position.turn() != self.target.winner
            && self.stipulation.goal.is_reached(&node.position)
    }

    /// Whether a move that reaches the goal from here counts. In help-self play there must be no other.
    fn may_end(&self, position: &Position) -> bool {
        let reaches = |&mv: &Move| self.stipulation.goal.is_reached(&position.after(mv));
        self.stipulation.play != Play::HelpSelf || position.legal_moves().iter().all(reaches)
    }

    /// How play may go on once a move has been made.
    fn next(&self, after: &SearchNode) -> ArrayVec<SearchNode, 2> {
        let SearchNode { position, left } = *after;
        let (mover, mut next) = (!position.turn(), ArrayVec::new());
        if !self.stipulation.play.is_series() {
            if left[self.target.winner] > 0 {
                next.push(*after);
            }
            return next;
        }
        if mover != self.target.winner {
            next.push(SearchNode { position, left: left.less(mover, left[mover]) });
        }
        if left[mover] > 0 && !position.is_check() {
            next.push(SearchNode { position: position.after_pass(), left });
        }
        next
    }
}

impl SearchNode {
    #[inline(always)]
    fn after(&self, mv: Move) -> Self {
        Self { position: self.position.after(mv), left: self.left.less(self.position.turn(), 1) }
    }
}
