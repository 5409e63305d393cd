//! Counting trees and solving problems.

use std::time::Instant;

use crate::chess::{Color, Genre, Move, Notation, Position, Stipulation};
use crate::error::{Error, Result};
use crate::limits;
use crate::query::Value;
use crate::render::{Output, SolutionWriter};
use crate::session::executor::Executor;
use crate::solve::{self, Problem};
use crate::syntax::ast::Expr;

impl Executor<'_> {
    pub fn perft(&mut self, depth: &Expr) -> Result<()> {
        let (depth, position, start) =
            (self.tree_depth(0, depth, "perft")?, *self.state.position(), Instant::now());
        let total = if depth == 0 {
            1
        } else {
            self.count_tree(&position, depth)?.iter().map(|(_, count)| count).sum()
        };
        self.total(total, start)
    }

    pub fn divide(&mut self, depth: &Expr) -> Result<()> {
        let (depth, position, start) =
            (self.tree_depth(1, depth, "divide")?, *self.state.position(), Instant::now());
        let counts = self.count_tree(&position, depth)?;
        let mut lines: Vec<_> = counts
            .iter()
            .map(|&(mv, count)| format!("{}: {count}", Notation::UCI.write(&position, mv)))
            .collect();
        lines.sort_unstable();
        lines.into_iter().try_for_each(|line| self.say(line))?;
        self.total(counts.iter().map(|(_, count)| count).sum(), start)
    }

    fn total(&mut self, leaves: u64, start: Instant) -> Result<()> {
        let seconds = start.elapsed().as_secs_f64();
        self.out.emit(Output::Print(
            vec![Value::Number(leaves.try_into().ok())],
            self.state.settings.notation,
        ))?;
        if self.out.is_person() {
            self.say(format!(
                "in {seconds:.3} s, {:.1} million a second",
                leaves as f64 / seconds / 1e6
            ))?;
        }
        Ok(())
    }

    pub fn tree_depth(&mut self, least: usize, depth: &Expr, context: &str) -> Result<u32> {
        let plies = self.number_in(least..=usize::MAX, depth, context)?;
        let too_deep = || {
            Error::limit("this tree is too deep", format!("{} plies", limits::PERFT_DEPTH))
                .at(depth.span)
        };
        plies.try_into().ok().filter(|&plies| plies <= limits::PERFT_DEPTH).ok_or_else(too_deep)
    }

    fn count_tree(&mut self, position: &Position, depth: u32) -> Result<Vec<(Move, u64)>> {
        let meter = self.out.meter("counting");
        solve::divide(position, depth, &self.workers(), |share| meter.advance(share))
    }

    pub fn solve(&mut self, stipulation: Stipulation, with_tries: bool) -> Result<()> {
        let notation = self.state.settings.notation;
        let problem = Problem { position: *self.state.position(), stipulation, notation };
        match stipulation.genre {
            Genre::Help if with_tries => {
                Err(Error::value("a helpmate has no tries, since nobody defends"))
            }
            Genre::Help => self.list_helpmates(&problem),
            Genre::Direct | Genre::Selfmate => {
                let meter = self.out.meter("solving");
                let solution =
                    problem.solve(with_tries, &self.workers(), |share| meter.advance(share))?;
                drop(meter);
                let paragraphs = SolutionWriter(&problem).paragraphs(&solution);
                paragraphs.into_iter().try_for_each(|paragraph| self.say(paragraph))
            }
        }
    }

    fn list_helpmates(&mut self, problem: &Problem) -> Result<()> {
        if problem.position.turn() == Color::White {
            let note = Error::value("White is to move, so it is White who helps and is mated");
            self.warn(
                note.with_help("helpmates usually begin with Black: say `turn black` first"),
            )?;
        }
        let writer = SolutionWriter(problem);
        let meter = self.out.meter("solving");
        let mut count = 0;
        let workers = self.workers();
        let say = |line: &[Move]| {
            count += 1;
            meter.aside(|| self.say(writer.helpmate(line)))
        };
        problem.helpmates(&workers, |share| meter.advance(share), say)?;
        drop(meter);
        writer.helpmate_total(count).map_or(Ok(()), |total| self.say(total))
    }
}
