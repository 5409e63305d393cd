//! The moves of many games as one tree, with the games that have each and their notes.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::lines::GameLines;
use crate::chess::{Annotation, Comment, Game, GameResult, Move, NodeId, Notes, Position, Tags};
use crate::ops::groups::Scores;
use crate::words::counted;

/// No move leads to the root, so as a child or a sibling it stands for none.
const ROOT: u32 = 0;

pub struct MoveTree {
    /// In the order in which they were first seen.
    nodes: Vec<MoveNode>,
    notes: FxHashMap<u32, Vec<Notes>>,
    /// Of each game.
    headlines: Vec<Box<str>>,
}

struct MoveNode {
    mv: Move,
    first_child: u32,
    next_sibling: u32,
    /// The games that have the move in any line, and the last of them.
    games: u32,
    last_game: u32,
    /// The games that played it, by their results, and the last of them.
    played: [u32; GameResult::ALL.len()],
    last_player: u32,
}

impl MoveNode {
    fn new(mv: Move) -> Self {
        Self {
            mv,
            first_child: ROOT,
            next_sibling: ROOT,
            games: 0,
            last_game: u32::MAX,
            played: Default::default(),
            last_player: 0,
        }
    }

    fn times_played(&self) -> u32 {
        self.played.iter().sum()
    }
}

impl MoveTree {
    pub fn new() -> Self {
        Self {
            nodes: vec![MoveNode::new(Move::NULL)],
            notes: FxHashMap::default(),
            headlines: Vec::new(),
        }
    }

    pub fn move_count(&self) -> usize {
        self.nodes.len() - 1
    }

    fn node(&self, id: u32) -> &MoveNode {
        &self.nodes[id as usize]
    }

    fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let first = self.node(parent).first_child;
        successors(Some(first), |&id| Some(self.node(id).next_sibling)).take_while(|&id| id != ROOT)
    }

    /// It is added if it is new. It then comes last, since the moves seen first are sought most often.
    fn child(&mut self, parent: u32, mv: Move) -> u32 {
        let mut last = None;
        for child in self.children(parent) {
            if self.node(child).mv == mv {
                return child;
            }
            last = Some(child);
        }
        let id = self.nodes.len() as u32;
        match last {
            Some(last) => self.nodes[last as usize].next_sibling = id,
            None => self.nodes[parent as usize].first_child = id,
        }
        self.nodes.push(MoveNode::new(mv));
        id
    }

    pub fn add(&mut self, lines: GameLines) {
        let game = self.headlines.len() as u32;
        self.headlines.push(lines.headline.into());
        let mut ids = Vec::with_capacity(lines.moves.len() + 1);
        ids.push(ROOT);
        for &(before, mv) in &lines.moves {
            ids.push(self.child(ids[before], mv));
        }
        for (position, &id) in ids.iter().enumerate() {
            let node = &mut self.nodes[id as usize];
            node.games += u32::from(node.last_game != game);
            node.last_game = game;
            if position <= lines.main_plies {
                node.played[lines.outcome as usize] += 1;
                node.last_player = game;
            }
        }
        for (position, notes) in lines.notes {
            self.notes.entry(ids[position]).or_default().push(notes);
        }
    }

    /// With the moves that so many games have.
    pub fn into_game(mut self, start: Position, least_games: usize) -> Game {
        let tags =
            Tags::new(vec![("Event".into(), "Merged games".into())], Some(GameResult::Unknown));
        let mut game = Game::new(start, tags);
        self.annotate(&mut game, NodeId::ROOT, ROOT, None);
        let mut pending = vec![(ROOT, NodeId::ROOT)];
        let mut children = Vec::new();
        while let Some((parent, its_copy)) = pending.pop() {
            children.clear();
            children.extend(self.children(parent));
            children.retain(|&child| self.node(child).games as usize >= least_games);
            children
                .sort_unstable_by_key(|&child| (Reverse(self.node(child).times_played()), child));
            for &child in &children {
                let copy = game.add_child(its_copy, self.node(child).mv);
                self.annotate(&mut game, copy, child, self.caption(parent, child, children.len()));
                pending.push((child, copy));
            }
        }
        game
    }

    /// For a move at a branch, and for the one with which a game goes its own way.
    fn caption(&self, parent: u32, child: u32, choices: usize) -> Option<String> {
        let node = self.node(child);
        let summary = || summary(&Scores::of_results(node.played.map(u64::from)));
        match node.times_played() {
            1 if parent == ROOT || self.node(parent).times_played() > 1 => {
                Some(match &*self.headlines[node.last_player as usize] {
                    "" => summary(),
                    headline => format!("{}: {headline}", summary()),
                })
            }
            2.. if parent == ROOT || choices > 1 => Some(summary()),
            _ => None,
        }
    }

    fn annotate(&mut self, game: &mut Game, copy: NodeId, id: u32, caption: Option<String>) {
        let mut notes = self.notes.remove(&id).map(joined).unwrap_or_default();
        notes.comments.extend(caption.map(Comment::new));
        if !notes.is_empty() {
            *game.notes_mut(copy) = notes;
        }
    }
}

/// What the games said of one move, each thing once. A clock belongs to one game, so it goes where
/// several have spoken.
pub fn joined(mut said: Vec<Notes>) -> Notes {
    if said.len() > 1 {
        said.iter_mut().for_each(|notes| notes.strip(Annotation::Clocks));
    }
    let mut joined = Notes::default();
    let mut texts = HashSet::new();
    for Notes { leading, nags, comments } in said {
        joined.leading.extend(leading.into_iter().filter(|text| texts.insert(text.clone())));
        let comments = comments.into_iter().map(|comment| comment.text);
        joined
            .comments
            .extend(comments.filter(|text| texts.insert(text.clone())).map(Comment::new));
        for nag in nags {
            if !joined.nags.contains(&nag) {
                joined.nags.push(nag);
            }
        }
    }
    joined
}

/// As `12 games, 58.3%`, which is White's score.
pub fn summary(scores: &Scores) -> String {
    let games = counted(scores.games(), "game");
    match scores.percent() {
        Some(percent) => format!("{games}, {percent:.1}%"),
        None => games,
    }
}
