//! What Ctrl-C and the signals that end a process do.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::interrupt::Interrupt;
use crate::{io, repl};

/// The exit status after Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// How long work has to stop by itself. A write that waits on a pipe never would.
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
                    let _no_drafts = io::discard_drafts();
                    repl::leave_full_screen();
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

/// Whether there is a terminal to put back as it was.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    Present,
    Absent,
}

#[cfg(not(unix))]
pub fn tidy_up_on_termination(_: Prompt) {}

/// The process still ends by the signal, but leaves no draft, and the terminal as it found it.
#[cfg(unix)]
pub fn tidy_up_on_termination(prompt: Prompt) {
    use std::io::{IsTerminal, stderr, stdin, stdout};

    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM, SIGXFSZ};

    const END_BRACKETED_PASTE: &[u8] = b"\x1b[?2004l\n";

    // A handler would undo `nohup`, which leaves neither output on the terminal.
    let hang_up = (stdout().is_terminal() || stderr().is_terminal()).then_some(SIGHUP);
    let heeded = [SIGTERM, SIGQUIT].into_iter().chain(hang_up);
    // With a handler, a write past the limit on a file's size fails, and so can be taken back.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    let Ok(mut signals) = signal_hook::iterator::Signals::new(heeded) else { return };
    let terminal = if prompt == Prompt::Present { tcgetattr(stdin()).ok() } else { None };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let _no_drafts = io::discard_drafts();
        repl::leave_full_screen();
        if let Some(terminal) = terminal {
            let _ = tcsetattr(stdin(), OptionalActions::Now, &terminal);
            let _ = rustix::io::write(stdin(), END_BRACKETED_PASTE);
        }
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}
