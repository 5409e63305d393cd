//! Built-ins that tell about the move just played.

use std::time::Duration;

use super::facts::number;
use super::{Builtin, Call};
use crate::chess::{
    BitBoard, Color, Event, Judgement, Move, MoveKind, Notation, Square, TimeControl, chances_lost,
};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::run::clocks;
use crate::query::value::types::code;
use crate::query::{Fraction, Point};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "san",
        also: "lastmove peek",
        parameters: "",
        summary: "The move just played, in English SAN, or \"\".",
        example: ("g1f3; san", "Nf3"),
        build: |call| call.of_point(|point| written(point, Notation::SAN)),
    },
    Builtin {
        name: "uci",
        also: "",
        parameters: "",
        summary: "The move just played, as engines write it, or \"\".",
        example: ("Nf3; uci", "g1f3"),
        build: |call| call.of_point(|point| written(point, Notation::UCI)),
    },
    Builtin {
        name: "move_number",
        also: "fullmove_number movenumber",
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
        also: "",
        parameters: "",
        summary: "The square that the move just played left. It is the king's for castling.",
        example: ("Nf3; from", "[g1]"),
        build: |call| call.of_point(|point| square_played(point, Move::from)),
    },
    Builtin {
        name: "to",
        also: "",
        parameters: "",
        summary: "The square that the move just played reached. It is the king's for castling.",
        example: ("Nf3; to", "[f3]"),
        build: |call| call.of_point(|point| square_played(point, Move::to)),
    },
    Builtin {
        name: "capture",
        also: "takes captures",
        parameters: "",
        summary: "The move just played was a capture.",
        example: ("e4 d5 exd5; capture", "true"),
        build: |call| call.of_point(|point| point.is_capture()),
    },
    Builtin {
        name: "promotion",
        also: "promoted promotes",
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
        also: "en_passant ep",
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
        also: "castle castles castled",
        parameters: "",
        summary: "The move just played was castling.",
        example: ("Nf3 e5 g3 d5 Bg2 c5 O-O; castling", "true"),
        build: |call| call.of_point(|point| point.played().and_then(Move::wing).is_some()),
    },
    Builtin {
        name: "clock",
        also: "time timeleft",
        parameters: "",
        summary: "The seconds left, from [%clk] on the move just played, or none.",
        example: ("e4 {[%clk 0:02:58]}; clock", "178"),
        build: |call| {
            call.uses().clock_eval = true;
            call.of_point(|point| point.clock_eval().clock.map(seconds))
        },
    },
    Builtin {
        name: "eval",
        also: "evaluation",
        parameters: "",
        summary: "Centipawns for White, from [%eval] or an engine match's comment on the move just played, or none. A mate is ±100000.",
        example: ("e4 {[%eval 0.3]}; eval", "30"),
        build: |call| reading_evals(call).of_point(|point| point.clock_eval().eval),
    },
    Builtin {
        name: "loss",
        also: "acpl cpl",
        parameters: "",
        summary: "By eval, the points of winning chances that the move just played lost, from 0 to 100, or none.",
        example: ("e4 {[%eval 0]} e5 {[%eval 1]}; round(loss, 1)", "9.1"),
        build: |call| {
            reading_evals(call).of_point(|point| {
                let [before, after] = evals_of_move(point)?;
                Fraction::of_float(chances_lost(before, after))
            })
        },
    },
    Builtin {
        name: "blunder",
        also: "blunders",
        parameters: "",
        summary: "By eval, the move just played loses 15 points of winning chances, or walks into a mate or lets one go, as Lichess judges.",
        example: ("e4 {[%eval 0.3]} b5 {[%eval 2.5]}; blunder", "true"),
        build: |call| judged(call, Judgement::Blunder),
    },
    Builtin {
        name: "mistake",
        also: "mistakes",
        parameters: "",
        summary: "By eval, the move just played loses 10 points of winning chances, and is no blunder.",
        example: ("e4 {[%eval 0.3]} b5 {[%eval 1.6]}; print mistake, blunder", "true false"),
        build: |call| judged(call, Judgement::Mistake),
    },
    Builtin {
        name: "inaccuracy",
        also: "inaccuracies",
        parameters: "",
        summary: "By eval, the move just played loses 5 points of winning chances, and is no mistake or blunder.",
        example: ("e4 {[%eval 0.3]} a5 {[%eval 1.0]}; print inaccuracy, mistake", "true false"),
        build: |call| judged(call, Judgement::Inaccuracy),
    },
    Builtin {
        name: "increment",
        also: "",
        parameters: "",
        summary: "The seconds added with each move, from the first period of the TimeControl tag, or none.",
        example: ("tag TimeControl \"180+2\"; increment", "2"),
        build: |call| {
            call.uses().read_tag(TimeControl::TAG);
            Ok(code(|point| {
                clocks::time_control(point).map(|control| seconds(control.increment()))
            })
            .into())
        },
    },
    Builtin {
        name: "spent",
        also: "thinking",
        parameters: "",
        summary: "The seconds that the move just played took, from [%emt] or an engine match's comment, or else by the clocks and the TimeControl tag. It is none where they cannot tell.",
        example: (
            "tag TimeControl \"60+2\"; e4 {[%clk 0:01:00]} e5 Nf3 {[%clk 0:00:55]}; spent",
            "7",
        ),
        build: |call| {
            call.uses().read_tag(TimeControl::TAG);
            call.uses().clock_eval = true;
            // The next clock tells whether a new period's time came with this move.
            call.uses().later_plies = true;
            call.of_point(|point| clocks::spent(point).map(seconds))
        },
    },
];

fn written(point: &Point, notation: Notation) -> String {
    let Some(mv) = point.played() else { return String::new() };
    point.at(point.ply - 1, |before| notation.write(before.position, mv))
}

fn square_played(point: &Point, square: fn(Move) -> Square) -> BitBoard {
    point.played().filter(|mv| !mv.is_null()).map(square).into_iter().collect()
}

pub(super) fn reading_evals<'a, 'c>(call: &'a mut Call<'c>) -> &'a mut Call<'c> {
    let uses = call.uses();
    (uses.clock_eval, uses.eval) = (true, true);
    call
}

/// Before the move just played and after it, from the mover's side.
fn evals_of_move(point: &Point) -> Option<[i64; 2]> {
    let after = point.clock_eval().eval?;
    let before = point.at(point.ply - 1, |before| before.clock_eval().eval)?;
    Some(
        [before, after]
            .map(|eval| if point.position.turn() == Color::Black { eval } else { -eval }),
    )
}

fn judged(call: &mut Call, wanted: Judgement) -> Result<Compiled> {
    let if_undecided = call.if_undecided();
    reading_evals(call).of_point(move |point| {
        evals_of_move(point)
            .map_or(if_undecided, |[before, after]| Judgement::of(before, after) == Some(wanted))
    })
}

fn seconds(time: Duration) -> i64 {
    time.as_secs() as i64
}
