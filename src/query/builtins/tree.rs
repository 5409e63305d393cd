//! Built-ins that see a game's variations and annotations.

use super::{Builtin, Call};
use crate::chess::{Nag, Notes};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::{Number, ValueType};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "mainline",
        also: "",
        parameters: "",
        summary: "This position is on the main line.",
        example: ("e4 e5 (c5); variation 1; print mainline, previous(mainline)", "false true"),
        build: |call| call.of_point(|point| point.is_on_main_line()),
    },
    Builtin {
        name: "elsewhere",
        also: "echo",
        parameters: "(C)",
        summary: "C holds at some other position of the game, in any line.",
        example: ("f3 e5 e4 (g4 Qh4#); elsewhere(mate)", "true"),
        build: |call| {
            call.uses().other_lines = true;
            let (seeker, _) = call.seeker()?;
            call.of_point(move |point| seeker.is_elsewhere(point))
        },
    },
    Builtin {
        name: "note",
        also: "annotation",
        parameters: "",
        summary: "The comments on the move just played, without commands such as [%clk].",
        example: ("e4 {[%clk 0:03:00] best} {by test}; note", "best by test"),
        build: |call| of_notes(call, Notes::prose),
    },
    Builtin {
        name: "glyph",
        also: "",
        parameters: "",
        summary: "The mark of the move just played, one of ! ? !! ?? !? ?!, or \"\".",
        example: ("f3 e5 g4 $4; glyph", "??"),
        build: |call| of_notes(call, |notes| notes.mark().unwrap_or_default().to_owned()),
    },
    Builtin {
        name: "nag",
        also: "",
        parameters: "(n)",
        summary: "The move just played has the glyph $n.",
        example: ("e4! +=; print nag(1), nag(14), nag(2)", "true true false"),
        build: |call| {
            let number = call.typed::<Number>()?;
            call.uses().notes = true;
            call.of_point(move |point| {
                let nag = number(point).and_then(|number| number.try_into().ok()).map(Nag);
                nag.zip(point.notes()).is_some_and(|(nag, notes)| notes.nags.contains(&nag))
            })
        },
    },
];

fn of_notes<T: ValueType>(call: &mut Call, read: fn(&Notes) -> T) -> Result<Compiled> {
    call.uses().notes = true;
    call.of_point(move |point| point.notes().map_or_else(T::absent, read))
}
