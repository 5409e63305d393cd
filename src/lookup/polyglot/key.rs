//! The hash by which a Polyglot book knows a position.

use cozy_chess::get_pawn_attacks;

use super::numbers::NUMBERS;
use crate::chess::{Color, Piece, Position, Role, Square, Wing};

/// Where each group begins among the numbers. Those for the men come first.
const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

pub fn key(position: &Position) -> u64 {
    let mut key = 0;
    for Piece { color, role } in Piece::all() {
        let kind = 2 * role as usize + usize::from(color == Color::White);
        for square in position.pieces(color, role) {
            key ^= NUMBERS[kind * Square::NUM + square as usize];
        }
    }
    for color in Color::ALL {
        let Some(king) = position.king(color) else { continue };
        for rook in position.castling_rooks(color) {
            let is_long = Wing::of(king, rook) == Wing::Queen;
            key ^= NUMBERS[CASTLING + 2 * color as usize + usize::from(is_long)];
        }
    }
    // A pawn that stands ready counts, even if it is pinned.
    let turn = position.turn();
    if let Some(passed) = position.passed_square()
        && !get_pawn_attacks(passed, !turn).is_disjoint(position.pieces(turn, Role::Pawn))
    {
        key ^= NUMBERS[EN_PASSANT + passed.file() as usize];
    }
    if turn == Color::White {
        key ^= NUMBERS[WHITE_TO_MOVE];
    }
    key
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::chess::testing::random_play;
    use crate::pgn::position_given;

    #[test]
    fn keys_are_those_of_the_specification() {
        for (moves, expected) in [
            ("e4", 0x823c9b50fd114196),
            ("e4 d5 e5 f5", 0x22a48b5a8e47ff78),
            ("e4 d5 e5 f5 Ke2 Kf7", 0x00fdd303c946bdd9),
            ("a4 b5 h4 b4 c4", 0x3c8123ea7b067637),
            ("a4 b5 h4 b4 c4 bxc3 Ra3", 0x5c3f9b829b279560),
        ] {
            assert_eq!(key(&position_given(moves).unwrap()), expected, "{moves}");
        }
    }

    #[test]
    fn keys_are_those_of_esca() {
        let mut rng = Rng::with_seed(18);
        for _ in 0..300 {
            for position in random_play(&mut rng, Position::START, 200).positions() {
                // Only after a double step does a FEN leave out something that the key may have.
                if position.passed_square().is_none() || position.en_passant().is_some() {
                    let theirs = esca::Position::from_fen(&position.fen()).unwrap();
                    assert_eq!(key(position), theirs.polyglot_key(), "{}", position.fen());
                }
            }
        }
    }
}
