//! A set of a block's games, stored as a list or as bits, whichever is shorter.

use std::ops::{Deref, DerefMut};

use fixedbitset::FixedBitSet;

/// A gap is written seven bits at a time, lowest first, with this set in all bytes but the last.
const MORE: u8 = 0x80;

#[derive(Clone)]
pub struct GameSet(FixedBitSet);

impl GameSet {
    pub fn none_of(games: usize) -> Self {
        Self(FixedBitSet::with_capacity(games))
    }

    /// An empty set of the same games.
    #[must_use]
    pub fn emptied(&self) -> Self {
        Self::none_of(self.len())
    }

    /// The members ascend, and are below `games`. The length alone tells the form: bits take a fixed
    /// number of bytes, and a list of gaps is used only if it takes fewer.
    pub fn encode(members: &[usize], games: usize) -> Vec<u8> {
        let mut list = Vec::new();
        let mut next = 0;
        for &member in members {
            let mut gap = member - next;
            while gap >= MORE.into() {
                list.push(gap as u8 | MORE);
                gap >>= 7;
            }
            list.push(gap as u8);
            next = member + 1;
        }
        if list.len() < games.div_ceil(8) {
            return list;
        }
        let mut bits = vec![0; games.div_ceil(8)];
        members.iter().for_each(|member| bits[member / 8] |= 1 << (member % 8));
        bits
    }

    pub fn add_encoded(&mut self, encoded: &[u8]) {
        let games = self.len();
        if encoded.len() == games.div_ceil(8) {
            let (words, rest) = encoded.as_chunks();
            let last = rest.iter().rfold(0, |word, &byte| word << 8 | usize::from(byte));
            let words = words.iter().map(|&word| usize::from_le_bytes(word)).chain([last]);
            return self.union_with(&FixedBitSet::with_capacity_and_blocks(games, words));
        }
        let mut next = 0;
        for bytes in encoded.split_inclusive(|&byte| byte < MORE) {
            let gap = bytes.iter().rfold(0, |gap, &byte| gap << 7 | usize::from(byte & !MORE));
            next = usize::saturating_add(next, gap);
            if next < games {
                self.insert(next);
                next += 1;
            }
        }
    }

    #[inline]
    pub fn retain(&mut self, mut keeps: impl FnMut(usize) -> bool) {
        for (index, word) in self.as_mut_slice().iter_mut().enumerate() {
            let (mut rest, mut kept) = (*word, 0);
            while rest != 0 {
                let bit = rest.trailing_zeros();
                kept |= usize::from(keeps(index * usize::BITS as usize + bit as usize)) << bit;
                rest &= rest - 1;
            }
            *word = kept;
        }
    }
}

impl Deref for GameSet {
    type Target = FixedBitSet;

    fn deref(&self) -> &FixedBitSet {
        &self.0
    }
}

impl DerefMut for GameSet {
    fn deref_mut(&mut self) -> &mut FixedBitSet {
        &mut self.0
    }
}
