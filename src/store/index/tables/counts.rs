//! What `explore` would count in each of a block's common positions, however its games came there.

use std::hash::BuildHasher;

use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::moves::{self, Decoder};
use super::openings::Line;
use crate::chess::{Color, GameResult, Move, Position};
use crate::store::index::entry::GameEntry;
use crate::store::index::layout::{PageWriter, Pages, Records, serialized};

/// So many fit in one page, and their buckets' bounds in a few.
const POSITIONS_A_BUCKET: usize = 8;
const SIEVE_BITS: u32 = 18;

/// A hash table, with a record for each bucket.
#[derive(Default, Serialize, Deserialize)]
pub struct Counts(Records);

/// The games that played a move when they first reached a position.
pub struct Continuation {
    /// `None` if they ended there.
    pub mv: Option<Move>,
    pub by_result: ByResult,
}

type ByResult = [u64; GameResult::ALL.len()];
/// A move is its bits.
type StoredContinuations = Vec<(Option<u16>, ByResult)>;

/// One position. A line that leads to it names it exactly, in fewer bytes than its men would take.
#[derive(Serialize, Deserialize)]
struct Counted<'b> {
    line: &'b [u8],
    continuations: &'b [u8],
}

fn after(line: impl IntoIterator<Item = Move>) -> Position {
    line.into_iter().fold(Position::START, |position, mv| position.after(mv))
}

fn bucket_of(position: &Position, buckets: usize) -> Option<usize> {
    let hash = XxHash3_64::oneshot(position.key().0.map(u64::to_le_bytes).as_flattened());
    hash.checked_rem(buckets as u64).map(|bucket| bucket as usize)
}

impl Counts {
    /// Of the positions after these lines.
    pub fn write(lines: &[Line], entries: &[GameEntry], out: &mut PageWriter) -> Self {
        let positions: Vec<_> = lines.iter().map(|line| after(line.iter().copied())).collect();
        let mut buckets = vec![Vec::new(); lines.len().div_ceil(POSITIONS_A_BUCKET)];
        let counted = lines.iter().zip(&positions).zip(continuations(&positions, entries));
        for ((line, position), continuations) in counted {
            if let Some((bucket, continuations)) =
                bucket_of(position, buckets.len()).zip(continuations)
            {
                buckets[bucket].push((moves::encode(line, Color::White), continuations));
            }
        }
        let record = |bucket: &Vec<(Box<[u8]>, Vec<u8>)>| {
            let counted =
                bucket.iter().map(|(line, continuations)| Counted { line, continuations });
            serialized(&counted.collect::<Vec<_>>())
        };
        Self(Records::write(buckets.iter().map(record), out))
    }

    /// `None` unless the position is a common one.
    pub fn continuations(&self, pages: &Pages, sought: &Position) -> Option<Vec<Continuation>> {
        let bucket = self.0.get(pages, bucket_of(sought, self.0.len(pages))?);
        let is_sought = |it: &Counted| after(Decoder::new(it.line, Color::White)).repeats(sought);
        let counted = pages.decode::<Vec<Counted>>(bucket).into_iter().find(is_sought)?;
        let stored: StoredContinuations = pages.decode(counted.continuations);
        let legal = sought.legal_moves();
        let continuation = |(bits, by_result): (Option<u16>, ByResult)| {
            let mv = bits.map(Move::of_bits);
            let is_sound = mv.is_none_or(|mv| mv.is_null() || legal.contains(&mv))
                && by_result.iter().all(|&games| games <= 8 * pages.len() as u64);
            is_sound.then_some(Continuation { mv, by_result })
        };
        let all: Option<_> = stored.into_iter().map(continuation).collect();
        if all.is_none() {
            pages.note_damage();
        }
        all
    }
}

#[inline(always)]
fn sieve_place(position: &Position) -> usize {
    FxBuildHasher.hash_one(position.occupied().0) as usize % (1 << SIEVE_BITS)
}

/// For each of the positions as it is stored, or `None` if it is among those before it.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn continuations(positions: &[Position], entries: &[GameEntry]) -> Vec<Option<Vec<u8>>> {
    let no_game_yet = |position: &Position| (position.key(), (None, StoredContinuations::new()));
    let mut counts: FxHashMap<_, _> = positions.iter().map(no_game_yet).collect();
    let fewest_men = positions.iter().map(|position| position.occupied().len()).min().unwrap_or(0);
    // Most positions are none of them, which their occupied squares show sooner than their keys.
    let mut may_be_counted = FixedBitSet::with_capacity(1 << SIEVE_BITS);
    may_be_counted.extend(positions.iter().map(sieve_place));
    for (game, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.is_counted) {
        let mut position = *entry.start.as_deref().unwrap_or(&Position::START);
        let mut moves = Decoder::new(&entry.moves, position.turn());
        while position.occupied().len() >= fewest_men {
            let next = moves.next();
            if may_be_counted[sieve_place(&position)]
                && let Some((latest_game, played)) = counts.get_mut(&position.key())
                && latest_game.replace(game) != Some(game)
            {
                let bits = next.map(Move::to_bits);
                let place = played.iter().position(|it| it.0 == bits).unwrap_or_else(|| {
                    played.push((bits, ByResult::default()));
                    played.len() - 1
                });
                played[place].1[entry.ending.outcome as usize] += 1;
            }
            let Some(mv) = next else { break };
            position.play(mv);
        }
    }
    positions.iter().map(|position| Some(serialized(&counts.remove(&position.key())?.1))).collect()
}
