//! Which of a game's moves a person may be asked to find.

use super::{Game, Judgement, NodeId};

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
