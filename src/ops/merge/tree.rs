//! The moves of many games as one tree, with the games that have each and their notes.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::caption::{Caption, Played, command, fits_in_text};
use super::lines::GameLines;
use crate::chess::{
    Annotation, Color, Comment, Game, GameResult, Move, NodeId, Notes, Position, PositionKey, Tags,
    Visit,
};

/// No move leads to the root, so as a child or a sibling it stands for none.
const ROOT: u32 = 0;

pub struct MoveTree {
    /// In the order in which they were first seen.
    nodes: Vec<MoveNode>,
    notes: FxHashMap<u32, Vec<Notes>>,
    headlines: Vec<Box<str>>,
    games: u32,
}

struct MoveNode {
    mv: Move,
    first_child: u32,
    next_sibling: u32,
    /// The games that have the move in any line, and the last of them.
    games: u32,
    last_game: u32,
    /// The games that played it, by their results, and the headline of the last.
    played: Played,
    last_player: u32,
}

/// The one move that a repertoire's side has in each position.
pub struct OwnMoves {
    side: Color,
    chosen: FxHashMap<PositionKey, Move>,
}

impl OwnMoves {
    /// Those of a game that is being added to are chosen already.
    pub fn of(side: Color, base: Option<&Game>) -> Self {
        let mut chosen = FxHashMap::default();
        for (game, visit) in
            base.iter().flat_map(|game| game.walk().map(move |visit| (game, visit)))
        {
            if let Visit::Move(node, before) = visit
                && before.turn() == side
                && !game.notes(node).is_marked_bad()
            {
                chosen.entry(before.key()).or_insert(game.move_to(node));
            }
        }
        Self { side, chosen }
    }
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
        self.played.into_iter().fold(0, u32::saturating_add)
    }
}

impl MoveTree {
    pub fn new() -> Self {
        Self {
            nodes: vec![MoveNode::new(Move::NULL)],
            notes: FxHashMap::default(),
            headlines: Vec::new(),
            games: 0,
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

    /// `weights` are how many games have each move. One with none is left out, with all that follows it.
    pub fn add(&mut self, lines: GameLines, weights: impl Iterator<Item = u32>) {
        self.games += 1;
        let mut ids = vec![Some(ROOT)];
        let mut latest = None;
        for ((before, mv), weight) in lines.moves().zip(weights) {
            let id = ids[before].filter(|_| weight > 0).map(|parent| self.child(parent, mv));
            let caption = lines.caption(ids.len());
            ids.push(id);
            let Some(node) = id.map(|id| &mut self.nodes[id as usize]) else { continue };
            if std::mem::replace(&mut node.last_game, self.games) != self.games {
                node.games = node.games.saturating_add(weight);
            }
            let Some(Caption { played, headline }) = caption else { continue };
            if latest.replace(headline) != Some(headline) {
                self.headlines.push(headline.as_str().into());
            }
            node.last_player = self.headlines.len() as u32 - 1;
            node.played =
                std::array::from_fn(|result| node.played[result].saturating_add(played[result]));
        }
        for (position, notes) in lines.notes {
            if let Some(id) = ids[position].filter(|_| !notes.is_empty()) {
                self.notes.entry(id).or_default().push(notes);
            }
        }
    }

    /// A ply at a time, so that only lines which stay have a say. The choice is the move that they played
    /// most, by any move order, and one that is marked as bad only if there is no other.
    fn choose(
        &self,
        start: Position,
        least_games: usize,
        OwnMoves { side, mut chosen }: OwnMoves,
    ) -> FxHashSet<u32> {
        let (mut kept, mut lines) = (FxHashSet::default(), vec![(ROOT, start)]);
        while let Some(&(_, any)) = lines.first() {
            let is_own = any.turn() == side;
            let mut votes = FxHashMap::<_, (bool, u32, u32, Reverse<u32>)>::default();
            for &(parent, position) in lines.iter().filter(|_| is_own) {
                for child in self.children(parent) {
                    let node = self.node(child);
                    let (is_good, played, games, _) = votes
                        .entry((position.key(), node.mv))
                        .or_insert((true, 0, 0, Reverse(child)));
                    *is_good &=
                        !self.notes.get(&child).into_iter().flatten().any(Notes::is_marked_bad);
                    (*played, *games) = (
                        played.saturating_add(node.times_played()),
                        games.saturating_add(node.games),
                    );
                }
            }
            let mut votes = Vec::from_iter(votes);
            votes.sort_unstable_by_key(|&(_, vote)| Reverse(vote));
            for ((position, mv), _) in votes {
                chosen.entry(position).or_insert(mv);
            }
            let stays = |position: &Position, node: &MoveNode| {
                if is_own {
                    chosen[&position.key()] == node.mv
                } else {
                    node.games as usize >= least_games
                }
            };
            let next = |&(parent, position): &(u32, Position)| {
                let children =
                    self.children(parent).filter(move |&child| stays(&position, self.node(child)));
                children.map(move |child| (child, position.after(self.node(child).mv)))
            };
            lines = lines.iter().flat_map(next).collect();
            kept.extend(lines.iter().map(|&(node, _)| node));
        }
        kept
    }

    /// With the moves that so many games have, or of a repertoire's side the chosen ones.
    pub fn into_game(
        mut self,
        start: Position,
        least_games: usize,
        own_moves: Option<OwnMoves>,
    ) -> Game {
        let kept = own_moves.map(|own_moves| self.choose(start, least_games, own_moves));
        let tags =
            Tags::new(vec![("Event".into(), "Merged games".into())], Some(GameResult::Unknown));
        let mut game = Game::new(start, tags);
        self.annotate(&mut game, NodeId::ROOT, ROOT, Vec::new());
        let mut pending = vec![(ROOT, NodeId::ROOT)];
        let mut children = Vec::new();
        while let Some((parent, its_copy)) = pending.pop() {
            children.clear();
            children.extend(self.children(parent));
            children.retain(|&child| match &kept {
                Some(kept) => kept.contains(&child),
                None => self.node(child).games as usize >= least_games,
            });
            children
                .sort_unstable_by_key(|&child| (Reverse(self.node(child).times_played()), child));
            for &child in &children {
                let copy = game.add_child(its_copy, self.node(child).mv);
                self.annotate(&mut game, copy, child, self.captions(parent, child, &children));
                pending.push((child, copy));
            }
        }
        game
    }

    /// A move has one at a branch, and where a game goes its own way. Any other figures that a later
    /// merge needs are in a command.
    fn captions(&self, parent: u32, child: u32, choices: &[u32]) -> Vec<String> {
        let (before, node) = (self.node(parent), self.node(child));
        let headline = match node.times_played() {
            1 if parent == ROOT || before.times_played() > 1 => {
                Some(&*self.headlines[node.last_player as usize])
            }
            2.. if parent == ROOT || choices.len() > 1 => Some(""),
            _ => None,
        };
        let text = headline
            .map(|headline| Caption { played: node.played, headline: headline.into() }.text());
        let assumed = if child == choices[0] { before.played } else { Played::default() };
        let is_told =
            if text.is_some() { fits_in_text(node.played) } else { node.played == assumed };
        text.into_iter().chain((!is_told).then(|| command(node.played))).collect()
    }

    fn annotate(&mut self, game: &mut Game, copy: NodeId, id: u32, captions: Vec<String>) {
        let mut notes = self.notes.remove(&id).map(joined).unwrap_or_default();
        notes.comments.extend(captions.into_iter().map(Comment::new));
        if !notes.is_empty() {
            *game.notes_mut(copy) = notes;
        }
    }
}

/// What the games said of one move, each thing once, and of their marks the commonest. A clock belongs to one game, so it goes where
/// several have spoken.
pub fn joined(mut said: Vec<Notes>) -> Notes {
    if said.len() > 1 {
        said.iter_mut().for_each(|notes| notes.strip(Annotation::Clocks));
    }
    let marks: Vec<_> = said
        .iter()
        .flat_map(|notes| &notes.nags)
        .copied()
        .filter(|nag| nag.mark().is_some())
        .collect();
    let votes: [usize; 7] = std::array::from_fn(|number| {
        marks.iter().filter(|nag| usize::from(nag.0) == number).count()
    });
    let mark = marks.into_iter().min_by_key(|nag| Reverse(votes[usize::from(nag.0)]));
    let mut joined = Notes::default();
    let mut texts = HashSet::new();
    for Notes { leading, nags, comments } in said {
        joined.leading.extend(leading.into_iter().filter(|text| texts.insert(text.clone())));
        let comments = comments.into_iter().map(|comment| comment.text);
        joined
            .comments
            .extend(comments.filter(|text| texts.insert(text.clone())).map(Comment::new));
        for nag in nags {
            if !joined.nags.contains(&nag) && (nag.mark().is_none() || Some(nag) == mark) {
                joined.nags.push(nag);
            }
        }
    }
    joined
}
