//! Comparing two values, whatever their types.

use std::cmp::Ordering;

use super::checked::Checked;
use super::dates;
use super::operators::Operands;
use crate::chess::{BitBoard, informative};
use crate::error::{Error, Result};
use crate::query::optimise::position_text;
use crate::query::prefilter::Shape;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::types::{TagKind, Type, ValueType, code};
use crate::query::{Fraction, Number, Real, SortKey, Value};
use crate::syntax::ast::Comparison;

/// A comparison, and what it gives where a value is missing.
#[derive(Clone, Copy)]
pub struct Test {
    pub comparison: Comparison,
    pub if_undecided: bool,
}

impl Test {
    #[inline]
    fn of<T: Ord>(self, left: Option<T>, right: Option<T>) -> bool {
        left.zip(right).map_or(self.if_undecided, |(a, b)| self.comparison.holds(a.cmp(&b)))
    }
}

impl Operands<'_> {
    pub fn compare(self, test: Test) -> Result<Code> {
        let Self { word, left, right } = self;
        let (is_equality, wanted) =
            (test.comparison.is_equality(), test.comparison == Comparison::Equal);
        if is_equality && position_text::compares(&left, &right) {
            position_text::equality(left, right, wanted)
        } else if is_equality && position_text::compares(&right, &left) {
            position_text::equality(right, left, wanted)
        } else if dates::compares(&left, &right) || dates::compares(&right, &left) {
            dates::compare(left, right, test)
        } else {
            let (left, right) = (left.written_out(), right.written_out());
            let (one, other) = (left.type_of(), right.type_of());
            let read =
                |side: Checked, beside| if is_equality { side } else { unquoted(side, beside) };
            Self { word, left: read(left, other), right: read(right, one) }.compare_values(test)
        }
    }

    fn compare_values(self, test: Test) -> Result<Code> {
        use TagKind::{Plain, Rating};
        use Type::{Tag, Text};
        let holds = move |order| test.comparison.holds(order);
        let is_equality = test.comparison.is_equality();
        match (self.types(), &self.right.shape) {
            ((Type::Unknown, _) | (_, Type::Unknown), _) => Ok(code(|_| false)),
            // Most comparisons are with a constant, which need not be worked out each time.
            ((Type::Number, Type::Number), shape)
                if !test.if_undecided
                    && let Some(fixed) = shape.number() =>
            {
                Ok(beside_number(self.left.into_typed(self.word)?, test.comparison, fixed))
            }
            ((Tag(Plain), Text), Shape::Text(fixed)) if !is_equality && is_dotted(fixed) => {
                self.dotted(test)
            }
            ((Text, Tag(Plain)), _)
                if !is_equality && matches!(&self.left.shape, Shape::Text(it) if is_dotted(it)) =>
            {
                self.dotted(test)
            }
            ((Text | Tag(_), Text), Shape::Text(fixed)) => {
                let (fixed, text) = (fixed.clone(), self.left.into_typed::<String>(self.word)?);
                Ok(code(move |point| holds(text(point).cmp(&fixed))))
            }
            ((Tag(Rating), Tag(Rating)), _) => self.numbers::<i64>(test),
            ((Text, _) | (_, Text) | (Tag(_), Tag(_)) | (Type::Moves, Type::Moves), _)
                if is_equality =>
            {
                let (left, right) = (printed(self.left), printed(self.right));
                Ok(code(move |point| test.of(left(point), right(point))))
            }
            ((Tag(Plain), Tag(Plain)), _) => self.combine(move |left: String, right| {
                order_of_tags(&left, &right).map_or(test.if_undecided, holds)
            }),
            ((Tag(Rating), Tag(_)) | (Tag(_), Tag(Rating)), _) => self.numbers::<i64>(test),
            ((Text | Tag(_), Text | Tag(_)), _) => {
                self.combine(move |left: String, right| holds(left.cmp(&right)))
            }
            ((Type::Squares, Type::Squares), _) if is_equality => {
                self.combine(move |left: BitBoard, right| holds(left.0.cmp(&right.0)))
            }
            ((Type::Truth, Type::Truth), _) if is_equality => {
                self.combine(move |left: bool, right| holds(left.cmp(&right)))
            }
            ((Type::Fraction, _) | (_, Type::Fraction), _) => self.numbers::<Fraction>(test),
            ((Type::Number | Tag(_), _) | (_, Type::Number), _) => self.numbers::<i64>(test),
            ((left, _), _) if is_equality => {
                Err(self.right.mismatch(self.word, &format!("{} on both sides", left.name())))
            }
            _ => self.numbers::<i64>(test),
        }
    }

    /// Round 3.10 follows round 3.9, but in any other tag the dot is a decimal point.
    fn dotted(self, test: Test) -> Result<Code> {
        let is_round = |side: &Checked| side.place.text().eq_ignore_ascii_case("@Round");
        let is_round = is_round(&self.left) || is_round(&self.right);
        let key = move |text: String| {
            let leading = TagKind::Plain.number(&text)?;
            Some(if is_round {
                SortKey::of_tag(TagKind::Plain, &text)
            } else {
                SortKey::Number(Fraction::parse(&text).or(Some(leading.into())))
            })
        };
        self.combine(move |left, right| test.of(key(left), key(right)))
    }

    fn numbers<T: Ord>(self, test: Test) -> Result<Code>
    where
        Option<T>: ValueType,
    {
        self.combine(move |left: Option<T>, right| test.of(left, right))
    }
}

fn is_dotted(text: &str) -> bool {
    text.contains('.') && TagKind::Plain.number(text).is_some()
}

/// Beside a tag that may hold a number, a number in quotes is still one.
fn unquoted(side: Checked, beside: Type) -> Checked {
    match (&side.shape, side.type_of(), beside) {
        (Shape::Text(text), Type::Text, Type::Tag(TagKind::Plain | TagKind::Rating))
            if (beside == Type::Tag(TagKind::Rating) || !is_dotted(text))
                && let number @ Some(_) = Fraction::parse(text) =>
        {
            Checked { code: code(move |_| number), shape: Shape::Unknown, ..side }
        }
        _ => side,
    }
}

/// Of two tags whose names do not tell what they hold: as numbers if both are, and as text if neither is.
fn order_of_tags(left: &str, right: &str) -> Option<Ordering> {
    match [left, right].map(|text| TagKind::Plain.number(text)) {
        [None, None] => Some(informative(left)?.cmp(informative(right)?)),
        [left, right] => Some(left?.cmp(&right?)),
    }
}

/// `value == none`
pub fn is_missing(value: Checked, word: &str) -> Result<Eval<bool>> {
    let value = value.written_out();
    Ok(match value.code {
        Code::Tag(kind, text) => eval(move |point| kind.is_missing(&text(point))),
        Code::Text(text) => eval(move |point| text(point).is_empty()),
        Code::Number(number) => eval(move |point| number(point).is_none()),
        _ => {
            let empty = |error: Error| error.with_better_help("an empty set is `not S`".into());
            let number = value.into_typed::<Real>(word).map_err(empty)?;
            eval(move |point| number(point).is_none())
        }
    })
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

/// `none` has no text to compare.
fn printed(checked: Checked) -> Eval<Option<String>> {
    let value = checked.code.into_value();
    eval(move |point| {
        Some(value(point)).filter(|value| *value != Value::Number(None)).map(|v| v.to_string())
    })
}
