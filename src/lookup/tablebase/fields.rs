//! Reading the numbers at the head of a table, in order.

use std::io::{BufReader, Read};

use super::Fault;
use crate::host::File;

pub struct Fields<'f> {
    reader: BufReader<&'f File>,
    offset: u64,
}

impl<'f> Fields<'f> {
    pub fn new(file: &'f File) -> Self {
        Self { reader: BufReader::new(file), offset: 0 }
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes)?;
        self.offset += N as u64;
        Ok(bytes)
    }

    pub fn u8(&mut self) -> Result<u8, Fault> {
        self.bytes().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Fault> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Fault> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub fn several<T>(
        &mut self,
        count: impl Into<usize>,
        mut read: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        (0..count.into()).map(|_| read(self)).collect()
    }

    pub fn skip_to_even_offset(&mut self) -> Result<(), Fault> {
        if self.offset % 2 == 1 {
            self.u8()?;
        }
        Ok(())
    }
}
