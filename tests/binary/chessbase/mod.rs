//! Games that are written as ChessBase's files come back as they went.

mod writer;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use pgn_reader::SanPlus;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};

use crate::sandbox::{Sandbox, project};
pub use writer::Base;

pub fn lesson() -> Base {
    Base::of(include_bytes!("lesson.pgn"))
}

/// With no block packed.
fn archive(name: &str, base: &Base) -> Vec<u8> {
    let block = |bytes: &[u8]| {
        let payload = [&[0], bytes].concat();
        let sum = payload
            .as_chunks()
            .0
            .iter()
            .fold(0_u16, |sum, &word| sum.wrapping_add(u16::from_le_bytes(word)));
        [&(payload.len() as u16).to_le_bytes()[..], &sum.to_le_bytes(), &payload].concat()
    };
    let (mut list, mut members) = (vec![8, 0, base.0.len() as u8, 0, 140, 0, 0, 0], Vec::new());
    for (ending, bytes) in &base.0 {
        let packed: Vec<_> = bytes.chunks(1000).flat_map(block).collect();
        list.extend(format!("{:\0<132}", format!("{name}.{ending}")).bytes());
        list.extend(
            [packed.len(), bytes.len()].into_iter().flat_map(|size| (size as u32).to_le_bytes()),
        );
        members.extend(packed);
    }
    [list, members].concat()
}

#[test]
fn the_manuals_archive_is_the_lesson() {
    let (path, bytes) = (project("docs/examples/lesson.cbv"), archive("lesson", &lesson()));
    if std::env::var_os("TURA_BLESS").is_some() {
        fs::write(&path, &bytes).unwrap();
    }
    assert!(fs::read(path).unwrap() == bytes);
}

fn zip(path: &Path, members: impl IntoIterator<Item = (String, Vec<u8>)>) {
    let mut archive = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (name, bytes) in members {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, &bytes).unwrap();
    }
    archive.finish().unwrap();
}

fn write_line(pgn: &mut String, mut position: Chess, plies: usize, rng: &mut Rng) {
    for _ in 0..plies {
        let (before, legal) = (position.clone(), position.legal_moves());
        // These are what the lists of men could get wrong.
        let rare: Vec<_> = legal
            .iter()
            .filter(|mv| mv.is_promotion() || mv.is_castle() || mv.is_en_passant())
            .collect();
        let Some(&mv) = rng.choice(rare).filter(|_| rng.bool()).or(rng.choice(&legal)) else {
            return;
        };
        if rng.u8(..40) == 0 && !position.is_check() {
            position = position.swap_turn().unwrap();
            *pgn += "-- ";
        } else {
            let _ = write!(pgn, "{} ", SanPlus::from_move_and_play_unchecked(&mut position, mv));
        }
        if rng.u8(..10) == 0 {
            let _ = write!(pgn, "${} {{note {}}} ", rng.u8(1..20), rng.u16(..));
        }
        while plies > 2 && rng.u8(..12) == 0 {
            *pgn += if rng.bool() { "({or} " } else { "(" };
            write_line(pgn, before.clone(), rng.usize(1..plies.min(12)), rng);
            *pgn += ") ";
        }
    }
}

fn seeded_game(rng: &mut Rng) -> String {
    let starts = [
        ("", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"),
        ("", "r3k2r/PP4PP/2PP1P2/8/8/2pp1p2/pp4pp/R3K2R b KQkq - 0 17"),
        ("", "nnnnk3/8/8/2pP4/8/8/8/RRRRK1BB w - c6 0 9"),
        ("[Variant \"Chess960\"]\n", "1r1k2r1/pppppppp/8/8/8/8/PPPPPPPP/1R1K2R1 w GBgb - 0 1"),
        ("[Variant \"Chess960\"]\n", "r1r2k1r/1ppppppp/8/8/8/8/1PPPPPPP/R1R2K1R w HChc - 0 1"),
    ];
    let (variant, fen) = rng.choice(starts).unwrap();
    let position = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap();
    let (mode, player) = (rng.choice([0, 4, 5]).unwrap(), rng.u16(..));
    let mut pgn = format!("[White \"{player}\"]\n{variant}[FEN \"{fen}\"]\n[Mode \"{mode}\"]\n\n");
    write_line(&mut pgn, position, rng.usize(..300), rng);
    pgn + "*\n\n"
}

#[test]
fn seeded_trees_come_back_in_every_encoding() {
    let (sandbox, rng) = (Sandbox::new(), &mut Rng::with_seed(1));
    let pgn: String = (0..700).map(|_| seeded_game(rng)).collect();
    let base = Base::of(pgn.as_bytes());
    base.store(&sandbox.path("a.cbh"));
    fs::write(sandbox.path("a.cbv"), archive("A", &base)).unwrap();
    let sisters =
        base.0.iter().map(|(ending, bytes)| (format!("folder/a.{ending}"), bytes.clone()));
    zip(&sandbox.path("sisters.zip"), sisters);
    zip(&sandbox.path("archive.zip"), [("a.cbv".into(), archive("a", &base))]);
    fs::write(sandbox.path("a.pgn"), pgn).unwrap();
    let answers = |file: &str| {
        sandbox.shell(&format!(
            "tura convert {file} | grep -v '^\\[' | cksum; tura table '@White, fen, length' {file} --where last | cksum
             tura find 'promotion and check' {file} --count; tura -e 'load \"{file}\" 650; goto end; fen'
             tura check {file} 2>&1 | tail -n 1; tura table 'fen, note' {file} --all --variations | cksum"
        ))
    };
    let expected = answers("a.pgn");
    assert_eq!(expected.lines().count(), 6, "{expected}");
    for file in ["a.cbh", "a.cbv", "sisters.zip", "archive.zip"] {
        assert_eq!(answers(file), expected, "{file}");
        assert_eq!(
            sandbox.shell(&format!("tura index {file}")),
            format!("{file}.tix: 700 games\n")
        );
        assert_eq!(answers(file), expected, "{file} with its index");
    }
}
