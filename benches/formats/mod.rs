//! ChessBase's files and tables of puzzles, each beside the same games as PGN.

#[path = "../../tests/binary/chessbase/writer.rs"]
mod writer;

use std::fs;
use std::path::Path;

use crate::common::{output, race, row, tura};
use crate::files::{peak_megabytes, ratio, read};
use crate::{ROUNDS, count, silent};

fn beside(path: &str, name: &str) -> String {
    Path::new(path).with_file_name(name).display().to_string()
}

pub fn chessbase(path: &str) {
    let [base, export, sound] = ["a.cbh", "export.pgn", "sound.pgn"].map(|name| beside(path, name));
    // The writer takes no broken game, and tura fails once it has written the others.
    tura(&["convert", path, "-o", &sound]).output().expect("tura starts");
    writer::Base::of(&read(&sound)).store(base.as_ref());
    output(&mut tura(&["convert", &base, "-o", &export]));
    for threads in ["1", "2"] {
        let [theirs, ours] =
            race(ROUNDS, [&|| count("mate", &export, threads), &|| count("mate", &base, threads)]);
        assert_eq!(ours.1, theirs.1);
        row(&format!("find mate --count, PGN, threads: {threads}"), theirs.0, "");
        ratio("the same of ChessBase's files", ours.0, theirs.0);
    }
    let convert = |path| silent(&mut tura(&["convert", path, "--threads", "1"]));
    let [(theirs, _), (ours, _)] = race(9, [&|| convert(&export), &|| convert(&base)]);
    row("convert, PGN, one thread", theirs, "");
    ratio("the same of ChessBase's files", ours, theirs);
    let tenfold = beside(path, "tenfold.cbh");
    writer::Base::of(&read(&sound).repeat(10)).store(tenfold.as_ref());
    let peak = |path: &str| peak_megabytes(&mut tura(&["find", "mate", path, "--count"]));
    if let (Some(once), Some(ten_times)) = (peak(&base), peak(&tenfold)) {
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
