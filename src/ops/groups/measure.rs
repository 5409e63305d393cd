//! What is gathered in one group for an aggregate such as `mean(E)`.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::chess::Date;
use crate::error::{Error, Result};
use crate::query::{Aggregate, Fraction, Measure, Real, TagKind, Type, Value, Wide};
use crate::trust::Room;

/// Fractions are summed in parts of this size, so that the sum does not depend on the order of the
/// games. It holds nine decimals exactly, and the fractions of small denominators.
const PARTS: i128 = 1_000_000_000 * 27 * 7 * 11 * 13 * 17 * 19 * 23;

/// `none` is passed over.
pub enum Sample {
    Sum {
        count: u64,
        whole: i128,
        parts: i128,
    },
    Extreme(Extreme),
    /// Of a tag whose name does not tell what it holds. It is a number if each value begins with one.
    TagExtreme {
        text: Extreme,
        number: Extreme,
        has_words: bool,
    },
    /// How often each has been seen.
    Values(HashMap<Value, u64>),
}

pub struct Extreme {
    /// What a new value must be beside the best, to take its place.
    wanted: Ordering,
    best: Option<Value>,
}

impl Extreme {
    fn add(&mut self, value: &Value) {
        let order = |best: &Value| value.number().cmp(&best.number()).then_with(|| value.cmp(best));
        if self.best.as_ref().is_none_or(|best| order(best) == self.wanted) {
            self.best = Some(value.clone());
        }
    }

    fn merge(&mut self, other: Self) {
        other.best.iter().for_each(|best| self.add(best));
    }

    fn value(&self) -> Value {
        self.best.clone().unwrap_or(Value::Number(None))
    }
}

impl Sample {
    pub fn new(measure: &Measure) -> Self {
        let is_min = measure.aggregate == Aggregate::Min;
        let wanted = if is_min { Ordering::Less } else { Ordering::Greater };
        let extreme = || Extreme { wanted, best: None };
        match measure.aggregate {
            Aggregate::Sum | Aggregate::Mean | Aggregate::Percent => {
                Self::Sum { count: 0, whole: 0, parts: 0 }
            }
            Aggregate::Min | Aggregate::Max if measure.type_of == Type::Tag(TagKind::Plain) => {
                Self::TagExtreme { text: extreme(), number: extreme(), has_words: false }
            }
            Aggregate::Min | Aggregate::Max => Self::Extreme(extreme()),
            Aggregate::Quantile(_) | Aggregate::Distinct => Self::Values(HashMap::new()),
        }
    }

    #[inline]
    pub fn add(&mut self, value: &Value) {
        match (&mut *self, value) {
            (_, Value::Number(None)) => {}
            (Self::Sum { count, whole, .. }, &Value::Number(Some(number))) => {
                *count += 1;
                *whole += i128::from(number);
            }
            _ => self.add_other(value),
        }
    }

    #[inline(never)]
    fn add_other(&mut self, value: &Value) {
        match (self, value) {
            (Self::Sum { count, whole, parts }, Value::Fraction(number)) => {
                let [above, below] = [number.numerator(), number.denominator()].map(i128::from);
                *count += 1;
                *whole += above.div_euclid(below);
                *parts += (above.rem_euclid(below) * PARTS + below / 2) / below;
            }
            (Self::Sum { .. }, _) => unreachable!("only numbers are summed"),
            (Self::Extreme(extreme), _) => extreme.add(value),
            (Self::TagExtreme { text, number, has_words }, _) => {
                text.add(value);
                match TagKind::Plain.number(&value.to_string()) {
                    None => *has_words = true,
                    leading => number.add(&Value::Number(leading)),
                }
            }
            (Self::Values(seen), _) => match seen.get_mut(value) {
                Some(times) => *times += 1,
                None => drop(seen.insert(value.clone(), 1)),
            },
        }
    }

    pub fn merge(&mut self, other: Self) {
        match (self, other) {
            (Self::Sum { count, whole, parts }, Self::Sum { count: n, whole: w, parts: p }) => {
                (*count, *whole, *parts) = (*count + n, *whole + w, *parts + p);
            }
            (Self::Values(seen), Self::Values(more)) => {
                more.into_iter().for_each(|(value, n)| *seen.entry(value).or_default() += n);
            }
            (Self::Extreme(extreme), Self::Extreme(other)) => extreme.merge(other),
            (
                Self::TagExtreme { text, number, has_words },
                Self::TagExtreme { text: other_text, number: other_number, has_words: more_words },
            ) => {
                text.merge(other_text);
                number.merge(other_number);
                *has_words |= more_words;
            }
            _ => unreachable!("the samples of one measure are alike"),
        }
    }

    /// For the values that it would add to the known ones.
    pub fn take_room(&self, known: Option<&Self>, room: &mut Room) -> Result<()> {
        match (self, known) {
            (Self::Values(seen), Some(Self::Values(known))) => {
                seen.keys().filter(|it| !known.contains_key(it)).try_for_each(|it| room.take(it))
            }
            (Self::Values(seen), _) => seen.keys().try_for_each(|value| room.take(value)),
            (Self::Extreme(text) | Self::TagExtreme { text, .. }, None) => room.take(&text.best),
            _ => Ok(()),
        }
    }

    pub fn value(&self, measure: &Measure) -> Result<Value> {
        let overflow = || {
            Error::value("overflow: the sum does not fit in 64 bits")
                .placed(&measure.place)
                .with_help("take the `mean`, or divide before summing")
        };
        Ok(match (self, measure.aggregate) {
            (&Self::Sum { count, whole, parts }, aggregate) => {
                let divisor = if aggregate == Aggregate::Sum { 1 } else { count.into() };
                let part = |sum, unit| Fraction::of(Wide::new(sum, unit * divisor));
                let result = || part(whole, 1)?.plus(part(parts, PARTS)?);
                (divisor > 0).then(|| result().ok_or_else(overflow)).transpose()?.into()
            }
            (Self::Extreme(extreme), _) => match extreme.value() {
                Value::Number(Some(digits)) if measure.type_of.is_date() => {
                    Value::Text(Date::of_digits(digits).to_string())
                }
                other => other,
            },
            (Self::TagExtreme { text, has_words: true, .. }, _) => text.value(),
            (Self::TagExtreme { number, .. }, _) => number.value(),
            (Self::Values(seen), Aggregate::Quantile(share)) => quantile(seen, share).into(),
            (Self::Values(seen), _) => Value::Number(seen.len().try_into().ok()),
        })
    }
}

/// It lies on the line between the two values that are nearest in rank.
fn quantile(seen: &HashMap<Value, u64>, share: Fraction) -> Real {
    let mut sorted: Vec<_> = seen.iter().map(|(value, &times)| (value.number(), times)).collect();
    sorted.sort_unstable();
    let rank = share.wide() * i128::from(seen.values().sum::<u64>().checked_sub(1)?);
    let at = |rank: Wide| {
        let mut left = rank.to_integer();
        sorted
            .iter()
            .find(|&&(_, times)| {
                left -= i128::from(times);
                left < 0
            })?
            .0
    };
    let weighted =
        |value: Fraction, weight| Fraction::of(value.wide() * Fraction::of(weight)?.wide());
    let (low, high) = (at(rank.floor())?, at(rank.ceil())?);
    weighted(low, Wide::from(1) - rank.fract())?.plus(weighted(high, rank.fract())?)
}
