//! Counting trees and solving problems.

use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crate::chess::{Color, Genre, Move, Notation, Position, Stipulation};
use crate::error::{Error, Result};
use crate::io::{Input, LineReader};
use crate::pgn::{Loaded, epd};
use crate::query::Value;
use crate::render::solution::Layout;
use crate::render::{Output, Sink};
use crate::session::Session;
use crate::session::executor::Executor;
use crate::solve::{self, Key, Solver};
use crate::source::{Source, Span};
use crate::syntax::ast::Expr;
use crate::words::counted;
use crate::{limits, pipeline};

impl Executor<'_> {
    pub fn perft(&mut self, depth: &Expr) -> Result<()> {
        let (depth, position, start) =
            (self.tree_depth(0, depth, "perft")?, *self.session.position(), Instant::now());
        let total = if depth == 0 {
            1
        } else {
            self.count_tree(&position, depth)?.iter().map(|(_, count)| count).sum()
        };
        self.total(total, start)
    }

    pub fn divide(&mut self, depth: &Expr) -> Result<()> {
        let (depth, position, start) =
            (self.tree_depth(1, depth, "divide")?, *self.session.position(), Instant::now());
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
            self.session.settings.notation,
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
        let (meter, threads) = (self.out.meter("counting"), self.session.settings.threads());
        solve::divide(position, depth, threads, &self.session.interrupt, |share| {
            meter.advance(share)
        })
    }

    pub fn solve(&mut self, stipulation: Stipulation, with_tries: bool) -> Result<()> {
        let (position, interrupt) = (&self.session.position().clone(), &self.session.interrupt());
        let (layout, genre) =
            (Layout { stipulation, notation: self.session.settings.notation }, stipulation.genre);
        if genre == Genre::Help && with_tries {
            return Err(Error::value("a helpmate has no tries, since nobody defends"));
        }
        if genre == Genre::Help && position.turn() == Color::White {
            let note = Error::value("White is to move, so it is White who helps and is mated");
            self.warn(
                note.with_help("helpmates usually begin with Black: say `turn black` first"),
            )?;
        }
        let meter = self.out.meter("solving");
        let mut keys = solve::keys(
            position,
            stipulation,
            self.session.settings.threads(),
            interrupt,
            |share| meter.advance(share),
        )?;
        drop(meter);
        layout.in_order(position, &mut keys, |key| key.mv);
        layout.verdict(position, &keys).map_or(Ok(()), |verdict| self.say(verdict))?;
        let mut solver = Solver::new(interrupt);
        if genre == Genre::Help {
            return self.list_helpmates(position, &keys, &layout, &mut solver);
        }
        for &key in &keys {
            let text =
                layout.key(position, key, &mut |from, key| solver.continuation(from, key, genre));
            interrupt.check()?;
            self.say(text)?;
        }
        if with_tries {
            let tries = solver.tries(position, stipulation);
            interrupt.check()?;
            self.say(layout.tries(position, tries))?;
        }
        Ok(())
    }

    fn list_helpmates(
        &mut self,
        position: &Position,
        keys: &[Key],
        layout: &Layout,
        solver: &mut Solver,
    ) -> Result<()> {
        let mut count = 0_u64;
        for key in keys {
            solver.helpmates(
                &position.after(key.mv),
                layout.stipulation.moves as u8,
                &mut vec![key.mv],
                &mut |line| {
                    count += 1;
                    self.say(layout.helpmate(position, line))
                },
            )?;
        }
        self.session.interrupt.check()?;
        if count > 1 { self.say(format!("{count} solutions.")) } else { Ok(()) }
    }
}

impl Session {
    /// One line of output for each line of the file: its keys, `-` for none, or `?` if it is bad.
    pub(crate) fn solve_file(
        &self,
        stipulation: Stipulation,
        path: &Path,
        out: &mut dyn Sink,
    ) -> Result<()> {
        let lines = LineReader::new(Input::open(path, self.settings.read_options.encoding)?);
        let (notation, interrupt) = (self.settings.notation, &self.interrupt);
        let new_worker = || {
            let mut solver = Solver::new(interrupt);
            move |line: Result<Arc<Source>>| {
                let line = line?;
                if epd::is_blank(&line) {
                    return Ok((String::new(), Vec::new()));
                }
                Ok::<_, Error>(match epd::load(&line) {
                    Err(fault) => {
                        ("?".into(), vec![Output::Fault(fault.at(Span::default()).within(&line))])
                    }
                    Ok(Loaded { game, warnings }) => {
                        let keys =
                            notation.sorted(game.start(), &solver.keys(game.start(), stipulation));
                        (
                            if keys.is_empty() { "-".into() } else { keys.join(" ") },
                            warnings.into_iter().map(Output::Warning).collect(),
                        )
                    }
                })
            }
        };
        let (meter, mut solved, mut bad) = (out.meter("solving"), 0_u64, 0_u64);
        pipeline::run(lines, self.settings.threads(), new_worker, |answer| {
            interrupt.check()?;
            let (keys, complaints) = answer?;
            bad += u64::from(matches!(complaints[..], [Output::Fault(_)]));
            solved += 1;
            meter.aside(|| {
                complaints
                    .into_iter()
                    .chain([Output::Text(keys)])
                    .try_for_each(|output| out.emit(output))
            })?;
            meter.say(|_| counted(solved, "line"));
            Ok(Continue(()))
        })?;
        if bad > 0 {
            Err(Error::syntax(format!("{} could not be read", counted(bad, "line"))))
        } else {
            Ok(())
        }
    }
}
