//! A file or a pipe, and counting what is read from it.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::host::{self, File};
use crate::interrupt::Interrupt;

pub enum Stream {
    File(File),
    /// Standard input, or anything else that cannot be read twice.
    Pipe(Box<dyn Read + Send>),
}

impl Stream {
    /// `-` is standard input.
    pub fn open(path: &Path, interrupt: &Interrupt) -> io::Result<Self> {
        if path != Path::new("-") && host::metadata(path)?.is_file() {
            return File::open(path).map(Self::File);
        }
        host::open_pipe(path, interrupt).map(Self::Pipe)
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

#[derive(Clone)]
pub(in crate::io) struct CountingReader<R> {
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
