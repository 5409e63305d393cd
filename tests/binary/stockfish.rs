//! The UCI client against a real engine. `transcripts/engines.md` has the scripted ones.

use crate::needs::Need;
use crate::sandbox::Sandbox;

#[test]
fn stockfish_plays_analyses_and_counts() {
    if !Need::Stockfish.is_met("the UCI client against a real engine") {
        return;
    }
    let sandbox = Sandbox::new();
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

#[test]
fn answers_by_depth_depend_on_neither_threads_nor_order() {
    if !Need::Stockfish.is_met("the test that answers are repeatable") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.shell("tura convert classics.pgn --sort @Date --output reversed.pgn");
    let rows = |arguments: &str| {
        sandbox.shell(&format!(
            "tura table 'fen, score(6), best(6), margin(6)' --where 'ply % 5 == 0' --all \
             --engine stockfish {arguments} | sort"
        ))
    };
    let on_one = rows("classics.pgn --threads 1");
    assert!(on_one.lines().count() > 50, "{on_one}");
    assert_eq!(rows("reversed.pgn --threads 3"), on_one);

    let annotate = "tura annotate --engine stockfish --depth 5";
    let once = sandbox.shell(&format!("{annotate} classics.pgn --threads 1 | tee once.pgn"));
    assert!(once.contains("$4") && once.contains("[%eval #0]"), "{once}");
    assert_eq!(sandbox.shell(&format!("{annotate} classics.pgn --threads 3")), once);
    assert_eq!(sandbox.shell(&format!("{annotate} once.pgn")), once);
    let disagreement = r#"ply > 1 and (blunder != (glyph == "??") or mistake != (glyph == "?")
        or inaccuracy != (glyph == "?!"))"#;
    assert_eq!(sandbox.shell(&format!("tura find '{disagreement}' once.pgn --count")), "0\n");
}
