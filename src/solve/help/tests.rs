//! No way to a mate or a stalemate may lose its picture.

use std::collections::HashMap;

use fastrand::Rng;

use super::MovesLeft;
use super::flaws::Target;
use super::pictures::Pictures;
use super::reachable::Reachable;
use crate::chess::testing::random_diagram;
use crate::chess::{
    Color, File, Goal, Move, MoveKind, Piece, Position, Rank, Role, Square, Timeline,
};
use crate::interrupt::Interrupt;

/// Any diagram, or a start of Chess960 with few men but the rooks, and with some pawns far on.
fn random_start(rng: &mut Rng) -> Position {
    if rng.u8(..3) == 0 {
        let men = rng.usize(3..14);
        return random_diagram(rng, men);
    }
    let full = Position::chess960(rng.u32(..960)).expect("there are 960");
    let kept = full.by_role(Role::King) | full.by_role(Role::Rook);
    let start = full.without((full.occupied() - kept).iter().filter(|_| rng.u8(..4) > 0).collect());
    Color::ALL.into_iter().fold(start, |start, color| {
        let rank = if rng.u8(..3) == 0 { Rank::Sixth } else { Rank::Fifth };
        let square = Square::new(File::index(rng.usize(..8)), rank.relative_to(color));
        start.with_man(Piece::new(color, Role::Pawn), square)
    })
}

/// Random moves, most often special ones, until a mate or a stalemate is to be had.
fn random_solution(rng: &mut Rng) -> Option<(Timeline, Goal)> {
    let mut game = Timeline::new(random_start(rng));
    for _ in 0..16 {
        let position = *game.last();
        let mut moves = position.legal_moves();
        rng.shuffle(&mut moves);
        for (&mv, goal) in moves.iter().flat_map(|mv| Goal::ALL.map(|goal| (mv, goal))) {
            if goal.is_reached(&position.after(mv)) {
                game.play(mv);
                return Some((game, goal));
            }
        }
        let is_special =
            |&&mv: &&Move| mv.plain_role().is_none() || position.after(mv).en_passant().is_some();
        game.play(*moves.iter().find(is_special).filter(|_| rng.bool()).or(moves.first())?);
    }
    None
}

#[test]
fn a_picture_stays_in_reach_along_every_solution() {
    let mut rng = Rng::with_seed(18);
    let mut seen: HashMap<String, usize> = HashMap::new();
    for _ in 0..12_000 {
        let Some((game, goal)) = random_solution(&mut rng) else { continue };
        let last = game.moves().len();
        let first = last.saturating_sub(rng.usize(1..7));
        let (moves, positions) = (&game.moves()[first..], &game.positions()[first..last]);
        let moves_of = |color| positions.iter().filter(|at| at.turn() == color).count() as u8;
        let left = MovesLeft(Color::ALL.map(moves_of));
        let target = Target { goal, winner: !game.last().turn() };
        let listed =
            Pictures::list(&positions[0], left, target, rng.bool(), 30_000, &Interrupt::default());
        let Some(pictures) = listed else { continue };

        let mut reachable = Reachable::all(Some(&pictures));
        for (position, &mv) in positions.iter().zip(moves) {
            let lost = || panic!("{goal:?} by {moves:?} from {}", positions[0].fen());
            reachable = reachable.after(position, mv).unwrap_or_else(lost);
            *seen.entry(format!("{:?}", mv.kind())).or_default() += 1;
        }
        *seen.entry(format!("{goal:?}")).or_default() += 1;
    }
    let kinds = [MoveKind::Castle, MoveKind::EnPassant].into_iter().chain(MoveKind::PROMOTIONS);
    let goals = Goal::ALL.map(|goal| format!("{goal:?}"));
    for wanted in kinds.map(|kind| format!("{kind:?}")).chain(goals) {
        assert!(seen.get(&wanted) >= Some(&5), "{wanted} is too rare in {seen:?}");
    }
}

/// Crowded boards have the shields, pins and blocked pawns that random play seldom ends with.
#[test]
fn every_mate_and_stalemate_contains_a_picture() {
    let mut rng = Rng::with_seed(19);
    let mut seen = [0; Goal::ALL.len()];
    for round in 0..400_000 {
        let position = random_diagram(&mut rng, 3 + round % 28);
        let winner = !position.turn();
        let goal = Goal::ALL.into_iter().find(|goal| goal.is_reached(&position));
        let Some(goal) = goal.filter(|_| !position.is_in_check(winner)) else { continue };
        let (left, target) = (MovesLeft([0, 0]), Target { goal, winner });
        if let Some(listed) =
            Pictures::list(&position, left, target, true, 30_000, &Interrupt::default())
        {
            assert!(!listed.spare.is_empty(), "{}", position.fen());
            seen[goal as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count >= 20), "{seen:?}");
}
