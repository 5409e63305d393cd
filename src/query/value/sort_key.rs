//! What values are sorted by.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Number;
use super::fraction::Real;
use super::types::TagKind;
use crate::chess::Date;
use crate::error::Result;
use crate::query::check::checked::Checked;
use crate::query::run::code::{Code, Eval, eval};
use crate::syntax::ast::Order;

/// One expression gives keys of one kind. `none` is lowest.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SortKey {
    Number(Real),
    Text(String),
    Date(Option<Date>),
    /// A tag's leading number, and then its whole text.
    Tag(Number, Vec<Run>),
}

/// Each breaks the ties of those before it.
pub type SortKeys = SmallVec<[SortKey; 1]>;

/// A run of digits, or of anything else.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Run {
    /// Without leading zeros, so that the longer is the greater.
    Digits { length: usize, digits: String },
    /// In small letters.
    Other(String),
}

impl SortKey {
    pub(in crate::query) fn of(checked: Checked) -> Result<Eval<Self>> {
        let checked = checked.written_out();
        Ok(match checked.code {
            Code::Text(text) => eval(move |point| Self::Text(text(point))),
            Code::Tag(kind, text) => eval(move |point| Self::of_tag(kind, &text(point))),
            _ => {
                let number = checked.into_typed::<Real>("sort by")?;
                eval(move |point| Self::Number(number(point)))
            }
        })
    }

    /// Less is the one that comes first.
    pub fn compare(ones: &[Self], others: &[Self], orders: &[Order]) -> Ordering {
        let mut each = ones.iter().zip(others).zip(orders);
        let differing = |((one, other), &order)| {
            Some(Self::precedence(one, other, order)).filter(|it| it.is_ne())
        };
        each.find_map(differing).unwrap_or(Ordering::Equal)
    }

    /// What is missing comes last in either order.
    fn precedence(&self, other: &Self, order: Order) -> Ordering {
        match order {
            Order::Descending => other.cmp(self),
            Order::Ascending => (self.lacks(), self).cmp(&(other.lacks(), other)),
        }
    }

    /// Whether it has no number, and whether it has no text either.
    fn lacks(&self) -> (bool, bool) {
        match self {
            Self::Number(None) | Self::Date(None) => (true, true),
            Self::Number(_) | Self::Date(_) | Self::Text(_) => (false, false),
            Self::Tag(number, runs) => (number.is_none(), runs.is_empty()),
        }
    }

    pub fn of_tag(kind: TagKind, text: &str) -> Self {
        if matches!(kind, TagKind::Date | TagKind::Period) {
            return Self::Date(Date::parse(text));
        }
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
        Self::Tag(kind.number(text), runs.map(run).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str) -> SortKey {
        SortKey::of_tag(TagKind::Plain, text)
    }

    #[test]
    fn tags_sort_by_their_number_and_then_as_a_person_would() {
        let sorted = [
            "", "Alpha", "beta", "Board 9", "board 10", "Gamma", "-3", "1", "1.2", "1.9", "1.10",
            "2", "10",
        ];
        assert!(sorted.map(key).is_sorted_by(|a, b| a < b));
        assert_eq!(key("Round 07"), key("ROUND 7"));
    }

    #[test]
    fn what_is_missing_comes_last_in_either_order() {
        for (order, sorted) in [
            (Order::Ascending, ["1900", "2400", "?", ""]),
            (Order::Descending, ["2400", "1900", "?", ""]),
        ] {
            assert!(sorted.map(key).is_sorted_by(|a, b| a.precedence(b, order).is_lt()));
        }
    }
}
