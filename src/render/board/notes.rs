//! A move with its glyphs, clock and evaluation, as a reader wants them.

use crate::chess::{Color, Game, NodeId, Notation, Notes, Position, Score};
use crate::words::clock_face;

/// As `Nf3!? ±`.
pub fn marked_move(game: &Game, node: NodeId, before: &Position, notation: Notation) -> String {
    with_glyphs(notation.write(before, game.move_to(node)), game.notes(node))
}

/// As `12. Nf3!? ±`.
pub fn numbered_move(game: &Game, node: NodeId, before: &Position, notation: Notation) -> String {
    with_glyphs(notation.numbered(before, game.move_to(node)), game.notes(node))
}

fn with_glyphs(mv: String, notes: &Notes) -> String {
    let marked = mv + notes.mark().unwrap_or_default();
    let signs = |lead| {
        notes.nags.iter().filter(move |nag| nag.leads() == lead).filter_map(|nag| nag.sign())
    };
    signs(true).chain([&*marked]).chain(signs(false)).collect::<Vec<_>>().join(" ")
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
    let eval = notes.evaluation(turn).map(|evaluation| match evaluation.score {
        Score::Mate(0) => "eval mate".into(),
        score => format!("eval {score}"),
    });
    let clock = notes.clock_eval(turn).clock.map(|clock| format!("clock {}", clock_face(clock)));
    eval.into_iter().chain(clock).collect::<Vec<_>>().join(", ")
}
