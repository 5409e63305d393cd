//! The index, beside Scid and beside pgn-reader with shakmaty:
//! `cargo bench --bench index -- [GAMES.pgn [OPENINGS [PLAYER]]] [--only=once|twenty|memory]`.
//! Each line of OPENINGS holds moves. Without files it makes seeded games.

#[expect(dead_code, reason = "Scid is timed by its own clock, so there is no `race`")]
mod common;
mod files;
#[expect(dead_code, reason = "the other benchmark of searches uses the rest")]
mod games;
#[expect(dead_code, reason = "the other benchmark of searches uses the rest")]
mod peer;
mod scid;

use std::fs;
use std::process::Stdio;

use common::{Lap, medians, output, row, run_sections, timed, tura};
use files::{arguments, multiple, peak_megabytes, ratio, read, store};
use scid::Base;

const ROUNDS: usize = 7;
const BUILDING_ROUNDS: usize = 3;
const ROOK_ENDINGS: [&str; 4] = ["KRPvKR", "KRPPvKR", "KRPPPvKR", "KRPPPPvKR"];
/// The index can rule out no game for these, so every position is played and asked.
const UNFILTERED: [&str; 3] = ["halfmoves >= 100", "double_check", "repetitions >= 3"];

fn main() {
    let given = arguments();
    let folder = tempfile::tempdir().expect("a temporary folder");
    let games =
        given.first().map_or_else(|| games::seeded(games::Annotation::None), |path| read(path));
    let openings = given.get(1).map_or_else(|| b"e4\nd4 d5\nNf3 Nf6\n".into(), |path| read(path));
    let openings = &store(&folder, "openings.txt", &openings);
    let player = given.get(2).map_or("?", String::as_str);
    let repeated = |times| store(&folder, "games.pgn", &[&games[..], b"\n"].concat().repeat(times));
    let speed = |times| {
        let path = &repeated(times);
        println!("The games {times} times over");
        beside_scid(path, openings);
        beside_pgn_reader(path, player);
        looking_ahead(path);
    };
    run_sections(&[
        ("once", &|| speed(1)),
        ("twenty", &|| speed(20)),
        ("memory", &|| [20, 200].into_iter().for_each(|times| memory(&repeated(times)))),
    ]);
}

fn duel(rounds: usize, round: impl Fn() -> [Lap; 2]) -> [Lap; 2] {
    medians(rounds, || round().into()).try_into().expect("a lap for each")
}

fn index_of(path: &str) -> String {
    format!("{path}.tix")
}

fn remove_index(path: &str) {
    if fs::exists(index_of(path)).expect("the folder can be read") {
        fs::remove_file(index_of(path)).expect("the index can be removed");
    }
}

fn index_bytes(path: &str) -> u64 {
    fs::metadata(index_of(path)).expect("the index is there").len()
}

fn build(path: &str) -> String {
    remove_index(path);
    output(&mut tura(&["index", path, "--threads", "1"]))
}

fn count(condition: &str, path: &str) -> String {
    output(&mut tura(&["find", condition, path, "--count", "--threads", "1"]))
}

/// What statements print, once the file is open.
fn session(path: &str, statements: impl Iterator<Item = String>) -> String {
    let script = format!("open {path:?}\n{}", statements.collect::<Vec<_>>().join("\n"));
    output(&mut tura(&["--threads", "1", "-e", &script]))
}

/// The sum of the counts that some tallies of `true` have printed.
fn total(tallies: &str) -> String {
    let counts = tallies.split_whitespace().filter_map(|word| word.parse::<usize>().ok());
    counts.sum::<usize>().to_string()
}

fn beside_scid(path: &str, openings: &str) {
    if !Base::is_installed() {
        build(path);
        return println!("left out: all beside Scid, which is not installed");
    }
    let [(theirs, games), (ours, _)] =
        duel(BUILDING_ROUNDS, || [Base::import(path).1, timed(|| build(path))]);
    row("Scid's import", theirs, &format!("{games} games"));
    ratio("index", ours, theirs);

    let (base, _) = Base::import(path);
    let games: u64 = games.parse().expect("a count");
    println!(
        "bytes a game: Scid {}, the index {}",
        base.bytes() / games,
        index_bytes(path) / games
    );

    let lines = String::from_utf8(read(openings)).expect("the openings are UTF-8");
    let in_each_opening =
        |question| session(path, lines.lines().map(|line| format!("new; {line}; {question}")));
    let [(theirs, games), (ours, _)] =
        duel(ROUNDS, || [base.explore(openings), timed(|| in_each_opening("explore"))]);
    let found = total(&in_each_opening("tally true where here"));
    row("Scid's search and tree, in each opening", theirs, &format!("{games} games; tura {found}"));
    ratio("explore, in each opening", ours, theirs);

    let endings =
        || ROOK_ENDINGS.iter().map(|men| format!("tally true where signature == {men:?}"));
    let [(theirs, games), (ours, tallies)] =
        duel(ROUNDS, || [base.rook_endings(), timed(|| session(path, endings()))]);
    assert_eq!(total(&tallies), games);
    row("Scid's search for four rook endings", theirs, &format!("{games} games"));
    ratio("the four rook endings", ours, theirs);
}

fn beside_pgn_reader(path: &str, player: &str) {
    let by_tag = format!("@White == {player:?} or @Black == {player:?}");
    let by_side = format!("player == {player:?}");
    let list = |condition: &str| {
        output(tura(&["find", condition, path, "--threads", "1"]).stdout(Stdio::null()))
    };
    let filtered = ["Nf6 and pa6", "mate", &by_tag, &by_side];
    let conditions = [&filtered[..], &UNFILTERED].concat();
    let laps = medians(ROUNDS, || {
        let mut laps = vec![timed(|| peer::mates(path))];
        laps.extend(conditions.iter().map(|condition| timed(|| count(condition, path))));
        laps.extend(filtered.map(|condition| timed(|| list(condition))));
        laps
    });
    let ((theirs, mates), laps) = laps.split_first().expect("the peer has a lap");
    let (counted, listed) = laps.split_at(conditions.len());
    assert_eq!(&counted[1].1, mates);
    row("pgn-reader with shakmaty", *theirs, &format!("{mates} mates"));
    for (condition, (ours, games)) in conditions.iter().zip(counted) {
        ratio(&format!("{condition}: {games} counted"), *ours, *theirs);
    }
    for (condition, (ours, _)) in filtered.iter().zip(listed) {
        ratio(&format!("{condition}, listed"), *ours, *theirs);
    }
}

fn looking_ahead(path: &str) {
    let round = || ["ply < 0", "later(ply < 0)"].map(|it| timed(|| count(it, path)));
    let [(unit, _), (time, _)] = duel(ROUNDS, round);
    row("ply < 0", unit, "");
    multiple("later(ply < 0)", time, unit);
}

fn memory(path: &str) {
    remove_index(path);
    let peak = |work: &[&str]| {
        let (time, peak) = timed(|| {
            let peak = peak_megabytes(tura(work).args([path, "--threads", "2"]));
            peak.map_or(String::new(), |peak| format!("{peak:.0} MB at most"))
        });
        row(&format!("{}, two threads", work.join(" ")), time, &peak);
    };
    peak(&["index"]);
    println!("the index: {} MB", index_bytes(path) / 1_000_000);
    // A long build pushes the index out of the system's cache, so only the second finds it there.
    peak(&["find", "mate"]);
    peak(&["find", "mate"]);
    peak(&["find", UNFILTERED[0]]);
    peak(&["explore", "--at", "e4"]);
}
