//! Solving a file of problems, and turning a solution into a game.

mod kept;
mod whole;

pub use kept::KeptSolution;
pub use whole::{SolvedKey, WholeSolution};

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use crate::chess::{Color, Notation, Stipulation, Tags};
use crate::error::{Error, Result};
use crate::io::{Input, LineReader};
use crate::pgn::{Loaded, epd};
use crate::pipeline::Workers;
use crate::solve::{Problem, Solver, impossible_check};
use crate::source::{Source, Span};
use crate::syntax::parse_stipulation;
use crate::words::quoted;

pub struct FileRequest {
    /// Without one, each record names its own.
    pub stipulation: Option<Stipulation>,
    /// Whether more than the keys is wanted.
    pub is_whole: bool,
    pub notation: Notation,
}

pub enum LineAnswer {
    /// The line holds no position.
    Blank,
    Failed(Error),
    Solved(Box<SolvedLine>),
}

pub struct SolvedLine {
    pub problem: Problem,
    pub id: Option<String>,
    pub solution: WholeSolution,
    pub warnings: Vec<Error>,
}

/// Hands `take` one answer for each line, in order.
pub fn solve_lines(
    input: Input,
    request: &FileRequest,
    workers: &Workers,
    mut take: impl FnMut(LineAnswer) -> Result<()>,
) -> Result<()> {
    let new_worker = || {
        let mut solver = Solver::new(&workers.interrupt);
        let mut answer = move |line: Arc<Source>| match epd::is_blank(line.text()) {
            true => LineAnswer::Blank,
            false => match solve_line(&line, request, &mut solver, workers) {
                Ok(solved) => LineAnswer::Solved(Box::new(solved)),
                Err(fault) => LineAnswer::Failed(fault.at(Span::default()).within(&line)),
            },
        };
        move |line: Result<Arc<Source>>| line.map(&mut answer)
    };
    workers.run(LineReader::new(input), new_worker, |answer| take(answer?).map(Continue))
}

fn solve_line(
    line: &Arc<Source>,
    request: &FileRequest,
    solver: &mut Solver,
    workers: &Workers,
) -> Result<SolvedLine> {
    let epd::Record { loaded: Loaded { game, mut warnings, .. }, board, names_turn } =
        epd::read(line)?;
    let own = || own_stipulation(game.tags()).unwrap_or_else(|| Err(no_stipulation()));
    let stipulation = request.stipulation.map_or_else(own, Ok).map_err(|error| error.at(board))?;
    let mut position = game.start().as_problem([]);
    // By the convention of help play, it is Black who gets mated.
    if !names_turn && stipulation.play.is_help() && !stipulation.length.has_half {
        position = position.with_turn(Color::Black);
    }
    let problem = Problem { position, stipulation, notation: request.notation };
    warnings.extend(impossible_check(&position).map(|doubt| doubt.at(board).within(line)));
    let solution = if request.is_whole {
        WholeSolution::of(&problem, solver, &workers.on_one_thread())
            .map_err(|error| error.at(board))?
    } else {
        WholeSolution::of_keys(solver.keys(&problem.position, stipulation))
    };
    Ok(SolvedLine { problem, id: game.tags().get("id").map(String::from), solution, warnings })
}

fn no_stipulation() -> Error {
    Error::value("this record has no stipulation").with_help(
        "add `dm 2;` or `stip \"h#2\";` to it, or give one for all, as in `tura solve '#2' FILE`",
    )
}

pub const STIPULATION_TAG: &str = "stip";
/// EPD's "direct mate" in so many moves.
const MATE_TAG: &str = "dm";

pub fn own_stipulation(tags: &Tags) -> Option<Result<Stipulation>> {
    let tagged = |name| Some((name, tags.get(name)?));
    let (name, value) = tagged(STIPULATION_TAG).or_else(|| tagged(MATE_TAG))?;
    // A star says that there is set play.
    let text = value.replace(' ', "").trim_end_matches('*').to_owned();
    let text = if name == MATE_TAG && !text.starts_with('#') { format!("#{text}") } else { text };
    // The error's own place is in that text, and so means nothing outside.
    Some(parse_stipulation(&text).map_err(|error| {
        let message = format!("in {}: {}", quoted(&format!("{name} {value}")), error.message());
        Error::new(error.kind(), message).with_any_help(error.help().map(String::from))
    }))
}
