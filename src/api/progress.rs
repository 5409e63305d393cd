//! How far long work has come, for another thread to show.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use crate::host::{Instant, locked};
use crate::render::{Meter, Unwatched};

/// A handle through which one thread watches the work of another. It follows one piece of work at a
/// time.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Mutex<Option<Work>>>);

#[derive(Debug)]
struct Work {
    label: String,
    began: Instant,
    share: Option<f64>,
    message: String,
}

impl Progress {
    /// From 0 to 1. `None` if nothing is running, or nothing tells how much is left.
    pub fn share(&self) -> Option<f64> {
        Some(self.work().as_ref()?.share?.min(1.0))
    }

    /// Such as `searching: 12000 games, 240000 a second`. `None` if nothing is running.
    pub fn words(&self) -> Option<String> {
        self.work().as_ref().map(|Work { label, message, .. }| {
            if message.is_empty() { label.clone() } else { format!("{label}: {message}") }
        })
    }

    /// The meter of a loop stands for all the work inside it.
    pub(crate) fn meter(&self, label: &str) -> Box<dyn Meter> {
        let mut work = self.work();
        if work.is_some() {
            return Box::new(Unwatched);
        }
        let (label, began) = (label.into(), Instant::now());
        *work = Some(Work { label, began, share: None, message: String::new() });
        Box::new(Watched(self.clone()))
    }

    fn work(&self) -> MutexGuard<'_, Option<Work>> {
        locked(&self.0)
    }
}

struct Watched(Progress);

impl Meter for Watched {
    fn advance(&self, share: f64) {
        self.0.work().iter_mut().for_each(|work| *work.share.get_or_insert(0.0) += share);
    }

    fn set_position(&self, done: u64, total: u64) {
        let share = (total > 0).then(|| done as f64 / total as f64);
        self.0.work().iter_mut().for_each(|work| work.share = share);
    }

    fn set_message(&self, words: &dyn Fn(Duration) -> String) {
        self.0.work().iter_mut().for_each(|work| work.message = words(work.began.elapsed()));
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        *self.0.work() = None;
    }
}
