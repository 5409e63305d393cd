//! Built-ins that name a position, or ask for one.

use super::{Builtin, Call};
use crate::chess::{BitBoard, PieceCounts, PositionPattern};
use crate::error::Result;
use crate::lookup::Opening;
use crate::pgn::pattern_given;
use crate::query::check::checked::Compiled;
use crate::query::optimise::{Reads, position_text};
use crate::query::prefilter::{Prefilter, Shape};
use crate::query::run::code::{Eval, eval};
use crate::query::value::types::{Form, Type, code};
use crate::syntax::ast::ExprKind;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "eco",
        also: "",
        parameters: "",
        summary: "The ECO code of the last named position of the whole line, by any move order, or \"\". The names are Lichess's.",
        example: ("Nf3 Nc6 e4 e5 Bb5; eco", "C60"),
        build: |call| opening(call, |opening| opening.eco),
    },
    Builtin {
        name: "opening",
        also: "opening_name openings",
        parameters: "",
        summary: "The name that goes with eco.",
        example: ("e4 c5 c3; opening", "Sicilian Defense: Alapin Variation"),
        build: |call| opening(call, |opening| opening.name),
    },
    Builtin {
        name: "family",
        also: "defence defense",
        parameters: "",
        summary: "The opening's name, up to its colon.",
        example: ("e4 c5 c3; family", "Sicilian Defense"),
        build: |call| opening(call, Opening::family),
    },
    Builtin {
        name: "position",
        also: "",
        parameters: "",
        summary: "The first four fields of the FEN, which are the same by any move order.",
        example: ("e4; position", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -"),
        build: |call| call.position_as(Form::Epd),
    },
    Builtin {
        name: "signature",
        also: "balance",
        parameters: "",
        summary: "The men on the board, White's first.",
        example: ("4k3/r7/8/8/8/8/4P3/R3K3; signature", "KRPvKR"),
        build: |call| {
            let signature = call.of_position(|position| PieceCounts::of(position).signature())?;
            Ok(signature.shaped(Shape::Signature))
        },
    },
    Builtin {
        name: "here",
        also: "",
        parameters: "",
        summary: "The position is the one on the session's board.",
        example: ("Nf3 Nf6 Ng1 Ng8; print earlier(here), previous(here)", "true false"),
        build: |call| {
            let board = call.board();
            let is_here = call.of_position(move |position| position.repeats(&board))?;
            Ok(is_here.only_if(Prefilter::Position(Box::new(board))))
        },
    },
    Builtin {
        name: "at",
        also: "",
        parameters: "(T)",
        summary: "The position is the one that T gives, as a FEN or as moves from the usual start. A field that the FEN leaves out asks nothing.",
        example: ("Nf3 d5 d4; at(\"d4 d5 Nf3\")", "true"),
        build: |call| {
            let (wanted, fixed) = given(call, "at")?;
            let is_there = call.of_point(move |point| {
                wanted(point).is_some_and(|wanted| wanted.fits(point.position))
            })?;
            Ok(is_there.only_if(fixed.map_or(Prefilter::Anything, Prefilter::of_pattern)))
        },
    },
    Builtin {
        name: "differs",
        also: "",
        parameters: "(T)",
        summary: "The squares whose contents differ from those in a saved board, position or FEN.",
        example: ("let was = board; e4 Nf6; differs(was)", "[e2 e4 f6 g8]"),
        build: |call| {
            let (other, _) = given(call, "differs")?;
            call.of_point(move |point| {
                other(point)
                    .map_or(BitBoard::EMPTY, |other| point.position.differences(&other.position))
            })
        },
    },
];

fn opening(call: &mut Call, part: fn(Opening) -> &'static str) -> Result<Compiled> {
    call.uses().read(Reads::Line);
    call.uses().later_plies = true;
    Ok(code(move |point| point.opening().map_or("", part).to_owned()).into())
}

/// The position that the next argument gives, and which that is if it never changes. Text in quotes
/// is checked at once.
fn given(
    call: &mut Call,
    name: &str,
) -> Result<(Eval<Option<PositionPattern>>, Option<PositionPattern>)> {
    let written = call.next_written();
    let argument = call.any()?;
    let fixed = match written {
        Some(ExprKind::Text(text)) => {
            Some(pattern_given(text).map_err(|error| error.placed(&argument.place))?)
        }
        _ => argument.shape.position(),
    };
    if fixed.is_some() {
        return Ok((eval(move |_| fixed), fixed));
    }
    call.uses().may_fail |= !matches!(argument.type_of(), Type::Position(_));
    Ok((position_text::given(argument, name)?, None))
}
