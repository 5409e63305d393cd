//! A game as a tree of moves, with comments, glyphs and tags.

use std::collections::VecDeque;
use std::mem::swap;

use smallvec::SmallVec;

use super::{Comment, GameResult, Move, Notes, Position, Tags, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(u32);

impl NodeId {
    /// The first position, which no move leads to.
    pub const ROOT: Self = Self(0);
}

pub type Children = SmallVec<[NodeId; 2]>;

#[derive(Clone, Debug)]
struct TreeNode {
    mv: Move,
    ply: u32,
    parent: NodeId,
    /// The main continuation first, then its variations.
    children: Children,
    notes: Option<Box<Notes>>,
}

/// Nodes are never freed, so that an edit which cuts some off can be taken back.
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    tags: Tags,
    nodes: Vec<TreeNode>,
}

/// A new value for one part of a game. [`Game::swap`] exchanges the two, so an edit undoes itself.
#[derive(Clone, Debug)]
pub enum Edit {
    Whole(Box<Game>),
    Tags(Box<Tags>),
    Children(NodeId, Children),
    /// A child to add at the end, or with `None` the last one to take away.
    LastChild(NodeId, Option<NodeId>),
    Notes(NodeId, Option<Box<Notes>>),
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
        Self { start, tags, nodes: vec![root] }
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

    fn node(&self, id: NodeId) -> &TreeNode {
        &self.nodes[id.0 as usize]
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

    /// A node and the main continuation from it.
    pub fn line_from(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&id| self.children(id).first().copied())
    }

    pub fn main_line(&self) -> Timeline {
        let mut timeline = Timeline::new(self.start);
        self.line_from(NodeId::ROOT).skip(1).for_each(|id| timeline.play(self.move_to(id)));
        timeline
    }

    fn new_node(&mut self, parent: NodeId, mv: Move) -> NodeId {
        let ply = self.node(parent).ply + 1;
        self.nodes.push(TreeNode { mv, ply, parent, children: Children::new(), notes: None });
        NodeId(self.size() as u32)
    }

    pub(super) fn add_child(&mut self, parent: NodeId, mv: Move) -> NodeId {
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

    pub(super) fn notes_mut(&mut self, id: NodeId) -> &mut Notes {
        self.nodes[id.0 as usize].notes.get_or_insert_default()
    }

    pub fn swap(&mut self, edit: &mut Edit) {
        match edit {
            Edit::Whole(game) => swap(self, game),
            Edit::Tags(tags) => swap(&mut self.tags, tags),
            Edit::Children(id, children) => swap(&mut self.nodes[id.0 as usize].children, children),
            Edit::LastChild(id, held) => {
                let children = &mut self.nodes[id.0 as usize].children;
                match held.take() {
                    Some(child) => children.push(child),
                    None => *held = children.pop(),
                }
            }
            Edit::Notes(id, notes) => swap(&mut self.nodes[id.0 as usize].notes, notes),
        }
    }

    /// Makes an edit, and keeps in `edits` what takes it back.
    pub fn apply(&mut self, mut edit: Edit, edits: &mut Vec<Edit>) {
        self.swap(&mut edit);
        edits.push(edit);
    }

    /// Copies a main move of another game, with its notes and variations, to follow `parent`. The
    /// move goes along the tree if it is there already, but each variation is a new branch.
    pub fn graft(
        &mut self,
        parent: NodeId,
        other: &Self,
        node: NodeId,
        edits: &mut Vec<Edit>,
    ) -> NodeId {
        let mv = other.move_to(node);
        let known = self.children(parent).iter().copied().find(|&child| self.move_to(child) == mv);
        let id = known.unwrap_or_else(|| self.branch(parent, mv, edits));
        self.annotate(id, other.notes(node), edits);
        let mut pending: VecDeque<_> =
            other.variations_of(node).iter().map(|&first| (parent, first)).collect();
        while let Some((parent, original)) = pending.pop_front() {
            let copy = self.branch(parent, other.move_to(original), edits);
            self.annotate(copy, other.notes(original), edits);
            pending.extend(other.children(original).iter().map(|&child| (copy, child)));
        }
        id
    }

    fn branch(&mut self, parent: NodeId, mv: Move, edits: &mut Vec<Edit>) -> NodeId {
        let child = self.new_node(parent, mv);
        self.apply(Edit::LastChild(parent, Some(child)), edits);
        child
    }

    /// A result written after a move is the game's, or in a variation only a comment.
    pub fn conclude(&mut self, id: NodeId, result: Option<GameResult>, edits: &mut Vec<Edit>) {
        let Some(result) = result.map(GameResult::text) else { return };
        if self.line_from(NodeId::ROOT).any(|main| main == id) {
            self.apply(Edit::Tags(self.tags.with("Result", result).into()), edits);
        } else {
            let comments = vec![Comment::new(result)];
            self.annotate(id, &Notes { comments, ..Notes::default() }, edits);
        }
    }

    pub fn annotate(&mut self, id: NodeId, added: &Notes, edits: &mut Vec<Edit>) {
        if !added.is_empty() {
            let mut notes = self.notes(id).clone();
            notes.merge(added);
            self.apply(Edit::Notes(id, Some(Box::new(notes))), edits);
        }
    }
}
