//! Built-ins that work on text, whatever the game.

use regex::{Captures, Regex};

use super::{Builtin, Call};
use crate::error::{Error, Result};
use crate::query::check::checked::Compiled;
use crate::query::prefilter::Shape;
use crate::query::value::types::{code, fail};
use crate::query::{Fraction, Number, Type};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "text",
        also: "str concat join",
        parameters: "(E, ...)",
        summary: "The values as they print, joined with nothing between.",
        example: ("text(\"ply \", ply, \": \", K)", "ply 0: [e1]"),
        build: text,
    },
    Builtin {
        name: "part",
        also: "split substring",
        parameters: "(T, separator, n)",
        summary: "Piece n of the text, from 1 and trimmed, or \"\". A negative n counts from the end.",
        example: ("part(\"Tal, Mikhail\", \",\", 2)", "Mikhail"),
        build: part,
    },
    Builtin {
        name: "extract",
        also: "regex",
        parameters: "(T, regex)",
        summary: "What the first group of a regular expression matches, or with no group the whole of it, or \"\".",
        example: ("extract(\"180+2\", '\\+(\\d+)')", "2"),
        build: |call| {
            let (text, regex) = (call.typed::<String>()?, call.regex()?);
            let found = code(move |point| {
                regex.with(point, |regex| {
                    let (text, group) = (text(point), usize::from(regex.captures_len() > 1));
                    let found = regex.captures(&text).and_then(|groups| groups.get(group));
                    found.map_or("", |found| found.as_str()).to_owned()
                })
            });
            Ok(found.into())
        },
    },
    Builtin {
        name: "replace",
        also: "",
        parameters: "(T, regex, with)",
        summary: "The text with each match of a regular expression replaced. In a replacement that is written out, $1 is the first group.",
        example: ("replace(\"Tal, Mikhail\", \"(.*), (.*)\", \"$2 $1\")", "Mikhail Tal"),
        build: replace,
    },
    Builtin {
        name: "lower",
        also: "lowercase",
        parameters: "(T)",
        summary: "The text in small letters.",
        example: ("lower(\"Réti\")", "réti"),
        build: |call| in_case(call, str::to_lowercase),
    },
    Builtin {
        name: "upper",
        also: "uppercase",
        parameters: "(T)",
        summary: "The text in capitals.",
        example: ("upper(\"Réti\")", "RÉTI"),
        build: |call| in_case(call, str::to_uppercase),
    },
    Builtin {
        name: "number",
        also: "int float",
        parameters: "(T)",
        summary: "The number that the whole text is, or none.",
        example: ("print number(\"12.5\") + 1, number(\"12 plies\")", "13.5 none"),
        build: |call| {
            let argument = call.any()?;
            if matches!(argument.type_of(), Type::Number | Type::Fraction) {
                return Ok(argument.into_compiled());
            }
            let text = argument.into_typed::<String>("number")?;
            Ok(code(move |point| Fraction::parse(&text(point))).into())
        },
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

fn part(call: &mut Call) -> Result<Compiled> {
    let (text, separator) = (call.typed::<String>()?, call.typed::<String>()?);
    let number = call.any()?;
    call.uses().may_fail |= number.shape.number().is_none_or(|number| number == 0);
    let (place, number) = (number.place.clone(), number.into_typed::<Number>("part")?);
    let part = code(move |point| {
        let (text, separator) = (text(point), separator(point));
        // An empty separator would stand before the first letter and after the last.
        let is_part = |part: &&str| !separator.is_empty() || !part.is_empty();
        let skipped = |number: i64| (number.unsigned_abs() - 1) as usize;
        let part = match number(point) {
            Some(0) => return fail(point, Error::value("parts are counted from 1"), &place),
            Some(number @ 1..) => text.split(&separator).filter(is_part).nth(skipped(number)),
            Some(number) => text.rsplit(&separator).filter(is_part).nth(skipped(number)),
            None => None,
        };
        part.unwrap_or_default().trim().to_owned()
    });
    Ok(part.into())
}

fn replace(call: &mut Call) -> Result<Compiled> {
    let (text, regex, most_bytes) = (call.typed::<String>()?, call.regex()?, call.text_bytes());
    let with = call.any()?;
    let names_groups = matches!(with.shape, Shape::Text(_));
    let with = with.into_typed::<String>("replace")?;
    let replaced = move |regex: &Regex, text: &str, with: &str| {
        let mut room = most_bytes;
        let replacement = |groups: &Captures| {
            // Past the limit the text is refused anyway.
            let piece = match room {
                0 => String::new(),
                _ if names_groups => expanded(with, groups, room),
                _ => with.to_owned(),
            };
            room = room.saturating_sub(piece.len());
            if room == 0 { piece + " " } else { piece }
        };
        regex.replace_all(text, replacement).into_owned()
    };
    Ok(code(move |point| regex.with(point, |regex| replaced(regex, &text(point), &with(point))))
        .into())
}

/// Only `$` and the digit of a group mean anything, so that `$1st` and a price are what they seem.
fn expanded(with: &str, groups: &Captures, room: usize) -> String {
    let mut pieces = with.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let digit = piece.chars().next().and_then(|first| first.to_digit(10));
        match digit.map(|digit| digit as usize).filter(|&digit| digit < groups.len()) {
            _ if text.len() > room => break,
            Some(group) => {
                text.extend([groups.get(group).map_or("", |it| it.as_str()), &piece[1..]])
            }
            None => text.extend(["$", piece]),
        }
    }
    text
}

fn in_case(call: &mut Call, change: fn(&str) -> String) -> Result<Compiled> {
    let text = call.typed::<String>()?;
    Ok(code(move |point| change(&text(point))).into())
}
