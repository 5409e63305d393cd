//! Opening books in the Polyglot format: entries of sixteen bytes, in the order of their keys.

mod builder;
mod key;
mod numbers;

pub use builder::PolyglotBuilder;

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
struct BookEntry {
    key: u64,
    move_code: u16,
    weight: u16,
}

impl BookEntry {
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
    pub fn key(position: &Position) -> u64 {
        key(position)
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self, Damage> {
        if !bytes.len().is_multiple_of(ENTRY_BYTES) {
            return Err(Damage::Size);
        }
        let book = Self(bytes);
        let mut last_key = 0;
        for (number, entry) in (1..).zip(book.entries().iter().map(BookEntry::of_bytes)) {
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

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    fn entries(&self) -> &[[u8; ENTRY_BYTES]] {
        self.0.as_chunks().0
    }

    pub fn move_count(&self) -> usize {
        self.entries().iter().filter(|bytes| BookEntry::of_bytes(bytes).gives_move()).count()
    }

    pub fn moves(&self, position: &Position) -> Result<MoveList, Damage> {
        let key = key(position);
        let first = self.entries().partition_point(|bytes| BookEntry::of_bytes(bytes).key < key);
        let entries = self.entries()[first..].iter().map(BookEntry::of_bytes);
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
