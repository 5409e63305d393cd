//! Built-ins that ask the endgame tables.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::lookup::Tablebase;
use crate::query::builtins::{Builtin, Call};
use crate::query::check::checked::Compiled;
use crate::query::prefilter::Shape;
use crate::query::{Number, Point};

const COST_OF_PROBING: u32 = 200;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "wdl",
        also: "",
        parameters: "",
        summary: "By the tables, 2 if White wins, -2 if Black does, and 0 for a draw; 1 or -1 if the fifty-move rule spoils the win even from a fresh clock. It is none where no table applies.",
        example: ("tablebase \"syzygy\"; 4k3/8/4K3/4P3/8/8/8/8 b; wdl", "2"),
        build: |call| {
            // A flipped position has the opposite value, so it can be looked up as it is seen.
            probe(call, |tablebase, point| {
                let wdl = tablebase.wdl(point.position)?;
                Ok(wdl.map(|wdl| wdl.for_white(point.position.turn()) as i64))
            })
        },
    },
    Builtin {
        name: "dtz",
        also: "",
        parameters: "",
        summary: "By the tables, the plies to a capture, a pawn's move or mate, when the winner hurries and the loser holds out. It is 0 for a draw, and none where no table applies.",
        example: ("tablebase \"syzygy\"; 8/8/8/4k3/8/8/8/R3K3 w; dtz", "27"),
        build: |call| {
            probe(call, |tablebase, point| {
                Ok(tablebase.dtz(point.position)?.map(|dtz| dtz.plies.into()))
            })
        },
    },
];

/// A `def` may name the tables before there are any.
fn probe(call: &mut Call, look_up: fn(&Tablebase, &Point) -> Result<Number>) -> Result<Compiled> {
    let Some(tablebase) = call.tablebase().map(Arc::clone) else {
        if call.is_ahead() {
            return call.of_point(|_| Number::None);
        }
        return Err(Error::value("no tablebase is open")
            .with_help("say `tablebase \"folder\"` first, or pass --tablebase"));
    };
    call.uses().may_fail = true;
    call.uses().spend(COST_OF_PROBING);
    let shape = Shape::OfFewMen(tablebase.most_men());
    let number = call.of_point(move |point| {
        look_up(&tablebase, point).unwrap_or_else(|damage| {
            point.scratch().fail(damage);
            None
        })
    })?;
    Ok(number.shaped(shape))
}
