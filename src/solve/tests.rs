//! The solver against a plain search that prunes nothing.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::{Counting, Problem, Solver, Tries, divide};
use crate::chess::testing::{random_diagram, random_game};
use crate::chess::{
    Color, Goal, Move, Notation, Piece, Play, Position, PositionKey, Role, Stipulation,
};
use crate::error::Error;
use crate::interrupt::Interrupt;
use crate::pgn::{move_given, position_given};
use crate::pipeline::Workers;
use crate::syntax::parse_stipulation;

fn is_reached(goal: Goal, position: &Position) -> bool {
    position.legal_moves().is_empty() && position.checkers().is_empty() == (goal == Goal::Stalemate)
}

/// It tries every move, but no position twice.
struct PlainSearch {
    stipulation: Stipulation,
    known: FxHashMap<(PositionKey, u8), bool>,
}

impl PlainSearch {
    /// `moves` counts those of the side to move.
    fn keys(&mut self, position: &Position, moves: u8) -> Vec<Move> {
        let legal = self.allowed(position).into_iter();
        let Stipulation { play, goal, length } = self.stipulation;
        let ends = |mv| is_reached(goal, &position.after(mv));
        if play == Play::HelpSelf && length.has_half && legal.clone().all(ends) {
            return legal.collect();
        }
        legal.filter(|&mv| moves > 0 && self.succeeds(&position.after(mv), moves - 1)).collect()
    }

    fn allowed(&self, position: &Position) -> Vec<Move> {
        let Stipulation { play, goal, .. } = self.stipulation;
        let mut ending = position.legal_moves().to_vec();
        ending.retain(|&mv| play == Play::Reflex && is_reached(goal, &position.after(mv)));
        if ending.is_empty() { position.legal_moves().to_vec() } else { ending }
    }

    fn has_key(&mut self, position: &Position, moves: u8) -> bool {
        if moves == 0 {
            return false;
        }
        let question = (position.key(), moves);
        self.known.get(&question).copied().unwrap_or_else(|| {
            let answer = !self.keys(position, moves).is_empty();
            self.known.insert(question, answer);
            answer
        })
    }

    /// After a move of the side that started, which has so many left.
    fn succeeds(&mut self, after: &Position, left: u8) -> bool {
        let Stipulation { play, goal, length } = self.stipulation;
        let ends = |position: &Position| is_reached(goal, position);
        let legal = self.allowed(after);
        let mut has_key = |next: &Position| self.has_key(next, left);
        let mut replies = legal.iter().map(|&reply| after.after(reply));
        match play {
            Play::Direct => ends(after) || !legal.is_empty() && replies.all(|next| has_key(&next)),
            Play::SelfForced | Play::Reflex => {
                !legal.is_empty() && replies.all(|next| ends(&next) || has_key(&next))
            }
            Play::Help if length.has_half => ends(after) || replies.any(|next| has_key(&next)),
            Play::Help => replies.any(|next| ends(&next) || has_key(&next)),
            Play::HelpSelf if length.has_half => {
                let must_end = |next: &Position| {
                    next.can_move() && next.legal_moves().iter().all(|&mv| ends(&next.after(mv)))
                };
                left > 0 && replies.any(|next| must_end(&next) || left > 1 && has_key(&next))
            }
            Play::HelpSelf => {
                !legal.is_empty() && replies.clone().all(|next| ends(&next))
                    || replies.any(|next| has_key(&next))
            }
            Play::ProofGame => unreachable!("it has a search of its own"),
            Play::Series => ends(after) || !after.is_check() && has_key(&after.after_pass()),
            Play::SeriesHelp => {
                replies.any(|next| ends(&next)) || !after.is_check() && has_key(&after.after_pass())
            }
        }
    }
}

/// One man is moved, and at times becomes another.
fn varied(rng: &mut Rng, position: &Position) -> Position {
    let from = rng.choice(position.occupied().iter()).expect("there are men");
    let to = rng.choice((!position.occupied()).iter()).expect("there is room");
    let piece = match position.piece_at(from).expect("a man stands there") {
        piece if piece.role == Role::King || rng.u8(..3) > 0 => piece,
        _ => Piece::new(Color::index(rng.usize(..2)), Role::index(rng.usize(..5))),
    };
    position.without(from.bitboard()).with_man(piece, to)
}

/// Few random diagrams have a solution. So most are varied from the last that the plain search solved,
/// at its full length; the first of those is `seed`.
fn agrees_with_a_plain_search(written: &str, seed: &str, rounds: usize) {
    let stipulation = parse_stipulation(written).expect("a stipulation");
    let moves = stipulation.own_moves();
    let mut rng = Rng::with_seed(8);
    // One solver throughout, so that a stale table or refutation would show.
    let mut solver = Solver::new(&Interrupt::default());
    let mut parent = position_given(seed).expect("a FEN");
    let mut solved = BTreeSet::new();
    for round in 0..rounds {
        let position = match round % 5 {
            4 => random_diagram(&mut rng, parent.occupied().len() as usize),
            _ => varied(&mut rng, &parent),
        };
        let mut plain = PlainSearch { stipulation, known: FxHashMap::default() };
        let expected = plain.keys(&position, moves);
        let context = format!("{stipulation} in {}", position.fen());
        assert_eq!(solver.keys(&position, stipulation)[..], expected, "{context}");
        if let Some(keys) = first_moves_of_lines(&position, stipulation, &context) {
            assert_eq!(keys, expected.iter().copied().collect(), "lines of {context}");
        }
        if !expected.is_empty() && !plain.has_key(&position, moves - 1) {
            solved.insert(position);
            parent = position;
        }
    }
    assert!(solved.len() >= 10, "only {} have a solution of {written}", solved.len());
}

/// For where the plain search is too slow to try many.
fn agrees_on(written: &str, fen: &str) {
    let (stipulation, position) =
        (parse_stipulation(written).expect("a stipulation"), position_given(fen).expect("a FEN"));
    let expected = PlainSearch { stipulation, known: FxHashMap::default() }
        .keys(&position, stipulation.own_moves());
    assert!(!expected.is_empty(), "{fen} has no {written}");
    assert_eq!(
        Solver::new(&Interrupt::default()).keys(&position, stipulation)[..],
        expected,
        "{written} in {fen}"
    );
}

/// Each line must be legal, new and short enough, and end at the goal. `None` if there are very many.
fn first_moves_of_lines(
    start: &Position,
    stipulation: Stipulation,
    context: &str,
) -> Option<BTreeSet<Move>> {
    let problem = Problem { position: *start, stipulation, notation: Notation::UCI };
    let workers = Workers::new(NonZeroUsize::MIN, &Interrupt::default());
    let mut lines = BTreeSet::new();
    let mut take = |line: &[Move]| {
        let end = line.iter().fold(*start, |position, &mv| {
            let may_pass = stipulation.play.is_series() && !position.is_check();
            assert!(position.legal_moves().contains(&mv) || mv.is_null() && may_pass, "{context}");
            position.after(mv)
        });
        assert!(is_reached(stipulation.goal, &end), "{line:?} of {context}");
        assert_eq!(!end.turn(), stipulation.winner(start.turn()), "{line:?} of {context}");
        assert!(line.len().div_ceil(2) <= stipulation.own_moves().into(), "{line:?} of {context}");
        assert!(lines.insert(line.to_vec()), "{line:?} twice in {context}");
        if lines.len() < 500 { Ok(()) } else { Err(Error::value("enough")) }
    };
    if stipulation.play.is_forced() {
        let mut solver = Solver::new(&workers.interrupt);
        for key in problem.solve(Tries::Without, &workers, |_| Ok(())).expect("no interrupt").keys {
            problem.forced_lines(&mut solver, key.moves[0], &mut take).ok()?;
        }
    } else {
        problem.help_lines(&workers, |_| (), &mut take).ok()?;
    }
    Some(lines.iter().map(|line| line[0]).collect())
}

#[test]
fn direct_play_agrees_with_a_plain_search() {
    agrees_with_a_plain_search(
        "#1",
        "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR",
        2000,
    );
    agrees_with_a_plain_search("#2", "kbK5/pp6/1P6/8/5n2/3p4/2P1B2p/R7", 400);
    agrees_with_a_plain_search("#3", "k7/8/3K4/8/7p/7P/8/6R1", 100);
    agrees_with_a_plain_search("=1", "k7/p7/P1K5/8/1n6/2P5/8/7B", 2000);
    agrees_with_a_plain_search("=2", "k7/8/3K4/7p/8/7P/8/6R1", 400);
    agrees_with_a_plain_search("=3", "7k/8/8/3R2K1/8/8/p7/N7", 100);
}

#[test]
fn self_play_agrees_with_a_plain_search() {
    agrees_with_a_plain_search("s#1", "3r4/8/8/8/2N5/8/p3Q1PP/k6K", 2000);
    agrees_with_a_plain_search("s#2", "KB3N2/P1P1p1P1/5P1k/4P2p/7P/8/6B1/7b", 500);
    agrees_with_a_plain_search("s=1", "7k/5Q2/8/8/8/1q6/8/K7", 2000);
    agrees_with_a_plain_search("s=2", "7k/5Q2/8/8/8/1q6/8/K6R", 500);
}

/// Here the prover has the first turn.
#[test]
fn long_direct_play_agrees_with_a_plain_search() {
    agrees_with_a_plain_search("#5", "k7/8/8/3K4/7p/7P/8/6R1", 40);
    agrees_on("=5", "k7/8/8/2K1P3/8/8/8/8");
}

#[test]
fn long_mates_are_proved_and_no_shorter() {
    let mut solver = Solver::new(&Interrupt::default());
    // By the tables of three men.
    for (fen, moves) in
        [("8/8/8/8/8/2K5/7R/k7 w", 2), ("8/8/8/3k4/8/8/8/KQ6 w", 9), ("8/k7/8/8/4K3/8/8/7R w", 7)]
    {
        let position = position_given(fen).expect("a FEN");
        assert_eq!(solver.shortest_win(&position, Stipulation::mate_in(12)), Some(moves), "{fen}");
    }
}

#[test]
fn reflex_play_agrees_with_a_plain_search() {
    agrees_with_a_plain_search("r#1", "3r4/8/8/8/2N5/8/p3Q1PP/k6K", 1000);
    agrees_with_a_plain_search("r#2", "8/8/7q/3n4/k7/1R6/7P/K7", 150);
    agrees_on("r#3", "8/8/7q/3n4/k7/1R6/7P/K7");
    agrees_with_a_plain_search("r=2", "8/1P1p4/3k4/8/8/3q4/8/K7", 400);
}

#[test]
fn help_self_play_agrees_with_a_plain_search() {
    agrees_with_a_plain_search("hs#1", "3r4/8/8/8/2N5/8/p3Q1PP/k6K", 2000);
    agrees_with_a_plain_search("hs#1.5", "8/8/1b3r2/8/5R2/6k1/3Q4/7K b", 400);
    agrees_with_a_plain_search("hs#2", "8/8/1b3r2/8/7R/6k1/3Q4/7K", 100);
    agrees_with_a_plain_search("hs=2", "7k/5Q2/8/8/8/1q6/8/K7", 60);
    agrees_on("hs#3", "8/R7/8/8/8/7k/2Q5/3r2bK");
}

/// The placements of seeded games, in which captures are favoured, are sought among all the games of that length.
#[test]
fn proof_games_agree_with_a_plain_search() {
    fn count(position: &Position, plies: u8, counts: &mut FxHashMap<PositionKey, usize>) {
        if plies == 0 {
            let _ = counts.get_mut(&placement(position)).map(|count| *count += 1);
        } else {
            position
                .legal_moves()
                .into_iter()
                .for_each(|mv| count(&position.after(mv), plies - 1, counts));
        }
    }
    fn placement(position: &Position) -> PositionKey {
        let PositionKey([first, second, third, white, _]) = position.key();
        PositionKey([first, second, third, white, 0])
    }
    let mut rng = Rng::with_seed(4);
    let diagrams: Vec<_> = (0..300).map(|round| sharp_game(&mut rng, 5 - round % 2).1).collect();
    let mut counts = diagrams.iter().map(|diagram| (placement(diagram), 0)).collect();
    count(&Position::START, 5, &mut counts);
    for diagram in diagrams {
        assert_eq!(
            proof_games(&diagram, 5).len(),
            counts[&placement(&diagram)],
            "{}",
            diagram.fen()
        );
    }
}

#[test]
fn a_longer_game_is_among_the_proof_games_of_its_end() {
    let mut rng = Rng::with_seed(6);
    let rare = [
        "e4 a6 e5 d5 exd6",
        "a4 b5 axb5 Nc6 b6 Rb8 bxa7 e6 axb8=N",
        "e4 e5 Nf3 Nf6 Be2 Nxe4 O-O Nxf2 Rxf2",
    ];
    let rare = rare.map(|moves| {
        let play = |(mut line, position): (Vec<Move>, Position), name| {
            line.push(move_given(name, &position, Notation::SAN).expect("a move"));
            let after = position.after(line[line.len() - 1]);
            (line, after)
        };
        moves.split(' ').fold((Vec::new(), Position::START), play)
    });
    for (line, diagram) in (0..150).map(|round| sharp_game(&mut rng, 6 + round % 4)).chain(rare) {
        assert!(proof_games(&diagram, line.len()).contains(&line), "{line:?}");
    }
}

fn sharp_game(rng: &mut Rng, plies: usize) -> (Vec<Move>, Position) {
    let (mut line, mut position) = (Vec::new(), Position::START);
    while line.len() < plies && position.can_move() {
        let legal = position.legal_moves();
        let capture =
            rng.choice(legal.iter().filter(|&&mv| position.is_capture(mv)).collect::<Vec<_>>());
        line.push(*capture.or(rng.choice(&legal)).expect("there is a move"));
        position.play(line[line.len() - 1]);
    }
    (line, position)
}

fn proof_games(diagram: &Position, plies: usize) -> Vec<Vec<Move>> {
    let stipulation =
        parse_stipulation(&format!("pg{}", plies as f64 / 2.0)).expect("a stipulation");
    let (problem, mut lines) =
        (Problem { position: *diagram, stipulation, notation: Notation::UCI }, Vec::new());
    let workers = Workers::new(NonZeroUsize::MIN, &Interrupt::default());
    let mut take = |line: &[Move]| {
        lines.push(line.to_vec());
        Ok(())
    };
    problem.help_lines(&workers, |_| (), &mut take).expect("no interrupt");
    lines
}

#[test]
fn short_help_play_agrees_with_a_plain_search() {
    agrees_with_a_plain_search("h#1", "rnbqkbnr/ppppp1pp/5p2/8/3PP3/8/PPP2PPP/RNBQKBNR b", 300);
    agrees_with_a_plain_search("h#1.5", "k7/8/2K5/8/2n5/1p6/8/7R", 150);
    agrees_with_a_plain_search("h#2", "k7/8/2K5/8/2n5/1p6/8/7R b", 100);
    agrees_with_a_plain_search("h#2.5", "k7/8/4K3/8/8/1p6/8/7R", 60);
    agrees_with_a_plain_search("h=1", "k7/8/2K5/8/8/1p6/8/1R5B b", 300);
    agrees_with_a_plain_search("h=1.5", "k7/8/2K5/8/8/1p6/8/1R6", 150);
    agrees_with_a_plain_search("h=2", "k7/8/3K4/8/8/1p6/8/1R6 b", 100);
    agrees_with_a_plain_search("h=2.5", "k7/8/4K3/8/8/8/1P6/1R6", 40);
}

/// From six plies on, pictures prune the search.
#[test]
fn long_help_play_agrees_with_a_plain_search() {
    agrees_with_a_plain_search("h#3", "k7/8/3K4/1P6/8/7p/8/8 b", 60);
    agrees_with_a_plain_search("h=3", "k7/8/4K3/P7/8/8/8/8 b", 90);
    agrees_with_a_plain_search("h#3.5", "k7/8/3K4/1P6/8/8/8/8", 60);
}

#[test]
fn series_agree_with_a_plain_search() {
    agrees_with_a_plain_search("ser-#3", "k7/8/4K3/8/2n5/1p6/8/7R", 150);
    agrees_with_a_plain_search("ser-=3", "k7/8/4K3/8/8/1p6/8/7R", 150);
    agrees_with_a_plain_search("ser-h#3", "8/8/1K6/8/k7/1p6/8/7R b", 150);
    agrees_with_a_plain_search("ser-h=3", "8/8/1QK5/8/8/3k4/8/8 b", 150);
    agrees_with_a_plain_search("ser-#6", "k7/p7/8/8/8/8/7K/5B2", 100);
    agrees_with_a_plain_search("ser-=6", "k7/p7/8/8/8/6K1/P7/8", 150);
    agrees_with_a_plain_search("ser-h#5", "7R/8/1K6/8/8/7k/p7/8 b", 80);
    agrees_with_a_plain_search("ser-h=5", "8/8/1QK5/8/8/8/5k2/8 b", 200);
}

#[test]
fn a_table_changes_no_count() {
    let mut rng = Rng::with_seed(5);
    let workers = Workers::new(NonZeroUsize::new(2).expect("not zero"), &Interrupt::default());
    let castling = position_given("r3k2r/1p4p1/8/P1p4P/8/8/3P4/R3K2R w KQkq -").expect("a FEN");
    let diagrams: Vec<_> = (0..20).map(|_| (random_diagram(&mut rng, 4), 6)).collect();
    let opening = *random_game(&mut rng, 4).last();
    for (position, depth) in diagrams.into_iter().chain([(castling, 5), (opening, 5)]) {
        let count =
            |counting| divide(&position, depth, counting, &workers, |_| ()).expect("a count");
        assert_eq!(count(Counting::WithTable), count(Counting::Plain), "{}", position.fen());
    }
}
