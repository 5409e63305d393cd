//! Every position of a game, line by line: the main line, then the variations as they are numbered.

use std::cell::RefCell;
use std::ops::Range;

use crate::chess::{Game, Move, NodeId, Position, Timeline, Visit};

/// Each position has an index, in that order.
pub struct Tree<'g> {
    game: &'g Game,
    lines: Vec<OwnPart>,
    entries: Vec<TreePosition>,
    /// By node.
    indices: Vec<usize>,
    /// The path that was last asked for, as indices and as a timeline.
    path: RefCell<(Vec<usize>, Timeline)>,
}

/// The positions that a line shares with none before it.
struct OwnPart {
    /// The line that has the position before its first.
    parent: usize,
    first_ply: usize,
    indices: Range<usize>,
}

struct TreePosition {
    node: NodeId,
    line: usize,
    position: Position,
}

impl<'g> Tree<'g> {
    pub fn of(game: &'g Game) -> Self {
        let mut tree = Self {
            game,
            lines: Vec::new(),
            entries: Vec::with_capacity(game.size() + 1),
            indices: vec![0; game.size() + 1],
            path: RefCell::new((vec![0], Timeline::new(*game.start()))),
        };
        tree.add_line(NodeId::ROOT, *game.start());
        if tree.entries.len() == game.size() + 1 {
            return tree;
        }
        for visit in game.walk() {
            if let Visit::Move(first, before) = visit
                && game.is_variation(first)
            {
                tree.add_line(first, before.after(game.move_to(first)));
            }
        }
        tree
    }

    fn add_line(&mut self, first: NodeId, mut position: Position) {
        let line = self.lines.len();
        let start = self.entries.len();
        for node in self.game.line_from(first) {
            if node != first {
                position.play(self.game.move_to(node));
            }
            self.indices[node.index()] = self.entries.len();
            self.entries.push(TreePosition { node, line, position });
        }
        self.lines.push(OwnPart {
            parent: self.line_of(self.game.parent(first)),
            first_ply: self.game.ply(first),
            indices: start..self.entries.len(),
        });
    }

    pub fn game(&self) -> &'g Game {
        self.game
    }

    /// The main line is number 0.
    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn position_count(&self) -> usize {
        self.entries.len()
    }

    /// The line whose own part it is in.
    pub fn line_of(&self, node: NodeId) -> usize {
        self.entries[self.indices[node.index()]].line
    }

    pub fn node(&self, index: usize) -> NodeId {
        self.entries[index].node
    }

    pub(in crate::chess) fn position(&self, index: usize) -> &Position {
        &self.entries[index].position
    }

    fn own_part(&self, line: usize) -> &OwnPart {
        &self.lines[line]
    }

    /// Of the position at a ply of a line, which may be one that it shares.
    pub fn index(&self, line: usize, ply: usize) -> usize {
        let mut part = &self.lines[line];
        while ply < part.first_ply {
            part = &self.lines[part.parent];
        }
        part.indices.start + ply - part.first_ply
    }

    /// Looks at a timeline that reaches a position, and perhaps goes on. Only what differs from the
    /// last one is played, which keeps a search of all lines linear.
    fn with_path<T>(&self, index: usize, look: impl FnOnce(&Timeline) -> T) -> T {
        let (path, timeline) = &mut *self.path.borrow_mut();
        let is_on_path =
            |node: NodeId| path.get(self.game.ply(node)) == Some(&self.indices[node.index()]);
        let (fork, approach) = self.game.fork_towards(self.node(index), is_on_path);
        if !approach.is_empty() {
            path.truncate(self.game.ply(fork) + 1);
            timeline.truncate(self.game.ply(fork));
        }
        for node in approach {
            path.push(self.indices[node.index()]);
            timeline.play(self.game.move_to(node));
        }
        look(timeline)
    }
}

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
