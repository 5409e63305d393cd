//! Games kept in memory at two bytes a move, so that a query need not parse them again.

use std::ops::Range;

use crate::chess::{ClockEval, GameResult, Move, Position, Timeline};
use crate::error::Result;
use crate::pgn::{Header, Replayed, Visitor};

/// The games of one chunk.
#[derive(Default)]
pub struct Pack {
    /// `None` for a game so broken that it has no first position. It keeps its number.
    games: Vec<Option<PackedGame>>,
    moves: Vec<Move>,
    headers: Vec<u8>,
    clock_eval: Vec<ClockEval>,
    starts: Vec<Position>,
}

struct PackedGame {
    moves: Range<u32>,
    header: Range<u32>,
    clock_eval: Range<u32>,
    start: u32,
    result: Option<GameResult>,
}

fn append<T: Copy>(store: &mut Vec<T>, items: &[T]) -> Range<u32> {
    store.extend_from_slice(items);
    (store.len() - items.len()) as u32..store.len() as u32
}

fn part<'s, T>(store: &'s [T], range: &Range<u32>) -> &'s [T] {
    &store[range.start as usize..range.end as usize]
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn play_all(timeline: &mut Timeline, moves: &[Move]) {
    timeline.play_all(moves);
}

impl Pack {
    /// Adds the game with this index. Those that were passed over had no first position.
    pub fn add(&mut self, index: usize, game: &Replayed) {
        let start = &game.timeline.positions()[0];
        if self.starts.last() != Some(start) {
            self.starts.push(*start);
        }
        let read =
            game.clock_eval.iter().rposition(|clock_eval| *clock_eval != ClockEval::default());
        self.games.resize_with(index, || None);
        self.games.push(Some(PackedGame {
            moves: append(&mut self.moves, game.timeline.moves()),
            header: append(&mut self.headers, game.header.0),
            clock_eval: append(
                &mut self.clock_eval,
                &game.clock_eval[..read.map_or(0, |last| last + 1)],
            ),
            start: self.starts.len() as u32 - 1,
            result: game.result,
        }));
    }

    pub fn finish(&mut self, games: usize) {
        self.games.resize_with(games, || None);
        self.games.shrink_to_fit();
        self.moves.shrink_to_fit();
        self.headers.shrink_to_fit();
        self.clock_eval.shrink_to_fit();
        self.starts.shrink_to_fit();
    }

    pub fn bytes(&self) -> usize {
        let Self { games, moves, headers, clock_eval, starts } = self;
        size_of_val(&games[..])
            + size_of_val(&moves[..])
            + headers.len()
            + size_of_val(&clock_eval[..])
            + size_of_val(&starts[..])
    }

    pub fn walk(&self, timeline: &mut Timeline, visitor: &mut dyn Visitor) -> Result<()> {
        for game in &self.games {
            visitor.count_game();
            let Some(game) = game else { continue };
            let (header, result) = (Header(part(&self.headers, &game.header)), game.result);
            let clock_eval = part(&self.clock_eval, &game.clock_eval);
            timeline.restart(&self.starts[game.start as usize]);
            if visitor.wants(&Replayed { header, result, timeline, clock_eval, text: &[] }) {
                play_all(timeline, part(&self.moves, &game.moves));
                visitor.visit(&Replayed { header, result, timeline, clock_eval, text: &[] })?;
            }
        }
        Ok(())
    }
}
