//! Built-ins that ask the engine, and the winning chances that its scores stand for.

use crate::chess::{Color, MoveList, win_chance};
use crate::engine::{
    Assessment, Effort, EnginePosition, MultiPv, ScoredLine, no_engine, require_real,
};
use crate::error::{Error, Result};
use crate::limits;
use crate::query::builtins::{Builtin, Call};
use crate::query::check::checked::Compiled;
use crate::query::value::types::code;
use crate::query::{Moves, Number, Point};

const COST_OF_THINKING: u32 = 1_000_000;

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "score",
        also: "centipawns",
        parameters: "(depth)",
        summary: "The engine's centipawns for White, after a search to that depth. A mate is ±100000.",
        example: ("engine \"stockfish\"; f3 e5 g4; score(8)", "-100000"),
        build: |call| {
            let assess = assessor(call, MultiPv::Best)?;
            call.of_point(move |point| {
                let turn = point.unflipped_position(point.ply).turn();
                Some(point.oriented_number(assess(point)?.best.score?.centipawns(turn)))
            })
        },
    },
    Builtin {
        name: "best",
        also: "best_move",
        parameters: "(depth)",
        summary: "The engine's move, as moves. There is none once the game is over.",
        example: ("engine \"stockfish\"; f3 e5 g4; best(8)", "Qh4#"),
        build: |call| {
            let assess = assessor(call, MultiPv::Best)?;
            call.of_point(move |point| {
                let best =
                    assess(point).and_then(|assessment| assessment.best.line.first().copied());
                let list = MoveList::from_iter(best.map(|mv| point.oriented(mv)));
                Moves { position: *point.position, list }
            })
        },
    },
    Builtin {
        name: "margin",
        also: "",
        parameters: "(depth)",
        summary: "The points of winning chances between the engine's best move and its second. It is 100 if there is only one move, and none if there is none.",
        example: ("engine \"stockfish\"; e4 e5 Bc4 Nc6 Qh5 Nf6; margin(8) > 30", "true"),
        build: margin,
    },
    Builtin {
        name: "win_chance",
        also: "",
        parameters: "(cp)",
        summary: "From 0 to 100, the chances of a side that is so many centipawns ahead, by Lichess's curve.",
        example: ("print win_chance(0), win_chance(100), win_chance(-300)", "50 59 25"),
        build: |call| {
            let centipawns = call.typed::<Number>()?;
            Ok(code(move |point| centipawns(point).map(win_chance)).into())
        },
    },
];

fn margin(call: &mut Call) -> Result<Compiled> {
    let assess = assessor(call, MultiPv::BestTwo)?;
    call.of_point(move |point| {
        let position = point.unflipped_position(point.ply);
        if position.legal_moves().len() == 1 {
            return Some(100);
        }
        let Assessment { best, second } = assess(point)?;
        let chances =
            |scored: ScoredLine| Some(win_chance(scored.score?.centipawns(position.turn())));
        let lead = chances(best)? - chances(second?)?;
        Some(if position.turn() == Color::White { lead } else { -lead }.max(0))
    })
}

/// Takes the depth. The engine is shown the real position, even from a flipped point, so that both
/// get one answer. A `def` may name the engine before there is one.
fn assessor(
    call: &mut Call,
    multi_pv: MultiPv,
) -> Result<impl Fn(&Point) -> Option<Assessment> + use<>> {
    let argument = call.any()?;
    let place = argument.place.clone();
    let depth = argument.into_typed::<Number>("depth")?;
    let engine = call.engine().cloned();
    if engine.is_none() && !call.is_ahead() {
        return Err(no_engine());
    }
    let uses = call.uses();
    (uses.engine, uses.may_fail) = (true, true);
    uses.spend(COST_OF_THINKING);
    Ok(move |point: &Point| {
        let (scratch, position) = (point.scratch(), point.unflipped_position(point.ply));
        let (engine, depth) = (engine.as_ref()?, depth(point)?);
        if scratch.is_halted() {
            return None;
        }
        // One odd diagram should not end a search of hours.
        if let Err(unreal) = require_real(position) {
            scratch.warn(|| unreal.placed(&place));
            return None;
        }
        within_limits(depth)
            .map_err(|error| error.placed(&place))
            .and_then(|depth| {
                engine.assess(EnginePosition::alone(position), depth, multi_pv, &scratch.interrupt)
            })
            .map_err(|error| scratch.fail(error))
            .ok()
    })
}

fn within_limits(depth: i64) -> Result<Effort> {
    let most = limits::ENGINE_DEPTH;
    usize::try_from(depth)
        .ok()
        .filter(|depth| (1..=most).contains(depth))
        .map(Effort::Depth)
        .ok_or_else(|| Error::value(format!("a depth is from 1 to {most}, not {depth}")))
}
