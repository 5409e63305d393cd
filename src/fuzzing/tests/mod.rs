//! Seeded inputs, and the smallest input of each kind of fault that has been found.

mod programs;
mod tools;

use super::index::answer;
use super::scanner::{assert_read_alike, read_all};
use super::{book, chessbase, index, program, puzzles};
use crate::fuzzing::seeds;
use crate::pgn::testing::random_file;
use crate::pgn::{Depth, Needs, ReadOptions, Reader};
use programs::random_program;

#[test]
fn fuzz_the_grammar_the_checker_and_the_evaluator() {
    seeds::repeat(600, |rng| program([(); 6].map(|()| random_program(rng)).join("\0").as_bytes()));
}

#[test]
fn fuzz_an_index_that_passes_its_checksums() {
    seeds::repeat(1_000, |rng| index(&[(); 7].map(|()| rng.u8(..))));
}

/// They are places in the present layout, so find them anew when that changes.
#[test]
fn forged_indexes_that_once_ended_the_process() {
    let tag_without_quotes = [9, 2, 7, 10];
    let empty_line_of_tags = [4, 1, 243, 10];
    let overflowing_place = [7, 6, 99, 0];
    let endless_search = [5, 6, 153, 0];
    for bytes in [tag_without_quotes, empty_line_of_tags, overflowing_place, endless_search] {
        // An answer like that of the sound index would mean that the place is no longer read.
        assert_ne!(answer(&bytes).unwrap(), answer(&bytes[..1]).unwrap(), "{bytes:?}");
    }
    let tag_without_value = [9, 2, 20, 10];
    assert_eq!(answer(&tag_without_value).unwrap(), answer(&[9]).unwrap());
    let huge_allocation = [7, 6, 19, 255, 6, 211, 10];
    assert!(answer(&huge_allocation).unwrap_err().to_string().contains("is damaged"));
}

#[test]
fn fuzz_a_polyglot_book() {
    seeds::repeat(2_000, |rng| {
        let mut bytes = include_bytes!("../../../tests/formats/3/book.bin").to_vec();
        let place = rng.usize(..bytes.len());
        bytes[place] = rng.u8(..);
        book(&bytes);
    });
}

#[test]
fn fuzz_a_chessbase_archive() {
    seeds::repeat(3_000, |rng| {
        let mut bytes = include_bytes!("../../../docs/examples/lesson.cbv").to_vec();
        for _ in 0..rng.usize(1..6) {
            // Most of it is padding.
            let filled = |place: &usize| bytes[place - 1..=*place] != [0, 0];
            let place = std::iter::repeat_with(|| rng.usize(1..bytes.len())).find(filled).unwrap();
            bytes[place] = if rng.bool() { rng.u8(..) } else { rng.u8(..4) };
        }
        chessbase(&bytes);
    });
}

#[test]
fn fuzz_a_table_of_puzzles() {
    seeds::repeat(1_000, |rng| {
        let mut bytes = include_bytes!("../../../docs/examples/puzzles.csv").to_vec();
        for _ in 0..rng.usize(1..4) {
            let place = rng.usize(..bytes.len());
            bytes[place] = *rng.choice(b",\"\\\r\n /18aekq\xFF\0]").unwrap();
        }
        puzzles(&bytes);
    });
}

#[test]
fn fuzz_the_scanner_and_the_chunks_against_the_grammar() {
    seeds::repeat(150, |rng| {
        let (changes, chunk_size) = (rng.usize(..3) * rng.usize(..12), rng.usize(1..3000));
        assert_read_alike(&random_file(rng, 6, changes), chunk_size);
    });
}

#[test]
fn inputs_on_which_the_fuzzer_found_them_to_differ() {
    for chunk_size in 1..40 {
        assert_read_alike(b"\xEF-\xA0\xEF", chunk_size);
        assert_read_alike(b"[A \"b\"] *\rx *\n[A \"b\"] *\ry *\r\nz", chunk_size);
        assert_read_alike(b"1. vent\n[Site \"?\"] *\n", chunk_size);
        assert_read_alike(b"{\n[Event \"a\"] *\n[Event \"b\"] *\n[Event \"c\"] *\n", chunk_size);
    }
}

#[test]
fn a_slip_anywhere_in_a_game_from_lichess_is_read_as_the_grammar_reads_it() {
    let game = b"[Site \"a place with a name of such length that its line passes 64 bytes\"]\n[Variant \"Standard\"]\n\n\
        1. e4 { [%clk 0:03:00] } 1... e5?! { [%eval 0.3] [%clk 0:02:59] } (1... e6) 2. d4 *\n\n";
    // The first teaches the scanner its words, and the last keeps the end of the text away.
    for (place, slip) in (0..game.len()).flat_map(|place| b"}{\")9 \r\0".map(|slip| (place, slip)))
    {
        let mut text = game.repeat(3);
        text[game.len() + place] = slip;
        assert_read_alike(&text, 1 << 10);
    }
}

#[test]
fn a_game_past_the_limit_costs_that_game_alone() {
    let endless = format!("[Event \"b\"]\n1. e4 {{{}\n", "x\n".repeat(crate::limits::GAME_BYTES));
    let text = format!("[Event \"a\"]\n1. d4 *\n{endless}[Event \"c\"]\n1. Ke2 *\n");
    let reader = Reader::new(&ReadOptions::default(), Needs::of(Depth::MainLine));
    let entries = read_all(reader, text.as_bytes(), 1 << 16, true);
    let faults: Vec<_> = entries.iter().filter(|entry| entry.starts_with("test.pgn")).collect();
    assert_eq!(entries.iter().filter(|entry| entry.starts_with("game")).count(), 3);
    assert!(faults[0].starts_with("test.pgn:3:1: this game is too long: the limit"), "{faults:?}");
    assert!(
        faults[1].starts_with(&format!("test.pgn:{}:4: `Ke2`", crate::limits::GAME_BYTES + 6)),
        "{faults:?}"
    );
}
