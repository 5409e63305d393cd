//! The rules against two references: shakmaty for real chess, and a naive walk for any diagram.

use fastrand::Rng;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _};

use super::board::status::Verdict;
use super::testing::{random_diagram, random_game};
use super::*;

fn reference(position: &Position) -> (Chess, CastlingMode) {
    let mode = CastlingMode::from_chess960(position.rules() == Rules::Chess960);
    (position.fen().parse::<Fen>().unwrap().into_position(mode).unwrap(), mode)
}

#[test]
fn moves_san_and_fen_agree_with_shakmaty_along_random_games() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let game = random_game(&mut rng, 160);
        let (mut theirs, mode) = reference(&game.positions()[0]);
        for (ours, &mv) in game.positions().iter().zip(game.moves()) {
            let fen = Fen::from_position(&theirs, EnPassantMode::Legal);
            // For Chess960 shakmaty writes X-FEN, and we write file letters.
            assert_eq!(ours.fen().parse::<Fen>().unwrap(), fen);
            assert!(mode == CastlingMode::Chess960 || ours.fen() == fen.to_string(), "{fen}");
            let name = |&mv: &Move| (Notation::UCI.write(ours, mv), Notation::SAN.write(ours, mv));
            let their_name = |&mv: &shakmaty::Move| {
                (mv.to_uci(mode).to_string(), SanPlus::from_move(theirs.clone(), mv).to_string())
            };
            let mut our_moves: Vec<_> = ours.legal_moves().iter().map(name).collect();
            let mut their_moves: Vec<_> = theirs.legal_moves().iter().map(their_name).collect();
            our_moves.sort();
            their_moves.sort();
            assert_eq!(our_moves, their_moves, "{fen}");
            assert_eq!(ours.is_insufficient(), theirs.is_insufficient_material(), "{fen}");
            let uci: shakmaty::uci::UciMove = Notation::UCI.write(ours, mv).parse().unwrap();
            theirs.play_unchecked(uci.to_move(&theirs).unwrap());
        }
        assert_eq!(game.last().is_mate(), theirs.is_checkmate());
        assert_eq!(game.last().is_stalemate(), theirs.is_stalemate());
    }
}

/// Steps from square to square, with no bitboards.
fn attacks_naively(position: &Position, from: Square, to: Square) -> bool {
    let Some(Piece { color, role }) = position.piece_at(from) else { return false };
    let (across, up) = (to.file() as i8 - from.file() as i8, to.rank() as i8 - from.rank() as i8);
    let distance = across.abs().max(up.abs());
    let is_open = || {
        (1..distance)
            .all(|n| position.piece_at(from.offset(n * across.signum(), n * up.signum())).is_none())
    };
    let (is_straight, is_diagonal) =
        ((across == 0) != (up == 0), across != 0 && across.abs() == up.abs());
    match role {
        Role::Pawn => across.abs() == 1 && up == if color == Color::White { 1 } else { -1 },
        Role::Knight => (across * up).abs() == 2,
        Role::Bishop => is_diagonal && is_open(),
        Role::Rook => is_straight && is_open(),
        Role::Queen => (is_diagonal || is_straight) && is_open(),
        Role::King => distance == 1,
    }
}

fn naive_attackers(position: &Position, of: Square, by: Color) -> BitBoard {
    position.by_color(by).iter().filter(|&from| attacks_naively(position, from, of)).collect()
}

#[test]
fn the_verdict_agrees_with_a_naive_one_on_crowded_boards() {
    let mut rng = Rng::with_seed(2);
    let mut seen = [0; 3];
    for _ in 0..20_000 {
        let (king, density) = (Square::index(rng.usize(..64)), rng.f32());
        let mut pieces = vec![(king, Piece::new(Color::Black, Role::King))];
        for square in !king.bitboard() {
            if rng.f32() < density {
                pieces.push((square, Piece::new(Color::White, Role::index(rng.usize(..5)))));
            }
        }
        let (position, _) = Setup::diagram(pieces, Color::Black).build(Rules::Standard).unwrap();
        let is_refuge = |&to: &Square| {
            let vacated = position.without(king.bitboard() | to.bitboard());
            attacks_naively(&position, king, to)
                && naive_attackers(&vacated, to, Color::White).is_empty()
        };
        let king_moves: BitBoard = Square::ALL.into_iter().filter(is_refuge).collect();
        let checkers = naive_attackers(&position, king, Color::White);
        let (kind, expected) = match (king_moves.is_empty(), checkers.is_empty()) {
            (false, _) => (0, Verdict::Continue { king_moves }),
            (true, false) => (1, Verdict::Checkmate { checkers }),
            (true, true) => (2, Verdict::Stalemate),
        };
        seen[kind] += 1;
        assert_eq!(position.verdict(), expected, "\n{}", position.rows());
    }
    assert!(seen.iter().all(|&times| times > 100), "each verdict is tried: {seen:?}");
}

/// Resolving looks back from the target, and generating looks out from the piece.
#[test]
fn resolving_and_generating_agree_on_any_diagram_and_every_refusal_has_a_reason() {
    let mut rng = Rng::with_seed(3);
    for round in 0..400 {
        let position = random_diagram(&mut rng, 2 + round % 50);
        let mut resolved = Vec::new();
        for (from, to) in position.us().iter().flat_map(|from| Square::ALL.map(|to| (from, to))) {
            match position.resolve(&Written::between(from, to, None)) {
                Ok(mv) => resolved.push(mv),
                Err(MoveError::Ambiguous(promotions)) => resolved.extend(promotions),
                Err(MoveError::Illegal(reason)) => assert!(!reason.to_string().is_empty()),
            }
        }
        let mut resolved = Notation::UCI.sorted(&position, &resolved);
        resolved.dedup();
        assert_eq!(
            resolved,
            Notation::UCI.sorted(&position, &position.legal_moves()),
            "{}",
            position.fen()
        );
        assert_eq!(position.count_moves() as usize, resolved.len());
    }
}

#[test]
fn repetitions_are_counted_alike_in_short_and_long_shuffles() {
    let shuffle = [
        (Square::G1, Square::F3),
        (Square::G8, Square::F6),
        (Square::F3, Square::G1),
        (Square::F6, Square::G8),
    ];
    let mut timeline = Timeline::new(Position::START);
    for plies_kept in [0, 300] {
        timeline.truncate(plies_kept);
        for ply in plies_kept..600 {
            assert_eq!(timeline.repetitions(ply) as usize, ply / 4 + 1);
            timeline.play(Move::new(MoveKind::Knight, shuffle[ply % 4].0, shuffle[ply % 4].1));
        }
    }
}
