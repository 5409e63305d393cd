//! Parquet files, as another reader sees them.

use std::fs::File;

use parquet::file::reader::{FileReader, SerializedFileReader};

use crate::sandbox::Sandbox;
use crate::terminal::Terminal;

/// Each column's name and type, and then each row.
fn read(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let reader = SerializedFileReader::new(File::open(sandbox.path(name)).unwrap()).unwrap();
    let columns = reader.metadata().file_metadata().schema_descr().columns().iter();
    let columns: Vec<_> =
        columns.map(|it| format!("{} {}", it.name(), it.physical_type())).collect();
    let rows = reader.get_row_iter(None).unwrap().map(|row| {
        let cells: Vec<_> = row.unwrap().get_column_iter().map(|it| it.1.to_string()).collect();
        cells.join(" ")
    });
    [columns.join(", ")].into_iter().chain(rows).collect()
}

#[test]
fn columns_have_the_types_of_their_expressions() {
    let sandbox = Sandbox::new();
    let games = b"[White \"=M\xfcller\"]\n[WhiteElo \"2100\"]\n\n1. e4 {[%eval 0.3]} *\n\n[WhiteElo \"0\"]\n\n*\n";
    std::fs::write(sandbox.path("a.pgn"), games).unwrap();
    let columns = "@White, @WhiteElo, eval, (ply + 2) / 3 as third, ply > 0 as moved, to";
    sandbox
        .shell(&format!("tura table '{columns}' a.pgn --where last --format parquet > a.parquet"));
    let types =
        "White BYTE_ARRAY, WhiteElo INT64, eval INT64, third DOUBLE, moved BOOLEAN, to BYTE_ARRAY";
    let rows =
        [r#""=M\xFCller" 2100 30 1.0 true "e4""#, "null null null 0.6666666666666666 false null"];
    assert_eq!(read(&sandbox, "a.parquet"), [types, rows[0], rows[1]]);

    sandbox
        .shell(&format!("tura table '{columns}' a.pgn --where mate --format parquet > a.parquet"));
    assert_eq!(read(&sandbox, "a.parquet"), [types]);
}

#[test]
fn groups_and_matches_are_written_too() {
    let sandbox = Sandbox::new();
    let saves = "stats player, max(@TimeControl) as base limit 1; save table a.parquet; explore limit 1; save table b.parquet";
    sandbox.shell(&format!("tura --notation de -e 'open club.pgn; {saves}'"));
    let standings = read(&sandbox, "a.parquet");
    assert!(standings[0].ends_with("score DOUBLE, performance INT64, base INT64"), "{standings:?}");
    assert_eq!(standings[1], r#""B" 6 4 0 2 4.0 66.66666666666667 1767 600"#);
    assert!(read(&sandbox, "b.parquet")[1].starts_with(r#""e4" 9 "#));

    sandbox.shell(
        "tura find smothered_mate classics.pgn --column checkers --format parquet > c.parquet",
    );
    let matches = read(&sandbox, "c.parquet");
    assert!(matches[1].starts_with(r#""classics.pgn" 9 "Keres, Paul""#), "{matches:?}");
    assert!(matches[1].ends_with(r#" "d6""#), "{matches:?}");
}

#[test]
fn a_long_table_has_every_row_in_order_however_it_is_made() {
    let sandbox = Sandbox::new();
    sandbox.shell("for i in $(seq 200); do cat club.pgn; done > long.pgn");
    let expected = sandbox.shell("tura table 'game_number, ply' long.pgn --all").replace('\t', " ");
    for line in [
        "tura table 'game_number, ply' long.pgn --all --format parquet > a.parquet",
        "tura table 'game_number, ply' long.pgn --all --limit 999999 --format parquet > a.parquet",
        "tura -e 'open long.pgn; table all game_number, ply; save table a.parquet overwrite' > /dev/null",
    ] {
        sandbox.shell(line);
        assert!(read(&sandbox, "a.parquet")[1..].iter().eq(expected.lines()), "{line}");
        let file = SerializedFileReader::new(File::open(sandbox.path("a.parquet")).unwrap());
        assert!(file.unwrap().num_row_groups() > 1, "{line}");
    }
}

#[test]
fn a_terminal_is_not_sent_it() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("sh");
    command.args(["-c", "tura table ply club.pgn --format parquet; exec tura"]);
    let shown = Terminal::start(command).screen().contents();
    assert!(shown.contains("> table.parquet") && !shown.contains("PAR1"), "{shown}");
}
