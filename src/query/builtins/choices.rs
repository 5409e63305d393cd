//! Built-ins that take one of several moves or squares.

use twox_hash::XxHash3_64;

use super::call::Shared;
use super::{Builtin, Call};
use crate::chess::geometry::by_name;
use crate::chess::{BitBoard, MoveList};
use crate::error::Result;
use crate::query::check::checked::Compiled;
use crate::query::optimise::Reads;
use crate::query::run::code::Code;
use crate::query::value::types::code;
use crate::query::{Moves, Point};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "first",
        also: "",
        parameters: "(X)",
        summary: "The first of some moves or squares, as they print.",
        example: ("print first(moves), first(N)", "Na3 [b1]"),
        build: |call| one_of(call, "first", |_, _| 0),
    },
    Builtin {
        name: "pick",
        also: "random choice",
        parameters: "(X)",
        summary: "One of some moves or squares, at random. Every run picks alike, unless `seed` differs.",
        example: ("print count(pick(moves)), pick(N) in N", "1 true"),
        build: pick,
    },
];

/// `choose` gives a place among so many.
fn one_of(
    call: &mut Call,
    name: &str,
    choose: impl Fn(&Point, usize) -> usize + Shared,
) -> Result<Compiled> {
    let (set, notation) = (call.any()?, call.notation());
    let one = match set.code {
        Code::Squares(squares) => code(move |point| {
            let squares = squares(point);
            let one = by_name(squares).nth(choose(point, squares.len() as usize));
            one.map_or(BitBoard::EMPTY, |square| square.bitboard())
        }),
        Code::Moves(moves) => code(move |point| {
            let Moves { position, list } = moves(point);
            let one = notation.in_order(&position, &list).get(choose(point, list.len())).copied();
            Moves { position, list: MoveList::from_iter(one) }
        }),
        Code::Unknown => Code::Unknown,
        _ => return Err(set.mismatch(name, "moves or squares")),
    };
    Ok(one.into())
}

/// The draw is a hash of where it is asked, so that neither threads nor an index can change it.
fn pick(call: &mut Call) -> Result<Compiled> {
    let (seed, call_number) = call.seed();
    call.uses().read(Reads::Board);
    call.uses().game_number = true;
    one_of(call, "pick", move |point, count| {
        let game = point.context.meta.number().unwrap_or(0) as u64;
        let place = [call_number, game, point.ply as u64, point.position.occupied().0];
        let seed = seed(point).unwrap_or(0).cast_unsigned();
        let draw = XxHash3_64::oneshot_with_seed(seed, place.map(u64::to_le_bytes).as_flattened());
        (draw % count.max(1) as u64) as usize
    })
}
