//! One block of an archive: as it is, or packed by Huffman's code, by runs and repeats, or by both.

const HAS_REPEATS: u8 = 1;
const HAS_CODE: u8 = 2;
const LONGEST_CODE: u32 = 15;

/// The sum of its whole words.
pub fn checksum(block: &[u8]) -> u16 {
    block.as_chunks().0.iter().copied().map(u16::from_le_bytes).fold(0, u16::wrapping_add)
}

/// `None` if it is damaged.
pub fn unpack(block: &[u8]) -> Option<Vec<u8>> {
    let (&mode, body) = block.split_first().filter(|(mode, _)| **mode <= HAS_CODE | HAS_REPEATS)?;
    let bytes = if mode & HAS_CODE == 0 { body.to_vec() } else { decode(body)? };
    if mode & HAS_REPEATS == 0 { Some(bytes) } else { expand(&bytes) }
}

/// From the highest of each byte. Zeros follow the last.
struct Bits<'b> {
    bytes: &'b [u8],
    taken: usize,
}

impl Bits<'_> {
    fn peek(&self, count: u32) -> usize {
        let byte = |offset| self.bytes.get(self.taken / 8 + offset).copied().unwrap_or(0);
        let window = u32::from_be_bytes([0, byte(0), byte(1), byte(2)]) << (self.taken % 8);
        (window >> (24 - count)) as usize & ((1 << count) - 1)
    }

    fn take(&mut self, count: u32) -> usize {
        let number = self.peek(count);
        self.taken += count as usize;
        number
    }
}

/// The count of the bytes comes first, then the code of each possible byte, and then the codes themselves.
fn decode(coded: &[u8]) -> Option<Vec<u8>> {
    let mut bits = Bits { bytes: coded, taken: 0 };
    let count = bits.take(16);
    // For all bits that could come next, the byte that they begin with, and the length of its code.
    let mut table = vec![None; 1 << LONGEST_CODE];
    for byte in 0..=u8::MAX {
        if let length @ 1.. = bits.take(4) as u32 {
            let spare = LONGEST_CODE - length;
            table[bits.take(length) << spare..][..1 << spare].fill(Some((byte, length as u8)));
        }
    }
    let next = |_| {
        let (byte, length) = table[bits.peek(LONGEST_CODE)]?;
        bits.taken += usize::from(length);
        Some(byte)
    };
    (0..count).map(next).collect()
}

/// Each word's bits say which of the next sixteen items are plain bytes. The others are runs or repeats.
fn expand(mut items: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some((&flags, rest)) = items.split_first_chunk() {
        items = rest;
        let mut next = || items.split_off_first().map(|&byte| usize::from(byte));
        for bit in (0..16).rev() {
            let Some(first) = next() else { break };
            if u16::from_le_bytes(flags) >> bit & 1 == 0 {
                bytes.push(first as u8);
                continue;
            }
            let (kind, low) = (first >> 4, first & 15);
            let amount = low + if kind == 0 { 0 } else { next()? << 4 };
            if kind < 2 {
                bytes.resize(bytes.len() + amount + [3, 19][kind], next()? as u8);
            } else {
                let start = bytes.len().checked_sub(amount + 3)?;
                let length = if kind == 2 { next()? + 16 } else { kind };
                (start..start + length).for_each(|at| bytes.push(bytes[at]));
            }
        }
    }
    bytes.extend(items);
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use cbvault_format::archive::{blocks, huffman, lz};

    use super::*;

    /// `None` if cbvault cannot read back what it has made of them.
    fn coded_items(rng: &mut fastrand::Rng) -> Option<(Vec<u8>, Vec<u8>)> {
        let mut items: Vec<u8> = [0; 2].into_iter().chain(*b"sixteen literals").collect();
        for _ in 0..rng.usize(..40) {
            // A short run, a long one, a short repeat and a long one, among plain bytes.
            let [low, byte] = [rng.u8(..14), rng.u8(..)];
            items.extend([0, 0b1111_0000, low, byte, 0x12, 20, byte, 0x3D, 0, 0x2D, 15, low]);
            items.extend([(); 12].map(|()| rng.u8(..)));
        }
        let (coded, mut decoded) = (blocks::huffman_block(&items), Vec::new());
        let _ = huffman::decode("", &coded, &mut decoded, &mut huffman::Table::new(), 0);
        (decoded == items).then_some((items, coded))
    }

    #[test]
    fn fuzz_blocks_are_unpacked_as_cbvault_unpacks_them() {
        crate::fuzzing::seeds::repeat(300, |rng| {
            // One in a hundred of cbvault's own blocks is past its own decoder, so it proves nothing.
            let tries = std::iter::repeat_with(|| coded_items(rng)).take(20);
            let (items, coded) = tries.flatten().next().expect("cbvault reads most of its blocks");
            let mut expected = Vec::new();
            lz::decode("", &items, &mut expected, 0).unwrap();
            let mut block = [&[HAS_CODE | HAS_REPEATS], &coded[..]].concat();
            assert_eq!(unpack(&block), Some(expected));
            let place = rng.usize(..block.len());
            block[place] = rng.u8(..);
            unpack(&block[..rng.usize(place..=block.len())]);
        });
    }
}
