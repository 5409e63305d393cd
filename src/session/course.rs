//! The line through a game tree on which the board stands, kept up to date move by move so that a
//! long script stays linear.

use crate::chess::{Game, NodeId, Timeline};

/// From the first position to the cursor, and on along the main continuation.
pub struct Course {
    path: Vec<NodeId>,
    timeline: Timeline,
    /// The plies at which the path turns into a variation.
    turnings: Vec<usize>,
}

impl Course {
    pub fn new(game: &Game, cursor: NodeId) -> Self {
        let timeline = Timeline::new(*game.start());
        let mut course = Self { path: vec![NodeId::ROOT], timeline, turnings: Vec::new() };
        course.retrace(game, cursor);
        course
    }

    pub fn path(&self) -> &[NodeId] {
        &self.path
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// For when the cursor has moved in a tree that has not changed.
    pub fn follow(&mut self, game: &Game, cursor: NodeId) {
        let turns_later = self.turnings.last().is_some_and(|&ply| ply > game.ply(cursor));
        if turns_later || !self.passes(game, cursor) {
            self.retrace(game, cursor);
        }
    }

    /// Keeps the part that leads toward the cursor, and walks the rest anew.
    pub fn retrace(&mut self, game: &Game, cursor: NodeId) {
        let mut approach = Vec::new();
        let mut fork = cursor;
        while !self.passes(game, fork) {
            approach.push(fork);
            fork = game.parent(fork);
        }
        let kept = game.ply(fork);
        self.path.truncate(kept + 1);
        self.timeline.truncate(kept);
        self.turnings.truncate(self.turnings.partition_point(|&ply| ply <= kept));
        for node in approach.into_iter().rev().chain(game.line_from(cursor).skip(1)) {
            if game.is_variation(node) {
                self.turnings.push(self.path.len());
            }
            self.path.push(node);
            self.timeline.play(game.move_to(node));
        }
    }

    fn passes(&self, game: &Game, node: NodeId) -> bool {
        self.path.get(game.ply(node)) == Some(&node)
    }
}
