//! Reading games, beside pgn-reader with shakmaty and beside pgn-extract:
//! `cargo bench --bench search -- [GAMES.pgn [WITH-CLOCKS.pgn [ANNOTATED.pgn [ANALYSED.pgn]]]] [--only=SECTION]`,
//! where a section is `reading`, `writing`, `tables`, `patterns`, `rewriting`, `formats`, `puzzles` or `analysis`.
//! Without files it makes seeded games. A small file is repeated, to be long enough to time.

mod analysis;
mod common;
mod files;
mod formats;
mod games;
mod patterns;
mod peer;

use std::process::{Command, Stdio};

use common::{output, race, row, run_sections, tura};
use files::{arguments, multiple, peak_megabytes, ratio, read, store};
use games::{Annotation, BLEMISHES};
use tempfile::TempDir;

const ROUNDS: usize = 25;
const LEAST_BYTES: usize = 27_000_000;

fn main() {
    let given = arguments();
    let folder = tempfile::tempdir().expect("a temporary folder");
    let games = |index: usize, annotation| {
        let bytes = given.get(index).map_or_else(|| games::seeded(annotation), |path| read(path));
        let times = LEAST_BYTES.div_ceil(bytes.len());
        store(&folder, &format!("{index}.pgn"), &[&bytes[..], b"\n"].concat().repeat(times))
    };
    let plain = &games(0, Annotation::None);
    let sections: [(&str, &dyn Fn()); 8] = [
        ("reading", &|| {
            searches(plain);
            positions(plain, &folder);
            first_scan("plain games", plain, &folder);
            let with_clocks = &games(1, Annotation::Clocks);
            first_scan("games with clocks", with_clocks, &folder);
            time_spent(with_clocks);
            first_scan("analysed games", &games(3, Annotation::Variations), &folder);
            check(&games(2, Annotation::Variations));
            blemishes(plain, &folder);
        }),
        ("writing", &|| {
            pgn_extract(plain);
            memory(plain, &folder);
        }),
        ("tables", &|| tables(plain)),
        ("patterns", &|| patterns(plain)),
        ("rewriting", &|| {
            duplicates(plain);
            merging(plain);
        }),
        ("formats", &|| {
            formats::chessbase("plain games", plain);
            formats::chessbase("annotated games", &games(2, Annotation::Variations));
            formats::memory(plain);
        }),
        ("puzzles", &|| formats::puzzles(plain)),
        ("analysis", &|| {
            analysis::annotating(plain, &folder);
            analysis::tablebases(plain);
        }),
    ];
    run_sections(&sections);
}

fn count(condition: &str, path: &str, threads: &str) -> String {
    output(&mut tura(&["find", condition, path, "--count", "--threads", threads]))
}

fn searches(path: &str) {
    let script = |searches: &str| {
        output(&mut tura(&["--threads", "1", "-e", &format!("open {path:?}; {searches}")]))
    };
    let [(theirs, mates), one, two, (tags, _), listed, opened, (twice, _)] = race(
        ROUNDS,
        [
            &|| peer::mates(path),
            &|| count("mate", path, "1"),
            &|| count("mate", path, "2"),
            &|| count("@White == \"nobody\" and mate", path, "1"),
            &|| output(&mut tura(&["find", "mate", path, "--threads", "1"])),
            &|| script("find mate"),
            &|| script("find mate; find mate"),
        ],
    );
    assert_eq!([&one.1, &two.1], [&mates; 2]);
    row("pgn-reader with shakmaty", theirs, &format!("{mates} mates"));
    ratio("find mate --count, one thread", one.0, theirs);
    ratio("find mate --count, two threads", two.0, theirs);
    ratio("a query that fails on tags alone, one thread", tags, theirs);
    assert_eq!(listed.1.lines().count(), opened.1.lines().count());
    row("find mate, listed", listed.0, "");
    multiple("open, and that find", opened.0, listed.0);
    multiple("open, and that find twice", twice, listed.0);
}

fn positions(path: &str, folder: &TempDir) {
    const LINES: usize = 300_000;
    let fens = output(&mut tura(&["table", "fen", path, "--all", "--where", "ply % 10 == 9"]));
    let fens: Vec<_> = fens.lines().cycle().take(LINES).collect();
    let fens = &store(folder, "positions.fen", fens.join("\n").as_bytes());
    let [(scan, _), (time, _)] =
        race(ROUNDS, [&|| count("mate", path, "1"), &|| count("mate", fens, "1")]);
    row("find mate --count", scan, "");
    multiple(&format!("the same of {LINES} FENs"), time, scan);
}

fn tables(path: &str) {
    let run = |work: &[&str]| silent(tura(work).args([path, "--threads", "1"]));
    let works: [&[&str]; 3] =
        [&["tally", "eco"], &["stats", "player"], &["table", "fen, next(uci)", "--all"]];
    let [(unit, _), times @ ..] = race(
        ROUNDS,
        [&|| count("mate", path, "1"), &|| run(works[0]), &|| run(works[1]), &|| run(works[2])],
    );
    row("find mate --count", unit, "");
    for (work, (time, _)) in works.iter().zip(times) {
        multiple(&work.join(" "), time, unit);
    }
}

fn patterns(path: &str) {
    const SLOW_ROUNDS: usize = 5;
    let every = |condition: &str| {
        output(&mut tura(&["find", condition, path, "--all", "--count", "--threads", "1"]))
    };
    let beside = |condition: &str, by_hand: &dyn Fn() -> String| {
        let [(theirs, positions), ours] = race(SLOW_ROUNDS, [by_hand, &|| every(condition)]);
        assert_eq!(ours.1, positions, "{condition}");
        row(&format!("by hand: {condition}"), theirs, &format!("{positions} positions"));
        ratio(condition, ours.0, theirs);
    };
    beside("hanging", &|| peer::positions(path, patterns::has_hanging));
    beside("forks", &|| peer::positions(path, patterns::has_fork));
    beside("any move: mate", &|| peer::positions(path, patterns::can_mate));
    beside("count(which move: check) >= 8", &|| peer::positions(path, patterns::has_eight_checks));

    let [cheap_first, cheap_last, (text, _)] = race(
        ROUNDS,
        [&|| every("ply == 20 and forks"), &|| every("forks and ply == 20"), &|| {
            every("pgn contains \"x\"")
        }],
    );
    assert_eq!(cheap_first.1, cheap_last.1);
    row("ply == 20 and forks", cheap_first.0, "");
    ratio("forks and ply == 20", cheap_last.0, cheap_first.0);
    row("pgn contains \"x\"", text, "");
}

/// In the shorter file, starting the process is up to a tenth of the time.
fn first_scan(games: &str, path: &str, folder: &TempDir) {
    let long = &store(folder, "long.pgn", &read(path).repeat(10));
    for (path, length) in [(path, ""), (long, ", ten times over")] {
        let [(theirs, mates), ours] =
            race(ROUNDS, [&|| peer::mates(path), &|| count("mate", path, "1")]);
        assert_eq!(ours.1, mates);
        row(&format!("pgn-reader, {games}{length}"), theirs, &format!("{mates} mates"));
        ratio("find mate --count, one thread", ours.0, theirs);
    }
}

fn time_spent(path: &str) {
    let tally = || output(&mut tura(&["tally", "mean(spent)", path, "--all", "--threads", "1"]));
    let [(scan, _), (time, _)] = race(ROUNDS, [&|| count("mate", path, "1"), &tally]);
    multiple("tally 'mean(spent)' --all, beside that find", time, scan);
}

fn check(path: &str) {
    let check = |threads| output(&mut tura(&["check", path, "--threads", threads]));
    let peer = || format!("{} games, no faults", peer::sound_games(path));
    let [(theirs, verdict), one, two] = race(ROUNDS, [&peer, &|| check("1"), &|| check("2")]);
    assert_eq!([&one.1, &two.1], [&verdict; 2]);
    row("pgn-reader with shakmaty, playing every variation", theirs, &verdict);
    ratio("check, one thread", one.0, theirs);
    ratio("check, two threads", two.0, theirs);
}

fn blemishes(clean: &str, folder: &TempDir) {
    for (name, pattern, replacement) in BLEMISHES {
        let path =
            &store(folder, "untidy.pgn", &games::blemished(&read(clean), pattern, replacement));
        let [(clean_time, mates), untidy] =
            race(ROUNDS, [&|| count("mate", clean, "1"), &|| count("mate", path, "1")]);
        assert_eq!(untidy.1, mates);
        let remark = format!("{:.2} times the clean file's", untidy.0.div_duration_f64(clean_time));
        row(&format!("find mate --count, {name}"), untidy.0, &remark);
    }
}

fn find_pgn_extract() -> Option<&'static str> {
    let is_installed = |name: &&str| Command::new(name).arg("--version").output().is_ok();
    let name = ["pgn-extract", "/usr/games/pgn-extract"].into_iter().find(is_installed);
    if name.is_none() {
        println!("left out: convert beside pgn-extract, which is not installed");
    }
    name
}

fn silent(command: &mut Command) -> String {
    output(command.stdout(Stdio::null()))
}

fn pgn_extract(path: &str) {
    let Some(name) = find_pgn_extract() else { return };
    let [(mates, _), (theirs, _), (one, _), (two, _)] = race(
        5,
        [
            &|| silent(Command::new(name).args(["-s", "--checkmate", path])),
            &|| silent(Command::new(name).args(["-s", path])),
            &|| silent(&mut tura(&["convert", path, "--threads", "1"])),
            &|| silent(&mut tura(&["convert", path, "--threads", "2"])),
        ],
    );
    row("pgn-extract -s --checkmate", mates, "");
    row("pgn-extract -s", theirs, "");
    ratio("convert, one thread", one, theirs);
    ratio("convert, two threads", two, theirs);
}

fn duplicates(path: &str) {
    let Some(name) = find_pgn_extract() else { return };
    let theirs = || {
        let mut command = Command::new(name);
        command.args(["-s", "-D", path]);
        command
    };
    let by_names = || tura(&["convert", path, "--threads", "1", "--unique"]);
    let by_moves = || tura(&["convert", path, "--threads", "1", "--unique-by", "true"]);
    let kept = |mut command: Command| output(&mut command).matches("[Event ").count();
    let [(their_time, _), (names_time, _), (moves_time, _)] = race(
        9,
        [&|| silent(&mut theirs()), &|| silent(&mut by_names()), &|| silent(&mut by_moves())],
    );
    row("pgn-extract -s -D", their_time, &format!("{} games kept", kept(theirs())));
    ratio(&format!("convert --unique: {} kept", kept(by_names())), names_time, their_time);
    ratio(&format!("convert --unique-by true: {} kept", kept(by_moves())), moves_time, their_time);
}

fn merging(path: &str) {
    let merge = || silent(&mut tura(&["merge", path, "--plies", "20", "--threads", "1"]));
    let [(unit, _), (time, _)] = race(ROUNDS, [&|| count("mate", path, "1"), &merge]);
    row("find mate --count", unit, "");
    multiple("merge --plies 20", time, unit);
}

fn memory(path: &str, folder: &TempDir) {
    let tenfold = &store(folder, "tenfold.pgn", &read(path).repeat(10));
    let works: [&[&str]; 4] =
        [&["find", "mate", "--count"], &["check"], &["convert"], &["convert", "--sort", "ply"]];
    for work in works {
        let peak = |path| peak_megabytes(tura(work).args([path, "--threads", "2"]));
        if let (Some(once), Some(ten_times)) = (peak(path), peak(tenfold)) {
            println!(
                "peak memory of {}: {once:.1} MB, and {ten_times:.1} MB on ten times the file",
                work.join(" ")
            );
        }
    }
}
