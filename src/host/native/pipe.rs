//! Reading a pipe so that Ctrl-C ends the wait for it. `-` is standard input.

use std::io::{self, Read};
use std::path::Path;

use crate::interrupt::Interrupt;

#[cfg(not(unix))]
pub fn open_pipe(path: &Path, _: &Interrupt) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(std::fs::File::open(path)?)
    })
}

#[cfg(unix)]
pub fn open_pipe(path: &Path, interrupt: &Interrupt) -> io::Result<Box<dyn Read + Send>> {
    use std::os::fd::{AsFd, OwnedFd};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{Mode, OFlags};
    use rustix::io::Errno;

    /// How often a wait looks for Ctrl-C.
    const POLL_INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };

    struct Pipe(OwnedFd, Interrupt);

    impl Read for Pipe {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            loop {
                self.1.check().map_err(io::Error::other)?;
                let outcome =
                    match poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&POLL_INTERVAL)) {
                        Ok(0) => continue,
                        ready => ready.and_then(|_| rustix::io::read(&self.0, &mut *buffer)),
                    };
                if !matches!(outcome, Err(Errno::AGAIN | Errno::INTR)) {
                    return Ok(outcome?);
                }
            }
        }
    }

    let descriptor = if path == Path::new("-") {
        io::stdin().as_fd().try_clone_to_owned()?
    } else {
        // Opened in the usual way, a named pipe would wait for its writer.
        rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?
    };
    Ok(Box::new(Pipe(descriptor, interrupt.clone())))
}
