//! Solving a file of problems, a position to a line.

use std::ops::ControlFlow::Continue;
use std::sync::Arc;

use crate::chess::Stipulation;
use crate::error::{Error, Result};
use crate::io::{Input, LineReader};
use crate::pgn::{Loaded, epd};
use crate::pipeline::Workers;
use crate::query::Moves;
use crate::solve::Solver;
use crate::source::{Source, Span};

pub enum LineAnswer {
    /// The line holds no position.
    Blank,
    Unreadable(Error),
    Solved {
        keys: Box<Moves>,
        warnings: Vec<Error>,
    },
}

/// Hands `take` one answer for each line, in order.
pub fn solve_lines(
    input: Input,
    stipulation: Stipulation,
    workers: &Workers,
    mut take: impl FnMut(LineAnswer) -> Result<()>,
) -> Result<()> {
    let new_worker = || {
        let mut solver = Solver::new(&workers.interrupt);
        move |line: Result<Arc<Source>>| line.map(|line| answer(&line, stipulation, &mut solver))
    };
    workers.run(LineReader::new(input), new_worker, |answer| take(answer?).map(Continue))
}

fn answer(line: &Arc<Source>, stipulation: Stipulation, solver: &mut Solver) -> LineAnswer {
    if epd::is_blank(line.text()) {
        return LineAnswer::Blank;
    }
    match epd::load(line) {
        Err(fault) => LineAnswer::Unreadable(fault.at(Span::default()).within(line)),
        Ok(Loaded { game, warnings }) => {
            let position = *game.start();
            let keys = Box::new(Moves { position, list: solver.keys(&position, stipulation) });
            LineAnswer::Solved { keys, warnings }
        }
    }
}
