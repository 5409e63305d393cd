//! Working on a stream of jobs on several threads, while their results are taken in order.

use std::num::NonZeroUsize;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

use crate::error::{Error, ErrorKind, Result};
use crate::host;
use crate::interrupt::Interrupt;

/// The threads that long work may use, and what stops it.
#[derive(Clone)]
pub struct Workers {
    pub threads: NonZeroUsize,
    pub interrupt: Interrupt,
    pub pace: Pace,
}

/// How long the work on one game or position takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Quick,
    /// An engine thinks about it. Jobs should be small, and some take far longer than others.
    Slow,
}

impl Workers {
    pub fn new(threads: NonZeroUsize, interrupt: &Interrupt) -> Self {
        let threads = threads.min(host::MOST_THREADS);
        Self { threads, interrupt: interrupt.clone(), pace: Pace::Quick }
    }

    /// With no number, a thread for each core.
    pub fn up_to(threads: Option<NonZeroUsize>, interrupt: &Interrupt) -> Self {
        Self::new(threads.unwrap_or_else(host::cores), interrupt)
    }

    #[must_use]
    pub fn at_pace(&self, pace: Pace) -> Self {
        Self { pace, ..self.clone() }
    }

    #[must_use]
    pub fn on_one_thread(&self) -> Self {
        self.at_most(NonZeroUsize::MIN)
    }

    #[must_use]
    pub fn at_most(&self, threads: NonZeroUsize) -> Self {
        Self { threads: self.threads.min(threads), ..self.clone() }
    }

    /// How many results may wait for an earlier one.
    fn lead(&self) -> usize {
        match self.pace {
            Pace::Quick => self.threads.get() + 1,
            Pace::Slow => self.threads.get() * 32,
        }
    }

    /// As [`Self::run`], while the calling thread produces the jobs. It hands each to the function
    /// that it is given, which breaks once no more are wanted.
    pub fn run_behind<J: Send, R: Send>(
        &self,
        produce: impl FnOnce(&mut dyn FnMut(J) -> Result<ControlFlow<()>>) -> Result<()>,
        work: impl Fn(J) -> R + Sync,
        mut take: impl FnMut(R) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        if self.threads == NonZeroUsize::MIN {
            return produce(&mut |job| take(work(job)));
        }
        thread::scope(|scope| {
            let (queue, jobs) = sync_channel(0);
            let work = &work;
            let consume = move || self.run(jobs.into_iter(), || work, take);
            let consumer = host::deep_thread().spawn_scoped(scope, consume).map_err(no_thread)?;
            let produced = produce(&mut move |job| {
                Ok(if queue.send(job).is_ok() { Continue(()) } else { Break(()) })
            });
            let consumed = consumer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            consumed.and(produced)
        })
    }

    /// Only a few results wait at any time, so memory does not grow with the stream. None is taken
    /// after an interrupt, so a worker that was cut short may return anything.
    pub fn run<J, R: Send, W: FnMut(J) -> R>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        new_worker: impl Fn() -> W + Sync,
        mut take: impl FnMut(R) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut take_all = |results: &mut dyn Iterator<Item = R>| {
            for result in results {
                self.interrupt.check()?;
                if take(result)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        if self.threads == NonZeroUsize::MIN {
            return take_all(&mut jobs.map(new_worker()));
        }
        let jobs = &Mutex::new(jobs.fuse());
        thread::scope(|scope| {
            // A worker queues a slot for its result as it takes the job, which fixes the order.
            let (queue, slots) = sync_channel(self.lead());
            for _ in 0..self.threads.get() {
                let (queue, new_worker) = (queue.clone(), &new_worker);
                let next_job = move || {
                    let mut jobs = jobs.lock().ok()?;
                    let (job, (answer, slot)) = (jobs.next()?, sync_channel(1));
                    queue.send(slot).ok().map(|()| (job, answer))
                };
                let work = move || {
                    let mut worker = new_worker();
                    std::iter::from_fn(next_job)
                        .try_for_each(|(job, answer)| answer.send(worker(job)).ok())
                };
                host::deep_thread().spawn_scoped(scope, work).map_err(no_thread)?;
            }
            drop(queue);
            take_all(&mut slots.into_iter().map_while(|slot| slot.recv().ok()))
        })
    }
}

pub fn no_thread(cause: std::io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot start a thread: {cause}"))
}
