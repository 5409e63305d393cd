//! A game as a tree of moves, with comments, glyphs and tags.

use std::mem::swap;

use smallvec::SmallVec;

use super::{ClockEval, GameResult, Move, Position, Tags, Timeline};

/// A numeric annotation glyph: `$1` is `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nag(pub u8);

impl Nag {
    pub const NOVELTY: Self = Self(146);
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Comments that open a variation, before its first move.
    pub leading: Vec<String>,
    pub nags: Vec<Nag>,
    pub comments: Vec<String>,
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.leading.is_empty() && self.nags.is_empty() && self.comments.is_empty()
    }

    /// Adds what is new, so that typing a line again does not double its notes.
    pub fn merge(&mut self, other: &Self) {
        fn extend<T: Clone + PartialEq>(old: &mut Vec<T>, new: &[T]) {
            let fresh: Vec<T> = new.iter().filter(|item| !old.contains(item)).cloned().collect();
            old.extend(fresh);
        }
        extend(&mut self.leading, &other.leading);
        extend(&mut self.nags, &other.nags);
        extend(&mut self.comments, &other.comments);
    }

    pub fn clock_eval(&self) -> ClockEval {
        let mut clock_eval = ClockEval::default();
        self.comments.iter().for_each(|comment| clock_eval.read(comment.as_bytes()));
        clock_eval
    }

    /// A comment with its lines joined, since PGN writers wrap them at will. Paragraphs stay.
    pub fn reflow(comment: &str) -> String {
        let comment = comment.replace("\r\n", "\n").replace('\r', "\n");
        let lines: Vec<&str> = comment.lines().map(str::trim_ascii).collect();
        let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        let join = |lines: &[&str]| {
            lines
                .iter()
                .flat_map(|line| line.split_ascii_whitespace())
                .collect::<Vec<_>>()
                .join(" ")
        };
        paragraphs.map(join).collect::<Vec<_>>().join("\n\n")
    }
}

/// Legal moves that follow one another, not yet part of any game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// What is said before the first move.
    pub intro: Notes,
    pub plies: Vec<Ply>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ply {
    pub mv: Move,
    pub notes: Notes,
    /// Lines that could be played instead of this move.
    pub variations: Vec<Line>,
}

impl From<Move> for Ply {
    fn from(mv: Move) -> Self {
        Self { mv, notes: Notes::default(), variations: Vec::new() }
    }
}

impl Line {
    pub fn of(moves: &[Move]) -> Self {
        Self { intro: Notes::default(), plies: moves.iter().map(|&mv| mv.into()).collect() }
    }
}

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

    pub fn from_line(start: Position, tags: Tags, line: &Line) -> Self {
        let mut game = Self::new(start, tags);
        let edits = &mut Vec::new();
        game.annotate(NodeId::ROOT, &line.intro, edits);
        line.plies.iter().fold(NodeId::ROOT, |parent, ply| game.branch(parent, ply, edits));
        game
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

    /// Plays a move from a node: along the tree if the move is there, else as a new branch.
    pub fn extend(&mut self, parent: NodeId, ply: &Ply, edits: &mut Vec<Edit>) -> NodeId {
        match self.children(parent).iter().find(|&&child| self.move_to(child) == ply.mv) {
            Some(&known) => self.decorate(known, ply, edits),
            None => self.branch(parent, ply, edits),
        }
    }

    /// Always a new node, since annotators do begin a variation with the move of the game.
    fn branch(&mut self, parent: NodeId, ply: &Ply, edits: &mut Vec<Edit>) -> NodeId {
        let id = NodeId(self.nodes.len() as u32);
        let depth = self.node(parent).ply + 1;
        self.nodes.push(TreeNode {
            mv: ply.mv,
            ply: depth,
            parent,
            children: Children::new(),
            notes: None,
        });
        self.apply(Edit::LastChild(parent, Some(id)), edits);
        self.decorate(id, ply, edits)
    }

    fn decorate(&mut self, id: NodeId, ply: &Ply, edits: &mut Vec<Edit>) -> NodeId {
        self.annotate(id, &ply.notes, edits);
        for variation in &ply.variations {
            variation.plies.iter().fold(self.parent(id), |at, ply| self.branch(at, ply, edits));
        }
        id
    }

    /// A result written after a move is the game's, or in a variation only a comment.
    pub fn conclude(&mut self, id: NodeId, result: Option<GameResult>, edits: &mut Vec<Edit>) {
        let Some(result) = result.map(GameResult::text) else { return };
        if self.line_from(NodeId::ROOT).any(|main| main == id) {
            self.apply(Edit::Tags(self.tags.with("Result", result).into()), edits);
        } else {
            self.annotate(id, &Notes { comments: vec![result.into()], ..Notes::default() }, edits);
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
