//! One line of play, with the position at every ply and the square on which each piece began.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::chess::board::PositionKey;
use crate::chess::{Move, Position, Role, Square};

/// Past this many reversible plies, looking back for each repetition would be quadratic.
const LONG_SHUFFLE: usize = 200;

#[derive(Clone, Debug)]
pub struct Timeline {
    positions: Vec<Position>,
    moves: Vec<Move>,
    /// Counted for a first stretch of plies, and only once a long shuffle asks for it.
    counted: RefCell<RepetitionCounts>,
    /// After each of a first stretch of moves, as far as has been asked.
    origins: RefCell<Vec<Origins>>,
}

#[derive(Clone, Debug, Default)]
struct RepetitionCounts {
    at_ply: Vec<u32>,
    seen: HashMap<PositionKey, u32>,
}

impl Timeline {
    pub fn new(start: Position) -> Self {
        Self {
            positions: vec![start],
            moves: Vec::new(),
            counted: RefCell::default(),
            origins: RefCell::default(),
        }
    }

    /// Begins another game in the same memory.
    #[inline]
    pub fn restart(&mut self, start: &Position) {
        self.truncate(0);
        self.positions[0] = *start;
    }

    pub fn truncate(&mut self, plies: usize) {
        let counted = self.counted.get_mut();
        while counted.at_ply.len() > plies {
            counted.at_ply.pop();
            let key = self.positions[counted.at_ply.len()].key();
            match counted.seen.get_mut(&key) {
                Some(count) if *count > 1 => *count -= 1,
                _ => drop(counted.seen.remove(&key)),
            }
        }
        self.positions.truncate(plies + 1);
        self.moves.truncate(plies);
        self.origins.get_mut().truncate(plies);
    }

    #[inline(never)]
    pub fn play(&mut self, mv: Move) {
        self.positions.push(self.last().after(mv));
        self.moves.push(mv);
    }

    /// A legal move that only takes a piece of this role from one square to another. Apart from the
    /// other kinds, the new position can be written straight into its place.
    #[inline(always)]
    fn play_plain(&mut self, role: Role, from: Square, to: Square) {
        self.positions.push(self.last().after_plain(role, from, to));
        self.moves.push(Move::plain(role, from, to));
    }

    #[inline(always)]
    pub fn castle(&mut self, mv: Move) {
        self.positions.push(self.last().after_castling(mv));
        self.moves.push(mv);
    }

    /// Plays the move that each item stands for, and gives how many were played before one failed.
    #[inline(always)]
    pub fn play_while<T>(
        &mut self,
        items: &[T],
        mut play: impl FnMut(&T, &Position) -> Option<(Position, Move)>,
    ) -> usize {
        let mut position = *self.last();
        for (count, item) in items.iter().enumerate() {
            let Some((after, mv)) = play(item, &position) else { return count };
            position = after;
            self.positions.push(after);
            self.moves.push(mv);
        }
        items.len()
    }

    #[inline(always)]
    pub fn play_all(&mut self, moves: impl IntoIterator<Item = Move>) {
        for mv in moves {
            match mv.plain_role() {
                Some(role) => self.play_plain(role, mv.from(), mv.target()),
                None => self.play(mv),
            }
        }
    }

    /// One more than there are moves.
    #[inline(always)]
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    #[inline(always)]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    #[inline(always)]
    pub fn last(&self) -> &Position {
        &self.positions[self.positions.len() - 1]
    }

    pub fn origins(&self, ply: usize) -> Origins {
        let mut known = self.origins.borrow_mut();
        while known.len() < ply {
            let next = known.last().unwrap_or(&Origins::AT_START).after(self.moves[known.len()]);
            known.push(next);
        }
        known[..ply].last().copied().unwrap_or(Origins::AT_START)
    }

    /// How many times the position at a ply has stood by then, from 1.
    pub fn repetitions(&self, ply: usize) -> u32 {
        let position = &self.positions[ply];
        let reversible = ply.min(position.halfmoves() as usize);
        if reversible <= LONG_SHUFFLE {
            let earlier = self.positions[ply - reversible..ply].iter().rev().skip(1).step_by(2);
            return 1 + earlier.filter(|other| other.repeats(position)).count() as u32;
        }
        let RepetitionCounts { at_ply, seen } = &mut *self.counted.borrow_mut();
        for position in self.positions.iter().take(ply + 1).skip(at_ply.len()) {
            at_ply.push(*seen.entry(position.key()).and_modify(|count| *count += 1).or_insert(1));
        }
        at_ply[ply]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Origins([Square; Square::NUM]);

impl Move {
    /// Where the piece that it brings to a square came from, if it brings one.
    pub fn source_of(self, square: Square) -> Option<Square> {
        let rook = self.wing().map(|wing| Square::new(wing.rook_file(), self.from().rank()));
        (square == self.to()).then(|| self.from()).or((Some(square) == rook).then(|| self.target()))
    }
}

impl Origins {
    const AT_START: Self = Self(Square::ALL);

    /// Meaningless for an empty square.
    pub fn of(&self, square: Square) -> Square {
        self.0[square as usize]
    }

    #[must_use]
    pub fn after(self, mv: Move) -> Self {
        let mut after = self;
        after.0[mv.to() as usize] = self.of(mv.from());
        if let Some(wing) = mv.wing() {
            after.0[Square::new(wing.rook_file(), mv.from().rank()) as usize] =
                self.of(mv.target());
        }
        after
    }
}
