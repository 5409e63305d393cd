//! A search gives the same answers however it is run, and the same as the session's own board.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::Session;
use crate::fuzzing::seeds;
use crate::interrupt::Interrupt;
use crate::ops::{self, Column, Request, Select};
use crate::pgn::ReadOptions;
use crate::pgn::testing::random_file;
use crate::pipeline::Workers;
use crate::query::{Environment, Names, Sourced, Value};
use crate::source::Source;
use crate::store::{Collection, GameNumber, Scan};
use crate::syntax::parse_expression;

/// Forms of each type, with `$C` for a condition, `$S` for squares and `$N` for a number. The first
/// list of each has no gaps.
const CONDITIONS: [&str; 2] = [
    r#"check; mate; stalemate; capture; castling; promotion; last; white_to_move; Nf3; pe5; Kg1;
       played e4; @Result == "1-0"; @WhiteElo > 2400; @White contains "Ann"; forks; mate_in(1);
       (last and pgn contains "below")"#,
    "($C and $C); ($C and $C); ($C or $C); (not $C); ($C then $C); either($C); later($C);
     earlier($C); previous($C); next($C); ($N > $N); ($N == $N); (count($S) > 0); (any move: $C);
     (any x in $S: attackers(x) & $S & occupied); (if $C: $C else $C)",
];
const SQUARES: [&str; 2] = [
    "K; n; P; white; black; occupied; light & B; to; from; a1..d4 & occupied",
    "($S | $S); ($S & $S); ($S - $S); attacks($S); attackers($S); up($S); previous($S)",
];
const NUMBERS: [&str; 2] = [
    "0; 2; 90; ply; halfmoves; clock; eval; (@WhiteElo + 0); count(moves); repetitions",
    "($N + $N); ($N - $N); count($S); material($S); streak($C); previous($N); next($N)",
];

/// For each kind of gap, its forms without gaps and those with.
pub type Forms = &'static [(char, &'static str, &'static str)];

pub fn fill(form: &str, depth: usize, rng: &mut Rng) -> String {
    const FORMS: Forms = &[
        ('C', CONDITIONS[0], CONDITIONS[1]),
        ('S', SQUARES[0], SQUARES[1]),
        ('N', NUMBERS[0], NUMBERS[1]),
    ];
    fill_from(FORMS, form, depth, rng)
}

/// Fills each gap of a form with a random expression of the gap's kind.
pub fn fill_from(all: Forms, form: &str, depth: usize, rng: &mut Rng) -> String {
    let mut parts = form.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (kind, rest) = part.split_at(1);
        let &(_, leaves, branches) =
            all.iter().find(|(letter, ..)| kind.starts_with(*letter)).unwrap();
        let forms = if depth == 0 || rng.u8(..4) == 0 { leaves } else { branches };
        let form = rng.choice(forms.split(';').collect::<Vec<_>>()).unwrap().trim();
        text += &format!("({}){rest}", fill_from(all, form, depth.saturating_sub(1), rng));
    }
    text
}

pub fn workers(threads: usize) -> Workers {
    Workers::new(NonZeroUsize::new(threads).unwrap(), &Interrupt::default())
}

fn streamed(paths: &[PathBuf]) -> Collection {
    Collection::streamed(paths, ReadOptions::default()).unwrap()
}

fn opened(paths: &[PathBuf], budget: usize) -> Collection {
    let collection = streamed(paths);
    collection.open(budget, &workers(2), &mut Vec::new()).unwrap();
    collection
}

type Matches = Vec<(GameNumber, usize, Vec<Value>)>;

fn search(condition: &str, column: &str, collection: &Collection, threads: usize) -> Matches {
    let names = Names::default();
    let environment = Environment::of_names(&names);
    let sourced =
        |text| Sourced { expr: parse_expression(text).unwrap(), source: Source::new("test", text) };
    let request = Request {
        select: Select::All,
        columns: vec![Column { value: sourced(column), alias: None }],
        conditions: vec![("find", sourced(condition))],
        ..Request::default()
    };
    let search = request.listing(environment).expect(condition);
    let scan = Scan { collection, workers: &workers(threads) };
    let mut matches = Vec::new();
    ops::find(&search, scan, &mut Vec::new(), |_, row| {
        matches.push((row.number, row.hit.ply, row.hit.columns));
        Ok(())
    })
    .unwrap();
    matches
}

/// Loads each game, and asks at each ply.
fn ask_the_board(condition: &str, column: &str, path: &Path, games: usize) -> Matches {
    let mut session = Session::new();
    session
        .run(&format!("def holds = if {condition}: true else false; def column = {column}"))
        .unwrap();
    let mut matches = Vec::new();
    for in_file in 1..=games {
        session.run(&format!("load {path:?} {in_file}")).unwrap();
        for ply in 0..=session.state.editor.ply() {
            let mut values = session.run(&format!("goto {ply}; print holds, column")).unwrap();
            if values.remove(0) == Value::Truth(true) {
                matches.push((GameNumber { file: 0, in_file }, ply, values));
            }
        }
    }
    matches
}

#[test]
fn fuzz_random_queries_streamed_opened_and_on_the_board() {
    const GAMES: usize = 4;
    let folder = tempfile::tempdir().unwrap();
    let paths = [folder.path().join("games.pgn")];
    seeds::repeat(120, |rng| {
        std::fs::write(&paths[0], random_file(rng, GAMES, 0)).unwrap();
        let condition = fill("$C", 3, rng);
        let column = fill(rng.choice(["$C", "$S", "$N"]).unwrap(), 2, rng);
        let expected = ask_the_board(&condition, &column, &paths[0], GAMES);
        for collection in [streamed(&paths), opened(&paths, usize::MAX)] {
            assert_eq!(
                search(&condition, &column, &collection, 1),
                expected,
                "{condition}\n{column}"
            );
        }
    });
}

#[test]
fn damaged_files_give_the_same_matches_streamed_or_opened_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(7);
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.pgn", "b.pgn"].map(|name| folder.path().join(name));
    for (path, games) in paths.iter().zip([100, 900]) {
        std::fs::write(path, random_file(&mut rng, games, games / 10)).unwrap();
    }
    let collections = [streamed(&paths), opened(&paths, usize::MAX), opened(&paths, 150_000)];
    let left_streamed = |collection: &Collection| {
        collection.files().iter().filter(|file| !file.is_opened()).count()
    };
    assert_eq!(collections.each_ref().map(left_streamed), [2, 0, 1]);
    for condition in [
        "mate or stalemate",
        "Nf3 and pe5",
        "@WhiteElo > 2500 and check",
        "either(@Result == \"1-0\" and promotion)",
        "clock == 90 or eval < 0",
        "last and pgn contains \"below\"",
    ] {
        // Put this way, no ply and no game can be ruled out unasked.
        let expected =
            search(&format!("false or ({condition}) or ply < 0"), "fen", &collections[0], 1);
        assert!(expected.iter().any(|(game, ..)| game.file == 1), "{condition} finds something");
        for collection in &collections {
            for threads in [1, 3] {
                let matches = search(condition, "fen", collection, threads);
                assert!(matches == expected, "{condition} on {threads} threads");
            }
        }
    }
}
