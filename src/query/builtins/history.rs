//! Built-ins that look at the game around the position: its past and its future.

use std::ops::Range;
use std::sync::Arc;

use super::facts::number;
use super::{Builtin, Call};
use crate::chess::{BitBoard, Notation};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::optimise::Reads;
use crate::query::prefilter::Prefilter;
use crate::query::run::code::{Code, eval, map_code};
use crate::query::run::time;
use crate::query::value::types::code;
use crate::query::{Number, Point};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "ply",
        parameters: "",
        summary: "Half-moves since the game's first position.",
        example: ("e4 e5 Nf3; ply", "3"),
        build: |call| call.of_point(|point| number(point.ply)),
    },
    Builtin {
        name: "repetitions",
        parameters: "",
        summary: "How many times this position has stood, from 1.",
        example: ("Nf3 Nf6 Ng1 Ng8; repetitions", "2"),
        build: |call| call.of_point(|point| number(point.repetitions())),
    },
    Builtin {
        name: "line",
        parameters: "(n)",
        summary: "The next n plies, numbered.",
        example: ("e4 e5 Nf3; back 2; line(2)", "1... e5 2. Nf3"),
        build: |call| {
            let plies = call.typed::<Number>()?;
            looking_ahead(call).of_point(move |point| {
                let plies = plies(point).and_then(|plies| plies.try_into().ok()).unwrap_or(0);
                Notation::SAN.line(point.position, &point.future().take(plies).collect::<Vec<_>>())
            })
        },
    },
    Builtin {
        name: "pgn",
        parameters: "",
        summary: "The whole game as PGN.",
        example: ("e4 e5; pgn contains \"1. e4 e5 *\"", "true"),
        build: |call| {
            call.uses().game_text = true;
            call.uses().later_plies = true;
            call.uses().read(Reads::Game);
            Ok(code(|point| point.pgn()).into())
        },
    },
    Builtin {
        name: "origin",
        parameters: "(S)",
        summary: "Where the pieces on S stood in the game's first position.",
        example: ("Nf3 e5 Nxe5; origin(e5)", "[g1]"),
        build: |call| {
            let squares = call.typed::<BitBoard>()?;
            call.of_point(move |point| time::origin(point, squares(point)))
        },
    },
    Builtin {
        name: "previous",
        parameters: "(E)",
        summary: "E one ply back. Before the start it is empty, false or none.",
        example: ("Nf3; previous(N)", "[b1 g1]"),
        build: |call| {
            call.uses().read(Reads::Board);
            let value = call.displaced()?;
            let code = map_code!(value.code, value => time::previous(value));
            Ok(Compiled::from(code).only_if(value.prefilter.earlier()))
        },
    },
    Builtin {
        name: "next",
        parameters: "(E)",
        summary: "E one ply on. Past the end it is empty, false or none.",
        example: ("e4 e5; previous(next(to))", "[e5]"),
        build: |call| {
            let value = looking_ahead(call).displaced()?;
            let code = map_code!(value.code, value => time::next(value));
            Ok(Compiled::from(code).only_if(value.prefilter.later()))
        },
    },
    Builtin {
        name: "earlier",
        parameters: "(C)",
        summary: "C holds at some strictly earlier ply.",
        example: ("e4 e5 Qh5 Nc6 Qxf7+ Kxf7; earlier(check)", "true"),
        build: |call| {
            let (seeker, sought) = call.seeker()?;
            let is_found = move |point: &Point| seeker.first(point, 0..point.ply).is_some();
            Ok(call.of_point(is_found)?.only_if(sought.earlier()))
        },
    },
    Builtin {
        name: "later",
        parameters: "(C)",
        summary: "C holds at some strictly later ply.",
        example: ("e4 e5 Qh5 Nc6 Qxf7+ Kxf7; previous(later(kf7))", "true"),
        build: |call| {
            let (seeker, sought) = looking_ahead(call).seeker()?;
            let is_found = move |point: &Point| seeker.first(point, later_plies(point)).is_some();
            Ok(call.of_point(is_found)?.only_if(sought.later()))
        },
    },
    Builtin {
        name: "last",
        parameters: "",
        summary: "This is the game's final position. A broken game has none.",
        example: ("e4; print last, previous(last)", "true false"),
        build: |call| {
            let is_last = looking_ahead(call).of_point(|point| point.is_last())?;
            Ok(is_last.only_if(Prefilter::LastPly))
        },
    },
    Builtin {
        name: "latest",
        parameters: "(C, E)",
        summary: "E at the nearest strictly earlier ply where C holds; else empty, false or none.",
        example: ("e4 d5 exd5 Nf6 Nc3; latest(capture, to)", "[d5]"),
        build: |call| {
            let (seeker, _) = call.seeker()?;
            let find = move |point: &Point| seeker.last(point, 0..point.ply);
            Ok(map_code!(call.displaced()?.code, value => time::at_found(find, value)).into())
        },
    },
    Builtin {
        name: "soonest",
        parameters: "(C, E)",
        summary: "E at the nearest strictly later ply where C holds; else empty, false or none.",
        example: ("e4 d5 exd5 Qxd5; goto 0; soonest(capture, ply)", "3"),
        build: |call| {
            let (seeker, _) = looking_ahead(call).seeker()?;
            let find = move |point: &Point| seeker.first(point, later_plies(point));
            Ok(map_code!(call.displaced()?.code, value => time::at_found(find, value)).into())
        },
    },
    Builtin {
        name: "plies",
        parameters: "(C)",
        summary: "At how many plies so far, this one included, C holds.",
        example: ("e4 d5 exd5 Qxd5; plies(capture)", "2"),
        build: |call| {
            let (seeker, _) = call.seeker()?;
            call.of_point(move |point| number(seeker.count(point, 0..point.ply + 1)))
        },
    },
    Builtin {
        name: "streak",
        parameters: "(C [, D])",
        summary: "For how many plies in a row C holds, from here on, passing over those where D does not.",
        example: ("e4 d5 exd5 Qxd5; previous(streak(capture))", "2"),
        build: streak,
    },
];

fn later_plies(point: &Point) -> Range<usize> {
    point.ply + 1..point.last_ply() + 1
}

fn streak(call: &mut Call) -> Result<Compiled> {
    let condition = looking_ahead(call).displaced()?;
    let mut uses = condition.uses.clone();
    let holds = condition.into_typed::<bool>("streak")?;
    let (ending, counter) = if call.remaining() == 0 {
        (eval(move |point| !holds(point)), None)
    } else {
        let counted = call.displaced()?;
        uses.include(&counted.uses);
        let counts = Arc::new(counted.into_typed::<bool>("streak")?);
        let also_counts = Arc::clone(&counts);
        let counter = call.seeker_of(uses.clone(), eval(move |point| also_counts(point)));
        (eval(move |point| counts(point) && !holds(point)), Some(counter))
    };
    let ending = call.seeker_of(uses, ending);
    call.of_point(move |point| {
        let after_last = point.last_ply() + 1;
        let run = point.ply..ending.first(point, point.ply..after_last).unwrap_or(after_last);
        number(counter.as_ref().map_or(run.len(), |counter| counter.count(point, run)))
    })
}

fn looking_ahead<'a, 'c>(call: &'a mut Call<'c>) -> &'a mut Call<'c> {
    call.uses().read(Reads::Board);
    call.uses().later_plies = true;
    call
}
