//! Opening books in the Polyglot format: entries of sixteen bytes, in the order of their keys.

mod key;
mod numbers;

use std::cmp::Reverse;
use std::path::Path;

use crate::chess::{Move, MoveList, Position, Square};
use key::key;

const ENTRY_BYTES: usize = 16;
/// The last promotion is to a queen, which is 4.
const LAST_MOVE_CODE: u16 = 0o47777;

/// Why bytes are no sound book.
#[derive(Debug, thiserror::Error)]
pub enum Damage {
    #[error("its size is no multiple of {ENTRY_BYTES} bytes")]
    Size,
    #[error("entry {0} is out of order")]
    Order(usize),
    #[error("entry {0} holds no move")]
    NoMove(usize),
    #[error("it gives a move that is illegal in {}", .0.fen())]
    IllegalMove(Box<Position>),
}

/// The last four bytes of an entry are for a program's own use.
#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    move_code: u16,
    weight: u16,
}

impl Entry {
    fn of_bytes(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let bits = u128::from_be_bytes(*bytes);
        Self {
            key: (bits >> 64) as u64,
            move_code: (bits >> 48) as u16,
            weight: (bits >> 32) as u16,
        }
    }

    fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        let Self { key, move_code, weight } = self;
        (u128::from(key) << 64 | u128::from(move_code) << 48 | u128::from(weight) << 32)
            .to_be_bytes()
    }

    /// Books keep remarks of their own under the key 0, and a weight of 0 says never to play the move.
    fn gives_move(self) -> bool {
        self.key != 0 && self.move_code != 0 && self.weight != 0
    }
}

/// Castling is the king's move to its rook's square, as it is in a [`Move`].
fn move_code(mv: Move, to: Square) -> u16 {
    mv.promotion().map_or(0, |role| role as u16) << 12 | (mv.from() as u16) << 6 | to as u16
}

pub struct Polyglot(Vec<u8>);

impl Polyglot {
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin"))
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self, Damage> {
        if !bytes.len().is_multiple_of(ENTRY_BYTES) {
            return Err(Damage::Size);
        }
        let book = Self(bytes);
        let mut last_key = 0;
        for (number, entry) in (1..).zip(book.entries().iter().map(Entry::of_bytes)) {
            if entry.key < last_key {
                return Err(Damage::Order(number));
            }
            if entry.gives_move() && entry.move_code > LAST_MOVE_CODE {
                return Err(Damage::NoMove(number));
            }
            last_key = entry.key;
        }
        Ok(book)
    }

    /// Each move comes with a count of games, and may come more than once. The sums are the weights,
    /// scaled down where those of a position do not fit.
    pub fn of_moves(moves: impl Iterator<Item = (Position, Move, u32)>) -> Self {
        let mut counts: Vec<((u64, u16), u64)> = moves
            .filter(|(_, mv, _)| !mv.is_null())
            .map(|(before, mv, games)| ((key(&before), move_code(mv, mv.target())), games.into()))
            .collect();
        counts.sort_unstable();
        counts.dedup_by(|(repeat, more), (kept, games)| {
            if repeat == kept {
                *games += *more;
            }
            repeat == kept
        });
        counts.sort_by_key(|&((key, _), games)| (key, Reverse(games)));
        let mut bytes = Vec::with_capacity(counts.len() * ENTRY_BYTES);
        for of_position in counts.chunk_by(|one, next| one.0.0 == next.0.0) {
            let divisor = of_position[0].1.div_ceil(u16::MAX.into());
            for &((key, move_code), games) in of_position {
                let weight = games.div_ceil(divisor) as u16;
                bytes.extend(Entry { key, move_code, weight }.to_bytes());
            }
        }
        Self(bytes)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn entries(&self) -> &[[u8; ENTRY_BYTES]] {
        self.0.as_chunks().0
    }

    pub fn move_count(&self) -> usize {
        self.entries().iter().filter(|bytes| Entry::of_bytes(bytes).gives_move()).count()
    }

    pub fn moves(&self, position: &Position) -> Result<MoveList, Damage> {
        let key = key(position);
        let first = self.entries().partition_point(|bytes| Entry::of_bytes(bytes).key < key);
        let entries = self.entries()[first..].iter().map(Entry::of_bytes);
        let codes: Vec<u16> = entries
            .take_while(|entry| entry.key == key)
            .filter(|entry| entry.gives_move())
            .map(|entry| entry.move_code)
            .collect();
        if codes.is_empty() {
            return Ok(MoveList::new());
        }
        let legal = position.legal_moves();
        let mut moves = MoveList::new();
        for code in codes {
            let by =
                |to: fn(Move) -> Square| legal.iter().find(|&&mv| move_code(mv, to(mv)) == code);
            // Some books give castling as the king's own move.
            let mv = by(Move::target).or_else(|| by(Move::to));
            let mv = mv.ok_or_else(|| Damage::IllegalMove(Box::new(*position)))?;
            if !moves.contains(mv) {
                moves.push(*mv);
            }
        }
        Ok(moves)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::chess::testing::random_game;

    #[test]
    fn each_move_that_is_written_is_read_back() {
        let mut rng = Rng::with_seed(19);
        for _ in 0..200 {
            let line = random_game(&mut rng, 300);
            let played = || line.positions().iter().copied().zip(line.moves().iter().copied());
            let written = Polyglot::of_moves(played().map(|(before, mv)| (before, mv, 1)));
            let book = Polyglot::of_bytes(written.bytes().to_vec()).unwrap();
            for (before, mv) in played().filter(|(_, mv)| !mv.is_null()) {
                assert!(book.moves(&before).unwrap().contains(&mv), "{}", before.fen());
            }
        }
    }

    #[test]
    fn weights_are_summed_and_scaled_and_the_heaviest_comes_first() {
        let moves = Position::START.legal_moves();
        let counts = [(moves[0], 1), (moves[1], 60_000), (moves[2], 30_000), (moves[1], 60_000)];
        let book =
            Polyglot::of_moves(counts.into_iter().map(|(mv, games)| (Position::START, mv, games)));
        let weights: Vec<_> =
            book.entries().iter().map(|bytes| Entry::of_bytes(bytes).weight).collect();
        assert_eq!(weights, [60_000, 15_000, 1]);
    }
}
