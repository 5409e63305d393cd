//! Comparing two values, whatever their types, and a tag that holds a date.

use std::cmp::Ordering;

use super::checked::Checked;
use super::operators::Operands;
use crate::chess::{BitBoard, Date};
use crate::error::{Error, Result};
use crate::query::optimise::position_text;
use crate::query::prefilter::Shape;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::types::{TagKind, Type, code};
use crate::query::{Number, Value};
use crate::syntax::ast::Comparison;
use crate::words::quoted;

impl Operands<'_> {
    pub fn compare(self, comparison: Comparison) -> Result<Code> {
        let Self { word, left, right } = self;
        let wanted = comparison == Comparison::Equal;
        match comparison {
            Comparison::Equal | Comparison::NotEqual if position_text::compares(&left, &right) => {
                position_text::equality(left, right, wanted)
            }
            Comparison::Equal | Comparison::NotEqual if position_text::compares(&right, &left) => {
                position_text::equality(right, left, wanted)
            }
            _ => Self { word, left: left.written_out(), right: right.written_out() }
                .compare_values(comparison),
        }
    }

    fn compare_values(self, comparison: Comparison) -> Result<Code> {
        let holds = move |order| comparison.holds(order);
        if applies(&self.left, &self.right) {
            return compare(self.left, self.right, holds);
        }
        if applies(&self.right, &self.left) {
            return compare(self.right, self.left, move |order| holds(order.reverse()));
        }
        // Most comparisons are with a constant, which need not be worked out each time.
        match (self.types(), &self.right.shape) {
            ((Type::Number, Type::Number), shape) if let Some(fixed) = shape.number() => {
                return Ok(beside_number(self.left.into_typed(self.word)?, comparison, fixed));
            }
            ((Type::Text | Type::Tag(_), Type::Text), Shape::Text(fixed)) => {
                let (fixed, text) = (fixed.clone(), self.left.into_typed::<String>(self.word)?);
                return Ok(code(move |point| holds(text(point).cmp(&fixed))));
            }
            _ => {}
        }
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let numbers = move |left: Number, right: Number| {
            left.zip(right).is_some_and(|(a, b)| holds(a.cmp(&b)))
        };
        match self.types() {
            (Type::Unknown, _) | (_, Type::Unknown) => Ok(code(|_| false)),
            (Type::Text, _)
            | (_, Type::Text)
            | (Type::Tag(_), Type::Tag(_))
            | (Type::Moves, Type::Moves)
                if is_equality =>
            {
                let (left, right) = (printed(self.left), printed(self.right));
                Ok(code(move |point| {
                    left(point).zip(right(point)).is_some_and(|(a, b)| holds(a.cmp(&b)))
                }))
            }
            (Type::Text, Type::Text | Type::Tag(_)) | (Type::Tag(_), Type::Text) => {
                self.combine(move |left: String, right| holds(left.cmp(&right)))
            }
            (Type::Squares, Type::Squares) if is_equality => {
                self.combine(move |left: BitBoard, right| holds(left.0.cmp(&right.0)))
            }
            (Type::Truth, Type::Truth) if is_equality => {
                self.combine(move |left: bool, right| holds(left.cmp(&right)))
            }
            (Type::Number | Type::Tag(_), _) | (_, Type::Number) => self.combine(numbers),
            (left, _) if is_equality => {
                Err(self.right.mismatch(self.word, &format!("{} on both sides", left.name())))
            }
            _ => self.combine(numbers),
        }
    }
}

fn beside_number(number: Eval<Number>, comparison: Comparison, fixed: i64) -> Code {
    fn tested(number: Eval<Number>, passes: impl Fn(i64) -> bool + Send + Sync + 'static) -> Code {
        code(move |point| number(point).is_some_and(&passes))
    }
    match comparison {
        Comparison::Equal => tested(number, move |number| number == fixed),
        Comparison::NotEqual => tested(number, move |number| number != fixed),
        Comparison::Less => tested(number, move |number| number < fixed),
        Comparison::AtMost => tested(number, move |number| number <= fixed),
        Comparison::Greater => tested(number, move |number| number > fixed),
        Comparison::AtLeast => tested(number, move |number| number >= fixed),
    }
}

/// `none` has no text to compare, since every comparison with it is false.
fn printed(checked: Checked) -> Eval<Option<String>> {
    let value = checked.code.into_value();
    eval(move |point| {
        Some(value(point)).filter(|value| *value != Value::Number(None)).map(|v| v.to_string())
    })
}

/// What stands beside the tag.
enum DateOperand {
    /// `None` is a date whose year is unknown.
    Date(Option<Date>),
    Year(i64),
    /// Text that is no date, with which the tag is compared as text.
    Text(String),
}

/// Whether [`compare`] is for these two.
pub fn applies(tag: &Checked, other: &Checked) -> bool {
    tag.type_of() == Type::Tag(TagKind::Date)
        && matches!(other.type_of(), Type::Number | Type::Text | Type::Tag(TagKind::Date))
}

/// `holds` is given the order of the tag to the other. With `none` on either side it is false.
pub fn compare(
    tag: Checked,
    other: Checked,
    holds: impl Fn(Ordering) -> bool + Send + Sync + 'static,
) -> Result<Code> {
    let place = tag.place.clone();
    let tag = tag.into_typed::<String>("a comparison")?;
    let other = operand(other)?;
    Ok(code(move |point| {
        let text = tag(point);
        let order = match other(point) {
            DateOperand::Date(other) => {
                let date = Date::parse(&text);
                if date.is_none()
                    && let Some(warning) = Date::ambiguity(&text)
                {
                    point.scratch().warn(|| warning.placed(&place));
                }
                date.zip(other).map(|(date, other)| date.cmp(&other))
            }
            DateOperand::Year(other) => TagKind::Date.number(&text).map(|year| year.cmp(&other)),
            DateOperand::Text(other) => Some(text.cmp(&other)),
        };
        order.is_some_and(&holds)
    }))
}

/// The date that is meant by arithmetic such as `2019-06-01`.
pub fn unquoted(written: &str) -> Result<Option<Date>> {
    let written = written.trim_matches(['(', ')', ' ']);
    if !Date::looks_like_one(written) {
        return Ok(None);
    }
    let no_date = || {
        Error::value(format!("{} is no date", quoted(written))).with_help("write year-month-day")
    };
    Date::parse(written).ok_or_else(no_date).map(Some)
}

fn operand(checked: Checked) -> Result<Eval<DateOperand>> {
    if let Some(date) =
        unquoted(checked.place.text()).map_err(|error| error.placed(&checked.place))?
    {
        return Ok(eval(move |_| DateOperand::Date(Some(date))));
    }
    let is_tag = checked.type_of() == Type::Tag(TagKind::Date);
    let value = checked.code.into_value();
    Ok(eval(move |point| match value(point) {
        Value::Number(Some(number @ 10_000_000..)) => {
            DateOperand::Date(Date::parse(&number.to_string()))
        }
        Value::Number(Some(year)) => DateOperand::Year(year),
        Value::Text(text) => match Date::parse(&text) {
            date if is_tag => DateOperand::Date(date),
            Some(date) if text.trim().len() > "2019.".len() => DateOperand::Date(Some(date)),
            _ => DateOperand::Text(text),
        },
        _ => DateOperand::Date(None),
    }))
}
