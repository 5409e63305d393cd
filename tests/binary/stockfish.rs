//! The UCI client against a real engine. `transcripts/engines.md` has the scripted ones.

use std::io::Write;

use crate::sandbox::Sandbox;

#[test]
fn stockfish_plays_analyses_and_counts() {
    let sandbox = Sandbox::new();
    if sandbox.shell("command -v stockfish").contains("exit status") {
        assert!(
            std::env::var_os("TURA_NEEDS_STOCKFISH").is_none(),
            "Stockfish should be installed"
        );
        // Written past the harness, which hides what a passing test prints.
        writeln!(
            std::io::stderr(),
            "left out: the tests against Stockfish, which is not installed"
        )
        .unwrap();
        return;
    }
    let run = |program: &str| sandbox.shell(&format!("tura -e 'engine \"stockfish\"; {program}'"));
    assert_eq!(run("f3 e5 g4; go depth 6; mate"), "Qh4#\ntrue\n");
    assert_eq!(
        run("option \"Hash\" 32; e4 -- d4; go movetime 20; go depth 2; ply").lines().last(),
        Some("5")
    );
    let analysis = run("f3 e5 g4; analyse depth 6 lines 2");
    assert!(
        analysis.starts_with("Best move: Qh4#\ndepth 6     #-1  2... Qh4#\ndepth 6"),
        "{analysis}"
    );
    assert_eq!(run("diff 4"), "No difference: both count 197281 at depth 4.\n");
    assert!(
        run("1r2k1r1/8/8/8/8/8/8/R4K1R w HAgb; diff 3; new; diff 2")
            .matches("No difference")
            .count()
            == 2
    );
    assert_eq!(
        run("4rkr1/4p1p1/8/8/8/8/8/4K2R w H; go depth 4; mate").lines().last(),
        Some("true")
    );
}
