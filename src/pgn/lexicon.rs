//! What each word of movetext means. A database has millions of words but only a few thousand
//! different ones, so the grammar is asked once about each, and the scanner needs no move parser.

use rustc_hash::FxHashMap;

use crate::chess::{GameResult, Letters, Prepared};
use crate::syntax::ast::MoveItem;
use crate::syntax::parse_word;

/// More than real games use; it bounds the memory that nonsense can take.
const MOST_WORDS: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub enum Word {
    Move(Prepared),
    /// A glyph or the like, which a search has no use for.
    Ornament,
    Result(GameResult),
    /// Anything whose meaning may depend on its neighbours, or that is a fault.
    ForTheGrammar,
}

pub struct Lexicon {
    letters: Letters,
    words: FxHashMap<u64, Word>,
}

impl Lexicon {
    pub fn new(letters: Letters) -> Self {
        Self { letters, words: FxHashMap::default() }
    }

    /// `packed` is a word of up to eight bytes, the first lowest, padded with zeros.
    #[inline(always)]
    pub fn get(&self, packed: u64) -> Option<&Word> {
        self.words.get(&packed)
    }

    /// Asks the grammar, if the word is new.
    pub fn learn(&mut self, packed: u64) -> Word {
        if let Some(&known) = self.get(packed) {
            return known;
        }
        if self.words.len() == MOST_WORDS {
            self.words.clear();
        }
        let bytes = packed.to_le_bytes();
        let length = bytes.iter().take_while(|&&byte| byte != 0).count();
        let word = str::from_utf8(&bytes[..length]).ok().and_then(|text| self.meaning(text));
        *self.words.entry(packed).or_insert(word.unwrap_or(Word::ForTheGrammar))
    }

    fn meaning(&self, text: &str) -> Option<Word> {
        parse_word(text)?.iter().try_fold(Word::Ornament, |word, item| match item.node {
            MoveItem::Move(mv) => {
                Some(Word::Move(Prepared::new(mv.in_letters(self.letters).ok()?)))
            }
            MoveItem::Result(result) => Some(Word::Result(result)),
            MoveItem::Nag(_) => Some(word),
            _ => None,
        })
    }
}
