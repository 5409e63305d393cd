//! Built-ins that ask the same of the other colour, or of other squares.

use super::{Builtin, Call};
use crate::chess::Transform;
use crate::error::Result;
use crate::query::Reads;
use crate::query::check::checked::Checked;
use crate::query::check::transforms;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "flipped",
        also: "reversecolor",
        parameters: "(E)",
        summary: "E of the game with colours swapped and ranks mirrored. Squares are mirrored back.",
        example: ("e4 c5; flipped(played c4)", "true"),
        build: |call| Ok(transforms::flipped(of_flipped_game(call)?)),
    },
    Builtin {
        name: "either",
        also: "flipcolor",
        parameters: "(C)",
        summary: "C, or flipped(C). Given squares it is their union, and given numbers the higher; so it is with the next four.",
        example: ("e4 e5; either(P & rank(a4))", "[e4 e5]"),
        build: |call| {
            let checked = of_flipped_game(call)?;
            call.uses().spend(checked.uses.cost);
            transforms::either(checked)
        },
    },
    Builtin {
        name: "mirrored",
        also: "flipvertical mirror",
        parameters: "(C)",
        summary: "C as written, or with files a and h swapped in the squares and directions that it names.",
        example: ("Nc3; mirrored(played Nf3)", "true"),
        build: |call| call.under_any(Transform::symmetries().take(2)),
    },
    Builtin {
        name: "rotated",
        also: "rotate90",
        parameters: "(C)",
        summary: "C as written under any of the board's eight symmetries.",
        example: ("rotated(a1)", "[a1 a8 h1 h8]"),
        build: |call| call.under_any(Transform::symmetries()),
    },
    Builtin {
        name: "shifted",
        also: "shift",
        parameters: "(C)",
        summary: "C with the squares that it names moved by any files and ranks.",
        example: ("e4 e5; shifted(Pa2 and pa3)", "true"),
        build: |call| call.under_any(Transform::shifts(7)),
    },
    Builtin {
        name: "sideways",
        also: "",
        parameters: "(C)",
        summary: "C with the squares that it names moved by any files.",
        example: ("e4; sideways(Pa4)", "[e4]"),
        build: |call| call.under_any(Transform::shifts(0)),
    },
];

/// A flipped game is one line, so its text is that line's.
fn of_flipped_game(call: &mut Call) -> Result<Checked> {
    let argument = call.displaced()?;
    if argument.uses.game_text {
        call.uses().read(Reads::Line);
    }
    Ok(argument)
}
