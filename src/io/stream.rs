//! Opening a file or a pipe so that Ctrl-C ends the wait for it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::interrupt::Interrupt;

pub enum Stream {
    File(File),
    /// Standard input, or anything else that cannot be read twice.
    Pipe(Box<dyn Read + Send>),
}

impl Stream {
    /// `-` is standard input.
    pub fn open(path: &Path, interrupt: &Interrupt) -> io::Result<Self> {
        if path != Path::new("-") && path.metadata()?.is_file() {
            return File::open(path).map(Self::File);
        }
        pipe(path, interrupt).map(Self::Pipe)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Pipe(pipe) => pipe.read(buffer),
        }
    }
}

#[cfg(not(unix))]
fn pipe(path: &Path, _: &Interrupt) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

#[cfg(unix)]
fn pipe(path: &Path, interrupt: &Interrupt) -> io::Result<Box<dyn Read + Send>> {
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

#[derive(Clone)]
pub(super) struct CountingReader<R> {
    pub raw: R,
    pub consumed: Arc<AtomicU64>,
}

impl<R: Read> Read for CountingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.raw.read(buffer)?;
        self.consumed.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}

impl<R: Seek> Seek for CountingReader<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.raw.seek(position)
    }
}
