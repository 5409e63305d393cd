//! Built-ins that tell about the position.

use super::call::COST_OF_PIECES;
use super::{Builtin, COUNT, Call};
use crate::chess::geometry::by_name;
use crate::chess::{BitBoard, Color, Event, Piece, Position, Status, worth};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::prefilter::Prefilter;
use crate::query::run::code::Code;
use crate::query::value::types::{Form, code};
use crate::query::{Moves, Number};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: COUNT,
        also: "len size popcount",
        parameters: "(X)",
        summary: "How many squares, or how many moves. `count(matches)` is how many the latest search found.",
        example: ("count(moves)", "20"),
        build: count,
    },
    Builtin {
        name: "material",
        also: "power value",
        parameters: "(S)",
        summary: "The worth of the pieces on S, at 1, 3, 3, 5 and 9. Kings count 0.",
        example: ("material(white)", "39"),
        build: material,
    },
    Builtin {
        name: "check",
        also: "in_check checks",
        parameters: "",
        summary: "The side to move is in check.",
        example: ("e4 f6 Qh5; check", "true"),
        build: |call| Ok(call.of_position(Position::is_check)?.only_if(Prefilter::Check)),
    },
    Builtin {
        name: "mate",
        also: "checkmate mated",
        parameters: "",
        summary: "The side to move is checkmated.",
        example: ("f3 e5 g4 Qh4; mate", "true"),
        build: |call| call.of_event(Event::Mate, |point| point.position.is_mate()),
    },
    Builtin {
        name: "stalemate",
        also: "pat",
        parameters: "",
        summary: "The side to move has no move and is not in check.",
        example: ("7k/5K2/6Q1/8/8/8/8/8 b; stalemate", "true"),
        build: |call| call.of_event(Event::Stalemate, |point| point.position.is_stalemate()),
    },
    Builtin {
        name: "insufficient",
        also: "insufficient_material",
        parameters: "",
        summary: "There are bare kings, one minor piece in all, or only bishops on one colour of square.",
        example: ("7k/8/8/8/8/8/8/KN6; insufficient", "true"),
        build: |call| call.of_position(Position::is_insufficient),
    },
    Builtin {
        name: "legal",
        also: "is_valid valid possible",
        parameters: "",
        summary: "Some game could reach this position, as far as counting men, pawn captures and checks can tell.",
        example: ("4k3/8/8/8/8/P7/PP6/4K3; legal", "false"),
        build: |call| call.of_position(|position| position.illegality().is_none()),
    },
    Builtin {
        name: "white_to_move",
        also: "wtm",
        parameters: "",
        summary: "It is White's move.",
        example: ("white_to_move", "true"),
        build: |call| call.of_position(|position| position.turn() == Color::White),
    },
    Builtin {
        name: "black_to_move",
        also: "btm",
        parameters: "",
        summary: "It is Black's move.",
        example: ("e4; black_to_move", "true"),
        build: |call| call.of_position(|position| position.turn() == Color::Black),
    },
    Builtin {
        name: "halfmoves",
        also: "halfmove_clock halfmoveclock fifty",
        parameters: "",
        summary: "The fifty-move clock: half-moves since a capture or a pawn's move.",
        example: ("e4 Nf6 Nc3; halfmoves", "2"),
        build: |call| call.of_position(|position| number(position.halfmoves())),
    },
    Builtin {
        name: "moves",
        also: "legal_moves legal movelist mobility",
        parameters: "",
        summary: "The legal moves.",
        example: ("e4 f6 Qh5; moves", "g6"),
        build: |call| {
            call.of_position(|&position| Moves { list: position.legal_moves(), position })
        },
    },
    Builtin {
        name: "fen",
        also: "",
        parameters: "",
        summary: "The position as FEN. It has an en passant square only if the capture is legal.",
        example: ("e4; fen", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1"),
        build: |call| call.position_as(Form::Fen),
    },
    Builtin {
        name: "board",
        also: "diagram ascii",
        parameters: "",
        summary: "The position as eight rows of letters.",
        example: ("e4; board contains \"....P...\"", "true"),
        build: |call| call.position_as(Form::Rows),
    },
    Builtin {
        name: "verdict",
        also: "",
        parameters: "",
        summary: "Checkmate and the checking pieces, Stalemate, or Continue and the king's moves.",
        example: ("f3 e5 g4 Qh4; verdict", "Checkmate\nh4"),
        build: |call| call.of_position(|position| position.verdict().to_string()),
    },
    Builtin {
        name: "piece",
        also: "piece_at",
        parameters: "(S)",
        summary: "The letters of the men on S, in the order of the squares' names. White's are capitals.",
        example: ("print piece(d8), piece(a1..h1)", "q RNBQKBNR"),
        build: |call| {
            call.of_pieces(|position, squares| {
                let men = by_name(squares).filter_map(|square| position.piece_at(square));
                men.map(Piece::letter).collect::<String>()
            })
        },
    },
    Builtin {
        name: "status",
        also: "outcome game_over",
        parameters: "",
        summary: "A sentence: whose move it is, check, mate, and each kind of draw.",
        example: ("e4 f6 Qh5; status", "Black to move, in check."),
        build: |call| {
            call.of_point(|point| Status::new(point.position, point.repetitions()).to_string())
        },
    },
];

pub(super) fn number(count: impl TryInto<i64>) -> Number {
    count.try_into().ok()
}

fn count(call: &mut Call) -> Result<Compiled> {
    let set = call.any()?;
    let shape = set.shape.total(&set.prefilter, |_| 1);
    let size = match set.code {
        Code::Squares(squares) => code(move |point| number(squares(point).len())),
        Code::Moves(moves) => code(move |point| number(moves(point).list.len())),
        Code::Unknown => code(|_| Number::None),
        Code::Truth(_) => {
            let help = "over a group, write `percent(C)` or `sum(if C: 1 else 0)`; along a game, `plies(C)`";
            return Err(set.mismatch(COUNT, "squares or moves").with_help(help));
        }
        _ => return Err(set.mismatch(COUNT, "squares or moves")),
    };
    Ok(Compiled::from(size).shaped(shape))
}

fn material(call: &mut Call) -> Result<Compiled> {
    let set = call.any()?;
    let shape = set.shape.total(&set.prefilter, |role| worth(role).into());
    let squares = set.into_typed::<BitBoard>("material")?;
    call.uses().spend(COST_OF_PIECES);
    Ok(call.of_point(move |point| number(point.position.material(squares(point))))?.shaped(shape))
}
