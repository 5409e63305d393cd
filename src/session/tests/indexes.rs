//! An index changes no answer, no fault that is reported and no error, whatever state it is in.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;
use tempfile::TempDir;

use super::searches::{Forms, fill_from, workers};
use crate::chess::testing::random_play;
use crate::chess::{Game, Move, Notation, PieceCounts, Position, Tags, Timeline};
use crate::chess::{PositionPattern, Stated};
use crate::error::Result;
use crate::fuzzing::seeds;
use crate::ops::{self, Column, Request, Search, Select, Variations};
use crate::pgn::ReadOptions;
use crate::pgn::testing::random_file;
use crate::query::{Environment, Names, Sourced};
use crate::source::Source;
use crate::store::{Collection, Notice, Observer, Scan, update_index};
use crate::syntax::parse_expression;

/// Mostly what a prefilter is derived from. `$M` is men, and `AT` stands for a position of the file.
const FORMS: Forms = &[
    (
        'C',
        r#"mate; stalemate; promotion; enpassant; check; last; capture; here; at("AT"); at("AT");
           position == "AT"; Nf3; pe5; Kg1; Qa4; played e4; played Nf3; played O-O; played a8;
           played e1g1; played b1=Q; played Qh5+; not Q; not queens; signature == "KvK";
           signature == "SIGNATURE"; @Result == "1-0"; @WhiteElo > 2400; @White contains "an";
           @white == @Black; @FEN contains " w "; @Round == ""; player == "Ann"; won; rating < 2400;
           side == "black"; @White == "Ann"; clock == 90; note contains "good"; not mainline;
           1 / count(Q) > 0; 1 / (@WhiteElo % 7) > 0; any branch: check; pgn contains "below";
           game_number % 3 == 1; sample(0.4); phase == "endgame"; length < 9; moved; captured == "p";
           @Date == 2019; @WhiteElo == none; @WhiteElo / 7 > 340.5"#,
        "$C and $C; $C and $C; $C or $C; not $C; $C then $C; either($C); flipped($C); later($C);
         earlier($C); previous($C); next($C); mirrored($C); sideways($C); let x = to: $C; $M; not $M;
         $N == $N; $N != $N; $N < $N; $N >= $N; $M in $M; any x in $M: $C; every x in $M: $C;
         any move: $C; final($C)",
    ),
    (
        'M',
        "Q; r; P; n; white; black; pawns; rooks; occupied; N & a1..h4; B & light; P & rank(a7); to & kings",
        "$M | $M; $M & $M; $M - $M; $M & c3..f6; $M - dark; either($M); flipped($M); previous($M)",
    ),
    ('N', "0; 1; 2; 8; 30", "count($M); count($M); material($M); $N + $N; $N - $N; -$N"),
];

/// Games that share their openings, as real ones do, some of them with null moves and odd tags.
fn club_games(rng: &mut Rng, count: usize) -> (String, Vec<Position>) {
    let mut text = String::new();
    let mut positions = Vec::new();
    for _ in 0..count {
        let mut line = Timeline::new(Position::START);
        for _ in 0..rng.usize(..9) {
            let moves = line.last().legal_moves();
            let may_pass = !line.last().is_check() && rng.u8(..30) == 0;
            line.play(if may_pass {
                Move::NULL
            } else {
                moves[rng.usize(..2) * (moves.len() / 2)]
            });
        }
        let plies = rng.choice([0, 10, 40, 300]).unwrap();
        line.play_all(random_play(rng, *line.last(), plies).moves().iter().copied());
        let ply = rng.usize(..line.positions().len());
        positions.extend([ply, ply.min(4)].map(|ply| line.positions()[ply]));
        let mut tags = Tags::default();
        tags.add(rng.choice(["White", "Black"]).unwrap(), rng.choice(["Ann", "Dan"]).unwrap());
        tags.add(rng.choice(["WhiteElo", "BlackElo", "whiteelo"]).unwrap(), "2500");
        let game = Game::of_moves(Position::START, line.moves().iter().copied()).with_tags(tags);
        let _ = write!(text, "{}\n\n", game.pgn(Notation::SAN));
    }
    (text, positions)
}

/// A file that was indexed each time it grew, so that its index has several blocks.
struct Sample {
    _folder: TempDir,
    path: PathBuf,
    positions: Vec<Position>,
}

impl Sample {
    fn new(rng: &mut Rng, games: usize) -> Self {
        let (club, positions) = club_games(rng, games);
        let changes = rng.usize(..games / 2);
        let bytes = [club.into_bytes(), random_file(rng, games, changes)].concat();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn");
        for length in [rng.usize(..bytes.len()), bytes.len()] {
            fs::write(&path, &bytes[..length]).unwrap();
            // The first part may be too short to hold a game.
            let outcome =
                update_index(&path, &ReadOptions::default(), &workers(2), &mut Vec::new());
            assert!(outcome.is_ok() || length < bytes.len());
        }
        Self { _folder: folder, path, positions }
    }

    fn expression(&self, form: &str, depth: usize, rng: &mut Rng) -> String {
        let position = rng.choice(&self.positions).unwrap();
        let text = fill_from(FORMS, form, depth, rng);
        text.replace("AT\"", &(position.epd() + "\""))
            .replace("SIGNATURE", &PieceCounts::of(position).signature())
    }

    fn streamed(&self) -> Collection {
        Collection::streamed(&[&self.path], ReadOptions::default()).unwrap()
    }

    fn indexed(&self) -> Collection {
        indexed(&self.path)
    }
}

fn indexed(path: &Path) -> Collection {
    Collection::indexed(&[path], ReadOptions::default(), &workers(1).interrupt).unwrap()
}

/// Rows and reports, in the order in which they came.
#[derive(Debug, Default, PartialEq)]
struct Log(Vec<String>);

impl Observer for Log {
    fn notice(&mut self, notice: Notice) -> Result<()> {
        let errors = match notice {
            Notice::BrokenGame(faults) => faults,
            Notice::Warning(warning)
            | Notice::PassedOver(warning)
            | Notice::DoubtfulTag(warning)
            | Notice::LeftOut(warning)
            | Notice::DistrustedIndex(warning) => vec![warning],
            // It comes with a chunk, and a file that has grown is cut into other chunks.
            Notice::CutShort(_) | Notice::Undecodable(_) => Vec::new(),
            Notice::Unindexed(..)
            | Notice::UnsearchedVariations
            | Notice::NoEvaluations
            | Notice::BothSides
            | Notice::Remark(_)
            | Notice::Progress(_)
            | Notice::Annotating { .. } => Vec::new(),
        };
        self.0.extend(errors.iter().map(|error| format!("report {error} {:?}", error.help())));
        Ok(())
    }
}

impl Log {
    fn of(work: impl FnOnce(&mut Self) -> Result<usize>) -> Self {
        let mut log = Self::default();
        let ending = match work(&mut log) {
            Ok(games) => format!("{games} games"),
            Err(error) => format!("error {error}"),
        };
        log.0.push(ending);
        log
    }

    fn of_search(search: &Search, collection: &Collection, threads: usize) -> Self {
        let scan = Scan { collection, workers: &workers(threads) };
        Self::of(|log| {
            ops::find(search, scan, log, |log, row| {
                let hit = &row.hit;
                let tags: Vec<_> = hit.header().pairs().collect();
                let place = (row.address(), hit.variation, hit.ply, hit.sides);
                let seen = (
                    hit.position().fen(),
                    hit.tag("Result"),
                    &hit.columns,
                    hit.text.as_ref().map(|it| &it.bytes),
                );
                log.0.push(format!("row {place:?} {tags:?} {seen:?}"));
                Ok(())
            })
        })
    }

    fn rows(&self) -> Vec<&String> {
        self.0.iter().filter(|line| !line.starts_with("report")).collect()
    }

    fn has_failed(&self) -> bool {
        self.0.last().is_some_and(|ending| ending.starts_with("error"))
    }

    #[track_caller]
    fn assert_same(&self, other: &Self, what: &str) {
        let parting = self.0.iter().zip(&other.0).find(|(one, other)| one != other);
        assert!(self == other, "{what}\n{parting:#?}");
    }
}

fn checked(condition: &str, column: &str, board: Position) -> Search {
    let sourced =
        |text| Sourced { expr: parse_expression(text).unwrap(), source: Source::new("test", text) };
    let request = Request {
        columns: vec![Column { value: sourced(column), alias: None }],
        conditions: vec![("find", sourced(condition))],
        ..Request::default()
    };
    request
        .listing(Environment { board, ..Environment::of_names(&Names::default()) })
        .expect(condition)
}

fn random_options(rng: &mut Rng, position: Position) -> impl Fn(Search) -> Search + use<> {
    let select = if rng.bool() { Select::All } else { Select::One };
    let [variations, has_position, is_thorough, with_text] = [(); 4].map(|()| rng.u8(..6) == 0);
    let stated = *rng.choice(&[Stated::Board, Stated::Turn, Stated::Everything]).unwrap();
    let position = PositionPattern { position, stated };
    move |search| Search {
        select,
        variations: if variations { Variations::On } else { Variations::Off },
        position: has_position.then_some(position),
        is_thorough,
        with_text,
        ..search
    }
}

#[test]
fn fuzz_random_queries_with_an_index_without_one_and_with_no_prefilter() {
    seeds::repeat(12, |rng| {
        let games = rng.choice([20, 60, 200]).unwrap();
        let sample = Sample::new(rng, games);
        let [streamed, indexed] = [sample.streamed(), sample.indexed()];
        let mut reports = [Log::default(), Log::default()];
        let [in_memory, on_disk] = [sample.streamed(), sample.indexed()];
        in_memory.open(usize::MAX, &workers(2), &mut reports[0]).unwrap();
        on_disk.open(0, &workers(2), &mut reports[1]).unwrap();
        reports[0].assert_same(&reports[1], "open");
        let check =
            |collection| Log::of(|log| ops::check(Scan { collection, workers: &workers(1) }, log));
        check(&streamed).assert_same(&check(&indexed), "check");

        for _ in 0..40 {
            let condition = sample.expression("$C", rng.usize(..4), rng);
            let column =
                rng.choice(["0", "ply", "@White", "won", "next(uci)", "eco", "eval"]).unwrap();
            let board = *rng.choice(&sample.positions).unwrap();
            let options = random_options(rng, board);
            let search = options(checked(&condition, column, board));
            let what = format!("{condition}, {column}");

            let expected = Log::of_search(&search, &streamed, 1);
            expected.assert_same(&Log::of_search(&search, &indexed, rng.usize(1..4)), &what);
            for opened in [&in_memory, &on_disk] {
                assert!(
                    Log::of_search(&search, opened, 1).rows() == expected.rows(),
                    "opened: {what}"
                );
            }
            let unfiltered = options(checked(&format!("({condition}) or ply < 0"), column, board));
            assert!(unfiltered.condition.iter().all(|query| query.prefilter().is_anything()));
            let unfiltered = Log::of_search(&unfiltered, &streamed, 1);
            // Asked at more plies, it may meet more errors.
            if !unfiltered.has_failed() {
                assert!(unfiltered.rows() == expected.rows(), "no prefilter: {what}");
            }

            let outer = checked(&sample.expression("$C", 1, rng), "0", board);
            let scan = Scan { collection: &on_disk, workers: &workers(1) };
            if let Ok(within) = ops::filter(&outer, scan, &mut Vec::new()) {
                let search = Search { within: Some(Arc::new(within)), ..search };
                let [one, other] =
                    [&streamed, &on_disk].map(|games| Log::of_search(&search, games, 1));
                assert!(one.rows() == other.rows(), "within a filter: {what}");
            }
        }
    });
}

#[test]
fn fuzz_the_counts_of_an_index_are_those_of_its_games() {
    seeds::repeat(12, |rng| {
        let sample = Sample::new(rng, 300);
        let [streamed, indexed, opened] = [sample.streamed(), sample.indexed(), sample.indexed()];
        opened.open(0, &workers(1), &mut Vec::new()).unwrap();
        for _ in 0..25 {
            let position = PositionPattern::exact(*rng.choice(&sample.positions).unwrap());
            let names = &Names::default();
            let explore =
                ops::Grouping::explore(&Request::default(), position, Environment::of_names(names));
            let explore = explore.unwrap();
            let [expected, by_index, when_opened] =
                [&streamed, &indexed, &opened].map(|collection| {
                    Log::of(|log| {
                        let scan = Scan { collection, workers: &workers(2) };
                        let table = explore.run(Notation::SAN, scan, log)?;
                        log.0.push(format!("{:?}", table.rows));
                        Ok(0)
                    })
                });
            expected.assert_same(&by_index, &position.position.fen());
            assert!(when_opened.rows() == expected.rows(), "{}", position.position.fen());
        }
    });
}

#[test]
fn each_game_loads_alike_by_its_number() {
    let sample = Sample::new(&mut Rng::with_seed(3), 40);
    for number in 1..100 {
        let load = |collection: &Collection| {
            Log::of(|log| {
                let loaded =
                    ops::load(Scan { collection, workers: &workers(1) }, number, log)?.loaded;
                log.0.push(loaded.game.pgn(Notation::SAN));
                Ok(loaded.warnings.len())
            })
        };
        load(&sample.streamed()).assert_same(&load(&sample.indexed()), &number.to_string());
    }
}

#[test]
fn fuzz_an_index_with_bytes_flipped_or_cut_gives_the_answer_or_names_itself() {
    seeds::repeat(2, |rng| {
        let sample = Sample::new(rng, 150);
        let path = sample.path.with_added_extension("tix");
        let sound = fs::read(&path).unwrap();
        let searches =
            ["Nf3 and clock == 90", "count(P) < 5 and player == \"Ann\"", "here", "mate"]
                .map(|condition| checked(condition, "eval", sample.positions[1]));
        let expected =
            searches.each_ref().map(|search| Log::of_search(search, &sample.streamed(), 1));
        let (mut warned, mut failed) = (0, 0);
        for round in 0..200 {
            let mut bytes = sound.clone();
            let at = match round % 8 {
                0 => rng.usize(..20),
                1 => bytes.len() - rng.usize(1..200),
                _ => rng.usize(..bytes.len()),
            };
            match rng.u8(..8) {
                0 => bytes.truncate(at),
                1 => drop(bytes.remove(at)),
                _ => bytes[at] ^= 1 << rng.u8(..8),
            }
            fs::write(&path, bytes).unwrap();
            let which = rng.usize(..searches.len());
            let mut log = Log::of_search(&searches[which], &sample.indexed(), 1);
            let names_index =
                |line: &String| line.contains("the index") && line.contains("games.pgn.tix");
            if names_index(&log.0[0]) && !log.has_failed() {
                log.0.remove(0);
                warned += 1;
            }
            if log.has_failed() {
                assert!(log.0.pop().is_some_and(|error| names_index(&error)));
                assert!(expected[which].0.starts_with(&log.0), "byte {at}");
                failed += 1;
            } else {
                log.assert_same(&expected[which], &format!("byte {at}"));
            }
        }
        assert!(warned > 0 && failed > 0);
        update_index(&sample.path, &ReadOptions::default(), &workers(1), &mut Vec::new()).unwrap();
        Log::of_search(&searches[0], &sample.indexed(), 1).assert_same(&expected[0], "renewed");
    });
}

#[test]
fn a_game_that_fails_a_test_of_tags_has_no_say_in_the_advice() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let game =
        |elo, note| format!("[WhiteElo \"{elo}\"]\n[BlackElo \"2500\"]\n\n1. e4 {note} c5 *\n\n");
    fs::write(&path, game(2000, "{[%eval 0.3]}") + &game(2600, "")).unwrap();
    update_index(&path, &ReadOptions::default(), &workers(1), &mut Vec::new()).unwrap();
    let search = checked("at(\"e4 c5\") and @WhiteElo > @BlackElo", "eval", Position::START);
    let (scan, mut notices) =
        (Scan { collection: &indexed(&path), workers: &workers(1) }, Vec::new());
    assert_eq!(ops::count(&search, scan, &mut notices).unwrap(), 1);
    assert!(notices.iter().any(|notice| matches!(notice, Notice::NoEvaluations)));
}
