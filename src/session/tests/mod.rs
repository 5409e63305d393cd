//! Properties of the session that hold for any input.

mod analysis;
mod assistance;
mod blocks;
mod groups;
mod indexes;
mod merges;
mod naive;
mod needs;
mod reference;
mod searches;
mod time;
mod trees;

use fastrand::Rng;

use super::{Session, TestCounts, Topic};
use crate::chess::testing::{random_diagram, random_game, random_play};
use crate::chess::{BitBoard, Letters, Notation, Position, Style};
use crate::query::{Builtin, PRELUDE, Squares, Value};
use crate::render::Output;

/// What a program prints in a new session.
pub fn printed(program: &str) -> String {
    let mut outputs = Vec::new();
    let script = super::Script::inline(crate::source::Source::new("test", program));
    Session::new()
        .execute(&script, &mut outputs)
        .unwrap_or_else(|error| panic!("{program}\n{error}"));
    let line = |output| {
        let notation =
            if let Output::Answer(_, notation, _) = output { notation } else { Notation::SAN };
        Output::into_values(output)
            .iter()
            .map(|value| value.shown(notation))
            .collect::<Vec<_>>()
            .join(" ")
    };
    outputs.into_iter().map(line).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_example_in_the_tables_prints_what_it_says() {
    let examples = Builtin::all()
        .map(|builtin| builtin.example)
        .chain(Topic::all().filter_map(|topic| topic.example));
    for (program, expected) in examples {
        if let Some(program) = needs::runnable(program) {
            assert_eq!(printed(&program), expected, "{program}");
        }
    }
}

#[test]
fn each_name_of_the_prelude_has_a_test_which_passes() {
    let public: Vec<_> = PRELUDE.names.iter().filter(|name| !name.starts_with('_')).collect();
    assert_eq!(PRELUDE.words().collect::<Vec<_>>(), public);
    let (mut counts, mut outputs) = (TestCounts::default(), Vec::new());
    for file in ["everyday", "patterns"] {
        let path = format!("{}/src/query/prelude/{file}.tura", env!("CARGO_MANIFEST_DIR"));
        let script = super::Script::read(path.as_ref(), &Default::default()).unwrap();
        Session::new().test(&script, &mut counts, &mut outputs).unwrap();
    }
    assert_eq!(
        (counts.passed, counts.failed),
        (public.len(), 0),
        "run `tura test src/query/prelude`"
    );
}

#[test]
fn every_printed_move_parses_back_in_every_notation() {
    let mut rng = Rng::with_seed(4);
    for round in 0..360 {
        let (letters, style) = (Letters::ALL[round % 6], Style::ALL[round / 6 % 4]);
        let crowded = random_diagram(&mut rng, 30);
        let game = if round % 5 == 0 {
            random_play(&mut rng, crowded, 60)
        } else {
            random_game(&mut rng, 120)
        };
        let mut session = Session::new();
        session.state.settings.notation = Notation { letters, style };
        let start = game.positions()[0];
        let program = format!(
            "{}\n{}",
            start.fen(),
            session.state.settings.notation.line(&start, game.moves())
        );
        session.run(&program).unwrap_or_else(|error| panic!("{program}\n{error}"));
        assert_eq!(session.state.editor.timeline().moves(), game.moves(), "{program}");
    }
}

#[test]
fn every_printed_set_board_and_fen_parses_back() {
    let mut rng = Rng::with_seed(5);
    for round in 0..300 {
        let set = Value::Squares(Squares(BitBoard(rng.u64(..) & rng.u64(..) >> (round % 64))))
            .to_string();
        assert_eq!(printed(&set), set);
        let positions: [Position; 2] =
            [random_diagram(&mut rng, round % 65), *random_game(&mut rng, round).last()];
        for position in positions {
            assert_eq!(printed(&format!("{}; fen", position.fen())), position.fen());
            assert_eq!(printed(&format!("{}\nboard", position.rows())), position.rows());
        }
    }
}

#[test]
fn a_failed_statement_leaves_the_session_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("broken.tura");
    std::fs::write(
        &script,
        "undo; redo 2; let x = 2; def y = 3; flip; clear; new; d4 {a} 1-0; undo 3; 1 / 0",
    )
    .unwrap();
    let state = "print fen, pgn, x; show; redo; pgn; undo 3; fen";
    let after = |failing: Option<&str>| {
        let mut session = Session::new();
        session.run("let x = 1; e4 e5 Nf3; undo").unwrap();
        assert!(failing.is_none_or(|failing| session.run(failing).is_err()), "{failing:?}");
        assert!(session.run("y").is_err());
        session.run(state).unwrap()
    };
    for failing in [
        "Nc3 Nc6 Ke3",
        "Nc3 (d4 d4)",
        "undo 9",
        "put K a3",
        "let x = 1 / 0",
        &format!("run {script:?}"),
    ] {
        assert_eq!(after(Some(failing)), after(None), "{failing}");
    }
}
