//! Piece letters in several languages.

use std::fmt;

use crate::chess::{Color, Piece, Role};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Letters {
    #[default]
    English,
    Ukrainian,
    German,
    French,
    Spanish,
    /// Shown as figurines, and typed in English.
    Figurine,
}

/// A piece as typed in a move, before any language is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceLetter {
    /// In capitals, whichever way it was typed.
    Letter(char),
    /// `Кр`, the one name of two letters.
    UkrainianKing,
    /// A figurine, or the promotion letter of a UCI move: the same in every language.
    Universal(Role),
}

impl PieceLetter {
    pub fn append_to(self, text: &mut String) {
        match self {
            Self::Letter(letter) => text.push(letter),
            Self::UkrainianKing => text.push_str("Кр"),
            Self::Universal(role) => text.push(Piece::new(Color::White, role).figurine()),
        }
    }
}

impl fmt::Display for PieceLetter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.append_to(&mut text);
        f.write_str(&text)
    }
}

impl Letters {
    pub const ALL: [Self; 6] =
        [Self::English, Self::Ukrainian, Self::German, Self::French, Self::Spanish, Self::Figurine];

    pub fn named(code: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|letters| letters.code() == code)
    }

    pub fn code(self) -> &'static str {
        ["en", "uk", "de", "fr", "es", "figurine"][self as usize]
    }

    pub fn language(self) -> &'static str {
        ["English", "Ukrainian", "German", "French", "Spanish", "English"][self as usize]
    }

    /// The letter that is typed. A record's pawn is `P` in every language: German's `B` would turn
    /// an English bishop's move into a pawn's without a word.
    pub fn typed(self, role: Role) -> PieceLetter {
        let letters = match self {
            Self::Ukrainian if role == Role::King => return PieceLetter::UkrainianKing,
            Self::Ukrainian => ['P', 'К', 'С', 'Т', 'Ф', 'К'],
            Self::English | Self::Figurine => ['P', 'N', 'B', 'R', 'Q', 'K'],
            Self::German => ['P', 'S', 'L', 'T', 'D', 'K'],
            Self::French => ['P', 'C', 'F', 'T', 'D', 'R'],
            Self::Spanish => ['P', 'C', 'A', 'T', 'D', 'R'],
        };
        PieceLetter::Letter(letters[role as usize])
    }

    pub fn shown(self, role: Role) -> PieceLetter {
        if self == Self::Figurine { PieceLetter::Universal(role) } else { self.typed(role) }
    }

    pub fn role(self, letter: PieceLetter) -> Option<Role> {
        match letter {
            PieceLetter::Universal(role) => Some(role),
            _ => Role::ALL.into_iter().find(|&role| self.typed(role) == letter),
        }
    }
}
