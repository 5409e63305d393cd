//! Changes to a game, each of which can be taken back at no more cost than it took to make.

use std::collections::VecDeque;
use std::mem::{replace, swap};

use super::Children;
use crate::chess::{Comment, Game, GameResult, Move, Nag, NodeId, Notes, Position};

/// A new value for one part of a game. [`Game::swap`] exchanges the two, so an edit undoes itself.
#[derive(Clone, Debug)]
pub enum Edit {
    Whole(Box<Game>),
    /// A first position from which the same moves can be played.
    Start(Box<Position>),
    /// A pair to put in at an index, or with `None` the one there to take out.
    Tag(usize, Option<Box<(String, String)>>),
    TagValue(usize, Box<str>),
    LastToken(Option<GameResult>),
    Children(NodeId, Children),
    /// A child to add at the end, or with `None` the last one to take away.
    LastChild(NodeId, Option<NodeId>),
    Notes(NodeId, Option<Box<Notes>>),
    /// As `LastChild`.
    LastComment(NodeId, Option<Box<Comment>>),
}

impl Edit {
    /// Of the tag or the comments that it holds.
    fn text_bytes(&self) -> usize {
        match self {
            Self::Tag(_, Some(pair)) => pair.0.len() + pair.1.len(),
            Self::TagValue(_, value) => value.len(),
            Self::Notes(_, Some(notes)) => notes.text_bytes(),
            Self::LastComment(_, Some(comment)) => comment.text.len(),
            _ => 0,
        }
    }
}

impl Game {
    pub fn swap(&mut self, edit: &mut Edit) {
        self.text_bytes += edit.text_bytes();
        match edit {
            Edit::Whole(game) => swap(self, game),
            Edit::Start(start) => swap(&mut self.start, start),
            Edit::Tag(index, held) => match held.take() {
                Some(pair) => self.tags.pairs.insert(*index, *pair),
                None => *held = Some(Box::new(self.tags.pairs.remove(*index))),
            },
            Edit::TagValue(index, value) => {
                *value = replace(&mut self.tags.pairs[*index].1, value.to_string()).into();
            }
            Edit::LastToken(token) => swap(&mut self.tags.last_token, token),
            Edit::LastComment(id, held) => {
                let comments = &mut self.notes_mut(*id).comments;
                match held.take() {
                    Some(comment) => comments.push(*comment),
                    None => *held = comments.pop().map(Box::new),
                }
            }
            Edit::Children(id, children) => swap(&mut self.node_mut(*id).children, children),
            Edit::LastChild(id, held) => {
                let children = &mut self.node_mut(*id).children;
                match held.take() {
                    Some(child) => children.push(child),
                    None => *held = children.pop(),
                }
            }
            Edit::Notes(id, notes) => swap(&mut self.node_mut(*id).notes, notes),
        }
        self.text_bytes = self.text_bytes.saturating_sub(edit.text_bytes());
    }

    /// Makes an edit, and keeps in `edits` what takes it back.
    pub fn apply(&mut self, mut edit: Edit, edits: &mut Vec<Edit>) {
        self.swap(&mut edit);
        edits.push(edit);
    }

    /// Copies a main move of another game, with its notes and variations, to follow `parent`. Moves
    /// that are there already are not added again.
    pub fn graft(
        &mut self,
        parent: NodeId,
        other: &Self,
        node: NodeId,
        edits: &mut Vec<Edit>,
    ) -> NodeId {
        let id = self.child_for(parent, other.move_to(node), None, edits);
        self.graft_notes(id, other, node, edits);
        id
    }

    /// Copies the notes and variations of another game's main move to the same move of this.
    pub fn graft_notes(&mut self, id: NodeId, other: &Self, node: NodeId, edits: &mut Vec<Edit>) {
        let mut typed = other.notes(node).clone();
        // A move is good or bad, so a mark that is typed takes the place of the old one.
        let replaces_mark = typed.mark().is_some() || typed.nags.contains(&Nag::NULL);
        if replaces_mark && self.notes(id).mark().is_some() {
            let mut unmarked = self.notes(id).clone();
            unmarked.nags.retain(|nag| nag.mark().is_none());
            self.apply(Edit::Notes(id, Some(Box::new(unmarked))), edits);
            typed.nags.retain(|&nag| nag != Nag::NULL);
        }
        self.annotate(id, &typed, edits);
        for &first in other.variations_of(node) {
            let copy = self.child_for(self.parent(id), other.move_to(first), Some(id), edits);
            self.graft_all(copy, other, first, edits);
        }
    }

    /// Copies the notes of another game's node, and all that follows it, to the same place in this.
    pub fn graft_all(&mut self, id: NodeId, other: &Self, node: NodeId, edits: &mut Vec<Edit>) {
        let mut pending = VecDeque::from([(id, node)]);
        while let Some((copy, original)) = pending.pop_front() {
            self.annotate(copy, other.notes(original), edits);
            let mut main = None;
            for &child in other.children(original) {
                let next = self.child_for(copy, other.move_to(child), main, edits);
                main.get_or_insert(next);
                pending.push_back((next, child));
            }
        }
    }

    /// The node that these moves lead to from the start. Those that are new are added, for good.
    pub fn add_line(&mut self, moves: &[Move]) -> NodeId {
        moves.iter().fold(NodeId::ROOT, |node, &mv| self.child_for(node, mv, None, &mut Vec::new()))
    }

    /// It is added if it is new. A variation never joins the move that it is an alternative to, since
    /// annotators do begin one with the move of the game.
    fn child_for(
        &mut self,
        parent: NodeId,
        mv: Move,
        alternative_to: Option<NodeId>,
        edits: &mut Vec<Edit>,
    ) -> NodeId {
        let fits = |&child: &NodeId| self.move_to(child) == mv && Some(child) != alternative_to;
        let known = self.children(parent).iter().copied().find(fits);
        known.unwrap_or_else(|| self.branch(parent, mv, edits))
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
            self.set_tag("Result", result, edits);
        } else {
            let comments = vec![Comment::new(result)];
            self.annotate(id, &Notes { comments, ..Notes::default() }, edits);
        }
    }

    /// An empty value removes the tag.
    pub fn set_tag(&mut self, name: &str, value: &str, edits: &mut Vec<Edit>) {
        let mut index = self.tags.pairs.len();
        let mut spelling = name.to_owned();
        while let Some(old) = self.tags.index_of(name) {
            index = old;
            spelling.clone_from(&self.tags.pairs[old].0);
            self.apply(Edit::Tag(old, None), edits);
            if !value.is_empty() {
                break;
            }
        }
        if !value.is_empty() {
            self.apply(Edit::Tag(index, Some(Box::new((spelling, value.into())))), edits);
        }
        if name.eq_ignore_ascii_case("Result") {
            self.apply(Edit::LastToken(GameResult::from_text(value)), edits);
        }
    }

    /// Roughly the bytes of its tags and comments, once [`Self::count_text`] has been called.
    pub fn text_bytes(&self) -> usize {
        self.text_bytes
    }

    /// From here on, each edit keeps the count.
    pub fn count_text(&mut self) {
        let tags: usize =
            self.tags.pairs.iter().map(|(name, value)| name.len() + value.len()).sum();
        let notes = self.nodes.iter().filter_map(|node| node.notes.as_deref());
        self.text_bytes = tags + notes.map(Notes::text_bytes).sum::<usize>();
    }

    pub fn annotate(&mut self, id: NodeId, added: &Notes, edits: &mut Vec<Edit>) {
        if !added.is_empty() {
            let mut notes = self.notes(id).clone();
            notes.merge(added);
            self.apply(Edit::Notes(id, Some(Box::new(notes))), edits);
        }
    }
}
