//! Games to time: seeded ones, and untidy copies of clean ones.

use std::fmt::Write;

use fastrand::Rng;
use pgn_reader::SanPlus;
use regex::bytes::Regex;
use shakmaty::{Chess, Position};

/// The ways in which files are untidy: a name, what to find in a clean file, and what to put there.
pub const BLEMISHES: [(&str, &str, &str); 6] = [
    ("a space after each tag", r#"(?mR)"\]$"#, r#""] "#),
    ("a comment joined to a move", r"(?m)^(1\. ?\w+)", "$1{c}"),
    ("move numbers with no dot", r"(?m)(^| )([0-9]+)\. ?([a-hKQRBNO])", "$1$2 $3"),
    ("no result", r"(?mR)(1-0|0-1|1/2-1/2|\*)$", ""),
    ("a comment after the result", r"(?mR)(1-0|0-1|1/2-1/2|\*)$", "$1 {c}"),
    ("CR line ends", r"\r?\n", "\r"),
];

pub fn blemished(clean: &[u8], pattern: &str, replacement: &str) -> Vec<u8> {
    let pattern = Regex::new(pattern).expect("the pattern is valid");
    let untidy = pattern.replace_all(clean, replacement.as_bytes()).into_owned();
    assert!(untidy != clean, "{pattern} changes nothing");
    untidy
}

#[derive(Clone, Copy)]
pub enum Annotation {
    None,
    Clocks,
    Variations,
}

pub fn seeded(annotation: Annotation) -> Vec<u8> {
    let mut rng = Rng::with_seed(1);
    let mut pgn = String::new();
    for round in 0..10_000 {
        let _ = writeln!(pgn, "[Event \"Seeded\"]\n[Round \"{round}\"]\n[Result \"*\"]\n");
        write_line(&mut pgn, Chess::default(), 84, annotation, &mut rng);
        pgn += "*\n\n";
    }
    pgn.into_bytes()
}

fn write_line(
    pgn: &mut String,
    mut position: Chess,
    plies: usize,
    annotation: Annotation,
    rng: &mut Rng,
) {
    for _ in 0..plies {
        let Some(&mv) = rng.choice(&position.legal_moves()) else { break };
        let before = position.clone();
        if before.turn().is_white() {
            let _ = write!(pgn, "{}. ", before.fullmoves());
        }
        let _ = write!(pgn, "{} ", SanPlus::from_move_and_play_unchecked(&mut position, mv));
        match annotation {
            Annotation::Clocks => *pgn += "{ [%clk 0:03:00] } ",
            Annotation::Variations if rng.u8(..10) == 0 => {
                *pgn += "$2 ({Or else} ";
                write_line(pgn, before, 6, Annotation::None, rng);
                *pgn += ") ";
            }
            _ => {}
        }
    }
}
