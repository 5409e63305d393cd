//! Built-ins that work on numbers and text, whatever the game.

use super::{Builtin, Call};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::check::operators::overflow;
use crate::query::value::types::{code, fail};
use crate::query::{Aggregate, Number};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "text",
        parameters: "(E, ...)",
        summary: "The values as they print, joined with nothing between.",
        example: ("text(\"ply \", ply, \": \", K)", "ply 0: [e1]"),
        build: text,
    },
    Builtin {
        name: "abs",
        parameters: "(n)",
        summary: "The number without its sign.",
        example: ("abs(2 - 5)", "3"),
        build: abs,
    },
    Builtin {
        name: "min",
        parameters: "(a, c)",
        summary: "The lower of two numbers. As a column of `tally`, min(E) is the group's lowest, and as a clause `min N` keeps the groups with N matches or more.",
        example: ("min(2, 5)", "2"),
        build: |call| one_of_two(call, Aggregate::Min, i64::min),
    },
    Builtin {
        name: "max",
        parameters: "(a, c)",
        summary: "The higher of two numbers. As a column of `tally`, max(E) is the group's highest.",
        example: ("max(2, 5)", "5"),
        build: |call| one_of_two(call, Aggregate::Max, i64::max),
    },
];

fn text(call: &mut Call) -> Result<Compiled> {
    let mut parts = vec![call.any()?.code.into_value()];
    while call.remaining() > 0 {
        parts.push(call.any()?.code.into_value());
    }
    Ok(code(move |point| parts.iter().map(|part| part(point).to_string()).collect::<String>())
        .into())
}

fn abs(call: &mut Call) -> Result<Compiled> {
    let argument = call.any()?;
    let place = argument.place.clone();
    let number = argument.into_typed::<Number>("abs")?;
    call.uses().may_fail |= call.uses().any_number;
    let size = code(move |point| {
        number(point)?.checked_abs().or_else(|| fail::<Number>(point, overflow(), &place))
    });
    Ok(size.into())
}

fn one_of_two(call: &mut Call, alike: Aggregate, pick: fn(i64, i64) -> i64) -> Result<Compiled> {
    if call.remaining() == 1 {
        return Err(alike.misplaced());
    }
    let one = call.typed::<Number>()?;
    let other = call.typed::<Number>()?;
    Ok(code(move |point| Some(pick(one(point)?, other(point)?))).into())
}
