//! An iterator over what work on other threads produces.

use std::iter::FusedIterator;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{fmt, panic};

use crate::Error;
use crate::host::deep_thread;
use crate::interrupt::{Interrupt, Interrupted};
use crate::pipeline::{Workers, no_thread};

/// Takes an item for the caller. It fails once no more are wanted.
pub(super) type Give<'g, T> = &'g dyn Fn(T) -> Result<(), Error>;

/// Matches, games or batches, as other threads find them. An error is the last item. Dropping it stops the
/// work.
#[must_use = "dropping it stops the work"]
pub struct Results<T> {
    items: Receiver<T>,
    /// One that has been waited for.
    ready: Option<T>,
    /// `None` once its outcome has been given.
    work: Option<Result<JoinHandle<Result<(), Error>>, Error>>,
    interrupt: Interrupt,
}

impl<T: Send + 'static> Results<T> {
    /// `lead` is how many items may wait for the caller, which bounds the memory.
    pub(super) fn of(
        lead: usize,
        workers: Workers,
        produce: impl FnOnce(&Workers, Give<T>) -> Result<(), Error> + Send + 'static,
    ) -> Self {
        let (sender, items) = sync_channel(lead);
        let interrupt = workers.interrupt.clone();
        let work = deep_thread().spawn(move || {
            let give = |item| {
                workers.interrupt.check()?;
                sender.send(item).map_err(|_| Interrupted::Raised.into())
            };
            produce(&workers, &give)
        });
        Self { items, ready: None, work: Some(work.map_err(no_thread)), interrupt }
    }

    /// Waits at most so long for the next item, or for the end. If it gives true, `next` will not wait.
    pub fn wait(&mut self, time: Duration) -> bool {
        if self.ready.is_none() {
            match self.items.recv_timeout(time) {
                Err(RecvTimeoutError::Timeout) => return false,
                received => self.ready = received.ok(),
            }
        }
        true
    }
}

impl<T> Iterator for Results<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(item) = self.ready.take().or_else(|| self.items.recv().ok()) {
            return Some(Ok(item));
        }
        let outcome = self
            .work
            .take()?
            .and_then(|work| work.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
        outcome.err().map(Err)
    }
}

impl<T> FusedIterator for Results<T> {}

impl<T> Drop for Results<T> {
    fn drop(&mut self) {
        self.interrupt.raise();
    }
}

impl<T> fmt::Debug for Results<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").finish_non_exhaustive()
    }
}
