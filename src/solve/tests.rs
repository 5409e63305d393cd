//! The solver against a plain search that prunes nothing.

use fastrand::Rng;

use super::Solver;
use crate::chess::testing::random_diagram;
use crate::chess::{Genre, Move, Position, Stipulation};
use crate::interrupt::Interrupt;

fn is_mated(position: &Position) -> bool {
    position.legal_moves().is_empty() && !position.checkers().is_empty()
}

fn is_key(position: &Position, mv: Move, genre: Genre, moves: u32) -> bool {
    let after = position.after(mv);
    let replies: Vec<Position> =
        after.legal_moves().iter().map(|&reply| after.after(reply)).collect();
    let has_key = |next: &Position| {
        moves > 1 && next.legal_moves().iter().any(|&mv| is_key(next, mv, genre, moves - 1))
    };
    match genre {
        Genre::Direct => is_mated(&after) || !replies.is_empty() && replies.iter().all(has_key),
        Genre::Help => replies.iter().any(|next| is_mated(next) || has_key(next)),
        Genre::Selfmate => {
            !replies.is_empty() && replies.iter().all(|next| is_mated(next) || has_key(next))
        }
    }
}

#[test]
fn keys_agree_with_a_plain_search_on_random_diagrams() {
    let mut rng = Rng::with_seed(8);
    // One solver throughout, so that a stale table or refutation would show.
    let mut solver = Solver::new(&Interrupt::default());
    for (genre, moves, men, rounds) in [
        (Genre::Direct, 1, 30, 2000),
        (Genre::Direct, 2, 12, 400),
        (Genre::Direct, 3, 6, 120),
        (Genre::Help, 1, 20, 300),
        (Genre::Help, 2, 6, 60),
        (Genre::Selfmate, 1, 30, 3000),
        (Genre::Selfmate, 2, 24, 500),
    ] {
        let mut solved = 0;
        for _ in 0..rounds {
            let position = random_diagram(&mut rng, men);
            let expected: Vec<Move> = position
                .legal_moves()
                .into_iter()
                .filter(|&mv| is_key(&position, mv, genre, moves))
                .collect();
            let stipulation = Stipulation { genre, moves };
            assert_eq!(
                solver.keys(&position, stipulation)[..],
                expected,
                "{stipulation} in {}",
                position.fen()
            );
            assert_eq!(solver.has_key(&position, genre, moves as u8), !expected.is_empty());
            solved += usize::from(!expected.is_empty());
        }
        assert!(solved > 0, "some {genre:?} problem in {moves} has a key");
    }
}
