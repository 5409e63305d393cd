//! Which of a game's moves a person may be asked to find.

use super::{Game, NodeId};

impl Game {
    /// Nobody is asked for a null move, or for one that is marked as bad.
    pub fn is_worth_finding(&self, id: NodeId) -> bool {
        !self.move_to(id).is_null() && !self.notes(id).nags.iter().any(|nag| nag.is_censure())
    }

    /// The move that follows a node, or if that will not do the first alternative that will.
    pub fn move_to_find(&self, id: NodeId) -> Option<NodeId> {
        self.children(id).iter().copied().find(|&next| self.is_worth_finding(next))
    }
}
