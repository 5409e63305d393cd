//! What a browser gives: files in memory, a clock, one thread, and no other program.

pub use web_time::Instant;

pub use super::memory::*;

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Child;
use std::thread;
use std::time::Duration;

use web_time::{SystemTime, UNIX_EPOCH};

use crate::interrupt::Interrupt;

pub const MOST_THREADS: NonZeroUsize = NonZeroUsize::MIN;
pub const HAS_PROGRAMS: bool = false;

pub fn since_1970() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// Nothing could happen meanwhile.
pub fn sleep(_: Duration) {}

pub fn cores() -> NonZeroUsize {
    MOST_THREADS
}

/// It fails to start.
pub fn deep_thread() -> thread::Builder {
    thread::Builder::new()
}

/// The one stack is made deep enough when the module is linked.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn open_pipe(path: &Path, _: &Interrupt) -> io::Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Err(io::Error::other("a browser has no standard input"));
    }
    Ok(Box::new(File::open(path)?))
}

pub fn is_installed(_: &Path) -> bool {
    false
}

pub fn start_program(_: &Path, _: &[String]) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn end_program(_: &mut Child) {}
