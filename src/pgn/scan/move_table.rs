//! The short words that are plain moves, in a table that stays in a core's nearest cache. With a
//! general hash map, waiting for its entries took nearly half the time of reading the moves.

use crate::chess::Prepared;

const SLOT_BITS: u32 = 14;
const SLOTS: usize = 1 << SLOT_BITS;
/// A slot holds a word in its low bytes, and the index of its move in the rest. Zero is empty.
const WORD_BYTES: usize = 6;
const WORD_MASK: u64 = (1 << (8 * WORD_BYTES)) - 1;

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
        let slot = self.slots[self.place_of(word)];
        if slot == 0 { None } else { self.moves.get((slot >> (8 * WORD_BYTES)) as usize) }
    }

    /// A word that is too long, or that finds the table half full, is left out.
    pub fn insert(&mut self, word: u64, prepared: Prepared) {
        let place = self.place_of(word);
        if word <= WORD_MASK && self.slots[place] == 0 && self.moves.len() < SLOTS / 2 {
            self.slots[place] = word | (self.moves.len() as u64) << (8 * WORD_BYTES);
            self.moves.push(prepared);
        }
    }

    /// The word's slot, or the empty one where it would go.
    #[inline(always)]
    fn place_of(&self, word: u64) -> usize {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mut place = (word.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOT_BITS)) as usize;
        while self.slots[place] & WORD_MASK != word && self.slots[place] != 0 {
            place = (place + 1) % SLOTS;
        }
        place
    }
}
