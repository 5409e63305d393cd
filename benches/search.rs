//! Searching, beside pgn-reader replaying with shakmaty:
//! `cargo bench --bench search -- [GAMES.pgn [GAMES-WITH-CLOCKS.pgn]]`.
//! Without files it makes seeded games. A small file is repeated, to be long enough to time.

mod common;

use std::fmt::Write;
use std::fs::{self, File};
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::time::Duration;

use common::{output, race, row, tura};
use pgn_reader::{RawTag, Reader, SanPlus, Visitor};
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};

const ROUNDS: usize = 9;
const LEAST_BYTES: usize = 30 << 20;
const PLACEMENT: &str = "Nf6 and pa6";
const QUERIES: u32 = 30;

/// Plays each main line with every move checked, and says whether it ends in mate.
struct Mates;

impl Visitor for Mates {
    type Tags = Option<Chess>;
    type Movetext = Chess;
    type Output = bool;

    fn begin_tags(&mut self) -> ControlFlow<bool, Self::Tags> {
        ControlFlow::Continue(None)
    }

    fn tag(&mut self, start: &mut Self::Tags, name: &[u8], value: RawTag<'_>) -> ControlFlow<bool> {
        if name == b"FEN" {
            *start = Fen::from_ascii(value.as_bytes())
                .ok()
                .and_then(|fen| fen.into_position(CastlingMode::Chess960).ok());
        }
        ControlFlow::Continue(())
    }

    fn begin_movetext(&mut self, start: Self::Tags) -> ControlFlow<bool, Chess> {
        ControlFlow::Continue(start.unwrap_or_default())
    }

    fn san(&mut self, position: &mut Chess, written: SanPlus) -> ControlFlow<bool> {
        let Ok(mv) = written.san.to_move(position) else { return ControlFlow::Break(false) };
        position.play_unchecked(mv);
        ControlFlow::Continue(())
    }

    fn end_game(&mut self, position: Chess) -> bool {
        position.is_checkmate()
    }
}

fn peer(path: &str) -> String {
    let mut reader = Reader::new(File::open(path).expect("the games can be read"));
    let games = std::iter::from_fn(|| reader.read_game(&mut Mates).expect("the games can be read"));
    games.filter(|&is_mate| is_mate).count().to_string()
}

fn seeded_games(comment: &str) -> Vec<u8> {
    let (mut rng, mut pgn) = (fastrand::Rng::with_seed(1), String::new());
    for round in 0..10_000 {
        let _ = writeln!(pgn, "[Event \"Seeded\"]\n[Round \"{round}\"]\n[Result \"*\"]\n");
        let mut position = Chess::default();
        for ply in 0..84 {
            let Some(&mv) = rng.choice(&position.legal_moves()) else { break };
            let number = if ply % 2 == 0 { format!("{}. ", ply / 2 + 1) } else { String::new() };
            let _ = write!(
                pgn,
                "{number}{} {comment}",
                SanPlus::from_move_and_play_unchecked(&mut position, mv)
            );
        }
        pgn += "*\n\n";
    }
    pgn.into_bytes()
}

/// From the kernel's high-water mark, so only on Linux.
fn peak_megabytes(command: &mut Command) -> Option<f64> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let mut peak = None;
    while child.try_wait().ok()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok()
        });
        peak = kilobytes.or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    Some(peak? / 1e3)
}

fn main() {
    let given: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let folder = tempfile::tempdir().expect("a temporary folder");
    let store = |name: &str, bytes: &[u8], times: usize| {
        let path = folder.path().join(name);
        fs::write(&path, [bytes, b"\n"].concat().repeat(times)).expect("the games can be written");
        path.to_str().expect("the path is UTF-8").to_owned()
    };
    let games = |index: usize, comment| {
        let bytes = given.get(index).map_or_else(
            || seeded_games(comment),
            |path| fs::read(path).expect("the games can be read"),
        );
        store(&format!("{index}.pgn"), &bytes, LEAST_BYTES.div_ceil(bytes.len()))
    };
    let (plain, clocked) = (&games(0, ""), &games(1, "{ [%clk 0:03:00] } "));
    let find = |condition, path, threads| {
        tura(&["find", condition, path, "--count", "--threads", threads])
    };
    let opened = |queries: u32| {
        let program = format!(
            "open {plain:?}; {}",
            format!("tally true where {PLACEMENT};").repeat(queries as usize)
        );
        output(&mut tura(&["--threads", "1", "-e", &program]))
    };
    let ratio = |work: &str, ours: Duration, theirs: Duration| {
        row(work, ours, &format!("{:.2} times the peer", theirs.div_duration_f64(ours)))
    };

    let [(theirs, mates), one, two, (tags, _), (opening, _), (querying, _)] = race(
        ROUNDS,
        [
            &|| peer(plain),
            &|| output(&mut find("mate", plain, "1")),
            &|| output(&mut find("mate", plain, "2")),
            &|| output(&mut find("@White == \"nobody\" and mate", plain, "1")),
            &|| opened(0),
            &|| opened(QUERIES),
        ],
    );
    assert_eq!([&one.1, &two.1], [&mates; 2]);
    row("pgn-reader with shakmaty", theirs, &format!("{mates} mates"));
    ratio("find mate --count, one thread", one.0, theirs);
    ratio("find mate --count, two threads", two.0, theirs);
    ratio("a query that fails on tags alone, one thread", tags, theirs);
    ratio("open, one thread", opening, theirs);
    ratio(
        &format!("{PLACEMENT} on the opened file, one thread"),
        querying.saturating_sub(opening) / QUERIES,
        theirs,
    );

    let [(theirs, mates), ours] =
        race(ROUNDS, [&|| peer(clocked), &|| output(&mut find("mate", clocked, "1"))]);
    assert_eq!(ours.1, mates);
    row("pgn-reader with shakmaty, games with clocks", theirs, &format!("{mates} mates"));
    ratio("find mate --count, games with clocks, one thread", ours.0, theirs);

    let installed = ["pgn-extract", "/usr/games/pgn-extract"]
        .into_iter()
        .find(|name| Command::new(name).arg("--version").output().is_ok());
    if let Some(name) = installed {
        let [(time, _)] =
            race(3, [&|| output(Command::new(name).args(["--quiet", "--checkmate", plain]))]);
        row("pgn-extract --checkmate", time, "");
    }
    let tenfold = &store("tenfold.pgn", &fs::read(plain).expect("the games can be read"), 10);
    for (size, path) in [("the file", plain), ("ten times the file", tenfold)] {
        if let Some(peak) = peak_megabytes(&mut find("mate", path, "2")) {
            println!("peak memory of find on {size}, two threads: {peak:.1} MB");
        }
    }
}
