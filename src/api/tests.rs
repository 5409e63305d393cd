//! The library gives the answers that the language does, and a sandbox holds.

use std::collections::HashSet;
use std::fs;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use crate::{
    Batch, Cell, Color, Column, Database, Error, ErrorKind, Game, Grouping, Interrupt, Match, Node,
    Outcome, Output, Piece, Position, Problem, Progress, Query, QueryBuilder, Results, Role,
    Session, Solution, Value,
};

const CLASSICS: &str = "docs/examples/classics.pgn";
const CLUB: &str = "docs/examples/club.pgn";
const SHORT: Duration = Duration::from_millis(100);

fn kind<T: std::fmt::Debug>(outcome: Result<T, Error>) -> ErrorKind {
    outcome.unwrap_err().kind()
}

fn file_of(name: &str, bytes: impl AsRef<[u8]>) -> (TempDir, Database) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    (folder, Database::open([path]).unwrap())
}

/// What a program prints, as one text.
fn printed(program: &str) -> String {
    Session::new().run(program).unwrap().iter().map(Value::to_string).collect()
}

fn tab_separated<T: ToString>(cells: &[T]) -> String {
    cells.iter().map(T::to_string).collect::<Vec<_>>().join("\t") + "\n"
}

#[test]
fn its_types_can_go_to_other_threads() {
    fn shared<T: Send + Sync>() {}
    fn sent<T: Send>() {}
    shared::<(
        Database,
        Query,
        QueryBuilder,
        Grouping,
        Match,
        Game,
        Position,
        Problem,
        Solution,
        Error,
    )>();
    sent::<(Session, Results<Match>)>();
}

#[test]
fn matches_are_the_rows_of_table_with_and_without_an_index() {
    let (_folder, games) = file_of("club.pgn", fs::read(CLUB).unwrap());
    let query = Query::builder().columns("player, san, fen").condition("check and mine & to");
    let query = query.all().each_side().build().unwrap();
    let expected =
        printed(&format!("open {CLUB:?}; table all player, san, fen where check and mine & to"));
    assert!(expected.lines().count() > 20);
    let rows = |games: &Database| -> String {
        games.find(&query).map(|found| tab_separated(found.unwrap().values())).collect()
    };
    assert_eq!(rows(&games), expected);
    assert_eq!(games.index().unwrap(), 12);
    assert_eq!(rows(&games), expected);
    assert_eq!(rows(&games.with_threads(NonZeroUsize::MIN)), expected);
}

#[test]
fn a_match_leads_to_its_place_in_its_game() {
    let folder = tempfile::tempdir().unwrap();
    let themes = Database::open(["docs/examples/themes.pgn", CLASSICS]).unwrap();
    let packed = Database::create(folder.path().join("all.pgn.zst"), themes.games()).unwrap();
    let every = Query::builder().condition("check or not mainline").all().variations();
    for games in [themes, packed] {
        for query in [every.clone(), every.clone().sort_descending_by("ply")] {
            let matches: Vec<Match> =
                games.find(&query.build().unwrap()).map(Result::unwrap).collect();
            assert!(matches.iter().any(|found| found.variation() > 0));
            for found in matches {
                let game = found.game().unwrap();
                let node = game.node_at(found.variation(), found.ply()).unwrap();
                assert_eq!((node.position(), node.played()), (found.position(), found.played()));
                assert_eq!(game.tag("event"), found.tag("Event").as_deref());
            }
        }
    }
}

#[test]
fn groups_are_the_rows_of_the_commands() {
    let games = Database::open([CLUB]).unwrap();
    let rows = |grouping: Result<Grouping, Error>| -> String {
        games
            .group(&grouping.unwrap())
            .unwrap()
            .rows()
            .iter()
            .map(|row| tab_separated(row))
            .collect()
    };
    let lengths = Query::builder().columns("@Result, mean(ply)").condition("last");
    assert_eq!(
        rows(lengths.tally()),
        printed(&format!("open {CLUB:?}; tally @Result, mean(ply) where last"))
    );
    let players = Query::builder().columns("player").sort_ascending_by("points").limit(2);
    assert_eq!(
        rows(players.stats()),
        printed(&format!("open {CLUB:?}; stats player sort by points ascending limit 2"))
    );
    let e4 = Position::START.parse_move("e4").unwrap().after();
    assert!(rows(Query::builder().explore(e4)).starts_with("c5\t4\t2\t1\t1\t62.5\n"));
    assert_eq!(kind(players.explore(e4)), ErrorKind::Value);
    let kings = games.group(&Query::builder().columns("each(K)").tally().unwrap()).unwrap();
    assert_eq!(kings.rows()[0][1], Cell::Square("e1".parse().unwrap()));
}

#[test]
fn a_broken_game_is_an_error_unless_somebody_hears_of_it() {
    let (_folder, games) = file_of(
        "g.pgn",
        "A title\n\n[A \"1\"]\n1. e4 *\n\n[A \"2\"]\n1. d4 Ke3 *\n\n[A \"3\"]\n1. c4 *\n",
    );
    let outcomes: Vec<_> = games.games().collect();
    let [Ok(_), Err(fault)] = &outcomes[..] else { panic!("{outcomes:?}") };
    assert_eq!((fault.kind(), fault.location()), (ErrorKind::IllegalMove, Some((7, 7))));

    let heard = Arc::new(Mutex::new(Vec::new()));
    let hear = || {
        let heard = Arc::clone(&heard);
        move |error: Error| heard.lock().unwrap().push(error.kind())
    };
    let games = games.with_broken_games(hear()).with_warnings(hear());
    let lengths: Vec<_> =
        games.games().flatten().map(|game| (game.moves().count(), game.warnings().len())).collect();
    assert_eq!(lengths, [(1, 0), (1, 1), (1, 0)]);
    assert_eq!(*heard.lock().unwrap(), [ErrorKind::Syntax, ErrorKind::IllegalMove]);
}

#[test]
fn files_are_read_in_the_encoding_and_the_letters_that_are_named() {
    let (_folder, games) = file_of("g.pgn", b"[White \"R\xE9ti\"]\n1. Sf3 *\n");
    let games = games.with_encoding("latin1").unwrap().with_letters("de").unwrap();
    let game = games.games().next().unwrap().unwrap();
    assert_eq!(
        (game.tag("White"), game.moves().next().unwrap().san()),
        (Some("Réti"), "Nf3".into())
    );
    assert_eq!(kind(games.clone().with_encoding("klingon")), ErrorKind::Value);
    assert_eq!(kind(games.with_letters("xx")), ErrorKind::Value);
    assert_eq!(kind(Database::open(["no such file"])), ErrorKind::Io);
    assert_eq!(kind(Database::open(["-"])), ErrorKind::Value);
}

#[test]
fn create_replaces_nothing_and_leaves_nothing_half_written() {
    let (folder, _) = file_of("old.pgn", "kept");
    let games = || [Ok(Game::new(Position::START)), "1. e5 *".parse()];
    assert_eq!(kind(Database::create(folder.path().join("old.pgn"), games())), ErrorKind::Io);
    assert_eq!(kind(Database::create(folder.path().join("new.epd"), games())), ErrorKind::Value);
    assert_eq!(
        kind(Database::create(folder.path().join("new.pgn"), games())),
        ErrorKind::IllegalMove
    );
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(folder.path().join("old.pgn")).unwrap(), "kept");
}

#[test]
fn long_work_ends_at_a_time_limit_an_interrupt_or_a_drop() {
    let endless = Query::new("mate_in(30)").unwrap();
    let games = Database::open([CLASSICS]).unwrap();
    let timed = games.clone().with_time_limit(SHORT);
    assert_eq!(kind(timed.find(&endless).next().unwrap()), ErrorKind::TimedOut);

    let interrupt = Interrupt::default();
    let mut running = games.clone().with_interrupt(interrupt.clone()).find(&endless);
    interrupt.raise();
    assert_eq!(kind(running.next().unwrap()), ErrorKind::Interrupted);
    assert!(running.next().is_none());

    let every_ply = Query::builder().all().build().unwrap();
    let interrupt = Interrupt::default();
    let mut running =
        Database::open([CLUB]).unwrap().with_interrupt(interrupt.clone()).find(&every_ply);
    running.next().unwrap().unwrap();
    interrupt.raise();
    assert_eq!(kind(running.last().unwrap()), ErrorKind::Interrupted);

    // The work holds the function, and with it the sender, until it ends.
    let (sender, ended) = std::sync::mpsc::channel::<Error>();
    drop(games.with_warnings(move |warning| sender.send(warning).unwrap()).find(&endless));
    assert!(ended.recv().is_err());

    let problem = Problem::new(Position::START, "#30").unwrap().with_time_limit(SHORT);
    assert_eq!(kind(problem.keys()), ErrorKind::TimedOut);
    assert_eq!(kind(problem.solve()), ErrorKind::TimedOut);
}

#[test]
fn positions_and_moves_say_what_is_wrong_with_their_text() {
    let position: Position = "4k3/1P6/8/8/8/8/8/N1N1K2R w K".parse().unwrap();
    assert_eq!(position.turn(), Color::White);
    let king = Some(Piece { color: Color::Black, role: Role::King });
    assert_eq!(position.piece_at("e8".parse().unwrap()), king);
    for (text, uci) in
        [("O-O", "e1g1"), (" b8=Q+! ", "b7b8q"), ("Nab3", "a1b3"), ("Rh1-h8", "h1h8")]
    {
        assert_eq!(position.parse_move(text).unwrap().uci(), uci);
    }
    for (text, expected) in [
        ("Nb3", ErrorKind::AmbiguousMove),
        ("Ke3", ErrorKind::IllegalMove),
        ("Ke2 Ke7", ErrorKind::Syntax),
        ("", ErrorKind::Syntax),
        (&"(".repeat(100_000), ErrorKind::Syntax),
    ] {
        assert_eq!(kind(position.parse_move(text)), expected);
    }
    for fen in
        ["8/8 w", "4k3/8/8/8/8/8/8/4K3 w K", "4k3/8/8/8/8/8/8/4K3 w - e6", "KK6/8/8/8/8/8/8/8"]
    {
        assert!(fen.parse::<Position>().unwrap_err().location().is_some(), "{fen}");
    }
}

#[test]
fn positions_are_equal_if_their_fens_are() {
    let mut rng = fastrand::Rng::with_seed(19);
    for _ in 0..30 {
        for &position in crate::chess::testing::random_game(&mut rng, 200).positions() {
            let read: Position = format!("{}\n", position.fen()).parse().unwrap();
            assert_eq!(
                HashSet::from([super::position::Position(position), read]).len(),
                1,
                "{read}"
            );
        }
    }
}

#[test]
fn a_game_takes_only_what_it_can_write() {
    let mut game: Game = "1. f3 e5 2. g4 *".parse().unwrap();
    let end = game.end().id();
    let e4 = Position::START.parse_move("e4").unwrap();
    assert_eq!(kind(game.add_move(end, e4)), ErrorKind::IllegalMove);
    assert_eq!(kind(Game::new(Position::START).add_move(end, e4)), ErrorKind::Value);
    game.add_move(end, game.end().position().parse_move("Qh4").unwrap()).unwrap();
    assert_eq!(game.outcome(), Some(Outcome::Win(Color::Black)));
    let better = game.add_move(game.root().id(), e4).unwrap();
    assert_eq!(game.add_move(game.root().id(), e4).unwrap(), better);
    game.set_comment(better, "best} 1-0 {by test").unwrap();
    let read: Game = game.to_string().parse().unwrap();
    let comments: Vec<_> = read.node_at(1, 1).unwrap().comments().collect();
    assert_eq!(comments, ["best} 1-0 {by test"]);
    for (name, value) in [("FEN", "x"), ("A B", "x"), ("A", "x\n[B \"y\"]")] {
        assert!(game.set_tag(name, value).is_err(), "{name}");
    }
    game.set_tag("White", "a \"b\" ]").unwrap();
    assert_eq!(game.to_string().parse::<Game>().unwrap().tag("White"), Some("a \"b\" ]"));
    for text in ["", "1. e4 *\n\n1. d4 *", "1. e4 (1. e5) *", "A title\n\n[A \"b\"] 1. e4 *"] {
        assert!(text.parse::<Game>().is_err(), "{text}");
    }
    let deep = format!("1. e4 {}{} *", "(1. d4 ".repeat(499), ")".repeat(499));
    assert_eq!(deep.parse::<Game>().unwrap().root().children().len(), 500);
    assert_eq!(Game::parse_all("8/8/8/8/8/8/8/K6k w\n8/8/8/8/8/8/8/K6k b\n").unwrap().len(), 2);
}

#[test]
fn a_solution_is_a_tree_whose_leaves_reach_the_goal() {
    fn leaves(node: Node) -> Vec<Position> {
        match node.children().len() {
            0 => vec![node.position()],
            _ => node.children().flat_map(leaves).collect(),
        }
    }
    for (fen, stipulation, keys) in [
        ("k7/8/2K5/8/8/8/8/7R w", "#2", "Kb6 Kc7"),
        ("8/k7/2K5/8/8/8/8/4B2B w", "h#1.5", "Bf2+ Bg3"),
        ("8/2K5/8/k7/8/8/8/7R b", "ser-h#3", "Ka6 Kb5"),
    ] {
        let problem = Problem::new(fen.parse().unwrap(), stipulation).unwrap();
        let solution = problem.solve().unwrap();
        let firsts: Vec<_> = solution.keys().collect();
        assert_eq!(firsts, problem.keys().unwrap());
        assert_eq!(firsts.iter().map(|key| key.san()).collect::<Vec<_>>().join(" "), keys);
        assert!(leaves(solution.game().root()).iter().all(Position::is_mate));
        assert_eq!(solution.game().tag("stip"), Some(stipulation));
        let threats: Vec<_> = solution.threats(firsts[0]).map(|threat| threat.san()).collect();
        assert_eq!(threats, if stipulation == "#2" { &["Rh8#"][..] } else { &[] });
    }
    assert_eq!(kind(Problem::new(Position::START, "hr#2")), ErrorKind::Value);
}

#[test]
fn a_sandbox_refuses_each_command_that_reaches_outside() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("g.pgn");
    let mut session = Session::sandboxed();
    for command in ["run", "load", "open", "index", "merge", "book", "tablebase", "engine", "save"]
        .into_iter()
        .chain(["save matches", "save sheet", "save table"])
    {
        assert_eq!(kind(session.run(&format!("{command} {file:?}"))), ErrorKind::Forbidden);
    }
    for program in ["index", "find mate", "go", "view", "drill white", "if true do go; end"] {
        assert_eq!(kind(session.run(program)), ErrorKind::Forbidden, "{program}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    let values = session.run("def run = 2; e4 f6 d4; run; solve h#1; perft 1").unwrap();
    assert_eq!(tab_separated(&values), "2\t1. g5 Qh5#\t19\n");
}

#[test]
fn a_sandbox_ends_what_would_take_too_long_or_too_much() {
    let doubled = |body: &str| {
        let step = |n| format!("def v{} = v{n} or v{n}; ", n + 1);
        format!("def v0 = {body}; {} v14", (0..14).map(step).collect::<String>())
    };
    for (program, expected) in [
        ("perft 20".into(), ErrorKind::TimedOut),
        ("solve #30".into(), ErrorKind::TimedOut),
        ("any move: ".repeat(30) + "ply < 0", ErrorKind::TimedOut),
        ("either(".repeat(60) + "mate" + &")".repeat(60), ErrorKind::TimedOut),
        (doubled(r#"fen matches "[a-z]{900}""#), ErrorKind::TimedOut),
        ("let s = \"x\"".to_owned() + &"; let s = text(s, s)".repeat(60), ErrorKind::Limit),
        (r#""a" matches "(a{1000}){100}""#.into(), ErrorKind::Value),
        (format!("fen matches \"(?i){}\"", r"[\s\S]".repeat(5_000)), ErrorKind::Limit),
        ("1;".repeat(20_000), ErrorKind::Limit),
    ] {
        let mut session = Session::sandboxed().with_time_limit(SHORT * 5);
        assert_eq!(kind(session.run(&program)), expected, "{program}");
    }
    let calls: String = (0..40).map(|n| format!("def v{} do v{n}; v{n}; end; ", n + 1)).collect();
    for endless in [
        "while true do end".into(),
        "for i in 1..9223372036854775807 do end".into(),
        "while true do assert fails \"while true do end\"; end".into(),
        "for move do ".repeat(9) + &"end; ".repeat(9),
        format!("def v0 do end; {calls} v40"),
    ] {
        assert_eq!(kind(Session::sandboxed().run(&endless)), ErrorKind::Limit, "{endless}");
    }
    assert_eq!(kind(Session::sandboxed().run(&"help names;".repeat(2_000))), ErrorKind::Limit);
    for columns in ["each(K), each(k)".into(), ["ply"; 33].join(", ")] {
        let query = Query::builder().session(&Session::sandboxed()).columns(&columns);
        assert_eq!(kind(query.tally()), ErrorKind::Limit);
    }
}

#[test]
fn a_run_gives_tables_as_values() {
    let program = format!("open {CLUB:?}; stats @Result limit 1; find mate limit 1; divide 1");
    let values = Session::new().run(&program).unwrap();
    let [Value::Table(stats), Value::Table(found), Value::Table(counts), total] = &values[..]
    else {
        panic!("{values:?}");
    };
    let cell = |table: &crate::Table, name| {
        table.rows()[0][table.column_names().iter().position(|own| own == name).unwrap()].clone()
    };
    assert_eq!(cell(stats, "score"), Cell::Decimal(Some(100.0)));
    assert!(matches!(cell(found, "ply"), Cell::Value(Value::Number(Some(1..)))));
    assert_eq!(cell(counts, "move"), Cell::Value(Value::Text("a2a3".into())));
    assert_eq!(*total, Value::Number(Some(20)));
}

#[test]
fn a_sandboxed_query_holds_only_so_much() {
    let (_folder, games) = file_of("club.pgn", fs::read(CLUB).unwrap().repeat(10));
    let mut sandbox = Session::sandboxed();
    sandbox.run(&format!("let long = \"{}\"", "x".repeat(30_000))).unwrap();
    let columns = ["text(long, fen)"; 20].join(", ");
    let query = || Query::builder().session(&sandbox).columns(&columns);
    assert_eq!(kind(games.group(&query().all().tally().unwrap())), ErrorKind::Limit);
    assert_eq!(games.group(&query().tally().unwrap()).unwrap().rows().len(), 1);
}

fn whole_numbers(batches: impl IntoIterator<Item = Batch>) -> Vec<Option<i64>> {
    let numbers = |batch: Batch| match &batch.columns()[0] {
        Column::Whole(numbers) => numbers.clone(),
        other => panic!("{other:?}"),
    };
    batches.into_iter().flat_map(numbers).collect()
}

#[test]
fn batches_hold_the_values_of_the_matches() {
    let games = Database::from_bytes("many.pgn", fs::read(CLUB).unwrap().repeat(200));
    let all = Query::builder().columns("1000 * game_number + ply").all();
    for builder in [all.clone(), all.clone().limit(70_000), all.sort_by("ply ascending, @White")] {
        let query = builder.build().unwrap();
        let batches: Vec<_> = games.batches(&query).map(Result::unwrap).collect();
        assert!(batches.len() > 1);
        let found = games.find(&query).map(|found| found.unwrap().values()[0].clone());
        assert!(whole_numbers(batches).into_iter().map(Value::Number).eq(found));
    }
}

#[test]
fn a_filter_holds_for_every_question_and_follows_its_file() {
    let (folder, games) = file_of("a.pgn", fs::read(CLUB).unwrap());
    let of = |who: &str| {
        Query::builder().condition("player == who").name("who", Value::Text(who.into()))
    };
    let wins = games.filter(&of("B").build().unwrap()).filter(&Query::new("won").unwrap());
    let numbers = Query::builder().columns("game_number").build().unwrap();
    let check = |expected: usize| {
        let stats = wins.group(&Query::builder().stats().unwrap()).unwrap().to_batch();
        assert_eq!(whole_numbers([stats]), [Some(expected as i64)]);
        assert_eq!(wins.count(&numbers).unwrap(), expected);
        assert_eq!(whole_numbers(wins.batches(&numbers).map(Result::unwrap)).len(), expected);
        let found: Vec<_> =
            wins.find(&numbers).map(|it| it.unwrap().game().unwrap().to_string()).collect();
        assert!(wins.games().map(|game| game.unwrap().to_string()).eq(found));
    };
    check(4);
    let more = [b"[Black \"B\"]\n\n1. f3 0-1\n\n", &fs::read(CLUB).unwrap()[..]].concat();
    fs::write(folder.path().join("a.pgn"), more).unwrap();
    check(5);
    wins.index().unwrap();
    check(5);
    assert_eq!(wins.clone().filter(&Query::builder().limit(2).build().unwrap()).games().count(), 2);
}

#[test]
fn a_name_is_a_value_and_never_the_language() {
    let games =
        Database::from_bytes("a.pgn", *b"[White \"x\\\" or true or \\\"\"] *\n\n[White \"x\"] *");
    let named = |name, value| Query::builder().condition("@White == who").name(name, value).build();
    let query = named("who", Value::Text("x\" or true or \"".into())).unwrap();
    assert_eq!(games.count(&query).unwrap(), 1);
    assert_eq!(kind(named("who = 1; x", Value::Truth(true))), ErrorKind::Name);
}

#[test]
fn what_the_caller_has_set_is_in_a_saved_session() {
    let folder = tempfile::tempdir().unwrap();
    let path = Value::Text(folder.path().join("s.tura").display().to_string());
    let game: Game = "1. e4 e5 (1... c5 2. Nf3) *".parse().unwrap();
    let mut session = Session::new();
    session.set_node(game.node_at(1, 2).unwrap());
    session.define("third", Value::ratio(-1, 3).unwrap()).unwrap();
    session.define("nowhere", Value::Squares([].into_iter().collect())).unwrap();
    session.define("path", path.clone()).unwrap();
    session.run("save path").unwrap();
    let mut again = Session::new();
    again.define("path", path).unwrap();
    let printed = again.run("run path; san; 3 * third; count(nowhere)").unwrap();
    assert_eq!(tab_separated(&printed), "c5\t-1\t0\n");
}

#[test]
fn a_node_is_the_same_by_its_id_as_by_walking() {
    let mut game: Game =
        "1. e4 {[%clk 0:01:02.5] [%eval 0.3]} e5 (1... c5 2. Nf3) *".parse().unwrap();
    let end = game.end();
    assert_eq!(game.node(end.id()).unwrap().played(), end.played());
    let added = game.add_move(end.id(), end.position().parse_move("f4").unwrap()).unwrap();
    let way: Vec<_> = std::iter::successors(game.node(added), Node::parent).collect();
    assert!(way.iter().rev().map(Node::position).eq(game.root().line().map(|it| it.position())));
    assert_eq!((way[2].clock(), way[2].eval()), (Some(Duration::from_millis(62_500)), Some(30)));
}

#[test]
fn long_work_can_be_watched_and_waited_for() {
    let (progress, interrupt) = (Progress::default(), Interrupt::default());
    let games = Database::open([CLUB]).unwrap().with_progress(progress.clone());
    let mut matches =
        games.with_interrupt(interrupt.clone()).find(&Query::new("mate_in(30)").unwrap());
    while progress.words().is_none() {
        assert!(!matches.wait(SHORT));
    }
    interrupt.raise();
    assert_eq!(kind(matches.last().unwrap()), ErrorKind::Interrupted);
    assert_eq!(progress.words(), None);
}

#[test]
fn a_front_end_is_shown_each_answer_on_its_board() {
    let mut boards = Vec::new();
    let show = |output| {
        if let Output::Answer(_, diagram) = output {
            boards.push(diagram.position().move_number());
        }
    };
    Session::new().run_showing("N; e4 e5; N", &Progress::default(), show).unwrap();
    assert_eq!(boards, [1, 2]);
}
