//! Time and symmetry against their definitions, along random games.

use fastrand::Rng;

use crate::chess::testing::random_game;
use crate::chess::{Game, GameBuilder, Move, Notation, Position, Tags};
use crate::query::Value;
use crate::session::Session;

/// The value at each ply of a game.
fn along(pgn: &str, plies: usize, expression: &str) -> Vec<Value> {
    let asks: String = (0..=plies).map(|ply| format!("\ngoto {ply}; print {expression}")).collect();
    Session::new()
        .run(&format!("{pgn}{asks}"))
        .unwrap_or_else(|error| panic!("{error}\n{expression}"))
}

fn pgn(start: Position, moves: &[Move], tags: [(&str, &str); 3], eval: i32) -> String {
    let mut builder = GameBuilder::new(start);
    for (index, &mv) in moves.iter().enumerate() {
        builder.play(mv);
        if index % 3 == 0 {
            builder.comment(format!("[%eval {eval}]"));
        }
    }
    let pairs = tags.iter().map(|(name, value)| (name.to_string(), value.to_string()));
    let tags = Tags::new(pairs.collect(), None);
    builder.finish().with_tags(tags).pgn(Notation::SAN)
}

#[test]
fn flipped_is_the_same_question_of_a_game_flipped_by_hand() {
    const QUESTIONS: &[&str] = &[
        "fen",
        "played Nf3 or played O-O or played exd5",
        "white_to_move and up(P) & black",
        "count(passed & P & light) + material(white)",
        "count(origin(N | q) & a1..d4)",
        "count(which move: capture and previous(to) & rank(a5))",
        "earlier(castling and K & to) or later(promotion and black_to_move)",
        "streak(N & e1..h4)",
        "after e4: repetitions + count(from & a1..h2)",
        "@White == \"A\" and @Result == \"1-0\"",
        "eval",
        "flipped(count(P & a1..h3))",
    ];
    let mut rng = Rng::with_seed(9);
    for _ in 0..12 {
        let game = random_game(&mut rng, 70);
        let (start, moves) = (game.positions()[0], game.moves());
        let flipped_moves: Vec<Move> = moves.iter().map(|mv| mv.flipped()).collect();
        let played = pgn(start, moves, [("White", "B"), ("Black", "A"), ("Result", "0-1")], 2);
        let by_hand = pgn(
            start.flipped(),
            &flipped_moves,
            [("White", "A"), ("Black", "B"), ("Result", "1-0")],
            -2,
        );
        for question in QUESTIONS {
            let flipped = along(&played, moves.len(), &format!("flipped({question})"));
            assert_eq!(flipped, along(&by_hand, moves.len(), question), "{question}\n{played}");
        }
    }
}

/// Within one evaluation the scans remember what they have seen, in whatever order they are asked.
#[test]
fn remembered_scans_agree_with_their_definitions() {
    const PLIES: usize = 14;
    let stepped = |step: &str, condition: &str, joint: &str| {
        (0..=PLIES)
            .fold("false".to_owned(), |rest, _| format!("{step}({condition} {joint} {rest})"))
    };
    let streak = |condition: &str| {
        (0..=PLIES).fold("0".to_owned(), |rest, _| {
            format!("(if {condition}: 1 + (if last: 0 else next({rest})) else 0)")
        })
    };
    let mut rng = Rng::with_seed(10);
    for _ in 0..10 {
        let game = random_game(&mut rng, PLIES);
        let pgn =
            Game::of_moves(game.positions()[0], game.moves().iter().copied()).pgn(Notation::SAN);
        for condition in ["(to & s & pawns)", "(from & light and not last)"] {
            let pairs = [
                (format!("later({condition})"), stepped("next", condition, "or")),
                (format!("earlier({condition})"), stepped("previous", condition, "or")),
                (
                    format!("streak(not {condition}) % 3 == 1"),
                    streak(&format!("not {condition}")) + " % 3 == 1",
                ),
            ];
            for (quick, plain) in pairs {
                for context in [
                    "which s in a3..h4: earlier(not (X))",
                    "let s = a1..h4: streak(X)",
                    "let s = a5..h8: count(which move: previous(X) != (X))",
                ] {
                    let [quick, plain] = [&quick, &plain]
                        .map(|form| along(&pgn, game.moves().len(), &context.replace('X', form)));
                    assert_eq!(quick, plain, "{context} with {condition}\n{pgn}");
                }
            }
        }
    }
}
