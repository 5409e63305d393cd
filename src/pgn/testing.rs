//! Seeded game trees and PGN files for tests.

use fastrand::Rng;

use crate::chess::testing::{random_diagram, random_game, random_play};
use crate::chess::{Comment, Game, GameBuilder, GameResult, Nag, Notation, Tags, Timeline};

const WORDS: &[&str] = &[
    "good",
    "naïve",
    "1-0",
    "(see",
    "below)",
    "{",
    ";",
    "%",
    "[Event",
    "\"x\"]",
    "*",
    "e4",
    "back\\slash",
    "\n\n",
    "[%clk 0:01:30]",
    "[%eval -0.25]",
];

/// What damages a game, or only makes it untidy.
const MANGLINGS: &[&[u8]] = &[
    b" ",
    b"\n",
    b"\r\n",
    b"\r",
    b"\n\n",
    b"\t",
    b"{",
    b"}",
    b"(",
    b")",
    b" (",
    b"[",
    b"]",
    b"\"",
    b"\\",
    b";",
    b"\n%",
    b"*",
    b" 1-0 ",
    b" 1/2",
    b" 0 - 1",
    b" 0-0 ",
    b" N ",
    b" $1 ",
    b"$999",
    b"!?",
    b" += ",
    b".",
    b"...",
    b" 7 ",
    b"x",
    b"+",
    b" e4 ",
    b" 1. ",
    b"\n[White \"again\"]\n",
    b" -- ",
    b" e.p. ",
    b"\xC2\xA0",
    b"\xEF\xBB\xBF",
    b"\xC2\xBD-\xC2\xBD",
    b" \xBD-\xBD ",
    b"\xE9",
    b"\0",
    b"\n[Event \"again\"]\n",
    b"[A \"b\"]",
    b"\n[Variant \"Atomic\"]\n",
    b"\nA title\n",
    b"\n\nA note\n",
    b"\n\nA note\n\n1. e4 ",
    b",",
    b" D ",
    b"1-0",
    b" 12. ",
    b" 12... ",
    b" {c} ",
    b" 0-1/2",
    b"\n[Result \"0-0\"]\n",
    b"\n[Result \"?\"]\n",
    b"[A\n\"b\"]",
    b"\n[A \"b]\n",
];

fn words(rng: &mut Rng) -> String {
    (0..rng.usize(1..20)).map(|_| *rng.choice(WORDS).unwrap()).collect::<Vec<_>>().join(" ")
}

fn annotate(builder: &mut GameBuilder, rng: &mut Rng, timeline: &Timeline, depth: usize) {
    let comment = |builder: &mut GameBuilder, rng: &mut Rng, one_in: u8| {
        if rng.u8(..one_in) == 0 {
            // The writer starts no paragraph with these.
            let text = Comment::reflow(&words(rng));
            builder.comment(text.replace("\n\n%", " %").replace("\n\n[Event", " [Event"));
        }
    };
    comment(builder, rng, 3);
    for (before, &mv) in timeline.positions().iter().zip(timeline.moves()) {
        builder.play(mv);
        comment(builder, rng, 8);
        if rng.u8(..10) == 0 {
            builder.nag(Nag(rng.u8(..)));
        }
        while depth > 0 && rng.u8(..10) == 0 {
            let length = rng.usize(1..6);
            let moves = random_play(rng, *before, length);
            builder.open_variation();
            annotate(builder, rng, &moves, depth - 1);
            builder.close_variation();
            comment(builder, rng, 4);
        }
    }
}

/// A game with tags, and as often as not with comments, glyphs and variations.
pub fn random_tree(rng: &mut Rng) -> Game {
    let (diagram, plies) = (random_diagram(rng, 12), rng.usize(..70));
    let timeline =
        if rng.u8(..6) == 0 { random_play(rng, diagram, plies) } else { random_game(rng, plies) };
    let mut tags = Tags::default();
    tags.add("Result", GameResult::ALL[rng.usize(..4)].text());
    tags.add("White", if rng.u8(..4) == 0 { "a \"b\" ] \\" } else { "Ann" });
    tags.add("WhiteElo", &rng.u16(2000..2800).to_string());
    let start = timeline.positions()[0];
    if rng.bool() {
        return Game::of_moves(start, timeline.moves().iter().copied()).with_tags(tags);
    }
    let mut builder = GameBuilder::new(start);
    annotate(&mut builder, rng, &timeline, 2);
    builder.finish().with_tags(tags)
}

/// Games in export format, with about so many changes in all.
pub fn random_file(rng: &mut Rng, games: usize, changes: usize) -> Vec<u8> {
    let text: String = (0..games).map(|_| random_tree(rng).pgn(Notation::SAN) + "\n\n").collect();
    let mut bytes = if rng.u8(..4) == 0 { text.replace('\n', "\r\n") } else { text }.into_bytes();
    for _ in 0..changes {
        let at = rng.usize(..=bytes.len());
        let end = bytes.len().min(at + [0, 0, 0, 1, 2, 40][rng.usize(..6)]);
        let inserted =
            if end > at && rng.bool() { &[][..] } else { rng.choice(MANGLINGS).unwrap() };
        bytes.splice(at..end, inserted.iter().copied());
    }
    bytes
}
