//! Built-ins that give squares of the position.

use super::facts::number;
use super::{ATTACKS, Builtin};
use crate::chess::{BitBoard, Color, Position, Role, geometry};
use crate::query::check::checked::Compiled;
use crate::query::prefilter::{PiecePattern, Prefilter, Shape};
use crate::query::value::types::code;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "kings",
        also: "king",
        parameters: "",
        summary: "Where the kings of both colours stand.",
        example: ("kings", "[e1 e8]"),
        build: |call| call.of_role(Role::King),
    },
    Builtin {
        name: "queens",
        also: "queen",
        parameters: "",
        summary: "Where the queens of both colours stand.",
        example: ("queens", "[d1 d8]"),
        build: |call| call.of_role(Role::Queen),
    },
    Builtin {
        name: "rooks",
        also: "rook",
        parameters: "",
        summary: "Where the rooks of both colours stand.",
        example: ("rooks", "[a1 a8 h1 h8]"),
        build: |call| call.of_role(Role::Rook),
    },
    Builtin {
        name: "bishops",
        also: "bishop",
        parameters: "",
        summary: "Where the bishops of both colours stand.",
        example: ("bishops", "[c1 c8 f1 f8]"),
        build: |call| call.of_role(Role::Bishop),
    },
    Builtin {
        name: "knights",
        also: "knight",
        parameters: "",
        summary: "Where the knights of both colours stand.",
        example: ("knights", "[b1 b8 g1 g8]"),
        build: |call| call.of_role(Role::Knight),
    },
    Builtin {
        name: "pawns",
        also: "pawn",
        parameters: "",
        summary: "Where the pawns of both colours stand.",
        example: ("pawns & file(e4)", "[e2 e7]"),
        build: |call| call.of_role(Role::Pawn),
    },
    Builtin {
        name: "white",
        also: "",
        parameters: "",
        summary: "Where White's pieces stand.",
        example: ("white & file(a1)", "[a1 a2]"),
        build: |call| call.of_color(Color::White),
    },
    Builtin {
        name: "black",
        also: "",
        parameters: "",
        summary: "Where Black's pieces stand.",
        example: ("black & file(a1)", "[a7 a8]"),
        build: |call| call.of_color(Color::Black),
    },
    Builtin {
        name: "us",
        also: "",
        parameters: "",
        summary: "The pieces of the side to move.",
        example: ("e4; kings & us", "[e8]"),
        build: |call| call.of_position(Position::us),
    },
    Builtin {
        name: "them",
        also: "",
        parameters: "",
        summary: "The pieces of the side that is not to move.",
        example: ("e4; kings & them", "[e1]"),
        build: |call| call.of_position(Position::them),
    },
    Builtin {
        name: "occupied",
        also: "pieces men",
        parameters: "",
        summary: "The squares that hold a piece.",
        example: ("count(occupied)", "32"),
        build: |call| {
            Ok(call.of_position(Position::occupied)?.shaped(Shape::Pieces(PiecePattern::ALL)))
        },
    },
    Builtin {
        name: "empty",
        also: "vacant",
        parameters: "",
        summary: "The squares that hold no piece.",
        example: ("empty & file(a1)", "[a3 a4 a5 a6]"),
        build: |call| call.of_position(|position| !position.occupied()),
    },
    Builtin {
        name: "light",
        also: "",
        parameters: "",
        summary: "The light squares.",
        example: ("bishops & light", "[c8 f1]"),
        build: |_| Ok(fixed(BitBoard::LIGHT_SQUARES)),
    },
    Builtin {
        name: "dark",
        also: "",
        parameters: "",
        summary: "The dark squares.",
        example: ("bishops & dark", "[c1 f8]"),
        build: |_| Ok(fixed(BitBoard::DARK_SQUARES)),
    },
    Builtin {
        name: ATTACKS,
        also: "attacked controls",
        parameters: "(S)",
        summary: "The squares that the pieces on S attack or defend. Pinned pieces count.",
        example: ("attacks(g1)", "[e2 f3 h3]"),
        build: |call| call.of_pieces(Position::attacks),
    },
    Builtin {
        name: "attackers",
        also: "attackedby defenders",
        parameters: "(S)",
        summary: "The pieces of either colour that attack or defend a square of S.",
        example: ("attackers(f3)", "[e2 g1 g2]"),
        build: |call| call.of_pieces(Position::attackers),
    },
    Builtin {
        name: "xray",
        also: "",
        parameters: "(S)",
        summary: "The squares that line pieces on S would newly attack were each ray's first blocker gone.",
        example: ("xray(a1)", "[a3 a4 a5 a6 a7 c1]"),
        build: |call| call.of_pieces(Position::xray),
    },
    Builtin {
        name: "destinations",
        also: "",
        parameters: "(S)",
        summary: "Where the pieces on S can legally go. Castling counts as the king's square.",
        example: ("destinations(N)", "[a3 c3 f3 h3]"),
        build: |call| call.of_pieces(Position::destinations),
    },
    Builtin {
        name: "checkers",
        also: "",
        parameters: "",
        summary: "The pieces that give check to the side to move.",
        example: ("e4 f6 Qh5+; checkers", "[h5]"),
        build: |call| Ok(call.of_position(Position::checkers)?.only_if(Prefilter::Check)),
    },
    Builtin {
        name: "pinned",
        also: "pin pins",
        parameters: "",
        summary: "The pieces of either colour that are pinned to their own king.",
        example: ("e4 e5 Qh5; pinned", "[f7]"),
        build: |call| call.of_position(Position::pinned),
    },
    Builtin {
        name: "passed",
        also: "passer passedpawns",
        parameters: "",
        summary: "The pawns with no enemy pawn ahead on their own file or a next one.",
        example: ("4k3/p7/8/3P4/8/7P/PP5P/4K3 w - -; passed", "[d5 h2 h3]"),
        build: |call| call.of_position(Position::passed_pawns),
    },
    Builtin {
        name: "isolated",
        also: "isolatedpawns iqp",
        parameters: "",
        summary: "The pawns with no friendly pawn on a next file.",
        example: ("4k3/p7/8/3P4/8/7P/PP5P/4K3 w - -; isolated", "[a7 d5 h2 h3]"),
        build: |call| call.of_position(Position::isolated_pawns),
    },
    Builtin {
        name: "doubled",
        also: "doubledpawns",
        parameters: "",
        summary: "The pawns that share their file with a friendly pawn.",
        example: ("e4 d5 exd5; doubled", "[d2 d5]"),
        build: |call| call.of_position(Position::doubled_pawns),
    },
    Builtin {
        name: "around",
        also: "neighbours adjacent",
        parameters: "(S)",
        summary: "The neighbours of any square of S.",
        example: ("around(a1)", "[a2 b1 b2]"),
        build: |call| call.of_squares(geometry::around),
    },
    Builtin {
        name: "between",
        also: "",
        parameters: "(S, S)",
        summary: "The squares strictly between a square of one set and one of the other in line with it.",
        example: ("between(a1, d4)", "[b2 c3]"),
        build: |call| {
            let (these, those) = (call.typed::<BitBoard>()?, call.typed::<BitBoard>()?);
            Ok(code(move |point| geometry::between(these(point), those(point))).into())
        },
    },
    Builtin {
        name: "distance",
        also: "square_distance",
        parameters: "(S, S)",
        summary: "The fewest king's steps from a square of one set to one of the other, or none.",
        example: ("distance(K, n)", "7"),
        build: |call| {
            let (these, those) = (call.typed::<BitBoard>()?, call.typed::<BitBoard>()?);
            Ok(code(move |point| number(geometry::distance(these(point), those(point))?)).into())
        },
    },
    Builtin {
        name: "file",
        also: "",
        parameters: "(S)",
        summary: "The whole files through S.",
        example: ("file(K) & black", "[e7 e8]"),
        build: |call| call.of_squares(geometry::files),
    },
    Builtin {
        name: "rank",
        also: "",
        parameters: "(S)",
        summary: "The whole ranks through S.",
        example: ("rank(K) & rooks", "[a1 h1]"),
        build: |call| call.of_squares(geometry::ranks),
    },
    Builtin {
        name: "up",
        also: "",
        parameters: "(S [, n])",
        summary: "S shifted toward rank 8, by one square or by n.",
        example: ("up(N, 2)", "[b3 g3]"),
        build: |call| call.shifted(0, 1),
    },
    Builtin {
        name: "down",
        also: "",
        parameters: "(S [, n])",
        summary: "S shifted toward rank 1.",
        example: ("down(k)", "[e7]"),
        build: |call| call.shifted(0, -1),
    },
    Builtin {
        name: "left",
        also: "",
        parameters: "(S [, n])",
        summary: "S shifted toward the a-file.",
        example: ("left(R)", "[g1]"),
        build: |call| call.shifted(-1, 0),
    },
    Builtin {
        name: "right",
        also: "",
        parameters: "(S [, n])",
        summary: "S shifted toward the h-file.",
        example: ("right(K, 2)", "[g1]"),
        build: |call| call.shifted(1, 0),
    },
];

fn fixed(squares: BitBoard) -> Compiled {
    Compiled::from(code(move |_| squares)).shaped(Shape::Squares(squares))
}
