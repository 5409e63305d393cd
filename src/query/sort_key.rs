//! What values are sorted by.

use super::code::{Checked, Code, Eval, TagKind, eval};
use super::value_type::Number;
use crate::chess::Date;
use crate::error::Result;

/// One expression gives keys of one kind. `none` is lowest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SortKey {
    Number(Number),
    Text(String),
    Date(Option<Date>),
    /// A tag's leading number, and then its whole text.
    Tag(Number, Vec<Run>),
}

/// A run of digits, or of anything else.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Run {
    /// Without leading zeros, so that the longer is the greater.
    Digits { length: usize, digits: String },
    /// In small letters.
    Other(String),
}

impl SortKey {
    pub(super) fn of(checked: Checked) -> Result<Eval<Self>> {
        Ok(match checked.code {
            Code::Text(text) => eval(move |point| Self::Text(text(point))),
            Code::Tag(TagKind::Date, text) => {
                eval(move |point| Self::Date(Date::parse(&text(point))))
            }
            Code::Tag(TagKind::Plain, text) => eval(move |point| Self::of_tag(&text(point))),
            _ => {
                let number = checked.into::<Number>("--sort")?;
                eval(move |point| Self::Number(number(point)))
            }
        })
    }

    fn of_tag(text: &str) -> Self {
        let letters: Vec<char> = text.to_lowercase().chars().collect();
        let run = |letters: &[char]| {
            let text = String::from_iter(letters);
            if !letters[0].is_ascii_digit() {
                return Run::Other(text);
            }
            let digits = text.trim_start_matches('0');
            Run::Digits { length: digits.len(), digits: digits.into() }
        };
        let runs = letters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        Self::Tag(TagKind::Plain.number(text), runs.map(run).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::SortKey;

    #[test]
    fn tags_sort_by_their_number_and_then_as_a_person_would() {
        let sorted = [
            "", "Alpha", "beta", "Board 9", "board 10", "Gamma", "-3", "1", "1.2", "1.9", "1.10",
            "2", "10",
        ];
        assert!(sorted.map(SortKey::of_tag).is_sorted_by(|a, b| a < b));
        assert_eq!(SortKey::of_tag("Round 07"), SortKey::of_tag("ROUND 7"));
    }
}
