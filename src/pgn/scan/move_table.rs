//! The short words that are plain moves, in a table that stays in a core's nearest cache. With a
//! general hash map, waiting for its entries took nearly half the time of reading the moves.

use std::hint::cold_path;

use crate::chess::Prepared;

const SLOT_BITS: u32 = 14;
const SLOTS: usize = 1 << SLOT_BITS;
/// A slot holds a word of up to six bytes, above the index of its move. Zero is empty.
const INDEX_BITS: u32 = u16::BITS;

/// The common words come first, and so get the first slot that they try and lie close together.
pub struct MoveTable {
    slots: Box<[u64; SLOTS]>,
    moves: Vec<Prepared>,
}

impl MoveTable {
    pub fn new() -> Self {
        Self { slots: Box::new([0; SLOTS]), moves: Vec::new() }
    }

    /// `word` is its bytes, the first lowest, padded with zeros.
    #[inline(always)]
    pub fn get(&self, word: u64) -> Option<&Prepared> {
        self.moves.get(self.find(word).ok()?)
    }

    /// A word that is too long, or that finds the table half full, is left out.
    pub fn insert(&mut self, word: u64, prepared: Prepared) {
        let fits = word.leading_zeros() >= INDEX_BITS && self.moves.len() < SLOTS / 2;
        if fits && let Err(place) = self.find(word) {
            self.slots[place] = word << INDEX_BITS | self.moves.len() as u64;
            self.moves.push(prepared);
        }
    }

    /// The index of its move, or else the empty slot where it would go.
    #[inline(always)]
    fn find(&self, word: u64) -> Result<usize, usize> {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut place = (word.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOT_BITS)) as usize;
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return Err(place);
            }
            if slot >> INDEX_BITS == word {
                return Ok(usize::from(slot as u16));
            }
            cold_path();
            place = (place + 1) % SLOTS;
        }
    }
}
