//! Playing a game from an index, no further than a search needs.

use super::block::Block;
use super::tables::moves::Decoder;
use super::{Batch, Item};
use crate::chess::{ClockEval, Position, Timeline};
use crate::pgn::{FileGame, GameSource, GameView, StoredGame, TagSource};
use crate::store::{Reach, Wanted};

/// One for each thread.
pub struct Replayer {
    reach: Reach,
    /// The only position at which a game can match.
    sought: Option<Position>,
    needs_clock_eval: bool,
    /// The moves of the present batch's games, and where those of each of its items end.
    codes: Vec<u8>,
    ends: Vec<usize>,
    timeline: Timeline,
    clock_eval: Vec<ClockEval>,
}

impl Replayer {
    pub fn new(wanted: &Wanted) -> Self {
        Self {
            reach: wanted.reach(),
            sought: wanted.filter().and_then(|filter| filter.prefilter.only_position()).copied(),
            needs_clock_eval: wanted.needs.clock_eval,
            codes: Vec::new(),
            ends: Vec::new(),
            timeline: Timeline::new(Position::START),
            clock_eval: Vec::new(),
        }
    }

    /// The games' moves lie far apart. Fetched in one go, they wait for the memory together.
    pub fn begin_batch(&mut self, batch: &Batch) {
        self.codes.clear();
        self.ends.clear();
        self.ends.push(0);
        for (_, item) in &batch.items {
            if let &Item::Stored(span) = item {
                self.codes.extend_from_slice(batch.block.moves.get(span));
            }
            self.ends.push(self.codes.len());
        }
    }

    /// `item` is the game's place in the batch. `None` if the game is not wanted, or cannot match. `wants` is as for a reader.
    #[inline]
    pub fn game<'r>(
        &'r mut self,
        batch: &'r Batch,
        item: usize,
        game: usize,
        wants: impl FnOnce(&GameView) -> bool,
    ) -> Option<FileGame<'r>> {
        let block = &batch.block.block;
        let stored = StoredGame { games: block, index: game };
        self.timeline.restart(block.start(game).as_ref().unwrap_or(&Position::START));
        if self.reach != Reach::Start {
            let codes = &self.codes[self.ends[item]..self.ends[item + 1]];
            // Most games soon show that they miss it, and then no more of them is read.
            if let Some(sought) = &self.sought
                && !play_past(&mut self.timeline, codes, sought, self.reach)
            {
                return None;
            }
            // Tags are tested at the first position, whatever has been played.
            if !wants(&self.view(block, game)) {
                return None;
            }
            if self.sought.is_none() {
                play_all(&mut self.timeline, codes);
            }
        }
        if self.needs_clock_eval {
            self.clock_eval = block.clock_eval(game);
        }
        let view = Some(self.view(block, game));
        Some(FileGame { view, ..FileGame::unread(GameSource::Stored(stored)) })
    }

    #[inline]
    fn view<'r>(&'r self, block: &'r Block, game: usize) -> GameView<'r> {
        let ending = block.ending(game);
        GameView {
            source: TagSource::Stored(StoredGame { games: block, index: game }),
            last_token: ending.last_token,
            has_variations: ending.has_variations,
            is_cut: ending.is_cut,
            timeline: &self.timeline,
            clock_eval: &self.clock_eval,
        }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn play_all(timeline: &mut Timeline, codes: &[u8]) {
    timeline.play_all(Decoder::new(codes, timeline.last().turn()));
}

/// Plays until the position can no longer come, and gives whether it has. If so, the rest is played
/// only where the search reaches to the end.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn play_past(timeline: &mut Timeline, codes: &[u8], sought: &Position, reach: Reach) -> bool {
    let mut moves = Decoder::new(codes, timeline.last().turn());
    let mut has_come = false;
    while timeline.last().may_lead_to(sought) {
        has_come |= timeline.last().repeats(sought);
        let Some(mv) = moves.next() else { break };
        timeline.play_all([mv]);
    }
    if has_come && reach == Reach::End {
        timeline.play_all(moves);
    }
    has_come
}
