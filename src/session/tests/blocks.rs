//! Random blocks against the same statements with no block around them.

use fastrand::Rng;

use crate::fuzzing::seeds;
use crate::{Session, Value};

const STATEMENTS: &[&str] = &[
    "play pick(moves)",
    "play first(moves)",
    "back",
    "goto end",
    "undo",
    "undo 2",
    "redo",
    "new",
    "put N d4",
    "tag Event text(x)",
    "let x = x + 1",
    "let x = ply",
    "for move do new; break; end",
    "assert fails \"undo; new; Ke9\"",
];

fn statement(rng: &mut Rng, depth: usize) -> String {
    if depth == 0 || rng.u8(..4) > 0 {
        return (*rng.choice(STATEMENTS).unwrap()).into();
    }
    let body: Vec<_> = (0..rng.usize(1..4)).map(|_| statement(rng, depth - 1)).collect();
    format!("{} do {}; end", rng.choice(["if true", "for i in 1..2"]).unwrap(), body.join("; "))
}

/// Runs some statements, and gives those that have succeeded.
fn run_some(session: &mut Session, rng: &mut Rng) -> String {
    let statements = (0..rng.usize(..12)).map(|_| statement(rng, 2));
    statements.filter(|it| session.run(it).is_ok()).map(|it| it + "\n").collect()
}

fn after(program: &str) -> Session {
    let mut session = Session::new();
    session.run(program).unwrap_or_else(|error| panic!("{program}\n{error}"));
    session
}

/// The game after each use of a command, until that fails.
fn trail(session: &mut Session, command: &str) -> Vec<Vec<Value>> {
    std::iter::from_fn(|| session.run(&format!("{command}; pgn")).ok()).collect()
}

#[test]
fn fuzz_a_block_against_its_statements() {
    const STATE: &str = "pgn; print fen, x, pick(~[])";
    seeds::repeat(400, |rng| {
        let mut flat = after("let x = 0");
        let before = format!("let x = 0\n{}", run_some(&mut flat, rng));
        let body = run_some(&mut flat, rng);
        let program = format!("{before}if true do\n{body}");

        let mut kept = after(&format!("{program}end"));
        assert_eq!(kept.run(STATE).unwrap(), flat.run(STATE).unwrap(), "{program}");
        let (game, earlier) = (kept.run("pgn").unwrap(), trail(&mut after(&before), "undo"));
        let undone = trail(&mut kept, "undo");
        if undone.len() > earlier.len() {
            assert_eq!(undone[0], after(&before).run("pgn").unwrap(), "{program}");
            assert_eq!(undone[1..], earlier, "{program}");
            assert_eq!(trail(&mut kept, "redo").last(), Some(&game), "{program}");
        } else {
            assert_eq!((game, undone), (after(&before).run("pgn").unwrap(), earlier), "{program}");
        }

        let (mut failed, mut untouched) = (after(&before), after(&before));
        assert!(failed.run(&format!("if true do\n{body}assert x < 0\nend")).is_err());
        assert_eq!(failed.run(STATE).unwrap(), untouched.run(STATE).unwrap(), "{program}");
        for command in ["redo", "undo"] {
            assert_eq!(trail(&mut failed, command), trail(&mut untouched, command), "{program}");
        }
    });
}

#[test]
fn a_block_of_very_many_changes_is_undone_whole() {
    let mut session = after("e4; for i in 1..5000 do new; d4; tag Round text(i); undo; redo; end");
    let values = session.run("print path, @Round; undo; print path, @Round").unwrap();
    assert_eq!(values, ["1. d4", "5000", "1. e4", ""].map(|text| Value::Text(text.into())));
}
