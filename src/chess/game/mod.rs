//! A game as a tree of moves, with comments, glyphs and tags.

pub(super) mod builder;
pub(super) mod date;
pub(super) mod edit;
pub(super) mod event;
pub(super) mod phase;
pub(super) mod result;
pub(super) mod tags;
pub(super) mod time_control;
pub(super) mod timeline;
pub(super) mod tree;
pub(super) mod walk;

use smallvec::SmallVec;

use super::{Annotation, Comment, GameResult, Move, Notes, Position, Tags, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The first position, which no move leads to.
    pub const ROOT: Self = Self(0);

    /// No more than the game's size.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Children = SmallVec<[NodeId; 2]>;

#[derive(Clone, Debug)]
pub(super) struct TreeNode {
    mv: Move,
    pub ply: u32,
    parent: NodeId,
    /// The main continuation first, then its variations.
    pub children: Children,
    pub notes: Option<Box<Notes>>,
}

/// An edit that cuts nodes off does not free them, so that it can be taken back.
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    pub(super) tags: Tags,
    pub(super) nodes: Vec<TreeNode>,
    pub(super) text_bytes: usize,
}

impl Game {
    pub fn new(start: Position, tags: Tags) -> Self {
        let root = TreeNode {
            mv: Move::NULL,
            ply: 0,
            parent: NodeId::ROOT,
            children: Children::new(),
            notes: None,
        };
        Self { start, tags, nodes: vec![root], text_bytes: 0 }
    }

    #[must_use]
    pub fn with_tags(self, tags: Tags) -> Self {
        Self { tags, ..self }
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    pub fn tags(&self) -> &Tags {
        &self.tags
    }

    /// Every move ever added, whether or not it is still part of the tree.
    pub fn size(&self) -> usize {
        self.nodes.len() - 1
    }

    /// In the order in which they were added, from 0 for the root.
    pub fn nth_node(&self, index: usize) -> Option<NodeId> {
        (index < self.nodes.len()).then_some(NodeId(index as u32))
    }

    pub fn has_node(&self, id: NodeId) -> bool {
        id.index() < self.nodes.len()
    }

    /// How many variations a node is inside.
    pub fn nesting_at(&self, id: NodeId) -> usize {
        let (_, path) = self.fork_towards(id, |node| node == NodeId::ROOT);
        path.into_iter().filter(|&node| self.is_variation(node)).count()
    }

    fn node(&self, id: NodeId) -> &TreeNode {
        &self.nodes[id.0 as usize]
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut TreeNode {
        &mut self.nodes[id.0 as usize]
    }

    /// The move that leads to a node other than the root.
    pub fn move_to(&self, id: NodeId) -> Move {
        self.node(id).mv
    }

    pub fn ply(&self, id: NodeId) -> usize {
        self.node(id).ply as usize
    }

    pub fn parent(&self, id: NodeId) -> NodeId {
        self.node(id).parent
    }

    pub fn children(&self, id: NodeId) -> &[NodeId] {
        &self.node(id).children
    }

    /// Whether a node's move is an alternative to the main one.
    pub fn is_variation(&self, id: NodeId) -> bool {
        id != NodeId::ROOT && self.children(self.parent(id)).first() != Some(&id)
    }

    /// The first moves of the alternatives to a main move. Any other node has none.
    pub fn variations_of(&self, id: NodeId) -> &[NodeId] {
        match self.children(self.parent(id)) {
            [main, variations @ ..] if *main == id => variations,
            _ => &[],
        }
    }

    pub fn notes(&self, id: NodeId) -> &Notes {
        static NONE: Notes = Notes { leading: Vec::new(), nags: Vec::new(), comments: Vec::new() };
        self.node(id).notes.as_deref().unwrap_or(&NONE)
    }

    /// Those that stand after so many of the move's variations, some of which may have been deleted.
    pub fn comments_after(&self, id: NodeId, variations: usize) -> &[Comment] {
        let comments = &self.notes(id).comments;
        let place = |comment: &Comment| comment.variations_before.min(self.variations_of(id).len());
        let first = comments.partition_point(|comment| place(comment) < variations);
        &comments[first..comments.partition_point(|comment| place(comment) <= variations)]
    }

    /// The last node on the way to `id` that a path holds, and the nodes from there down to `id`.
    /// The path must hold the root.
    pub(crate) fn fork_towards(
        &self,
        id: NodeId,
        is_on_path: impl Fn(NodeId) -> bool,
    ) -> (NodeId, Vec<NodeId>) {
        let mut approach = Vec::new();
        let mut fork = id;
        while !is_on_path(fork) {
            approach.push(fork);
            fork = self.parent(fork);
        }
        approach.reverse();
        (fork, approach)
    }

    /// The one that these moves lead to from the start, by the first line that has each.
    pub fn node_after(&self, moves: &[Move]) -> Option<NodeId> {
        let child =
            |node, &mv| self.children(node).iter().copied().find(|&it| self.move_to(it) == mv);
        moves.iter().try_fold(NodeId::ROOT, child)
    }

    /// A node and the main continuation from it.
    pub fn line_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self.children(id).first().copied())
    }

    pub fn main_line(&self) -> Timeline {
        let mut timeline = Timeline::new(self.start);
        self.line_from(NodeId::ROOT).skip(1).for_each(|id| timeline.play(self.move_to(id)));
        timeline
    }

    /// That of each node, by its index. A node always comes after its parent.
    pub fn positions(&self) -> Vec<Position> {
        let mut positions = Vec::with_capacity(self.nodes.len());
        positions.push(self.start);
        for node in &self.nodes[1..] {
            positions.push(positions[node.parent.index()].after(node.mv));
        }
        positions
    }

    /// From the first position to a node.
    pub fn line_to(&self, id: NodeId) -> Timeline {
        let mut timeline = Timeline::new(self.start);
        let (_, approach) = self.fork_towards(id, |node| node == NodeId::ROOT);
        approach.into_iter().for_each(|node| timeline.play(self.move_to(node)));
        timeline
    }

    /// All that follows a node, with the comments on its position. A variation does not have the game's result.
    pub fn starting_at(&self, first: NodeId) -> Self {
        let mut game = Self::new(*self.line_to(first).last(), self.tags.clone());
        if self.nesting_at(first) > 0 {
            game.tags.remove("Result");
            game.tags.last_token = Some(GameResult::Unknown);
        }
        let opening = game.notes_mut(NodeId::ROOT);
        opening.comments = self.comments_after(first, 0).into();
        opening.strip(Annotation::Clocks);
        let mut pending = vec![(first, NodeId::ROOT)];
        while let Some((parent, its_copy)) = pending.pop() {
            for &child in self.children(parent) {
                let copy = game.add_child(its_copy, self.move_to(child));
                game.node_mut(copy).notes.clone_from(&self.node(child).notes);
                pending.push((child, copy));
            }
        }
        game
    }

    pub(super) fn new_node(&mut self, parent: NodeId, mv: Move) -> NodeId {
        let ply = self.node(parent).ply + 1;
        self.nodes.push(TreeNode { mv, ply, parent, children: Children::new(), notes: None });
        NodeId(self.size() as u32)
    }

    pub fn reserve(&mut self, moves: usize) {
        self.nodes.reserve(moves);
    }

    pub fn add_child(&mut self, parent: NodeId, mv: Move) -> NodeId {
        let child = self.new_node(parent, mv);
        self.nodes[parent.0 as usize].children.push(child);
        child
    }

    /// Removes a child and every node that was added after it, which must all lie below `parent`.
    pub(super) fn remove_from(&mut self, parent: NodeId, child: NodeId) {
        let children = &mut self.nodes[parent.0 as usize].children;
        children.truncate(children.partition_point(|other| other.0 < child.0));
        self.nodes.truncate(child.0 as usize);
    }

    /// Frees the moves that were added after so many. They must all have been cut off for good.
    pub fn truncate(&mut self, size: usize) {
        self.nodes.truncate(size + 1);
    }

    pub fn notes_mut(&mut self, id: NodeId) -> &mut Notes {
        self.nodes[id.0 as usize].notes.get_or_insert_default()
    }
}
