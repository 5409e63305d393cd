//! Making a Polyglot book of games.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{BookEntry, ENTRY_BYTES, Polyglot, key, move_code};
use crate::chess::{Move, Position};

/// A position's key and a move's code.
type BookMove = (u64, u16);

fn book_move(before: &Position, mv: Move) -> BookMove {
    (key(before), move_code(mv, mv.target()))
}

/// Counts the games that have each move, by its position.
#[derive(Default)]
pub struct PolyglotBuilder {
    games: FxHashMap<BookMove, u32>,
    bad: FxHashSet<BookMove>,
}

impl PolyglotBuilder {
    /// Each move comes with the number of games that it stands for. It counts once, however often it
    /// comes.
    pub fn add_game(&mut self, moves: impl Iterator<Item = ((Position, Move), u32)>) {
        let mut moves: Vec<(BookMove, u32)> = moves
            .filter(|((_, mv), _)| !mv.is_null())
            .map(|((before, mv), games)| (book_move(&before, mv), games))
            .collect();
        moves.sort_unstable_by_key(|&(book_move, games)| (book_move, Reverse(games)));
        moves.dedup_by_key(|(book_move, _)| *book_move);
        for (book_move, games) in moves {
            let total = self.games.entry(book_move).or_default();
            *total = total.saturating_add(games);
        }
    }

    /// The book will lack this move, whatever games have it.
    pub fn leave_out(&mut self, before: &Position, mv: Move) {
        if !mv.is_null() {
            self.bad.insert(book_move(before, mv));
        }
    }

    pub fn move_count(&self) -> usize {
        self.games.len()
    }

    /// Of the moves that so many games have. The counts are the weights, scaled down where those of a
    /// position do not fit.
    pub fn finish(self, least_games: usize) -> Polyglot {
        let stays = |(mv, games): &(BookMove, u32)| {
            *games as usize >= least_games && !self.bad.contains(mv)
        };
        let mut counts: Vec<_> = self.games.into_iter().filter(stays).collect();
        counts.sort_unstable_by_key(|&((key, code), games)| (key, Reverse(games), code));
        let mut bytes = Vec::with_capacity(counts.len() * ENTRY_BYTES);
        for of_position in counts.chunk_by(|((key, _), _), ((next_key, _), _)| key == next_key) {
            let (_, most_games) = of_position[0];
            let divisor = most_games.div_ceil(u16::MAX.into());
            for &((key, move_code), games) in of_position {
                let weight = games.div_ceil(divisor) as u16;
                bytes.extend(BookEntry { key, move_code, weight }.to_bytes());
            }
        }
        Polyglot(bytes)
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
            let mut builder = PolyglotBuilder::default();
            builder.add_game(played().map(|played| (played, 1)));
            let book = Polyglot::of_bytes(builder.finish(1).bytes().to_vec()).unwrap();
            for (before, mv) in played().filter(|(_, mv)| !mv.is_null()) {
                assert!(book.moves(&before).unwrap().contains(&mv), "{}", before.fen());
            }
        }
    }

    #[test]
    fn weights_count_games_and_are_scaled_and_the_heaviest_comes_first() {
        let mut builder = PolyglotBuilder::default();
        for (&mv, games) in Position::START.legal_moves().iter().zip([1, 120_000, 30_000]) {
            (0..games).for_each(|_| builder.add_game([((Position::START, mv), 1); 2].into_iter()));
        }
        let book = builder.finish(1);
        let weights: Vec<_> =
            book.entries().iter().map(|bytes| BookEntry::of_bytes(bytes).weight).collect();
        assert_eq!(weights, [60_000, 15_000, 1]);
    }
}
