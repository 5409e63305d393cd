//! Asking long work to stop.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::host::Instant;

/// A handle that stops work from another thread or a signal handler.
///
/// Once raised it stays so, except that a [`Session`](crate::Session) lowers its own at the end of each
/// run. So give a [`Database`](crate::Database) or a [`Problem`](crate::Problem) one from `default`.
#[derive(Clone, Default)]
pub struct Interrupt {
    raised: Arc<AtomicBool>,
    cause: Option<Arc<Cause>>,
}

/// What else stops an interrupt's work.
enum Cause {
    Nested { outer: Interrupt, began: Instant, time_limit: Option<Duration> },
    Asked(Box<dyn Fn() -> bool + Send + Sync + RefUnwindSafe + UnwindSafe>),
}

/// Why work has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Interrupted {
    #[error("interrupted")]
    Raised,
    #[error("this takes too long: the limit is {0:?}")]
    OutOfTime(Duration),
}

impl Interrupt {
    /// One that also stops the work while this function gives true. It is for where no other thread can raise it, as
    /// in a browser. The work calls it very often.
    pub fn asking(
        should_stop: impl Fn() -> bool + Send + Sync + RefUnwindSafe + UnwindSafe + 'static,
    ) -> Self {
        Self { raised: Arc::default(), cause: Some(Arc::new(Cause::Asked(Box::new(should_stop)))) }
    }

    /// Makes the running work fail with [`ErrorKind::Interrupted`](crate::ErrorKind).
    pub fn raise(&self) {
        self.raised.store(true, Ordering::Relaxed);
    }

    /// One that is raised with this one, by itself, or once so much time has passed from now.
    pub(crate) fn nested(&self, time_limit: Option<Duration>) -> Self {
        let cause = Cause::Nested { outer: self.clone(), began: Instant::now(), time_limit };
        Self { raised: Arc::default(), cause: Some(Arc::new(cause)) }
    }

    pub(crate) fn clear(&self) {
        self.raised.store(false, Ordering::Relaxed);
    }

    #[inline]
    pub(crate) fn is_raised(&self) -> bool {
        self.check().is_err()
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<(), Interrupted> {
        if self.raised.load(Ordering::Relaxed) {
            return Err(Interrupted::Raised);
        }
        self.cause.as_deref().map_or(Ok(()), Cause::check)
    }
}

impl fmt::Debug for Interrupt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Interrupt").field("raised", &self.raised).finish_non_exhaustive()
    }
}

impl Cause {
    /// Inlined, it would make [`Interrupt::check`] call itself, and so cost hot loops a call.
    #[inline(never)]
    fn check(&self) -> Result<(), Interrupted> {
        match self {
            Self::Nested { began, time_limit: Some(limit), .. } if began.elapsed() >= *limit => {
                Err(Interrupted::OutOfTime(*limit))
            }
            Self::Nested { outer, .. } => outer.check(),
            Self::Asked(should_stop) if should_stop() => Err(Interrupted::Raised),
            Self::Asked(_) => Ok(()),
        }
    }
}
