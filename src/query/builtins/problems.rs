//! Built-ins that search ahead.

use super::{Builtin, Call};
use crate::chess::Stipulation;
use crate::error::{Error, Result};
use crate::limits;
use crate::query::check::checked::Compiled;
use crate::query::{Moves, Number, Point};
use crate::solve::{Solver, impossible_check};
use crate::syntax::ast::ExprKind;

const COST_OF_SOLVING: u32 = 10_000;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "keys",
        also: "",
        parameters: "(#N)",
        summary: "The first moves that meet a stipulation within N moves. It takes any that `solve` does.",
        example: ("kbK5/pp6/1P6/8/8/8/8/R7; keys(#2)", "Ra6"),
        build: |call| {
            let (stipulation, place) = call.stipulation()?;
            call.uses().spend(COST_OF_SOLVING);
            call.of_point(move |point| {
                if let Some(warning) = impossible_check(point.position) {
                    point.scratch().warn(|| warning.placed(&place));
                }
                let position = point.problem();
                Moves {
                    position: stipulation.start(&position),
                    list: with_solver(point, |solver| solver.keys(&position, stipulation)),
                }
            })
        },
    },
    Builtin {
        name: "mate_in",
        also: "matein",
        parameters: "(n)",
        summary: "The side to move can force mate within n moves.",
        example: ("kbK5/pp6/1P6/8/8/8/8/R7; print mate_in(1), mate_in(2)", "false true"),
        build: mate_in,
    },
];

fn mate_in(call: &mut Call) -> Result<Compiled> {
    let is_within_limit = matches!(call.next_written(), Some(&ExprKind::Number(Some(moves))) if moves <= i64::from(limits::PROBLEM_MOVES));
    call.uses().may_fail |= !is_within_limit;
    call.uses().spend(COST_OF_SOLVING);
    let argument = call.any()?;
    let place = argument.place.clone();
    let moves = argument.into_typed::<Number>("mate_in")?;
    call.of_point(move |point| match moves(point).unwrap_or(0).max(0) {
        moves if moves > i64::from(limits::PROBLEM_MOVES) => {
            point.scratch().fail(
                Error::limit("this mate has too many moves", limits::PROBLEM_MOVES).placed(&place),
            );
            false
        }
        moves => {
            let stipulation = Stipulation::mate_in(moves as u8);
            with_solver(point, |solver| solver.wins(&point.problem(), stipulation))
        }
    })
}

/// One solver serves a whole search, so that what it learns at one ply helps at the next.
fn with_solver<T: Default>(point: &Point, solve: impl FnOnce(&mut Solver) -> T) -> T {
    let scratch = point.scratch();
    let answer =
        solve(scratch.solver.borrow_mut().get_or_insert_with(|| Solver::new(&scratch.interrupt)));
    if scratch.is_halted() { T::default() } else { answer }
}
