//! What each word of movetext means. A database has millions of words but only a few thousand
//! different ones, and most of those differ only in their square. So the grammar is asked once about each
//! spelling, and the scanner needs no move parser.

use arrayvec::ArrayVec;
use rustc_hash::FxHashMap;

use super::move_table::MoveTable;
use crate::chess::{GameResult, Letters, Nag, Prepared};
use crate::syntax::ast::MoveItem;
use crate::syntax::parse_word;

/// More than real games use; it bounds the memory that nonsense can take.
const MOST_WORDS: usize = 1 << 16;

const ASKED_SQUARE: &[u8] = b"h4";

pub type Glyphs = ArrayVec<Nag, 4>;

#[derive(Clone, Debug)]
pub enum Word {
    Move(Prepared),
    /// `e4!?`, where glyphs are kept.
    MarkedMove(Prepared, Glyphs),
    /// `$1` or `+-`. `e.p.` has none.
    Glyphs(Glyphs),
    Result(GameResult),
    /// Anything whose meaning may depend on its neighbours, or that is a fault.
    ForTheGrammar,
}

pub struct Lexicon {
    letters: Letters,
    keeps_glyphs: bool,
    /// By their bytes, of which there are at most eight: the first lowest, padded with zeros.
    words: FxHashMap<u64, Word>,
    moves: MoveTable,
}

impl Lexicon {
    pub fn new(letters: Letters, keeps_glyphs: bool) -> Self {
        Self { letters, keeps_glyphs, words: FxHashMap::default(), moves: MoveTable::new() }
    }

    /// The move that the first `length` of eight bytes are known to be.
    #[inline(always)]
    pub fn known_move(&self, eight: u64, length: usize) -> Option<&Prepared> {
        self.moves.get(eight & ((1 << (8 * length)) - 1))
    }

    /// Asks the grammar, if the word has a new spelling or is too long to be remembered.
    #[inline]
    pub fn look_up(&mut self, word: &[u8]) -> Word {
        if word.len() > 8 || word.contains(&0) {
            return self.meaning(word).unwrap_or(Word::ForTheGrammar);
        }
        let key = word.iter().rev().fold(0, |key, &byte| key << 8 | u64::from(byte));
        if let Some(known) = self.words.get(&key) {
            return known.clone();
        }
        if self.words.len() >= MOST_WORDS {
            self.words.clear();
        }
        let meaning = self.by_spelling(word).or_else(|| self.meaning(word));
        let meaning = meaning.unwrap_or(Word::ForTheGrammar);
        if let Word::Move(prepared) = meaning {
            self.moves.insert(key, prepared);
        }
        self.words.entry(key).or_insert(meaning).clone()
    }

    /// What the word means with `ASKED_SQUARE` in place of its last square, led back to that one.
    #[cold]
    fn by_spelling(&mut self, word: &[u8]) -> Option<Word> {
        let at = word.windows(2).rposition(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']))?;
        let square = Some(&word[at..at + 2]).filter(|&square| square != ASKED_SQUARE)?;
        let to = str::from_utf8(square).ok()?.parse().ok()?;
        match self.look_up(&[&word[..at], ASKED_SQUARE, &word[at + 2..]].concat()) {
            Word::Move(asked) => Some(Word::Move(asked.with_target(to)?)),
            Word::MarkedMove(asked, glyphs) => {
                Some(Word::MarkedMove(asked.with_target(to)?, glyphs))
            }
            _ => None,
        }
    }

    #[cold]
    fn meaning(&self, word: &[u8]) -> Option<Word> {
        let mut prepared = None;
        let mut glyphs = Glyphs::new();
        for item in parse_word(str::from_utf8(word).ok()?)? {
            match item.node {
                MoveItem::Move(mv) => {
                    prepared = Some(Prepared::new(mv.in_letters(self.letters).ok()?));
                }
                MoveItem::Nag(nag) => glyphs.try_push(nag).ok()?,
                MoveItem::Result(result) => return Some(Word::Result(result)),
                _ => return None,
            }
        }
        Some(match prepared {
            Some(prepared) if glyphs.is_empty() || !self.keeps_glyphs => Word::Move(prepared),
            Some(prepared) => Word::MarkedMove(prepared, glyphs),
            None => Word::Glyphs(glyphs),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_a_word_means_what_the_grammar_says_whatever_its_square() {
        let parts =
            ["NBKDPbnaeh1278", "abcefh148x-:", "x-ас", "abcdefgh", "12345678", "=QNqbа", "+#!?e"];
        crate::fuzzing::seeds::repeat(20, |rng| {
            let letters = rng.choice([Letters::English, Letters::German, Letters::Ukrainian]);
            let (mut lexicon, mut moves) = (Lexicon::new(letters.unwrap(), true), 0);
            for _ in 0..1_000 {
                let mut word = String::new();
                for (place, letters) in parts.into_iter().enumerate() {
                    let is_there = matches!(place, 3 | 4) || rng.u8(..3) == 0;
                    word.extend(rng.choice(Vec::from_iter(letters.chars())).filter(|_| is_there));
                }
                let asked = lexicon.meaning(word.as_bytes()).unwrap_or(Word::ForTheGrammar);
                moves += usize::from(matches!(asked, Word::Move(_)));
                let known = lexicon.look_up(word.as_bytes());
                assert_eq!(format!("{known:?}"), format!("{asked:?}"), "{word}");
            }
            assert!(moves > 100, "{moves}");
        });
    }
}
