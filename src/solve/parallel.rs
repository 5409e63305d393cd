//! Sharing a list of jobs among threads.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The answers come in the jobs' order. Each thread has a worker of its own from `new_worker`.
pub fn map<J: Sync, A: Send, W: FnMut(&J) -> A>(
    jobs: &[J],
    threads: NonZeroUsize,
    new_worker: impl Fn() -> W + Sync,
) -> Vec<A> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worker = new_worker();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, worker(jobs.get(index)?)))).collect::<Vec<_>>()
    };
    let mut answers = std::thread::scope(|scope| {
        let others: Vec<_> =
            (1..threads.get().min(jobs.len())).map(|_| scope.spawn(work)).collect();
        let mut answers = work();
        answers.extend(
            others.into_iter().flat_map(|other| other.join().expect("workers do not panic")),
        );
        answers
    });
    answers.sort_unstable_by_key(|&(index, _)| index);
    answers.into_iter().map(|(_, answer)| answer).collect()
}
