//! Writing a problem as Popeye's input.

use super::words::CAPTIONS;
use crate::chess::{BitBoard, Color, Game, NodeId, Play, Role, Square, Wing, color_name, geometry};
use crate::error::{Error, Result};
use crate::ops::solve::{STIPULATION_TAG, own_stipulation};
use crate::syntax::GivenStipulation;
use crate::words::on_one_line;

/// Of a game's first position, in English.
pub fn popeye_input(game: &Game) -> Result<String> {
    let missing = || {
        Error::value("Popeye needs a stipulation")
            .with_help("give one first, as in `tag stip \"#2\"`")
    };
    let GivenStipulation { stipulation, is_duplex } =
        own_stipulation(game.tags()).ok_or_else(missing)??;
    let is_proof_game = stipulation.play == Play::ProofGame;
    // A proof game that has been kept ends at its diagram.
    let end = game
        .line_from(NodeId::ROOT)
        .last()
        .filter(|_| is_proof_game)
        .map(|end| *game.line_to(end).last());
    let position = end.unwrap_or(game.start().as_problem([]));
    let mut lines = vec!["BeginProblem".to_owned()];
    for (_, word, tag) in CAPTIONS {
        lines.extend(game.tags().get(tag).map(|text| format!("{word} {}", on_one_line(text))));
    }
    lines.push(format!("Stipulation {}", stipulation.to_string().replace("pg", "dia")));
    for color in Color::ALL.into_iter().filter(|&color| !position.by_color(color).is_empty()) {
        let men = Role::ALL
            .into_iter()
            .zip(['P', 'S', 'B', 'R', 'Q', 'K'])
            .rev()
            .filter(|it| !position.pieces(color, it.0).is_empty());
        let words =
            men.map(|(role, letter)| format!(" {letter}{}", joined(position.pieces(color, role))));
        lines.push(format!("Pieces {}{}", color_name(color), words.collect::<String>()));
    }
    let option = |is_wanted: bool, words: &str| {
        (is_wanted && !is_proof_game).then(|| format!("Option {words}"))
    };
    let corners =
        Color::ALL.into_iter().flat_map(|color| Wing::BOTH.map(|wing| (color, wing.corner(color))));
    let is_moved = |&(color, corner): &(Color, Square)| {
        (position.pieces(color, Role::Rook) - position.castling_rooks(color)).has(corner)
    };
    let moved: BitBoard = corners.filter(is_moved).map(|(_, corner)| corner).collect();
    let passed = position.en_passant().map(Square::bitboard).unwrap_or_default();
    let way = [
        geometry::forward(passed, position.turn()),
        passed,
        geometry::forward(passed, !position.turn()),
    ];
    lines.extend(option(is_duplex, "Duplex"));
    lines
        .extend(option(!is_duplex && position.turn() != stipulation.usual_starter(), "HalfDuplex"));
    lines.extend(option(
        game.tags().get(STIPULATION_TAG).is_some_and(|text| text.contains('*')),
        "SetPlay",
    ));
    lines.extend(option(stipulation.play.is_forced(), "Variation"));
    lines.extend(option(!moved.is_empty(), &format!("NoCastling {}", joined(moved))));
    lines.extend(option(!passed.is_empty(), &format!("EnPassant {}", way.map(joined).concat())));
    lines.extend(option(position.king(Color::White).is_none(), "NoWk"));
    lines.extend(option(position.king(Color::Black).is_none(), "NoBk"));
    Ok(lines.join("\n") + "\nEndProblem\n")
}

fn joined(squares: BitBoard) -> String {
    geometry::by_name(squares).map(|square| square.to_string()).collect()
}
