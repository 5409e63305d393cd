//! Counting the replies to all moves, without playing those that cannot change their number.

use cozy_chess::{get_between_rays, get_bishop_moves, get_king_moves, get_rook_moves};

use crate::chess::geometry::{forward, sideways, union};
use crate::chess::{BitBoard, Position, Rank, Role, posts};

/// The number of ways to play two more plies.
#[inline(always)]
pub fn count_replies(position: &Position) -> u64 {
    let (unchanged, sensitive) = (position.after_pass().count_moves(), sensitive_squares(position));
    let mut count = 0;
    for &mv in &position.legal_moves() {
        let path = mv.from().bitboard() | mv.target().bitboard();
        let is_idle =
            mv.plain_role().is_some_and(|role| path.is_disjoint(sensitive[role as usize]));
        count += u64::from(if is_idle { unchanged } else { position.after(mv).count_moves() });
    }
    count
}

/// For each role, the squares that it cannot leave or enter without perhaps giving the other side
/// a move, or taking one away.
#[inline(always)]
fn sensitive_squares(position: &Position) -> [BitBoard; Role::NUM] {
    if position.is_check() {
        return [BitBoard::FULL; _];
    }
    let (turn, them, occupied) = (position.turn(), position.them(), position.occupied());
    let single = forward(position.pieces(!turn, Role::Pawn), !turn);
    let double = forward(single & Rank::Third.relative_to(!turn).bitboard(), !turn);
    let king_room = room_of_waiting_king(position);
    let mut common = them | single | double | sideways(single) | king_room;
    common |= union(them & position.diagonal_movers(), |from| get_bishop_moves(from, occupied));
    common |= union(them & position.straight_movers(), |from| get_rook_moves(from, occupied));
    let mut by_role = [BitBoard::EMPTY; Role::NUM];
    for square in king_room {
        common |= union(position.snipers(turn, square), |sniper| get_between_rays(sniper, square));
        let posts = posts(square, turn);
        by_role = std::array::from_fn(|role| by_role[role] | posts[role]);
    }
    // A pawn that passes one of these may be taken en passant.
    let passable = sideways(single) & Rank::Third.relative_to(turn).bitboard();
    by_role[Role::Pawn as usize] |= forward(passable, turn);
    by_role.map(|squares| squares | common)
}

/// Where the king of the side not to move stands, and could step or castle if nothing attacked it.
#[inline(always)]
fn room_of_waiting_king(position: &Position) -> BitBoard {
    let Some(king) = position.king(!position.turn()) else { return BitBoard::EMPTY };
    let is_free = |rook| get_between_rays(king, rook).is_disjoint(position.them());
    let may_castle = position.castling_rooks(!position.turn()).iter().any(is_free);
    let stands = if may_castle { king.rank().bitboard() } else { king.bitboard() };
    stands | (get_king_moves(king) - position.them())
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::chess::testing::{random_diagram, random_game, random_play};

    #[test]
    fn the_count_is_that_of_playing_every_move() {
        let mut rng = Rng::with_seed(7);
        for round in 0..1200 {
            let diagram = random_diagram(&mut rng, round % 30);
            let line = match round % 4 {
                0 => random_game(&mut rng, 120),
                _ => random_play(&mut rng, diagram, 20),
            };
            for position in line.positions() {
                let replies = |&mv: &_| u64::from(position.after(mv).count_moves());
                let expected: u64 = position.legal_moves().iter().map(replies).sum();
                assert_eq!(super::count_replies(position), expected, "{}", position.fen());
            }
        }
    }
}
