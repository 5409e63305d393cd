//! Counting the leaves of the move tree.

use std::ops::ControlFlow::Continue;

use crate::chess::{Move, Position};
use crate::error::Result;
use crate::interrupt::Interrupt;
use crate::pipeline::Workers;

/// Shallower trees are counted sooner than a thread starts.
const WORTH_THREADS: u32 = 4;

/// The count under each legal move, `depth` plies down from the position. `depth` is at least 1.
/// `progress` is told the share of the work that has just been finished.
pub fn divide(
    position: &Position,
    depth: u32,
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
    let worker = |(root, from): &(usize, Position)| (*root, leaves(from, left, &workers.interrupt));
    let take = |(root, count): (usize, u64)| {
        counts[root].1 += count;
        progress(1.0 / jobs.len() as f64);
        Ok(Continue(()))
    };
    sharers.run(jobs.iter(), || worker, take)?;
    Ok(counts)
}

fn leaves(position: &Position, depth: u32, interrupt: &Interrupt) -> u64 {
    match depth {
        0 => 1,
        1 => position.count_moves().into(),
        2 => last_two_plies(position),
        _ if interrupt.is_raised() => 0,
        _ => position
            .legal_moves()
            .iter()
            .map(|&mv| leaves(&position.after(mv), depth - 1, interrupt))
            .sum(),
    }
}

/// Nearly all the time is spent here. The last ply is counted and never listed.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn last_two_plies(position: &Position) -> u64 {
    let mut count = 0;
    for &mv in &position.legal_moves() {
        count += u64::from(position.after(mv).count_moves());
    }
    count
}
