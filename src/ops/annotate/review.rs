//! What an engine has found in a game, and writing it in among a person's notes.

use twox_hash::XxHash3_64;

use crate::chess::{
    Comment, CommentValue, Edit, EngineNote, Evaluation, Game, Judgement, Move, Nag, NodeId, Notes,
    Position, Timeline, win_chance,
};

/// The end of an engine's line is little more than a guess.
pub const VARIATION_PLIES: usize = 10;

pub struct Review {
    pub line: Timeline,
    /// Of each position of the line.
    pub evaluations: Vec<Option<Evaluation>>,
    pub bad_moves: Vec<BadMove>,
    /// The plies whose moves this run has the say on.
    pub(super) judged: Vec<usize>,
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
        Some(win_chance(self.evaluations[ply]?.score.centipawns(self.line.positions()[ply].turn())))
    }

    /// Gives way to the evaluations in the game that are deeper, and to what was judged by them.
    pub(super) fn defer_to(&mut self, game: &Game) {
        let nodes = game.line_from(NodeId::ROOT).zip(self.line.positions());
        let earlier: Vec<_> =
            nodes.map(|(id, position)| game.notes(id).evaluation(position.turn())).collect();
        let depth = |evaluation: Option<Evaluation>| evaluation?.depth;
        // A move is judged by the positions on both sides of it.
        let depth_of_move = |evaluations: &[_], ply: usize| {
            let after = depth(evaluations[ply])?;
            Some(depth(evaluations[ply - 1]).map_or(after, |before| before.min(after)))
        };
        self.judged
            .retain(|&ply| depth_of_move(&earlier, ply) <= depth_of_move(&self.evaluations, ply));
        self.bad_moves.retain(|bad_move| self.judged.binary_search(&bad_move.ply).is_ok());
        for (own, earlier) in self.evaluations.iter_mut().zip(earlier) {
            if depth(earlier) > depth(*own) {
                *own = earlier;
            }
        }
    }

    /// The game's main line must be the one that was reviewed.
    pub fn write_into(&self, game: &mut Game, edits: &mut Vec<Edit>) {
        let main_line: Vec<NodeId> = game.line_from(NodeId::ROOT).collect();
        self.judged.iter().for_each(|&ply| take_back_own_work(game, main_line[ply], edits));
        for (ply, &id) in main_line.iter().enumerate().skip(1) {
            let present = game.notes(id).evaluation(self.line.positions()[ply].turn());
            if let Some(evaluation) = self.evaluations[ply].filter(|&new| Some(new) != present) {
                change_notes(game, id, edits, |notes| {
                    notes.remove_commands(&["eval"]);
                    let comment = comment_for_commands(notes);
                    *comment = format!("{} {comment}", evaluation.as_command()).trim_end().into();
                });
            }
        }
        self.bad_moves.iter().for_each(|bad| add_own_work(game, main_line[bad.ply], bad, edits));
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

/// One of clocks or arrows, as Lichess has it, but never a person's words. It stands before any note
/// of an engine match, since the first evaluation counts.
fn comment_for_commands(notes: &mut Notes) -> &mut String {
    let is_early = |comment: &&Comment| {
        comment.variations_before == 0 && EngineNote::of(comment.text.as_bytes()).is_none()
    };
    let place = notes.comments.iter().take_while(is_early).position(Comment::is_commands);
    if place.is_none() {
        notes.comments.insert(0, Comment::new(""));
    }
    &mut notes.comments[place.unwrap_or(0)].text
}

/// Adds a mark and a better line where the move lacks them, and a command that tells a later run
/// which these are.
fn add_own_work(game: &mut Game, id: NodeId, bad_move: &BadMove, edits: &mut Vec<Edit>) {
    let mark = game.notes(id).mark().is_none().then(|| bad_move.judgement.nag());
    let better = &bad_move.better[..bad_move.better.len().min(VARIATION_PLIES)];
    let is_new = |first: &Move| {
        game.children(game.parent(id)).iter().all(|&given| game.move_to(given) != *first)
    };
    let line = better.first().is_some_and(is_new).then(|| {
        let line = Game::of_moves(bad_move.position, better.iter().copied());
        game.graft_all(game.parent(id), &line, NodeId::ROOT, edits);
        checksum(better.iter().copied())
    });
    if mark.is_some() || line.is_some() {
        change_notes(game, id, edits, |notes| {
            notes.nags.splice(..0, mark);
            let (Nag(mark), line) = (mark.unwrap_or(Nag::NULL), line.unwrap_or(0));
            let comment = comment_for_commands(notes);
            *comment = format!("{comment} [%tura {mark},{line}]").trim_start().into();
        });
    }
}

/// A mark or a line that a person has changed since is theirs.
fn take_back_own_work(game: &mut Game, id: NodeId, edits: &mut Vec<Edit>) {
    let of_own = |value| if let CommentValue::OwnWork(own) = value { Some(own) } else { None };
    let Some([mark, line]) = game.notes(id).values().find_map(of_own) else { return };
    let is_untouched = |node| game.notes(node).is_empty() && game.children(node).len() <= 1;
    let variation = game.variations_of(id).iter().position(|&first| {
        game.line_from(first).all(is_untouched)
            && checksum(game.line_from(first).map(|node| game.move_to(node))) == line
    });
    if let Some(place) = variation {
        let mut children: Vec<_> = game.children(game.parent(id)).into();
        children.remove(1 + place);
        game.apply(Edit::Children(game.parent(id), children.into()), edits);
    }
    change_notes(game, id, edits, |notes| {
        notes.nags.retain(|&nag| nag == Nag::NULL || u32::from(nag.0) != mark);
        notes.remove_commands(&["tura"]);
        for Comment { variations_before, .. } in &mut notes.comments {
            *variations_before -= usize::from(variation.is_some_and(|it| it < *variations_before));
        }
    });
}

/// Of nine digits. It is written into files, so it may not change.
fn checksum(moves: impl Iterator<Item = Move>) -> u32 {
    let squares: Vec<u8> = moves.flat_map(|mv| [mv.from() as u8, mv.to() as u8]).collect();
    (100_000_000 + XxHash3_64::oneshot(&squares) % 900_000_000) as u32
}
