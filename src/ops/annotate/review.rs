//! What an engine has found in a game, and writing it in among a person's notes.

use crate::chess::{
    Annotation, Comment, Edit, Game, Judgement, Move, NodeId, Notes, Position, Timeline, win_chance,
};
use crate::engine::Score;

/// The end of an engine's line is little more than a guess.
const VARIATION_PLIES: usize = 10;

pub struct Review {
    pub line: Timeline,
    /// Of each position of the line.
    pub scores: Vec<Option<Score>>,
    pub bad_moves: Vec<BadMove>,
}

pub struct BadMove {
    /// The one that it leads to.
    pub ply: usize,
    /// The one that it is played in.
    pub position: Position,
    pub played: Move,
    pub judgement: Judgement,
    pub better: Vec<Move>,
}

impl Review {
    /// White's, from 0 to 100.
    pub fn chances(&self, ply: usize) -> Option<i64> {
        Some(win_chance(self.scores[ply]?.centipawns(self.line.positions()[ply].turn())))
    }

    /// The game's main line must be the one that was reviewed.
    pub fn write_into(&self, game: &mut Game, edits: &mut Vec<Edit>) {
        let main_line: Vec<NodeId> = game.line_from(NodeId::ROOT).collect();
        for bad_move in &self.bad_moves {
            let id = main_line[bad_move.ply];
            add_variation(game, id, bad_move, edits);
            if game.notes(id).mark().is_none() {
                change_notes(game, id, edits, |notes| {
                    notes.nags.insert(0, bad_move.judgement.nag())
                });
            }
        }
        for (&id, &score) in main_line.iter().zip(&self.scores).skip(1) {
            if let Some(score) = score {
                change_notes(game, id, edits, |notes| set_eval(notes, score));
            }
        }
    }
}

fn change_notes(
    game: &mut Game,
    id: NodeId,
    edits: &mut Vec<Edit>,
    change: impl FnOnce(&mut Notes),
) {
    let mut notes = game.notes(id).clone();
    change(&mut notes);
    game.apply(Edit::Notes(id, Some(Box::new(notes))), edits);
}

/// It joins a comment of clocks or arrows, as Lichess has it, but never a person's words.
fn set_eval(notes: &mut Notes, score: Score) {
    notes.strip(Annotation::Evals);
    let command = score.as_command();
    let has_room = |comment: &&mut Comment| comment.variations_before == 0 && comment.is_commands();
    match notes.comments.iter_mut().find(has_room) {
        Some(comment) => comment.text = format!("{command} {}", comment.text),
        None => notes.comments.insert(0, Comment::new(command)),
    }
}

/// A move that has an evaluation, a mark and a variation has been through this already, perhaps at
/// a depth that gave another line.
fn add_variation(game: &mut Game, id: NodeId, bad_move: &BadMove, edits: &mut Vec<Edit>) {
    let (notes, variations) = (game.notes(id), game.variations_of(id));
    let has_eval = notes.clock_eval(!bad_move.position.turn()).eval.is_some();
    let is_annotated = has_eval && notes.mark().is_some() && !variations.is_empty();
    let is_given =
        variations.iter().any(|&first| bad_move.better.first() == Some(&game.move_to(first)));
    if !is_annotated && !is_given {
        let moves = bad_move.better.iter().copied().take(VARIATION_PLIES);
        let line = Game::of_moves(bad_move.position, moves);
        game.graft_all(game.parent(id), &line, NodeId::ROOT, edits);
    }
}
