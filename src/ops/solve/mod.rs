//! Solving a file of problems, and turning a solution into a game.

mod kept;
mod popeye;
mod whole;

pub use kept::KeptSolution;
pub use popeye::{load_problem, popeye_input};
pub use whole::{SolvedKey, WholeSolution};

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use crate::chess::{Game, Notation, Tags};
use crate::error::{Error, Result};
use crate::io::{Format, Input, LineReader};
use crate::pgn::{Loaded, epd};
use crate::pipeline::{Pace, Workers};
use crate::solve::{Problem, Solver};
use crate::source::{Place, Source, Span};
use crate::syntax::{GivenStipulation, parse_given_stipulation, popeye::is_popeye_input};
use crate::words::quoted;

pub struct FileRequest {
    /// Without one, each record names its own.
    pub stipulation: Option<GivenStipulation>,
    /// Whether more than the keys is wanted.
    pub is_whole: bool,
    pub notation: Notation,
}

pub enum LineAnswer {
    /// The line holds no position.
    Blank,
    Failed(Error),
    /// A duplex has two.
    Solved(Vec<SolvedLine>),
}

/// A diagram of a file, with its tags.
struct Record {
    game: Game,
    place: Place,
    names_turn: bool,
    warnings: Vec<Error>,
}

pub struct SolvedLine {
    pub problem: Problem,
    pub id: Option<String>,
    pub solution: WholeSolution,
    pub warnings: Vec<Error>,
}

/// Hands `take` one answer for each line, or of Popeye's input for each twin, in order.
pub fn solve_lines(
    input: Input,
    request: &FileRequest,
    workers: &Workers,
    mut take: impl FnMut(LineAnswer) -> Result<()>,
) -> Result<()> {
    let is_named_so = Format::of(&input.file.name) == Some(Format::Popeye);
    let mut lines = LineReader::new(input).peekable();
    let answer = |record: Result<Record>, solver: &mut Solver| {
        record
            .and_then(|record| solve_record(record, request, solver, workers))
            .map_or_else(LineAnswer::Failed, LineAnswer::Solved)
    };
    if is_named_so
        || lines
            .peek()
            .is_some_and(|line| line.as_ref().is_ok_and(|line| is_popeye_input(line.text())))
    {
        let new_worker = || |record| answer(record, &mut Solver::new(&workers.interrupt));
        let records = popeye::records(lines)?.into_iter();
        return workers
            .at_pace(Pace::Slow)
            .run(records, new_worker, |answer| take(answer).map(Continue));
    }
    let new_worker = || {
        let mut solver = Solver::new(&workers.interrupt);
        let mut answer = move |line: Arc<Source>| match epd::is_blank(line.text()) {
            true => LineAnswer::Blank,
            false => answer(
                epd_record(&line).map_err(|fault| fault.at(Span::default()).within(&line)),
                &mut solver,
            ),
        };
        move |line: Result<Arc<Source>>| line.map(&mut answer)
    };
    workers.run(lines, new_worker, |answer| take(answer?).map(Continue))
}

fn epd_record(line: &Arc<Source>) -> Result<Record> {
    let epd::Record { loaded: Loaded { game, warnings, .. }, board, names_turn } = epd::read(line)?;
    Ok(Record {
        game,
        place: Place { source: Arc::clone(line), span: board },
        names_turn,
        warnings,
    })
}

fn solve_record(
    record: Record,
    request: &FileRequest,
    solver: &mut Solver,
    workers: &Workers,
) -> Result<Vec<SolvedLine>> {
    let Record { game, place, names_turn, mut warnings } = record;
    let own = || own_stipulation(game.tags()).unwrap_or_else(|| Err(no_stipulation()));
    let GivenStipulation { stipulation, is_duplex } =
        request.stipulation.map_or_else(own, Ok).map_err(|error| error.placed(&place))?;
    let mut position = game.start().as_problem([]);
    if !names_turn && position.turn() != stipulation.usual_starter() {
        position = position.with_turn(stipulation.usual_starter());
    }
    let problem = Problem { position, stipulation, notation: request.notation };
    warnings.extend(problem.illegality().map(|doubt| doubt.placed(&place)));
    let solve = |problem: Problem| {
        let solution = if request.is_whole {
            WholeSolution::of(&problem, solver, &workers.on_one_thread())
                .map_err(|error| error.placed(&place))?
        } else {
            WholeSolution::of_keys(solver.keys(&problem.position, stipulation))
        };
        let (id, warnings) =
            (game.tags().get("id").map(String::from), std::mem::take(&mut warnings));
        Ok(SolvedLine { problem, id, solution, warnings })
    };
    [problem].into_iter().chain(is_duplex.then(|| problem.for_other_side())).map(solve).collect()
}

fn no_stipulation() -> Error {
    Error::value("this record has no stipulation").with_help(
        "add `dm 2;` or `stip \"h#2\";` to it, or give one for all, as in `tura solve '#2' FILE`",
    )
}

pub const STIPULATION_TAG: &str = "stip";
/// EPD's "direct mate" in so many moves.
const MATE_TAG: &str = "dm";

/// Collections of mates write `bm #7`.
pub fn own_stipulation(tags: &Tags) -> Option<Result<GivenStipulation>> {
    let tagged = |name| Some((name, tags.get(name)?));
    let best_move = || tagged("bm").filter(|(_, value)| value.starts_with('#'));
    let (name, value) = tagged(STIPULATION_TAG).or_else(|| tagged(MATE_TAG)).or_else(best_move)?;
    let text = if name == MATE_TAG && !value.starts_with('#') {
        format!("#{value}")
    } else {
        value.into()
    };
    // The error's own place is in that text, and so means nothing outside.
    Some(parse_given_stipulation(&text).map_err(|error| {
        let message = format!("in {}: {}", quoted(&format!("{name} {value}")), error.message());
        Error::new(error.kind(), message).with_any_help(error.help().map(String::from))
    }))
}
