//! A move with its glyphs, clock and evaluation, as a reader wants them.

use crate::chess::{ClockEval, Color, Game, NodeId, Notation, Notes, Position};
use crate::engine::Score;

/// As `Nf3!? ±`.
pub fn marked_move(game: &Game, node: NodeId, before: &Position, notation: Notation) -> String {
    let notes = game.notes(node);
    let mut text = notation.write(before, game.move_to(node)) + notes.mark().unwrap_or_default();
    for sign in notes.nags.iter().filter_map(|nag| nag.sign()) {
        text += " ";
        text += sign;
    }
    text
}

/// As `12. Nf3!? ±`.
pub fn numbered_move(game: &Game, node: NodeId, before: &Position, notation: Notation) -> String {
    format!("{} {}", before.move_label(), marked_move(game, node, before, notation))
}

/// So many plies from a move on, numbered as in a book.
pub fn marked_line(
    game: &Game,
    first: NodeId,
    before: &Position,
    plies: usize,
    notation: Notation,
) -> String {
    let mut position = *before;
    let mut words = Vec::new();
    for node in game.line_from(first).take(plies) {
        let has_number = node == first || position.turn() == Color::White;
        let write = if has_number { numbered_move } else { marked_move };
        words.push(write(game, node, &position, notation));
        position.play(game.move_to(node));
    }
    words.join(" ")
}

/// As `eval +0.35, clock 0:03:00`, and empty with neither. `turn` is the side to move after the move.
pub fn clock_and_eval(notes: &Notes, turn: Color) -> String {
    let ClockEval { clock, eval } = notes.clock_eval(turn);
    let eval = eval.map(|centipawns| format!("eval {}", score(centipawns, notes)));
    let clock = clock.map(|seconds| {
        format!("clock {}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
    });
    eval.into_iter().chain(clock).collect::<Vec<_>>().join(", ")
}

/// Only the comment itself says how far off a mate is.
fn score(centipawns: i32, notes: &Notes) -> String {
    if centipawns.unsigned_abs() != ClockEval::MATE.unsigned_abs() {
        return Score::Centipawns(centipawns.into()).to_string();
    }
    let moves = notes
        .arguments_of("eval")
        .find_map(|written| written.strip_prefix('#')?.split(',').next()?.parse::<i32>().ok());
    let sign = if centipawns < 0 { "-" } else { "" };
    match moves {
        Some(0) => "mate".into(),
        Some(moves) => Score::Mate(moves.into()).to_string(),
        None => format!("{sign}mate"),
    }
}
