//! Comparing dates, each of which is a span of days.

use std::cmp::Ordering;

use super::checked::Checked;
use super::comparison::Test;
use crate::chess::Date;
use crate::error::{Error, ErrorKind, Result};
use crate::query::prefilter::Shape;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::types::{TagKind, Type, code};
use crate::syntax::parse_month;
use crate::words::quoted;

/// The first day and the last, as [`Date::digits`] has them.
type Days = [i64; 2];

/// Whether [`compare`] is for these two. Fixed text that is no date is compared as text.
pub fn compares(date: &Checked, other: &Checked) -> bool {
    date.type_of().is_date()
        && match (other.type_of(), &other.shape) {
            (Type::Text, Shape::Text(text)) => Date::parse(text).is_some(),
            (other, _) => {
                matches!(other, Type::Number | Type::Fraction | Type::Text | Type::Tag(_))
            }
        }
}

/// A game was played on one day of its span, and the comparison must hold whichever that was. What is
/// written stands for all its days.
pub fn compare(left: Checked, right: Checked, test: Test) -> Result<Code> {
    let is_of_game =
        |side: &Checked| matches!(side.type_of(), Type::Tag(kind) if kind != TagKind::Period);
    let are_of_games = [is_of_game(&left), is_of_game(&right)];
    let (left, right) = (days(left)?, days(right)?);
    Ok(code(move |point| {
        let (Some([first, last]), Some([start, end])) = (left(point), right(point)) else {
            return test.if_undecided;
        };
        let (may_be_less, may_be_greater) = match are_of_games {
            [true, true] => (first < end, last > start),
            [false, true] => (last < end, first > start),
            [_, false] => (first < start, last > end),
        };
        let orders = [
            (Ordering::Less, may_be_less),
            (Ordering::Equal, first <= end && last >= start),
            (Ordering::Greater, may_be_greater),
        ];
        let mut answers = orders.into_iter().filter(|(_, may_be)| *may_be);
        let holds = |(order, _)| test.comparison.holds(order);
        if test.if_undecided { answers.any(holds) } else { answers.all(holds) }
    }))
}

fn days(side: Checked) -> Result<Eval<Option<Days>>> {
    let month = parse_month(side.place.text()).map_err(|error| error.placed(&side.place))?;
    let fixed = match &side.shape {
        Shape::Text(text) => Date::parse(text),
        _ => month,
    };
    if let Some(days) = fixed.map(Date::span) {
        return Ok(eval(move |_| Some(days)));
    }
    let place = side.place.clone();
    Ok(match side.code {
        Code::Number(number) => eval(move |point| match number(point)? {
            digits @ 10_000_000.. => Date::parse(&digits.to_string()).map(Date::span),
            year => Some([101, 1231].map(|day| 10_000 * year.max(-1) + day)),
        }),
        Code::Fraction(_) => {
            let message = format!("{} is a fraction, which is no date", quoted(place.text()));
            let help = "a date begins with its year, as `2020-06-01` does; a month in a `let` goes in quotes, as `\"2025.06\"`";
            return Err(Error::new(ErrorKind::Type, message).placed(&place).with_help(help));
        }
        _ => {
            let text = side.into_typed::<String>("a comparison")?;
            eval(move |point| {
                let text = text(point);
                let year = || {
                    let warning = Date::ambiguity(&text)?;
                    point.scratch().warn(|| warning.placed(&place));
                    Some(Date { year: Date::year_of(&text)?, month: 0, day: 0 })
                };
                Date::parse(&text).or_else(year).map(Date::span)
            })
        }
    })
}
