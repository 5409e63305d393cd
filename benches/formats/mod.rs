//! ChessBase's files and tables of puzzles, each beside the same games as PGN.

#[path = "../../tests/binary/chessbase/writer.rs"]
mod writer;

use std::fs;
use std::path::Path;

use crate::common::{output, race, row, tura};
use crate::files::{peak_megabytes, ratio};
use crate::{ROUNDS, count, silent};

fn beside(path: &str, name: &str) -> String {
    Path::new(path).with_file_name(name).display().to_string()
}

/// Writes so many copies of the games as a database, and gives its path.
fn base_of(path: &str, copies: usize) -> String {
    // The writer takes no broken game, and tura fails once it has written the others.
    let sound = tura(&["convert", path]).output().expect("tura starts").stdout;
    let base = beside(path, "a.cbh");
    writer::Base::of(&sound.repeat(copies)).store(base.as_ref());
    base
}

pub fn chessbase(games: &str, path: &str) {
    let (base, export) = (base_of(path, 1), beside(path, "export.pgn"));
    output(&mut tura(&["convert", &base, "-o", &export, "--overwrite"]));
    let works: [&[&str]; 4] = [
        &["find", "mate", "--count", "--threads", "1"],
        &["find", "mate", "--count", "--threads", "2"],
        &["check", "--threads", "1"],
        &["convert", "--threads", "1"],
    ];
    for work in works {
        assert!(output(tura(work).arg(&base)) == output(tura(work).arg(&export)));
        let run = |path| silent(tura(work).arg(path));
        let [(theirs, _), (ours, _)] = race(ROUNDS, [&|| run(&export), &|| run(&base)]);
        row(&format!("{}, {games}", work.join(" ")), theirs, "");
        ratio("the same of ChessBase's files", ours, theirs);
    }
}

pub fn memory(path: &str) {
    let peak =
        |copies| peak_megabytes(&mut tura(&["find", "mate", &base_of(path, copies), "--count"]));
    if let (Some(once), Some(ten_times)) = (peak(1), peak(10)) {
        println!("peak memory: {once:.1} MB, and {ten_times:.1} MB on ten times the games");
    }
}

/// Each row is four moves from the middle of a game.
pub fn puzzles(path: &str) {
    const ROWS: usize = 5_000_000;
    let moves = r#"text(uci, " ", next(uci), " ", next(next(uci)), " ", next(next(next(uci))))"#;
    let columns = format!("previous(fen), {moves}");
    let found =
        output(&mut tura(&["table", &columns, path, "--where", "ply == 41 and length > 45"]));
    let rest = "1500,80,90,4000,crushing middlegame short,https://lichess.org/abcdefgh#41,";
    let rows = found.lines().cycle().take(ROWS).enumerate();
    let rows = rows.map(|(id, row)| format!("{id:05x},{},{rest}\n", row.replace('\t', ",")));
    let [table, pgn] = ["puzzles.csv", "puzzles.pgn"].map(|name| beside(path, name));
    fs::write(&table, rows.collect::<String>()).expect("the table can be written");
    output(&mut tura(&["convert", &table, "-o", &pgn]));
    let condition = "@Themes contains \"short\" and ply == 2 and check";
    let [theirs, one, two] = race(
        3,
        [&|| count(condition, &pgn, "1"), &|| count(condition, &table, "1"), &|| {
            count(condition, &table, "2")
        }],
    );
    assert_eq!([&one.1, &two.1], [&theirs.1; 2]);
    row(&format!("{ROWS} puzzles as PGN, one thread"), theirs.0, "");
    ratio("as a table, one thread", one.0, theirs.0);
    ratio("as a table, two threads", two.0, theirs.0);
}
