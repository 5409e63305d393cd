//! Built-ins that work on numbers and dates, whatever the game.

use super::{Builtin, Call};
use crate::chess::Date;
use crate::error::{Error, Result};
use crate::query::check::checked::{Checked, Compiled};
use crate::query::check::operators::overflow;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::fraction::Wide;
use crate::query::value::types::{Answer, TagKind, code, fail};
use crate::query::{Fraction, Number, Point, Real, Type, ValueType};
use crate::syntax::ast::Fold;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "abs",
        also: "",
        parameters: "(n)",
        summary: "The number without its sign.",
        example: ("abs(2 - 5)", "3"),
        build: abs,
    },
    Builtin {
        name: "round",
        also: "",
        parameters: "(x [, places])",
        summary: "The nearest whole number, or the nearest with so many decimals. A half goes away from zero.",
        example: ("print round(2.5), round(2 / 3, 2)", "3 0.67"),
        build: round,
    },
    Builtin {
        name: "band",
        also: "floor bucket",
        parameters: "(x, width)",
        summary: "The number rounded down to a multiple of the width.",
        example: ("band(1987, 200)", "1800"),
        build: band,
    },
    Builtin {
        name: "min",
        also: "",
        parameters: "(a, c)",
        summary: "The lower of two numbers, dates or texts. `min s in S: E` and `min move: E` give the lowest over a set, and in a table min(E) is the group's. As a clause, `min N` keeps the groups with N matches or more.",
        example: ("min(2, 5)", "2"),
        build: |call| one_of_two(call, Fold::Min),
    },
    Builtin {
        name: "max",
        also: "",
        parameters: "(a, c)",
        summary: "The higher of two numbers, dates or texts. `max s in S: E` and `max move: E` give the highest over a set, and in a table max(E) is the group's.",
        example: ("print max(2, 5), max move: count(attacks(to))", "5 8"),
        build: |call| one_of_two(call, Fold::Max),
    },
    Builtin {
        name: "days",
        also: "",
        parameters: "(from, to)",
        summary: "The days from one date to another, or none unless both are known to the day. A date is a tag such as @Date, or is written with its year first.",
        example: ("days(2024-02-01, 2024-03-01)", "29"),
        build: |call| {
            let (from, to) = (day_number(call.any()?)?, day_number(call.any()?)?);
            Ok(code(move |point| Some(to(point)? - from(point)?)).into())
        },
    },
];

/// Code that gives a whole number if the result is sure to be one.
fn exactly(
    call: &mut Call,
    is_whole: bool,
    work: impl Fn(&Point) -> Option<Wide> + Send + Sync + 'static,
) -> Compiled {
    let place = call.place();
    call.uses().any_number = true;
    call.uses().may_fail = true;
    let result = move |point: &Point| {
        Fraction::of(work(point)?).or_else(|| fail::<Real>(point, overflow(), &place))
    };
    if is_whole { code(move |point| result(point)?.whole()) } else { code(result) }.into()
}

fn abs(call: &mut Call) -> Result<Compiled> {
    let argument = call.any()?;
    if argument.type_of() == Type::Fraction {
        let number = argument.into_typed::<Real>("abs")?;
        return Ok(exactly(call, false, move |point| {
            number(point).map(|it| it.wide().max(-it.wide()))
        }));
    }
    let place = argument.place.clone();
    let number = argument.into_typed::<Number>("abs")?;
    call.uses().may_fail |= call.uses().any_number;
    let size = code(move |point| {
        number(point)?.checked_abs().or_else(|| fail::<Number>(point, overflow(), &place))
    });
    Ok(size.into())
}

fn round(call: &mut Call) -> Result<Compiled> {
    let number = call.typed::<Real>()?;
    let is_whole = call.remaining() == 0;
    let places = if is_whole { eval(|_| Some(0)) } else { call.typed::<Number>()? };
    Ok(exactly(call, is_whole, move |point| Some(number(point)?.rounded(places(point)?))))
}

fn band(call: &mut Call) -> Result<Compiled> {
    let (number, width) = (call.typed::<Real>()?, call.any()?);
    let (is_whole, place) = (width.type_of() != Type::Fraction, width.place.clone());
    let width = width.into_typed::<Real>("band")?;
    Ok(exactly(call, is_whole, move |point| {
        let (number, width) = (number(point)?, width(point)?);
        if width.numerator() <= 0 {
            fail::<Real>(point, Error::value("a band's width must be more than 0"), &place)?;
        }
        let rest = number.wide() % width.wide();
        Some(number.wide() - rest - if *rest.numer() < 0 { width.wide() } else { 0.into() })
    }))
}

fn one_of_two(call: &mut Call, fold: Fold) -> Result<Compiled> {
    fn pick<T: Answer, K: Ord>(
        fold: Fold,
        [one, other]: [Eval<T>; 2],
        key: impl Fn(&T) -> Option<K> + Send + Sync + 'static,
    ) -> Eval<T> {
        eval(move |point| {
            let (one, other) = (one(point), other(point));
            match key(&one).zip(key(&other)) {
                Some((first, second)) if (first <= second) == (fold == Fold::Min) => one,
                Some(_) => other,
                None => T::absent(),
            }
        })
    }
    fn both<T: ValueType>([one, other]: [Checked; 2], fold: Fold) -> Result<[Eval<T>; 2]> {
        Ok([one.into_typed(fold.name())?, other.into_typed(fold.name())?])
    }
    let two = [call.any()?, call.any()?];
    Ok(match two.each_ref().map(Checked::type_of) {
        [Type::Unknown, _] | [_, Type::Unknown] => Code::Unknown,
        [one, other] if one.is_date() && other.is_date() => {
            let kind = if one == other && one == Type::Tag(TagKind::Period) {
                TagKind::Period
            } else {
                TagKind::Date
            };
            Code::Tag(kind, pick(fold, both(two, fold)?, |text: &String| Date::parse(text)))
        }
        [one, other] if one.is_prose() || other.is_prose() => {
            Code::Text(pick(fold, both(two, fold)?, |text: &String| Some(text.clone())))
        }
        [Type::Fraction, _] | [_, Type::Fraction] => {
            Code::Fraction(pick(fold, both(two, fold)?, |&number: &Real| number))
        }
        _ => Code::Number(pick(fold, both(two, fold)?, |&number: &Number| number)),
    }
    .into())
}

fn day_number(date: Checked) -> Result<Eval<Number>> {
    if matches!(date.type_of(), Type::Number | Type::Fraction) {
        return Err(date.mismatch("days", "a date").with_help("write one as `2019-06-01`"));
    }
    let text = date.into_typed::<String>("days")?;
    Ok(eval(move |point| Date::parse(&text(point))?.day_number()))
}
