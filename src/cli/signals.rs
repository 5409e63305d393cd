//! What Ctrl-C does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::INTERRUPTED;
use crate::interrupt::Interrupt;

/// How long work has to stop by itself. A read that waits on a pipe never would.
const GRACE: Duration = Duration::from_millis(700);

pub struct CtrlC {
    ends_process: Arc<AtomicBool>,
}

impl CtrlC {
    pub fn install(interrupt: Interrupt) -> Self {
        let ends_process = Arc::new(AtomicBool::new(true));
        let is_fatal = Arc::clone(&ends_process);
        // If no handler can be set, Ctrl-C ends the process as it does any other.
        let _ = ctrlc::set_handler(move || {
            interrupt.raise();
            if is_fatal.load(Ordering::Relaxed) {
                std::thread::sleep(GRACE);
                if is_fatal.load(Ordering::Relaxed) {
                    std::process::exit(INTERRUPTED.into());
                }
            }
        });
        Self { ends_process }
    }

    /// From now on Ctrl-C only stops the running statement.
    pub fn spare_the_process(&self) {
        self.ends_process.store(false, Ordering::Relaxed);
    }
}
