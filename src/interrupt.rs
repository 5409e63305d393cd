//! Asking long work to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A handle that stops a session's work from another thread or a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    raised: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

/// Work stopped because it was asked to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub(crate) struct Interrupted;

impl Interrupt {
    /// Makes the running statement fail with [`ErrorKind::Interrupted`](crate::ErrorKind).
    pub fn raise(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    pub(crate) fn after(time: Duration) -> Self {
        Self { raised: Arc::default(), deadline: Some(Instant::now() + time) }
    }

    pub(crate) fn clear(&self) {
        self.raised.store(false, Ordering::Relaxed);
    }

    #[inline]
    pub(crate) fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Interrupted> {
        if self.is_raised() { Err(Interrupted) } else { Ok(()) }
    }
}
