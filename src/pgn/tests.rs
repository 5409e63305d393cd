//! Game trees survive saving, and the scanner and the chunks change nothing that the grammar reads.

use fastrand::Rng;

use super::testing::{random_file, random_tree};
use super::*;
use crate::chess::{ClockEval, Game, Letters, NodeId, Notation};
use crate::error::Result;
use crate::fuzzing;
use crate::io::Input;

fn load(text: &str) -> Game {
    let mut games = Games::new(Input::of_bytes(text.as_bytes()));
    let game = games
        .advance()
        .unwrap()
        .unwrap()
        .load(&[Letters::English])
        .unwrap_or_else(|fault| panic!("{fault}\n{text}"));
    assert!(game.warnings.is_empty() && games.advance().unwrap().is_none(), "{text}");
    game.game
}

fn assert_same_tree((one, here): (&Game, NodeId), (other, there): (&Game, NodeId)) {
    assert_eq!((one.move_to(here), one.notes(here)), (other.move_to(there), other.notes(there)));
    assert_eq!(one.children(here).len(), other.children(there).len());
    for (&here, &there) in one.children(here).iter().zip(other.children(there)) {
        assert_same_tree((one, here), (other, there));
    }
}

#[test]
fn random_game_trees_survive_save_and_load() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..500 {
        let saved = random_tree(&mut rng);
        let text = saved.pgn(Notation::SAN);
        let loaded = load(&text);
        assert_eq!(loaded.start().fen(), saved.start().fen());
        assert_same_tree((&saved, NodeId::ROOT), (&loaded, NodeId::ROOT));
        assert!(
            saved.tags().pairs.iter().all(|(name, value)| loaded.tags().get(name) == Some(value)),
            "{text}"
        );
        assert_eq!(loaded.pgn(Notation::SAN), text);
        assert!(
            text.lines().all(|line| line.chars().count() < 80 || line.starts_with("[FEN")),
            "{text}"
        );
    }
}

/// Writes down all that a search could see.
struct Diary {
    entries: Vec<String>,
    reads_moves: bool,
}

impl Visitor for Diary {
    fn count_game(&mut self) {
        self.entries.push("game".into());
    }

    fn wants(&mut self, _: &Replayed) -> bool {
        self.reads_moves
    }

    fn visit(&mut self, game: &Replayed) -> Result<()> {
        let clock_eval = game
            .clock_eval
            .iter()
            .enumerate()
            .filter(|(_, clock_eval)| **clock_eval != ClockEval::default());
        let (tags, clock_eval): (Vec<_>, Vec<_>) =
            (game.header.pairs().collect(), clock_eval.collect());
        let (moves, end, text) =
            (game.timeline.moves(), game.timeline.last().fen(), game.text.escape_ascii());
        self.entries
            .push(format!("{tags:?} {:?} {moves:?} {end} {clock_eval:?} {text}", game.result));
        Ok(())
    }

    fn report(&mut self, report: Report) {
        if let Report::Fault(error) | Report::Doubt(error) | Report::PassedOver(error) = report {
            self.entries.push(error.to_string());
        }
    }
}

fn diary(
    bytes: &[u8],
    chunk_size: usize,
    uses_scanner: bool,
    (depth, reads_moves): (Depth, bool),
) -> Vec<String> {
    let mut replayer = Replayer::new(Needs { letters: Letters::English, depth, clock_eval: true });
    replayer.uses_scanner = uses_scanner;
    let mut diary = Diary { entries: Vec::new(), reads_moves };
    for chunk in Chunks::of_size(Input::of_bytes(bytes), chunk_size) {
        replayer.walk(&chunk.unwrap(), &mut diary).unwrap();
    }
    diary.entries
}

fn assert_read_alike(bytes: &[u8], chunk_size: usize) {
    for way in [(Depth::MainLine, true), (Depth::Variations, true), (Depth::MainLine, false)] {
        let (by_grammar, by_scanner) =
            (diary(bytes, bytes.len() + 1, false, way), diary(bytes, chunk_size, true, way));
        let parting = by_grammar.iter().zip(&by_scanner).find(|(one, other)| one != other);
        assert!(
            by_grammar == by_scanner,
            "{parting:#?}\nin chunks of {chunk_size}:\n{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn fuzz_the_scanner_and_the_chunks_against_the_grammar() {
    fuzzing::repeat(150, |rng| {
        let (changes, chunk_size) = (rng.usize(..3) * rng.usize(..12), rng.usize(1..3000));
        assert_read_alike(&random_file(rng, 6, changes), chunk_size);
    });
}

#[test]
fn inputs_on_which_the_fuzzer_found_them_to_differ() {
    for chunk_size in 1..40 {
        assert_read_alike(b"[A \"b\"] *\rx *\n[A \"b\"] *\ry *\r\nz", chunk_size);
        assert_read_alike(b"{\n[Event \"a\"] *\n[Event \"b\"] *\n[Event \"c\"] *\n", chunk_size);
    }
}

#[test]
fn a_game_past_the_limit_costs_that_game_alone() {
    let endless = format!("[Event \"b\"]\n1. e4 {{{}\n", "x\n".repeat(crate::limits::GAME_BYTES));
    let text = format!("[Event \"a\"]\n1. d4 *\n{endless}[Event \"c\"]\n1. Ke2 *\n");
    let entries = diary(text.as_bytes(), 1 << 16, true, (Depth::MainLine, true));
    let faults: Vec<_> = entries.iter().filter(|entry| entry.starts_with("test.pgn")).collect();
    assert_eq!(entries.iter().filter(|entry| *entry == "game").count(), 3);
    assert!(faults[0].starts_with("test.pgn:3:1: this game is too long: the limit"), "{faults:?}");
    assert!(
        faults[1].starts_with(&format!("test.pgn:{}:4: `Ke2`", crate::limits::GAME_BYTES + 6)),
        "{faults:?}"
    );
}
