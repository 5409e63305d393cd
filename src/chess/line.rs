//! One line of a game, from its first position to its end, wherever its positions are kept.

use super::{Move, Position, Timeline, Tree};

#[derive(Clone, Copy)]
pub enum Line<'g> {
    /// With no other in sight.
    Only(&'g Timeline),
    /// By its number.
    InTree(&'g Tree<'g>, usize),
}

impl<'g> Line<'g> {
    #[inline(always)]
    pub fn position(self, ply: usize) -> &'g Position {
        match self {
            Self::Only(timeline) => &timeline.positions()[ply],
            Self::InTree(tree, number) => tree.position(tree.index(number, ply)),
        }
    }

    /// The move that leads to a ply, if the line has one.
    #[inline(always)]
    pub fn move_to(self, ply: usize) -> Option<Move> {
        match self {
            Self::Only(timeline) => timeline.moves().get(ply.checked_sub(1)?).copied(),
            Self::InTree(tree, number) => (1..=self.last_ply())
                .contains(&ply)
                .then(|| tree.game().move_to(tree.node(tree.index(number, ply)))),
        }
    }

    /// Those from a ply: the line's own move, and the first of each variation that is in sight.
    pub fn moves_from(self, ply: usize) -> Vec<Move> {
        match self {
            Self::Only(_) => self.move_to(ply + 1).into_iter().collect(),
            Self::InTree(tree, number) => {
                let (game, node) = (tree.game(), tree.node(tree.index(number, ply)));
                game.children(node).iter().map(|&child| game.move_to(child)).collect()
            }
        }
    }

    #[inline(always)]
    pub fn last_ply(self) -> usize {
        match self {
            Self::Only(timeline) => timeline.moves().len(),
            Self::InTree(tree, number) => {
                self.first_own_ply() + tree.own_part(number).indices.len() - 1
            }
        }
    }

    /// 0, or the number of the variation.
    #[inline(always)]
    pub fn number(self) -> usize {
        match self {
            Self::Only(_) => 0,
            Self::InTree(_, number) => number,
        }
    }

    /// The plies before this are shared with the line that it branches from.
    #[inline(always)]
    pub fn first_own_ply(self) -> usize {
        match self {
            Self::Only(_) => 0,
            Self::InTree(tree, number) => tree.own_part(number).first_ply,
        }
    }

    /// This line, the one that it branches from, and so on to the main line.
    pub fn ancestry(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&line| match line {
            Self::InTree(tree, number @ 1..) => {
                Some(Self::InTree(tree, tree.own_part(number).parent))
            }
            _ => None,
        })
    }

    /// Looks at a timeline that is this line at least as far as a ply.
    #[inline]
    pub fn up_to<T>(self, ply: usize, look: impl FnOnce(&Timeline) -> T) -> T {
        match self {
            Self::Only(timeline) => look(timeline),
            Self::InTree(tree, number) => tree.with_path(tree.index(number, ply), look),
        }
    }
}
