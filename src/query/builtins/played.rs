//! Built-ins that tell about the move just played.

use super::facts::number;
use super::{Builtin, Call};
use crate::chess::{BitBoard, ClockEval, Event, Move, MoveKind, Notation, Square};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::value::types::{TagKind, code};
use crate::query::{Number, Point};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "san",
        parameters: "",
        summary: "The move just played, in English SAN, or \"\".",
        example: ("g1f3; san", "Nf3"),
        build: |call| call.of_point(|point| written(point, Notation::SAN)),
    },
    Builtin {
        name: "uci",
        parameters: "",
        summary: "The move just played, as engines write it, or \"\".",
        example: ("Nf3; uci", "g1f3"),
        build: |call| call.of_point(|point| written(point, Notation::UCI)),
    },
    Builtin {
        name: "move_number",
        parameters: "",
        summary: "The number of the move just played, or none.",
        example: ("e4 e5 Nf3 Nc6; move_number", "2"),
        build: |call| {
            call.of_point(|point| {
                point.at(point.ply.checked_sub(1)?, |before| number(before.position.move_number()))
            })
        },
    },
    Builtin {
        name: "from",
        parameters: "",
        summary: "The square that the move just played left. It is the king's for castling.",
        example: ("Nf3; from", "[g1]"),
        build: |call| call.of_point(|point| square_played(point, Move::from)),
    },
    Builtin {
        name: "to",
        parameters: "",
        summary: "The square that the move just played reached. It is the king's for castling.",
        example: ("Nf3; to", "[f3]"),
        build: |call| call.of_point(|point| square_played(point, Move::to)),
    },
    Builtin {
        name: "capture",
        parameters: "",
        summary: "The move just played was a capture.",
        example: ("e4 d5 exd5; capture", "true"),
        build: |call| call.of_point(|point| point.is_capture()),
    },
    Builtin {
        name: "promotion",
        parameters: "",
        summary: "The move just played was a promotion.",
        example: ("8/P7/8/8/8/8/8/K6k; a8=Q; promotion", "true"),
        build: |call| {
            call.of_event(Event::Promotion, |point| {
                point.played().and_then(Move::promotion).is_some()
            })
        },
    },
    Builtin {
        name: "enpassant",
        parameters: "",
        summary: "The move just played was a capture en passant.",
        example: ("e4 a6 e5 d5 exd6; enpassant", "true"),
        build: |call| {
            call.of_event(Event::EnPassant, |point| {
                point.played().map(Move::kind) == Some(MoveKind::EnPassant)
            })
        },
    },
    Builtin {
        name: "castling",
        parameters: "",
        summary: "The move just played was castling.",
        example: ("Nf3 e5 g3 d5 Bg2 c5 O-O; castling", "true"),
        build: |call| call.of_point(|point| point.played().and_then(Move::wing).is_some()),
    },
    Builtin {
        name: "clock",
        parameters: "",
        summary: "The seconds left, from [%clk] on the move just played, or none.",
        example: ("e4 {[%clk 0:02:58]}; clock", "178"),
        build: |call| clock_or_eval(call, |clock_eval| clock_eval.clock),
    },
    Builtin {
        name: "eval",
        parameters: "",
        summary: "Centipawns for White, from [%eval] on the move just played, or none. A mate is ±100000.",
        example: ("e4 {[%eval 0.3]}; eval", "30"),
        build: |call| {
            call.uses().eval = true;
            clock_or_eval(call, |clock_eval| clock_eval.eval)
        },
    },
    Builtin {
        name: "increment",
        parameters: "",
        summary: "The seconds added with each move, from the first period of the TimeControl tag, or none.",
        example: ("tag TimeControl \"180+2\"; increment", "2"),
        build: |call| {
            call.uses().read_tag(TIME_CONTROL);
            Ok(code(increment).into())
        },
    },
    Builtin {
        name: "spent",
        parameters: "",
        summary: "The seconds that the move just played took: the mover's previous clock, plus increment, less clock.",
        example: (
            "tag TimeControl \"60+2\"; e4 {[%clk 0:01:00]} e5 Nf3 {[%clk 0:00:55]}; spent",
            "7",
        ),
        build: |call| {
            call.uses().read_tag(TIME_CONTROL);
            call.uses().clock_eval = true;
            call.of_point(spent)
        },
    },
];

const TIME_CONTROL: &str = "TimeControl";

fn written(point: &Point, notation: Notation) -> String {
    let Some(mv) = point.played() else { return String::new() };
    point.at(point.ply - 1, |before| notation.write(before.position, mv))
}

fn square_played(point: &Point, square: fn(Move) -> Square) -> BitBoard {
    point.played().filter(|mv| !mv.is_null()).map(square).into_iter().collect()
}

fn clock_or_eval(call: &mut Call, pick: fn(ClockEval) -> Option<i32>) -> Result<Compiled> {
    call.uses().clock_eval = true;
    call.of_point(move |point| pick(point.clock_eval()).map(i64::from))
}

/// A period is `300`, `40/7200` or `180+2`, and `:` parts it from the next.
fn increment(point: &Point) -> Number {
    let control = point.context.meta.tag(TIME_CONTROL)?;
    let period = control.split(':').next()?;
    match period.split_once('+') {
        Some((_, added)) => TagKind::Plain.number(added),
        None => TagKind::Plain.number(period).map(|_| 0),
    }
}

fn spent(point: &Point) -> Number {
    let left = point.clock_eval().clock?;
    let had = point.at(point.ply.checked_sub(2)?, |before| before.clock_eval().clock)?;
    increment(point)?.checked_add(i64::from(had) - i64::from(left))
}
