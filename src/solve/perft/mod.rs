//! Counting the leaves of the move tree.

mod replies;
mod table;

use std::ops::ControlFlow::Continue;

use self::table::PerftTable;
use crate::chess::{Move, Position};
use crate::error::{Error, Result};
use crate::interrupt::Interrupt;
use crate::pipeline::Workers;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    WithTable,
    Plain,
}

/// Shallower trees are counted sooner than a thread starts.
const WORTH_THREADS: u32 = 4;
/// In shallower trees no position comes twice with two plies still under it.
const WORTH_TABLE: u32 = 5;
/// The largest number of the language.
const MOST_LEAVES: u64 = i64::MAX.cast_unsigned();

/// The count under each legal move, `depth` plies down from the position. `depth` is at least 1.
/// `progress` is told the share of the work that has just been finished.
pub fn divide(
    position: &Position,
    depth: u32,
    counting: Counting,
    workers: &Workers,
    progress: impl Fn(f64),
) -> Result<Vec<(Move, u64)>> {
    let mut counts: Vec<(Move, u64)> = position.legal_moves().iter().map(|&mv| (mv, 0)).collect();
    let mut jobs: Vec<(usize, Position)> =
        counts.iter().map(|&(mv, _)| position.after(mv)).enumerate().collect();
    let mut left = depth - 1;
    let mut sharers = workers.on_one_thread();
    if depth >= WORTH_THREADS {
        // Split a ply further down, so that one large subtree does not leave the other cores idle.
        let replies = |&(root, from): &(usize, Position)| {
            from.legal_moves().into_iter().map(move |reply| (root, from.after(reply)))
        };
        jobs = jobs.iter().flat_map(replies).collect();
        left -= 1;
        sharers = workers.clone();
    }
    let width = counts.len().max(16) as u64;
    let table = (counting == Counting::WithTable && depth >= WORTH_TABLE)
        .then(|| PerftTable::new(width.saturating_pow(depth - 2)));
    let counter = Counter { table, interrupt: &workers.interrupt };
    let worker = |(root, from): &(usize, Position)| (*root, counter.leaves(from, left));
    let mut total = 0_u64;
    let take = |(root, count): (usize, u64)| {
        total = total.saturating_add(count);
        if total > MOST_LEAVES {
            return Err(Error::limit("this tree has too many leaves to count", MOST_LEAVES));
        }
        counts[root].1 += count;
        progress(1.0 / jobs.len() as f64);
        Ok(Continue(()))
    };
    sharers.run(jobs.iter(), || worker, take)?;
    Ok(counts)
}

struct Counter<'a> {
    table: Option<PerftTable>,
    interrupt: &'a Interrupt,
}

impl Counter<'_> {
    fn leaves(&self, position: &Position, depth: u32) -> u64 {
        let (Some(table), 2..) = (&self.table, depth) else {
            return self.count(position, depth);
        };
        let key = position.key();
        table.get(&key, depth).unwrap_or_else(|| {
            let count = self.count(position, depth);
            table.insert(key, depth, count);
            count
        })
    }

    fn count(&self, position: &Position, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => position.count_moves().into(),
            2 if self.table.is_some() => count_replies(position),
            2 => last_two_plies(position),
            _ if self.interrupt.is_raised() => 0,
            _ => position
                .legal_moves()
                .iter()
                .map(|&mv| self.leaves(&position.after(mv), depth - 1))
                .fold(0, u64::saturating_add),
        }
    }
}

/// Nearly all the time is spent in one of these two.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn count_replies(position: &Position) -> u64 {
    replies::count_replies(position)
}

/// Each move is played, as in other move generators. The last ply is counted and never listed.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn last_two_plies(position: &Position) -> u64 {
    let mut count = 0;
    for &mv in &position.legal_moves() {
        count += u64::from(position.after(mv).count_moves());
    }
    count
}
