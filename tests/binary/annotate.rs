//! `tura annotate` when a signal comes in mid-file. `transcripts/annotating.md` has the rest.

use std::fs;
use std::process::{Output, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Sandbox, TURA};

const GAMES: &str = "1. e4 e5 *\n\n1. d4 *\n\n1. c4 *\n";
const ENDLESS: &str = "rnbqkbnr/pppppppp/8/8/2P5/8/PP1PPPPP/RNBQKBNR:thinks\n";

/// The signal comes while the engine thinks about the third game.
fn stopped_by(signal: Signal, output: &str) -> (Sandbox, Output) {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("in.pgn"), GAMES).unwrap();
    fs::write(sandbox.path("opinions"), ENDLESS).unwrap();
    let mut command = sandbox.command(TURA);
    command.args(["annotate", "in.pgn", "--engine", "engines/listed", "--engine-arg", "opinions"]);
    command.args(["--overwrite", "--output", output]).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    while !sandbox.path("thinking").exists() {
        assert!(child.try_wait().unwrap().is_none(), "it should still be at work");
        std::thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    (sandbox, output)
}

fn annotated_moves(sandbox: &Sandbox, file: &str) -> String {
    sandbox.shell(&format!("tura table san {file} --all --where 'eval == 0' | xargs"))
}

#[test]
fn ctrl_c_keeps_the_finished_games() {
    let (sandbox, output) = stopped_by(Signal::INT, "out.pgn");
    assert_eq!(output.status.code(), Some(130));
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("2 games finished, and kept in out.pgn")
    );
    assert_eq!(annotated_moves(&sandbox, "out.pgn"), "e4 e5 d4\n");
    assert_eq!(sandbox.shell("ls -A | grep -c -e part -e '^.tura'"), "0\n[exit status 1]\n");
}

#[test]
fn ctrl_c_never_cuts_an_input_short() {
    let (sandbox, _) = stopped_by(Signal::INT, "in.pgn");
    assert_eq!(fs::read_to_string(sandbox.path("in.pgn")).unwrap(), GAMES);
    assert_eq!(annotated_moves(&sandbox, "in.pgn.*.part"), "e4 e5 d4\n");
}

#[test]
fn a_killed_run_leaves_its_finished_games_beside_the_output() {
    let (sandbox, _) = stopped_by(Signal::KILL, "out.pgn");
    assert_eq!(annotated_moves(&sandbox, "out.pgn.*.part"), "e4 e5 d4\n");
}
