//! What a merge needs of one game, in a form that is cheap to hand to another thread.

use crate::chess::{Game, GameResult, Move, NodeId, Notes, Position};

/// A game's positions are numbered from 0, the first. Move `n` leads to position `n + 1`.
pub struct GameLines {
    pub start: Position,
    pub outcome: GameResult,
    pub headline: String,
    /// Each with the position in which it is played. The main line comes first, and the moves from one
    /// position come in the game's order.
    pub moves: Vec<(usize, Move)>,
    pub main_plies: usize,
    /// Each with the position that its move leads to.
    pub notes: Vec<(usize, Notes)>,
}

impl GameLines {
    /// No line goes past so many plies.
    pub fn of(game: &Game, outcome: GameResult, plies: usize) -> Self {
        let mut lines = Self {
            start: *game.start(),
            outcome,
            headline: game.tags().headline(),
            moves: Vec::with_capacity(game.size().min(plies)),
            main_plies: 0,
            notes: Vec::new(),
        };
        lines.add_notes(game, NodeId::ROOT);
        let mut variations = Vec::new();
        if let Some(&first) = game.children(NodeId::ROOT).first() {
            lines.add_line(game, (0, first), plies, &mut variations);
        }
        lines.main_plies = lines.moves.len();
        let mut done = 0;
        while let Some(&variation) = variations.get(done) {
            lines.add_line(game, variation, plies, &mut variations);
            done += 1;
        }
        lines
    }

    /// Each move, with the position in which it is played.
    pub fn played(&self) -> impl Iterator<Item = (Position, Move)> {
        let mut positions = vec![self.start];
        self.moves.iter().map(move |&(number, mv)| {
            let before = positions[number];
            positions.push(before.after(mv));
            (before, mv)
        })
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
            self.moves.push((before, game.move_to(node)));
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
