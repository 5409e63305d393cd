//! What a merge needs of one game, in a form that is cheap to hand to another thread.

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::caption::{Caption, is_merged_tree};
use crate::chess::{Game, GameResult, Move, NodeId, Notes, Position};

/// A game's positions are numbered from 0, the first. Move `n` leads to position `n + 1`.
#[derive(Serialize, Deserialize)]
pub struct GameLines {
    /// Each with the position in which it is played. The main line comes first, and the moves from one
    /// position come in the game's order.
    moves: Vec<(usize, u16)>,
    /// Each with the position that its move leads to.
    pub notes: Vec<(usize, Notes)>,
    pub players: Players,
}

/// The games that have played the moves.
#[derive(Serialize, Deserialize)]
pub enum Players {
    /// This game has played so many, and the rest are its variations.
    One { caption: Caption, plies: usize },
    /// It is a merged tree, with these at each position.
    Many(Vec<Caption>),
}

impl GameLines {
    /// No line goes past so many plies.
    pub fn of(game: &Game, outcome: GameResult, plies: usize) -> Self {
        let mut lines = Self {
            moves: Vec::with_capacity(game.size().min(plies)),
            notes: Vec::new(),
            players: Players::Many(Vec::new()),
        };
        lines.add_notes(game, NodeId::ROOT);
        let mut variations = Vec::new();
        if let Some(&first) = game.children(NodeId::ROOT).first() {
            lines.add_line(game, (0, first), plies, &mut variations);
        }
        let main_plies = lines.moves.len();
        let mut done = 0;
        while let Some(&variation) = variations.get(done) {
            lines.add_line(game, variation, plies, &mut variations);
            done += 1;
        }
        lines.players = if is_merged_tree(game) {
            Players::Many(lines.take_captions())
        } else {
            let played = GameResult::ALL.map(|result| u32::from(result == outcome));
            Players::One {
                caption: Caption { played, headline: game.tags().headline() },
                plies: main_plies,
            }
        };
        lines
    }

    /// A line's first move has no games unless it says so. Any other has those of the move before it.
    fn take_captions(&mut self) -> Vec<Caption> {
        let mut captions = vec![Caption::default()];
        let mut notes = self.notes.iter_mut().filter(|(position, _)| *position > 0).peekable();
        for &(before, _) in &self.moves {
            let goes_on = before == captions.len() - 1;
            let assumed = if goes_on { captions[before].clone() } else { Caption::default() };
            captions.push(match notes.next_if(|(position, _)| *position == captions.len()) {
                Some((_, notes)) => Caption::take(notes, assumed),
                None => assumed,
            });
        }
        captions
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = (usize, Move)> {
        self.moves.iter().map(|&(before, bits)| (before, Move::of_bits(bits)))
    }

    /// Each move, with the position in which it is played.
    pub fn played(&self, start: Position) -> impl Iterator<Item = (Position, Move)> {
        let mut positions = vec![start];
        self.moves().map(move |(number, mv)| {
            let before = positions[number];
            positions.push(before.after(mv));
            (before, mv)
        })
    }

    /// Those of [`Self::played`] that are marked as bad.
    pub fn bad_moves(&self, start: Position) -> impl Iterator<Item = (Position, Move)> {
        let marked = self.notes.iter().filter(|(_, notes)| notes.is_marked_bad());
        let numbers: Vec<_> = marked.filter_map(|(position, _)| position.checked_sub(1)).collect();
        let played = self.played(start).take(numbers.last().map_or(0, |last| last + 1));
        played
            .enumerate()
            .filter(move |(number, _)| numbers.binary_search(number).is_ok())
            .map(|(_, bad)| bad)
    }

    /// For each move, a hash of the line that leads to it. A repertoire's own move is as common as the one
    /// that it answers, and so shares its hash.
    pub fn paths(&self, is_first_move_own: Option<bool>) -> Vec<u64> {
        let mut paths = vec![(0, 0, is_first_move_own.map(|is_own| !is_own))];
        for &(before, bits) in &self.moves {
            let (path, _, was_own) = paths[before];
            let (longer, is_own) = (mixed(path, bits), was_own.map(|was_own| !was_own));
            paths.push((longer, if is_own == Some(true) { path } else { longer }, is_own));
        }
        paths[1..].iter().map(|&(_, hash, _)| hash).collect()
    }

    /// `None` if no game has played the move that leads there.
    pub fn caption(&self, position: usize) -> Option<&Caption> {
        match &self.players {
            Players::One { caption, plies } => (position <= *plies).then_some(caption),
            Players::Many(captions) => {
                Some(&captions[position]).filter(|caption| caption.played != [0; 4])
            }
        }
    }

    /// How many games have each move, in any of their lines.
    pub fn weights(&self) -> impl Iterator<Item = u32> {
        let games = |caption: &Caption| caption.played.into_iter().fold(0, u32::saturating_add);
        (1..=self.moves.len()).map(move |position| self.caption(position).map_or(1, games))
    }

    /// Adds a line by its first move and the position before that, and lists its variations so.
    fn add_line(
        &mut self,
        game: &Game,
        (mut before, first): (usize, NodeId),
        plies: usize,
        variations: &mut Vec<(usize, NodeId)>,
    ) {
        for node in game.line_from(first).take_while(|&node| game.ply(node) <= plies) {
            variations.extend(game.variations_of(node).iter().map(|&other| (before, other)));
            self.moves.push((before, game.move_to(node).to_bits()));
            self.add_notes(game, node);
            before = self.moves.len();
        }
    }

    fn add_notes(&mut self, game: &Game, node: NodeId) {
        if !game.notes(node).is_empty() {
            self.notes.push((self.moves.len(), game.notes(node).clone()));
        }
    }
}

pub fn mixed(hash: u64, bits: u16) -> u64 {
    XxHash3_64::oneshot_with_seed(hash, &bits.to_le_bytes())
}
