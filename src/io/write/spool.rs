//! Pieces of text that wait in a temporary file, to be read back in any order.

use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use crate::error::{Error, ErrorKind, Result};
use crate::host::{self, Scratch};

/// Up to this, no file is needed.
const MEMORY_BYTES: usize = 4 << 20;
const BUFFER_BYTES: usize = 256 << 10;

pub struct Spool {
    file: BufWriter<Scratch>,
    length: u64,
    is_at_end: bool,
}

/// Where a piece is.
#[derive(Clone, Copy)]
pub struct Spooled {
    start: u64,
    length: usize,
}

impl Default for Spool {
    fn default() -> Self {
        let file = BufWriter::with_capacity(BUFFER_BYTES, host::scratch(MEMORY_BYTES));
        Self { file, length: 0, is_at_end: true }
    }
}

impl Spool {
    pub fn add(&mut self, piece: &[u8]) -> Result<Spooled> {
        if !std::mem::replace(&mut self.is_at_end, true) {
            self.file.seek(SeekFrom::End(0)).map_err(failed)?;
        }
        self.file.write_all(piece).map_err(failed)?;
        let spooled = Spooled { start: self.length, length: piece.len() };
        self.length += piece.len() as u64;
        Ok(spooled)
    }

    pub fn read(&mut self, Spooled { start, length }: Spooled) -> Result<Vec<u8>> {
        self.is_at_end = false;
        let mut piece = vec![0; length];
        self.file.seek(SeekFrom::Start(start)).map_err(failed)?;
        self.file.get_mut().read_exact(&mut piece).map_err(failed)?;
        Ok(piece)
    }
}

fn failed(cause: io::Error) -> Error {
    let folder = host::temp_dir();
    Error::new(
        ErrorKind::Io,
        format!("cannot use a temporary file in {}: {cause}", folder.display()),
    )
    .with_help("set TMPDIR to a folder with room for the output")
}
