//! Searches of random trees, and the session's board, against the naive version of each word.

use fastrand::Rng;

use super::naive::{View, nodes};
use super::searches::{Forms, fill_from};
use crate::Session;
use crate::chess::testing::{random_diagram, random_play};
use crate::chess::{Game, GameBuilder, Nag, Notation, Position};
use crate::fuzzing::seeds;
use crate::syntax::parse_expression;

/// `x` is a set and `was` a board. `$P` is a pattern of written squares.
const FORMS: Forms = &[
    (
        'C',
        r#"check; last; mainline; nag(2); glyph == "?"; note == "good"; ply % 3 == 0; repetitions >= 2;
           count(to & x) >= 1; board == was; previous(previous(position)) == next(next(position))"#,
        "$C and $C; $C and $C and $C; $C or $C; not $C; $C then $C; either($C); earlier($C); later($C);
         previous($C); next($C); elsewhere($C); any branch: $C; every branch: $C; any move: check and $C;
         every move: $C; $N >= $N; any x in $S: $C; every x in $S: $C; let x = $S: $C; let was = board: $C;
         latest($C, board) == was; any x in them: attacks(x) & $S and $C;
         any x in white: count(which y in attacks(x) & $S: $C) >= 2; count(which move: check and $C) >= 2;
         mirrored($P and $P); rotated($P and $P); sideways($P and $P); shifted($P and $P)",
    ),
    (
        'S',
        "x; to; white; them; pawns; differs(was)",
        "$S & $S; $S | $S; attacks($S); attacks(white); which x in $S: $C; latest($C, $S); soonest($C, $S);
         previous($S); either($S); differs(previous(board)); which x in them: count(attacks(x) & $S) >= 2;
         rotated($P); shifted($P); mirrored(sideways($P))",
    ),
    (
        'N',
        "1; 2; ply; clock; repetitions",
        "plies($C); streak($C); streak($C, $C); latest($C, $N); soonest($C, $N); count($S); distance($S, $S);
         count(which branch: $C); either($N); sideways(count($P))",
    ),
    ('P', "Pa2; kg8; pawns & c4..d5; white & [b1 h7]; up(to) & them; up(pawns & e4..g6)", "$P | $P"),
];

fn add_line(builder: &mut GameBuilder, start: Position, plies: usize, depth: usize, rng: &mut Rng) {
    let line = random_play(rng, start, plies);
    for (&before, &mv) in line.positions().iter().zip(line.moves()) {
        builder.play(mv);
        match rng.u8(..8) {
            0 => builder.nag(Nag(rng.u8(..8))),
            1 => builder.comment("good [%clk 0:01:30]".into()),
            _ => {}
        }
        while depth > 0 && rng.u8(..4) == 0 {
            builder.open_variation();
            add_line(builder, before, rng.usize(1..5), depth - 1, rng);
            builder.close_variation();
        }
    }
}

/// Small, since the naive version takes a power of its size. Few men make for repetitions.
fn small_tree(rng: &mut Rng) -> Game {
    let men = rng.choice([2, 5, 9, 14]).unwrap();
    let start = random_diagram(rng, men);
    let mut builder = GameBuilder::new(start);
    add_line(&mut builder, start, rng.usize(..12), 2, rng);
    builder.finish()
}

#[test]
fn fuzz_each_word_against_its_naive_version() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tree.pgn");
    seeds::repeat(700, |rng| {
        let game = small_tree(rng);
        let pgn = game.pgn(Notation::SAN);
        std::fs::write(&path, &pgn).unwrap();
        let form = fill_from(FORMS, rng.choice(["$C", "$C", "$S", "$N"]).unwrap(), 3, rng);
        let text = format!("let was = previous(board): let x = pawns: {form}");
        let expr = parse_expression(&text).unwrap();
        let nodes = nodes(&game);
        let expected: Vec<String> =
            nodes.iter().map(|&node| View::new(&game, node).value(&expr).to_string()).collect();

        let mut session = Session::new();
        let rows = session.run(&format!("open {path:?}; variations on; table all {text}"));
        let rows = rows.unwrap_or_else(|error| panic!("{error}\n{text}"))[0].to_string();
        assert_eq!(rows.lines().collect::<Vec<_>>(), expected, "{text}\n{pgn}");
        let number = rng.usize(..nodes.len());
        let on_board = session.run(&format!("game {}; print {text}", number + 1)).unwrap();
        assert_eq!(on_board[0].to_string(), expected[number], "{text}\n{pgn}\nmatch {number}");
    });
}
