//! Solving the problem on the board.

use crate::chess::{Move, Play, Stipulation};
use crate::error::{Error, Result};
use crate::ops::{KeptSolution, own_stipulation};
use crate::render::{HelpListing, NO_SET_PLAY, Output, SolutionWriter};
use crate::session::executor::Executor;
use crate::solve::{Problem, TakeLine, Tries};
use crate::syntax::ast::SolveOptions;
use crate::words::counted;

/// How many solutions a terminal shows, unless all are asked for.
const SHOWN: u64 = 20;

impl Executor<'_> {
    pub fn solve(&mut self, given: Option<Stipulation>, mut options: SolveOptions) -> Result<()> {
        let stipulation = given.map_or_else(|| self.own_stipulation(), Ok)?;
        let notation = self.state.settings.notation;
        let problem = Problem { position: *self.state.position(), stipulation, notation };
        check_options(stipulation.play, options)?;
        problem.doubts().into_iter().try_for_each(|doubt| self.warn(doubt))?;
        if options.set && problem.position.is_check() {
            self.warn(Error::value("there is no set play, since a side in check cannot pass"))?;
            options.set = false;
        }
        let most = if self.out.medium().is_screen() && !options.all { SHOWN } else { u64::MAX };
        let writer = SolutionWriter { problem: &problem, most };
        let mut kept = options.keep.then(|| KeptSolution::new(&problem));
        if stipulation.play.is_forced() {
            self.solve_forced(&writer, options, kept.as_mut())?;
        } else {
            self.solve_help(&writer, options, kept.as_mut())?;
        }
        kept.map_or(Ok(()), |kept| self.keep(kept))
    }

    /// That of the record or game whose first position is on the board.
    fn own_stipulation(&self) -> Result<Stipulation> {
        let editor = &self.state.editor;
        let help = match own_stipulation(editor.game().tags()) {
            Some(own) if editor.ply() == 0 => return own,
            Some(_) => "the game's is for its first position: say `goto start` first",
            None => "give one, as in `solve #2`",
        };
        Err(Error::value("this position has no stipulation of its own").with_help(help))
    }

    fn solve_forced(
        &mut self,
        writer: &SolutionWriter,
        options: SolveOptions,
        kept: Option<&mut KeptSolution>,
    ) -> Result<()> {
        let (problem, workers) = (writer.problem, self.workers());
        let meter = self.out.meter("solving");
        let tries = if options.tries { Tries::With } else { Tries::Without };
        let solution = problem.solve(tries, &workers, |share| meter.advance(share))?;
        let set_play = options.set.then(|| problem.set_play(&workers.interrupt)).transpose()?;
        for paragraph in writer.paragraphs(&solution, set_play.as_deref()) {
            self.say(paragraph)?;
        }
        let Some(kept) = kept else { return Ok(()) };
        kept.add_forced(&solution, &workers.interrupt)?;
        if options.set { kept.add_forced_set_play(&workers.interrupt) } else { Ok(()) }
    }

    fn solve_help(
        &mut self,
        writer: &SolutionWriter,
        options: SolveOptions,
        mut kept: Option<&mut KeptSolution>,
    ) -> Result<()> {
        let mut keep = |line: &[Move]| kept.as_mut().map_or(Ok(()), |kept| kept.add_line(line));
        self.list(HelpListing::of_solutions(*writer), &mut keep)?;
        if !options.set {
            return Ok(());
        }
        let Some(set) = writer.problem.set_help() else { return self.say(NO_SET_PLAY.into()) };
        let listing = HelpListing::of_set_play(SolutionWriter { problem: &set, ..*writer });
        self.list(listing, &mut |line| keep(&[&[Move::NULL], line].concat()))
    }

    fn list(&mut self, mut listing: HelpListing, keep: &mut TakeLine) -> Result<()> {
        let (problem, workers) = (*listing.problem(), self.workers());
        let meter = self.out.meter("solving");
        problem.help_lines(&workers, |share| meter.advance(share), &mut |line| {
            keep(line)?;
            listing.add(line).map_or(Ok(()), |text| self.say(text))
        })?;
        drop(meter);
        listing.ending().map_or(Ok(()), |ending| self.say(ending))
    }

    fn keep(&mut self, kept: KeptSolution) -> Result<()> {
        let (lines, diagram) = (kept.lines(), self.state.editor.cursor());
        if lines == 0 {
            return Ok(());
        }
        self.state.editor.add(|game, edits| kept.graft(game, diagram, edits))?;
        let note = format!("Kept {} in the game, for `view` or `save`.", counted(lines, "line"));
        self.out.emit(Output::Note(note))
    }
}

fn check_options(play: Play, options: SolveOptions) -> Result<()> {
    let refusal = match play {
        Play::Help if options.tries => "a helpmate has no tries, since nobody defends",
        _ if options.tries && play.is_series() => "a series has no tries, since nobody defends",
        Play::Series if options.set => {
            "this series has no set play, since the other side never moves"
        }
        _ => return Ok(()),
    };
    Err(Error::value(refusal))
}
