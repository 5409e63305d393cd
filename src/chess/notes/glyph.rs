//! Numeric annotation glyphs, with their signs and their meanings. The numbers are the PGN standard's, and from
//! 140 on those that ChessBase added.

use serde::{Deserialize, Serialize};

/// `$1` is `!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Nag(pub u8);

impl Nag {
    /// It says nothing.
    pub const NULL: Self = Self(0);
    pub const GOOD: Self = Self(1);
    pub const MISTAKE: Self = Self(2);
    pub const BLUNDER: Self = Self(4);
    pub const DUBIOUS: Self = Self(6);
    pub const NOVELTY: Self = Self(146);
    /// As Scid numbers it.
    pub const DIAGRAM: Self = Self(201);

    /// If it judges the move itself.
    pub fn mark(self) -> Option<&'static str> {
        const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
        MARKS.get(usize::from(self.0).checked_sub(1)?).copied()
    }

    /// If it says something else for which books have a sign. Some are paired for White and Black.
    pub fn sign(self) -> Option<&'static str> {
        Some(match self.0 {
            7 | 8 => "□",
            10..=12 | 144 => "=",
            13 => "∞",
            14 => "+=",
            15 => "=+",
            16 => "±",
            17 => "∓",
            18 | 20 => "+-",
            19 | 21 => "-+",
            22 | 23 => "⨀",
            26 | 27 => "○",
            32 | 33 => "⟳",
            36 | 37 => "↑",
            40 | 41 => "→",
            44 | 45 => "=/∞",
            132 | 133 => "⇆",
            136..=139 => "⊕",
            140 => "Δ",
            141 => "∇",
            142 => "⌓",
            143 => "≤",
            145 => "RR",
            146 => "N",
            _ => return None,
        })
    }

    /// Whether books put its sign before the move.
    pub fn leads(self) -> bool {
        (140..=145).contains(&self.0)
    }

    /// In words, unless it is a mark or asks for a diagram. One that has no agreed meaning is given by its number.
    pub fn meaning(self) -> Option<String> {
        let words = match self.0 {
            0..=6 | 201 => return None,
            7 => "forced",
            8 => "the only sensible move",
            9 => "the worst move",
            10 => "drawish",
            11 => "level and quiet",
            12 => "level and lively",
            13 => "unclear",
            number @ 14..=139 => {
                let side = if number % 2 == 0 { "White" } else { "Black" };
                return Some(format!("{side} {}", said_of_side(usize::from(number))));
            }
            140 => "with the idea",
            141 => "aimed against",
            142 => "better",
            143 => "worse",
            144 => "as good",
            145 => "the editor's remark",
            146 => "a novelty",
            number => return Some(format!("${number}")),
        };
        Some(words.into())
    }
}

/// The standard has them in runs, which go through each degree of each subject, for White and then for Black.
fn said_of_side(number: usize) -> String {
    let among = |first: usize, step: usize, words: &[&'static str]| {
        words[(number - first) / step % words.len()]
    };
    let edge = |first, subjects| {
        let degree = among(first, 2, &["slight", "clear", "decisive"]);
        format!("has a {degree} edge {}", among(first, 6, subjects))
    };
    let how = |first| among(first, 2, &["badly", "well"]);
    match number {
        14..=23 => {
            let states =
                ["slightly better", "clearly better", "winning", "winning easily", "in zugzwang"];
            format!("is {}", among(14, 2, &states))
        }
        24..=35 => edge(24, &["in space", "in development"]),
        36..=41 => {
            format!(
                "has {}",
                among(36, 2, &["the initiative", "a lasting initiative", "an attack"])
            )
        }
        42..=47 => {
            format!("has {} for the material", among(42, 2, &["too little", "enough", "plenty"]))
        }
        48..=65 => edge(48, &["in the centre", "on the kingside", "on the queenside"]),
        66..=73 => {
            format!(
                "has {} {}",
                among(66, 2, &["a weak", "a safe"]),
                among(66, 4, &["back rank", "king"])
            )
        }
        74..=77 => format!("has placed the king {}", how(74)),
        78..=85 => {
            format!("has {} pawns", among(78, 2, &["very weak", "weak", "strong", "very strong"]))
        }
        86..=101 => {
            let men = among(86, 4, &["knights", "bishops", "rooks", "queen"]);
            format!("has placed the {men} {}", how(86))
        }
        102..=105 => format!("has pieces that work {} together", how(102)),
        106..=129 => format!(
            "has played the {} {}",
            among(106, 8, &["opening", "middlegame", "ending"]),
            among(106, 2, &["very badly", "badly", "well", "very well"])
        ),
        130..=135 => {
            format!("has {} counterplay", among(130, 2, &["a little", "some", "decisive"]))
        }
        _ => format!("is {} of time", among(136, 2, &["short", "very short"])),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::Nag;

    #[test]
    fn each_glyph_has_a_meaning_of_its_own() {
        let meanings: HashSet<_> = (7..=146).map(|number| Nag(number).meaning().unwrap()).collect();
        assert_eq!(meanings.len(), 140);
        for (number, meaning) in [
            (20, "White is winning easily"),
            (33, "Black has a clear edge in development"),
            (46, "White has plenty for the material"),
            (59, "Black has a decisive edge on the kingside"),
            (70, "White has a weak king"),
            (93, "Black has placed the bishops well"),
            (122, "White has played the ending very badly"),
            (139, "Black is very short of time"),
            (200, "$200"),
        ] {
            assert_eq!(Nag(number).meaning().unwrap(), meaning);
        }
    }
}
