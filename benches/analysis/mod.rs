//! `annotate` beside Stockfish alone, and `wdl` beside a count of the men. They need `stockfish` on
//! the PATH, and a folder of tables in `TURA_SYZYGY`.

use std::fs::File;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::common::{output, race, row, tura};
use crate::files::{ratio, read, store};

const GAMES: &str = "4";
const DEPTH: &str = "10";

pub fn annotating(all_games: &str, folder: &TempDir) {
    if Command::new("stockfish").stdin(Stdio::null()).output().is_err() {
        return println!("left out: annotate, since stockfish is not on the PATH");
    }
    let first =
        output(&mut tura(&["find", "true", all_games, "--limit", GAMES, "--format", "pgn"]));
    let games = &store(folder, "to-annotate.pgn", first.as_bytes());
    let commands = &store(folder, "commands", engine_commands(games, folder).as_bytes());
    let alone = || output(Command::new("stockfish").stdin(File::open(commands).expect("it opens")));
    let annotate = |threads| {
        output(tura(&["annotate", games, "--engine", "stockfish"]).args([
            "--depth",
            DEPTH,
            "--threads",
            threads,
        ]))
    };
    let [(engine, _), (one, by_one), (two, by_two)] =
        race(11, [&alone, &|| annotate("1"), &|| annotate("2")]);
    assert_eq!(by_one, by_two);
    row("Stockfish alone, with the same commands", engine, "");
    ratio("annotate on one thread", one, engine);
    ratio("annotate on two threads, beside one", two, one);
}

/// Just what tura tells the engine. Stockfish finishes a search before it heeds `ucinewgame`, so with
/// that after each, all can be sent at once.
fn engine_commands(games: &str, folder: &TempDir) -> String {
    let log = store(folder, "log", b"");
    let logging = ["-c", "tee \"$0\" | stockfish", &log].map(|word| format!("--engine-arg={word}"));
    output(
        tura(&["annotate", games, "--depth", DEPTH, "--threads", "1", "--engine", "sh"])
            .args(logging),
    );
    let sent = String::from_utf8(read(&log)).expect("the commands are text");
    let command = |line: &str| match line.split(' ').next() {
        Some("ucinewgame" | "quit") => String::new(),
        Some("go") => format!("{line}\nucinewgame\n"),
        _ => format!("{line}\n"),
    };
    sent.lines().map(command).collect()
}

pub fn tablebases(games: &str) {
    let Ok(tables) = std::env::var("TURA_SYZYGY") else {
        return println!("left out: wdl, since TURA_SYZYGY names no folder");
    };
    let count = |condition: &str| {
        let mut find = tura(&["find", condition, games, "--all", "--count", "--threads", "1"]);
        output(find.args(["--tablebase", &tables]))
    };
    let [(men, _), (wdl, found)] =
        race(25, [&|| count("count(occupied) <= 4"), &|| count("wdl >= -2")]);
    row("counting the men at every ply", men, "");
    ratio(&format!("wdl at every ply, {found} of them in the tables"), wdl, men);
}
