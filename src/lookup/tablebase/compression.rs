//! A table's list of values, packed so that one can be read without the rest.
//!
//! A symbol stands for a value, or for two other symbols. Symbols are written in a canonical Huffman
//! code, in blocks of one size. A sparse index says in which block every so-manyth value lies.

use positioned_io::ReadAt;

use super::Fault;
use super::fields::Fields;
use crate::host::File;

const INDEX_ENTRY_BYTES: u64 = 6;
const COUNT_BYTES: u64 = 2;
const LONGEST_CODE: u8 = 32;
const MOST_SYMBOL_VALUES: u32 = 256;
/// Far more than any table has. It bounds what a damaged file can make us allocate.
const MOST_BLOCK_BYTES: u64 = 1 << 16;

pub struct CompressedValues {
    block_bytes: u64,
    /// How many values an entry of the index covers.
    stride: u64,
    /// The shortest first.
    codes: Vec<Codes>,
    symbols: Vec<Symbol>,
    /// How many values each symbol stands for.
    spans: Vec<u32>,
    pub index: Section,
    /// For each block, one less than the number of its values.
    pub counts: Section,
    pub blocks: Section,
}

/// A part of the file. Its start is known once all that comes before it has been measured.
pub struct Section {
    pub start: u64,
    pub bytes: u64,
}

/// All of one length. They are consecutive numbers, as their symbols are.
struct Codes {
    bits: u8,
    first_code: u64,
    first_symbol: u64,
}

#[derive(Clone, Copy)]
enum Symbol {
    Value(u16),
    Pair(usize, usize),
}

impl CompressedValues {
    pub fn read(fields: &mut Fields, values: u64) -> Result<Self, Fault> {
        let power_of_two = |exponent: u8| 1_u64.checked_shl(exponent.into()).ok_or(Fault::Damaged);
        let block_bytes = power_of_two(fields.u8()?)?;
        let stride = power_of_two(fields.u8()?)?;
        let spare_counts = u64::from(fields.u8()?);
        let blocks = u64::from(fields.u32()?);
        if block_bytes > MOST_BLOCK_BYTES {
            return Err(Fault::Damaged);
        }
        let codes = read_codes(fields)?;
        let symbol_count = fields.u16()?;
        let symbols = fields.several(symbol_count, |fields| fields.bytes().map(Symbol::of))?;
        fields.skip_to_even_offset()?;
        let mut spans = vec![0; symbols.len()];
        for symbol in 0..symbols.len() {
            span_of(symbol, &symbols, &mut spans, 0).ok_or(Fault::Damaged)?;
        }
        let section = |bytes| Section { start: 0, bytes };
        Ok(Self {
            block_bytes,
            stride,
            codes,
            symbols,
            spans,
            index: section(values.div_ceil(stride) * INDEX_ENTRY_BYTES),
            counts: section((blocks + spare_counts) * COUNT_BYTES),
            blocks: section(blocks * block_bytes),
        })
    }

    pub fn value(&self, file: &File, number: u64) -> Result<u16, Fault> {
        let (block, place) = self.locate(file, number)?;
        // The spare bytes let the last code be read as any other is.
        let mut bytes = vec![0; self.block_bytes as usize + size_of::<u64>()];
        self.blocks.read(file, block, &mut bytes[..self.block_bytes as usize])?;
        self.decode(&bytes, place).ok_or(Fault::Damaged)
    }

    /// A value's block, and how many come before it there.
    fn locate(&self, file: &File, number: u64) -> Result<(u64, u32), Fault> {
        let values_in = |block| {
            let mut count = [0; COUNT_BYTES as usize];
            self.counts.read(file, block, &mut count)?;
            Ok::<_, Fault>(i64::from(u16::from_le_bytes(count)) + 1)
        };
        // An entry gives the place of the middle one of its values.
        let mut entry = [0; INDEX_ENTRY_BYTES as usize];
        self.index.read(file, number / self.stride, &mut entry)?;
        let [block @ .., low, high] = entry;
        let mut block = u64::from(u32::from_le_bytes(block));
        let past_middle = (number % self.stride) as i64 - (self.stride / 2) as i64;
        let mut place = i64::from(u16::from_le_bytes([low, high])) + past_middle;
        while place < 0 {
            block = block.checked_sub(1).ok_or(Fault::Damaged)?;
            place += values_in(block)?;
        }
        loop {
            let values = values_in(block)?;
            if place < values {
                return Ok((block, place as u32));
            }
            place -= values;
            block += 1;
        }
    }

    fn decode(&self, block: &[u8], mut place: u32) -> Option<u16> {
        let mut bit = 0;
        let mut symbol = loop {
            let window = u64::from_be_bytes(*block.get(bit / 8..)?.first_chunk()?) << (bit % 8);
            let (symbol, bits) = self.codes.iter().find_map(|codes| {
                let past_first = (window >> (64 - codes.bits)).checked_sub(codes.first_code)?;
                Some(((codes.first_symbol + past_first) as usize, codes.bits))
            })?;
            let Some(later) = place.checked_sub(*self.spans.get(symbol)?) else { break symbol };
            place = later;
            bit += usize::from(bits);
        };
        loop {
            match self.symbols[symbol] {
                Symbol::Value(value) => return Some(value),
                Symbol::Pair(left, _) if place < self.spans[left] => symbol = left,
                Symbol::Pair(left, right) => {
                    place -= self.spans[left];
                    symbol = right;
                }
            }
        }
    }
}

impl Section {
    /// Fills `item` with the one that has this number, in a section of items of its size.
    fn read(&self, file: &File, number: u64, item: &mut [u8]) -> Result<(), Fault> {
        let offset = number * item.len() as u64;
        if offset >= self.bytes {
            return Err(Fault::Damaged);
        }
        Ok(file.read_exact_at(self.start + offset, item)?)
    }
}

/// The file has only each length's first symbol. The longest codes are counted from zero.
fn read_codes(fields: &mut Fields) -> Result<Vec<Codes>, Fault> {
    let [longest, shortest] = fields.bytes()?;
    if shortest == 0 || shortest > longest || longest > LONGEST_CODE {
        return Err(Fault::Damaged);
    }
    let mut all = Vec::new();
    for bits in shortest..=longest {
        all.push(Codes { bits, first_code: 0, first_symbol: fields.u16()?.into() });
    }
    for index in (1..all.len()).rev() {
        let longer = &all[index];
        let count = all[index - 1].first_symbol.checked_sub(longer.first_symbol);
        all[index - 1].first_code = (longer.first_code + count.ok_or(Fault::Damaged)?) / 2;
    }
    Ok(all)
}

impl Symbol {
    /// Two numbers of twelve bits. The highest is no symbol, and makes the other a value.
    fn of([low, middle, high]: [u8; 3]) -> Self {
        const HIGHEST: usize = 0xFFF;
        let both = u32::from_le_bytes([low, middle, high, 0]) as usize;
        match (both & HIGHEST, both >> 12) {
            (value, HIGHEST) => Self::Value(value as u16),
            (left, right) => Self::Pair(left, right),
        }
    }
}

/// `known` has 0 for what is not worked out yet. `None` if a symbol is missing or contains itself.
fn span_of(symbol: usize, symbols: &[Symbol], known: &mut [u32], depth: u32) -> Option<u32> {
    if *known.get(symbol)? == 0 {
        known[symbol] = match symbols[symbol] {
            Symbol::Value(_) => 1,
            Symbol::Pair(..) if depth == MOST_SYMBOL_VALUES => return None,
            Symbol::Pair(left, right) => {
                span_of(left, symbols, known, depth + 1)?
                    + span_of(right, symbols, known, depth + 1)?
            }
        };
    }
    (known[symbol] <= MOST_SYMBOL_VALUES).then_some(known[symbol])
}
