//! Built-ins that look at the game around the position: its moves, its notes and its mirror image.

use super::facts::number;
use super::{Builtin, Call};
use crate::chess::{BitBoard, ClockEval, Move, MoveKind, Square};
use crate::error::Result;
use crate::query::check::Compiled;
use crate::query::code::{Code, PlyFilter, Reads, map_code};
use crate::query::{Point, symmetry, time};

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
        build: |call| call.of_point(|point| point.played().and_then(Move::promotion).is_some()),
    },
    Builtin {
        name: "enpassant",
        parameters: "",
        summary: "The move just played was a capture en passant.",
        example: ("e4 a6 e5 d5 exd6; enpassant", "true"),
        build: |call| {
            call.of_point(|point| point.played().map(Move::kind) == Some(MoveKind::EnPassant))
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
        build: |call| clock_or_eval(call, |clock_eval| clock_eval.eval),
    },
    Builtin {
        name: "pgn",
        parameters: "",
        summary: "The whole game as PGN.",
        example: ("e4 e5; pgn contains \"1. e4 e5 *\"", "true"),
        build: |call| {
            call.uses().game_text = true;
            looking_ahead(call).of_point(|point| point.pgn())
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
            Ok(map_code!(call.any()?.code, value => time::previous(value)).into())
        },
    },
    Builtin {
        name: "next",
        parameters: "(E)",
        summary: "E one ply on. Past the end it is empty, false or none.",
        example: ("e4 e5; previous(next(to))", "[e5]"),
        build: |call| {
            Ok(map_code!(looking_ahead(call).any()?.code, value => time::next(value)).into())
        },
    },
    Builtin {
        name: "earlier",
        parameters: "(C)",
        summary: "C holds at some strictly earlier ply.",
        example: ("e4 e5 Qh5 Nc6 Qxf7+ Kxf7; earlier(check)", "true"),
        build: |call| {
            let seeker = call.seeker(true)?;
            call.of_point(move |point| seeker.first(point, 0..point.ply).is_some())
        },
    },
    Builtin {
        name: "later",
        parameters: "(C)",
        summary: "C holds at some strictly later ply.",
        example: ("e4 e5 Qh5 Nc6 Qxf7+ Kxf7; previous(later(kf7))", "true"),
        build: |call| {
            let seeker = looking_ahead(call).seeker(true)?;
            call.of_point(move |point| {
                seeker.first(point, point.ply + 1..point.last_ply() + 1).is_some()
            })
        },
    },
    Builtin {
        name: "last",
        parameters: "",
        summary: "This is the game's final position.",
        example: ("e4; print last, previous(last)", "true false"),
        build: |call| {
            Ok(Compiled {
                ply_filter: PlyFilter::FINAL,
                ..looking_ahead(call).of_point(|point| point.ply == point.last_ply())?
            })
        },
    },
    Builtin {
        name: "streak",
        parameters: "(C)",
        summary: "For how many plies in a row C holds, from here on.",
        example: ("e4 d5 exd5 Qxd5; previous(streak(capture))", "2"),
        build: |call| {
            let seeker = looking_ahead(call).seeker(false)?;
            call.of_point(move |point| {
                let end = point.last_ply() + 1;
                number(seeker.first(point, point.ply..end).unwrap_or(end) - point.ply)
            })
        },
    },
    Builtin {
        name: "flipped",
        parameters: "(E)",
        summary: "E of the game with colours swapped and ranks mirrored. Squares are mirrored back.",
        example: ("e4 c5; flipped(played c4)", "true"),
        build: |call| Ok(symmetry::flipped(call.any()?)),
    },
    Builtin {
        name: "either",
        parameters: "(C)",
        summary: "C, or flipped(C). Given squares, it is their union.",
        example: ("e4 e5; either(P & rank(a4))", "[e4 e5]"),
        build: |call| symmetry::either(call.any()?),
    },
];

fn square_played(point: &Point, square: fn(Move) -> Square) -> BitBoard {
    point.played().filter(|mv| !mv.is_null()).map(square).into_iter().collect()
}

fn clock_or_eval(call: &mut Call, pick: fn(ClockEval) -> Option<i32>) -> Result<Compiled> {
    call.uses().clock_eval = true;
    call.of_point(move |point| pick(point.clock_eval()).map(i64::from))
}

fn looking_ahead<'a, 'c>(call: &'a mut Call<'c>) -> &'a mut Call<'c> {
    call.uses().read(Reads::Board);
    call.uses().later_plies = true;
    call
}
