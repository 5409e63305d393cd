//! Perft and problem solving on one core, beside their peers:
//! `cargo bench --bench solve -- [MATES-IN-4.epd [HELPMATES-IN-3.epd [IN-4.epd [IN-5.epd [LONG-MATES.epd [PROOF-GAMES.epd]]]]]]`.
//! `--only=` may name a section: `perft`, `short`, `long` or `composing`.
//! Without files it makes seeded positions.

mod common;

use std::io::{BufRead, BufReader, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use common::{output, race, row, run_sections, tura};
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, Move, Position, PositionError, Role, Setup, Square,
};
use tempfile::NamedTempFile;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn cozy_perft(board: &cozy_chess::Board, depth: u32) -> usize {
    let mut count = 0;
    board.generate_moves(|moves| {
        if depth == 1 {
            count += moves.len();
            return false;
        }
        for mv in moves {
            let mut next = board.clone();
            next.play_unchecked(mv);
            count += cozy_perft(&next, depth - 1);
        }
        false
    });
    count
}

fn stockfish() -> Option<Child> {
    let start = |name| Command::new(name).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok();
    start("stockfish").or_else(|| start("/usr/games/stockfish"))
}

fn stockfish_perft(fen: &str, depth: u32) -> Option<String> {
    let mut engine = stockfish()?;
    writeln!(engine.stdin.take()?, "position fen {fen}\ngo perft {depth}\nquit").ok()?;
    let printed = String::from_utf8(engine.wait_with_output().ok()?.stdout).ok()?;
    printed.lines().find_map(|line| line.strip_prefix("Nodes searched: ").map(String::from))
}

fn read(line: &str) -> Chess {
    let fen: Fen = line.split(' ').take(4).collect::<Vec<_>>().join(" ").parse().expect("a FEN");
    fen.into_position(CastlingMode::Standard)
        .or_else(PositionError::ignore_too_much_material)
        .expect("a legal position")
}

fn after(position: &Chess, mv: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(mv);
    next
}

/// The plain exhaustive search: whether any move passes the test, checks being tried first.
fn any_move(position: &Chess, test: impl Fn(&Chess) -> bool) -> bool {
    let moves = position.legal_moves();
    let pass = |checks| {
        moves
            .iter()
            .map(|&mv| after(position, mv))
            .any(|next| next.is_check() == checks && test(&next))
    };
    pass(true) || pass(false)
}

fn forces_mate(defender: &Chess, moves: u32) -> bool {
    if moves == 1 {
        return defender.is_checkmate();
    }
    let replies = defender.legal_moves();
    let loses = |&reply: &Move| match moves {
        2 => mates_at_once(&after(defender, reply)),
        _ => any_move(&after(defender, reply), |next| forces_mate(next, moves - 1)),
    };
    if replies.is_empty() { defender.is_check() } else { replies.iter().all(loses) }
}

fn mates_at_once(position: &Chess) -> bool {
    position.legal_moves().iter().any(|&mv| after(position, mv).is_checkmate())
}

fn allows_helpmate(mater: &Chess, moves: u32) -> bool {
    if moves == 1 {
        return mates_at_once(mater);
    }
    any_move(mater, |helper| {
        helper.is_checkmate()
            || helper
                .legal_moves()
                .iter()
                .any(|&help| allows_helpmate(&after(helper, help), moves - 1))
    })
}

fn plain_keys(problems: &str, is_key: impl Fn(&Chess) -> bool) -> String {
    let keys = |position: Chess| {
        let keys = position.legal_moves().into_iter().filter(|&mv| is_key(&after(&position, mv)));
        let mut names: Vec<_> =
            keys.map(|mv| SanPlus::from_move(position.clone(), mv).to_string()).collect();
        names.sort();
        if names.is_empty() { "-".into() } else { names.join(" ") }
    };
    problems.lines().map(read).map(keys).collect::<Vec<String>>().join("\n")
}

/// The late positions of random games.
fn seeded_positions(count: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let late = |_| {
        let position = (0..160).try_fold(Chess::default(), |at, _| {
            Some(after(&at, *rng.choice(&at.legal_moves())?))
        })?;
        Some(format!("{}\n", Fen::from_position(&position, EnPassantMode::Legal)))
    };
    (0..).filter_map(late).take(count).collect()
}

fn ratio(ours: Duration, theirs: Duration) -> String {
    format!("tura is {:.2} times as fast", theirs.div_duration_f64(ours))
}

/// Two kings and about five more men, anywhere.
fn sparse_positions(count: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(2);
    let diagram = |_| {
        let mut setup = Setup { turn: Color::Black, ..Setup::empty() };
        let others = [Color::White, Color::White, Color::Black, Color::Black, Color::Black]
            .map(|color| Role::ALL[rng.usize(..4)].of(color));
        for piece in others.into_iter().chain([Color::White.king(), Color::Black.king()]) {
            setup.board.set_piece_at(Square::new(rng.u32(..64)), piece);
        }
        let position: Chess = setup.position(CastlingMode::Standard).ok()?;
        Some(format!("{}\n", Fen::from_position(&position, EnPassantMode::Legal)))
    };
    (0..).filter_map(diagram).take(count).collect()
}

/// A file of problems: the one that was given, or else seeded ones.
struct Problems {
    file: NamedTempFile,
    text: String,
    /// From a file beside the given one, whose name ends in `.keys`.
    keys: Option<String>,
}

impl Problems {
    fn new(argument: usize, seeded: impl FnOnce() -> String) -> Self {
        let mut given = std::env::args().skip(1).filter(|argument| !argument.starts_with("--"));
        let path = given.nth(argument).map(PathBuf::from);
        let read = |path| std::fs::read_to_string(path).expect("the problems can be read");
        let text = path.as_ref().map_or_else(seeded, read);
        let keys = path.and_then(|path| std::fs::read_to_string(path.with_extension("keys")).ok());
        let file = NamedTempFile::new().expect("a temporary file");
        std::fs::write(&file, &text).expect("the problems can be written");
        Self { file, text, keys }
    }

    fn solve(&self, stipulation: &str) -> String {
        let found = output(tura(&["--threads", "1", "solve", stipulation]).arg(self.file.path()));
        if let Some(keys) = &self.keys {
            assert_eq!(found, keys.trim_end());
        }
        found
    }

    fn title(&self, stipulation: &str) -> String {
        format!("all keys of {} problems in {stipulation}", self.text.lines().count())
    }
}

fn run(program: &str) -> String {
    output(&mut tura(&["--threads", "1", "-e", program]))
}

fn move_generators() {
    for (name, fen, depth) in [("the start", START, 6), ("Kiwipete", KIWIPETE, 5)] {
        let [(ours, count), peers @ ..] = race(
            7,
            [
                &|| run(&format!("{fen}; perft {depth} plain")),
                &|| cozy_perft(&fen.parse().expect("a FEN"), depth).to_string(),
                &|| shakmaty::perft(&read(fen), depth).to_string(),
                &|| stockfish_perft(fen, depth).unwrap_or_default(),
            ],
        );
        row(&format!("perft {depth} plain of {name}"), ours, &count);
        for (peer, (theirs, answer)) in
            ["cozy-chess", "shakmaty", "Stockfish"].into_iter().zip(peers)
        {
            if !answer.is_empty() {
                assert_eq!(answer, count, "{peer}");
                row(&format!("  {peer}"), theirs, &ratio(ours, theirs));
            }
        }
    }
}

fn short_problems() {
    let sets = [
        ("#4", 20, (|next| forces_mate(next, 4)) as fn(&Chess) -> bool),
        ("h#3", 3, |next| allows_helpmate(next, 3)),
    ];
    for (index, (stipulation, seeded, is_key)) in sets.into_iter().enumerate() {
        let problems = Problems::new(index, || seeded_positions(seeded));
        let [ours, theirs] =
            race(3, [&|| problems.solve(stipulation), &|| plain_keys(&problems.text, is_key)]);
        assert_eq!(ours.1, theirs.1);
        row(&problems.title(stipulation), ours.0, "");
        row("  a plain search over shakmaty", theirs.0, &ratio(ours.0, theirs.0));
    }
}

/// No plain search would finish these, so they are timed in units of one peer's perft.
fn long_work() {
    let in_four = Problems::new(2, || sparse_positions(20));
    let in_five = Problems::new(3, || sparse_positions(10));
    let [(unit, _), laps @ ..] = race(
        7,
        [
            &|| cozy_perft(&cozy_chess::Board::default(), 6).to_string(),
            &|| in_four.solve("h#4"),
            &|| in_five.solve("h#5"),
            &|| run("perft 7"),
        ],
    );
    assert_eq!(laps[2].1, run("perft 7 plain"));
    row("the unit: perft 6 by cozy-chess", unit, "");
    let titles = [in_four.title("h#4"), in_five.title("h#5"), "perft 7".into()];
    for (title, (time, _)) in titles.iter().zip(laps) {
        row(title, time, &format!("{:.2} units", time.div_duration_f64(unit)));
    }
}

/// Whether it finds a mate that is short enough. Its time counts from when it is ready.
fn stockfish_mates(fen: &str, moves: u32, time: Duration) -> Option<bool> {
    let mut engine = stockfish()?;
    let (mut input, output) = (engine.stdin.take()?, engine.stdout.take()?);
    let time = time.as_millis();
    writeln!(input, "isready\nposition fen {fen}\ngo mate {moves} movetime {time}").ok()?;
    let said = BufReader::new(output)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.starts_with("bestmove"));
    let length = |line: String| line.split_once(" mate ")?.1.split(' ').next()?.parse::<u32>().ok();
    let shortest = said.filter_map(length).min();
    drop(input);
    engine.wait().ok()?;
    Some(shortest.is_some_and(|shortest| shortest <= moves))
}

/// Each record has `bm #N`.
fn long_mates() {
    const TIME: Duration = Duration::from_secs(1);
    let problems = Problems::new(4, || {
        "8/8/8/3k4/8/8/8/KQ6 w - - bm #9;\n8/k7/8/8/4K3/8/8/7R w - - bm #7;\n".into()
    });
    let (mut ours, mut theirs) = (0, 0);
    for line in problems.text.lines() {
        let (fen, moves) = line.trim_end_matches(';').split_once(" bm #").expect("a mate");
        let mut session =
            tura::Session::new().with_threads(NonZeroUsize::MIN).with_time_limit(TIME);
        if let Ok(values) = session.run(&format!("{fen}; mate_in({moves})")) {
            assert_eq!(values, [tura::Value::Truth(true)], "{line}");
            ours += 1;
        }
        let found = stockfish_mates(fen, moves.parse().expect("a number"), TIME);
        theirs += u32::from(found.expect("Stockfish is installed"));
    }
    println!(
        "of {} long mates, in a second each: tura proves {ours}, Stockfish finds {theirs}",
        problems.text.lines().count()
    );
}

fn proof_games() {
    let example = "rnbqkbnr/pp3ppp/2p1p3/8/4P3/8/PPPP1PPP/RNBQK1NR w - - stip \"pg4\";\n";
    let problems = Problems::new(5, || example.into());
    let solve = |format| {
        output(tura(&["--threads", "1", "solve", "--format", format]).arg(problems.file.path()))
    };
    let [(unit, _), (time, _)] =
        race(7, [&|| cozy_perft(&cozy_chess::Board::default(), 6).to_string(), &|| solve("json")]);
    problems.keys.as_ref().inspect(|keys| assert_eq!(solve("keys"), keys.trim_end()));
    row("the unit: perft 6 by cozy-chess", unit, "");
    let title = format!("every solution of {} proof games", problems.text.lines().count());
    row(&title, time, &format!("{:.3} units", time.div_duration_f64(unit)));
}

fn main() {
    let sections: [(&str, &dyn Fn()); 4] = [
        ("perft", &move_generators),
        ("short", &short_problems),
        ("long", &long_work),
        ("composing", &|| {
            long_mates();
            proof_games();
        }),
    ];
    run_sections(&sections);
}
