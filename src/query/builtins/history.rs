//! Built-ins that look at the game around the position: its past and its future.

use std::ops::Range;
use std::sync::Arc;

use twox_hash::XxHash3_64;

use super::call::Shared;
use super::facts::number;
use super::{Builtin, Call};
use crate::chess::geometry::by_name;
use crate::chess::{BitBoard, Notation, Phase, Square};
use crate::error::{Error, Result};
use crate::query::check::checked::Compiled;
use crate::query::optimise::{Reads, Uses};
use crate::query::prefilter::Prefilter;
use crate::query::run::code::{Code, eval, map_code};
use crate::query::run::time;
use crate::query::value::types::{code, fail};
use crate::query::{Number, Point, Real, ValueType, Wide};

pub const TABLE: &[Builtin] = &[
    Builtin {
        name: "ply",
        also: "plycount",
        parameters: "",
        summary: "Half-moves since the game's first position.",
        example: ("e4 e5 Nf3; ply", "3"),
        build: |call| call.of_point(|point| number(point.ply)),
    },
    Builtin {
        name: "repetitions",
        also: "repetition threefold",
        parameters: "",
        summary: "How many times this position has stood, from 1.",
        example: ("Nf3 Nf6 Ng1 Ng8; repetitions", "2"),
        build: |call| call.of_point(|point| number(point.repetitions())),
    },
    Builtin {
        name: "line",
        also: "continuation",
        parameters: "(n)",
        summary: "The next n plies, numbered.",
        example: ("e4 e5 Nf3; back 2; line(2)", "1... e5 2. Nf3"),
        build: |call| {
            let plies = call.typed::<Number>()?;
            let line = code(move |point| {
                let plies = plies(point).and_then(|plies| plies.try_into().ok()).unwrap_or(0);
                Notation::SAN.line(point.position, &point.future().take(plies).collect::<Vec<_>>())
            });
            Ok(of_future(looking_ahead(call), line))
        },
    },
    Builtin {
        name: "pgn",
        also: "",
        parameters: "",
        summary: "The whole game as PGN.",
        example: ("e4 e5; pgn contains \"1. e4 e5 *\"", "true"),
        build: |call| {
            call.uses().game_text = true;
            call.uses().later_plies = true;
            call.uses().read(Reads::Game);
            Ok(code(|point| point.pgn()).into())
        },
    },
    Builtin {
        name: "game_number",
        also: "gamenumber id",
        parameters: "",
        summary: "The game's number in its file, from 1, or none if it comes from no file.",
        example: ("game_number", "none"),
        build: |call| Ok(numbering(call, |point| number(point.context.meta.number()?))),
    },
    Builtin {
        name: "sample",
        also: "",
        parameters: "(share)",
        summary: "Holds for about that share of the games, from 0 to 1: the same ones in every run, and those of a smaller share among them.",
        example: ("print sample(0), sample(1)", "false true"),
        build: sample,
    },
    Builtin {
        name: "phase",
        also: "",
        parameters: "",
        summary: "\"opening\", \"middlegame\" or \"endgame\", by Lichess's rule. A game never goes back to an earlier one.",
        example: ("print phase; 4k3/8/8/8/8/8/4P3/R3K3; print phase", "opening\nendgame"),
        build: phase,
    },
    Builtin {
        name: "route",
        also: "",
        parameters: "(S)",
        summary: "The squares that the piece on S has stood on. Commas part the routes of several.",
        example: ("Nf3 e5 Nxe5; route(e5)", "g1 f3 e5"),
        build: |call| {
            let squares = call.typed::<BitBoard>()?;
            call.of_point(move |point| {
                let pieces = by_name(squares(point) & point.position.occupied());
                pieces.map(|square| route(point, square)).collect::<Vec<_>>().join(", ")
            })
        },
    },
    Builtin {
        name: "origin",
        also: "",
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
        also: "parent",
        parameters: "(E)",
        summary: "E one ply back. Before the start it is empty, false or none.",
        example: ("Nf3; previous(N)", "[b1 g1]"),
        build: |call| {
            call.uses().read(Reads::Board);
            let value = call.displaced()?;
            let code = map_code!(value.code, value => time::previous(value));
            Ok(Compiled::from(code).only_if(value.prefilter.earlier()))
        },
    },
    Builtin {
        name: "next",
        also: "",
        parameters: "(E)",
        summary: "E one ply on. Past the end it is empty, false or none.",
        example: ("e4 e5; previous(next(to))", "[e5]"),
        build: |call| {
            let value = looking_ahead(call).displaced()?;
            let code = map_code!(value.code, value => time::next(value));
            Ok(of_future(call, code).only_if(value.prefilter.later()))
        },
    },
    Builtin {
        name: "earlier",
        also: "before",
        parameters: "(C)",
        summary: "C holds at some strictly earlier ply.",
        example: ("e4 e5 Qh5 Nc6 Qxf7+ Kxf7; earlier(check)", "true"),
        build: |call| {
            let (seeker, sought) = call.seeker()?;
            let is_found = move |point: &Point| seeker.first(point, 0..point.ply).is_some();
            Ok(call.of_point(is_found)?.only_if(sought.earlier()))
        },
    },
    Builtin {
        name: "later",
        also: "eventually afterwards",
        parameters: "(C)",
        summary: "C holds at some strictly later ply.",
        example: ("e4 e5 Qh5 Nc6 Qxf7+ Kxf7; previous(later(kf7))", "true"),
        build: |call| {
            let (seeker, sought) = looking_ahead(call).seeker()?;
            let is_found = move |point: &Point| seeker.first(point, later_plies(point)).is_some();
            Ok(of_future(call, code(is_found)).only_if(sought.later()))
        },
    },
    Builtin {
        name: "last",
        also: "terminal ending",
        parameters: "",
        summary: "This is the game's final position. A broken game has none.",
        example: ("e4; print last, previous(last)", "true false"),
        build: |call| {
            let is_last = looking_ahead(call).of_point(|point| point.is_last())?;
            Ok(is_last.only_if(Prefilter::LastPly))
        },
    },
    Builtin {
        name: "final",
        also: "",
        parameters: "(E)",
        summary: "E at the end of the line. In a broken game it is empty, false or none.",
        example: ("e4 e5 Nf3; goto 0; final(san)", "Nf3"),
        build: |call| {
            let value = looking_ahead(call).displaced()?;
            if value.uses.variables.is_empty() {
                call.uses().reads = Reads::Line;
            }
            let end = |point: &Point| {
                Some(point.last_ply()).filter(|&ply| point.at(ply, |it| it.is_last()))
            };
            let code = map_code!(value.code, value => time::at_found(end, value));
            Ok(of_future(call, code)
                .only_if(Prefilter::any([value.prefilter.clone(), value.prefilter.later()])))
        },
    },
    Builtin {
        name: "latest",
        also: "",
        parameters: "(C, E)",
        summary: "E at the nearest strictly earlier ply where C holds; else empty, false or none.",
        example: ("e4 d5 exd5 Nf6 Nc3; latest(capture, to)", "[d5]"),
        build: |call| {
            let (seeker, _) = call.seeker()?;
            let find = move |point: &Point| seeker.last(point, 0..point.ply);
            Ok(map_code!(call.displaced()?.code, value => time::at_found(find, value)).into())
        },
    },
    Builtin {
        name: "soonest",
        also: "",
        parameters: "(C, E)",
        summary: "E at the nearest strictly later ply where C holds; else empty, false or none.",
        example: ("e4 d5 exd5 Qxd5; goto 0; soonest(capture, ply)", "3"),
        build: |call| {
            let (seeker, _) = looking_ahead(call).seeker()?;
            let find = move |point: &Point| seeker.first(point, later_plies(point));
            let code = map_code!(call.displaced()?.code, value => time::at_found(find, value));
            Ok(of_future(call, code))
        },
    },
    Builtin {
        name: "plies",
        also: "",
        parameters: "(C)",
        summary: "At how many plies so far, this one included, C holds.",
        example: ("e4 d5 exd5 Qxd5; plies(capture)", "2"),
        build: |call| {
            let (seeker, _) = call.seeker()?;
            call.of_point(move |point| number(seeker.count(point, 0..point.ply + 1)))
        },
    },
    Builtin {
        name: "streak",
        also: "",
        parameters: "(C [, D])",
        summary: "For how many plies in a row C holds, from here on, passing over those where D does not.",
        example: ("e4 d5 exd5 Qxd5; previous(streak(capture))", "2"),
        build: streak,
    },
];

fn later_plies(point: &Point) -> Range<usize> {
    point.ply + 1..point.last_ply() + 1
}

fn numbering<T: ValueType>(call: &mut Call, value: impl Fn(&Point) -> T + Shared) -> Compiled {
    call.uses().game_number = true;
    call.uses().read(Reads::Game);
    code(value).into()
}

fn sample(call: &mut Call) -> Result<Compiled> {
    // The number alone would take all or none of many files with one game each.
    const TELLING: [&str; 5] = ["White", "Black", "Date", "Round", "Site"];
    let (share, place) = (call.typed::<Real>()?, call.place());
    call.uses().may_fail = true;
    Ok(numbering(call, move |point| {
        let Some(share) = share(point) else { return false };
        if !(0.into()..=1.into()).contains(&share) {
            let error = Error::value(format!("a share is from 0 to 1, not {share}"));
            return fail(point, error.with_help("`sample(0.01)` is one game in a hundred"), &place);
        }
        let meta = point.context.meta;
        let tags = TELLING.into_iter().filter_map(|name| meta.tag(name));
        let hash = tags.fold(meta.number().unwrap_or(0) as u64, |seed, tag| {
            XxHash3_64::oneshot_with_seed(seed, tag.as_bytes())
        });
        let draw = XxHash3_64::oneshot(&hash.to_le_bytes()) >> 32;
        Wide::new(draw.into(), 1 << 32) < share.wide()
    }))
}

fn phase(call: &mut Call) -> Result<Compiled> {
    let mut uses = Uses::default();
    uses.read(Reads::Board);
    let beginnings = [Phase::Endgame, Phase::Middlegame].map(|phase| {
        (phase, call.seeker_of(uses.clone(), eval(move |point| phase.has_begun(point.position))))
    });
    call.of_point(move |point| {
        let begun =
            beginnings.iter().find(|(_, seeker)| seeker.first(point, 0..point.ply + 1).is_some());
        begun.map_or(Phase::Opening, |&(phase, _)| phase).name().to_owned()
    })
}

fn route(point: &Point, end: Square) -> String {
    let mut squares = vec![end];
    for mv in (1..=point.ply).rev().filter_map(|ply| point.unflipped_move(ply)) {
        let here = squares[squares.len() - 1];
        squares.extend(point.oriented(mv).source_of(here).filter(|&before| before != here));
    }
    squares.iter().rev().map(Square::to_string).collect::<Vec<_>>().join(" ")
}

fn streak(call: &mut Call) -> Result<Compiled> {
    let condition = looking_ahead(call).displaced()?;
    let mut uses = condition.uses.clone();
    let holds = condition.into_typed::<bool>("streak")?;
    let (ending, counter) = if call.remaining() == 0 {
        (eval(move |point| !holds(point)), None)
    } else {
        let counted = call.displaced()?;
        uses.include(&counted.uses);
        let counts = Arc::new(counted.into_typed::<bool>("streak")?);
        let also_counts = Arc::clone(&counts);
        let counter = call.seeker_of(uses.clone(), eval(move |point| also_counts(point)));
        (eval(move |point| counts(point) && !holds(point)), Some(counter))
    };
    let ending = call.seeker_of(uses, ending);
    let length = code(move |point| {
        let after_last = point.last_ply() + 1;
        let run = point.ply..ending.first(point, point.ply..after_last).unwrap_or(after_last);
        number(counter.as_ref().map_or(run.len(), |counter| counter.count(point, run)))
    });
    Ok(of_future(call, length))
}

fn looking_ahead<'a, 'c>(call: &'a mut Call<'c>) -> &'a mut Call<'c> {
    call.uses().read(Reads::Board);
    call.uses().later_plies = true;
    call
}

/// For a value that tells of the moves to come, and so has something to say even at a game's start.
fn of_future(call: &mut Call, code: Code) -> Compiled {
    call.uses().of_game = Reads::Line;
    code.into()
}
