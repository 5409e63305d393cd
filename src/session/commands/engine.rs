//! Statements that use an engine: `engine`, `option`, `analyse`, `annotate`, `go` and `diff`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::chess::{Game, Move};
use crate::engine::{
    AnalysisLine, Effort, Engine, EnginePosition, Program, SearchRequest, no_engine,
};
use crate::error::{Error, Result};
use crate::ops::{Annotator, USUAL_EFFORT};
use crate::render::{Medium, Output, analysis_row, diff_report, option_row, review_summary};
use crate::session::State;
use crate::session::executor::Executor;
use crate::syntax::ast::{Counting, Expr, Unit};
use crate::{limits, solve};

const ANALYSIS_TIME: Duration = Duration::from_secs(3);
const MOVE_TIME: Duration = Duration::from_secs(1);
/// Plies of each line that are shown while the engine is still thinking.
const LIVE_PLIES: usize = 10;

impl State {
    pub fn engine(&self) -> Result<Engine> {
        self.settings.engine.clone().ok_or_else(no_engine)
    }

    fn best_move_heading(&self, best: Move) -> String {
        format!("Best move: {}", self.settings.notation.write(self.position(), best))
    }

    /// The board's position, with the moves that led to it.
    fn subject(&self) -> EnginePosition<'_> {
        let editor = &self.editor;
        let subject = EnginePosition::at(editor.timeline(), editor.ply(), usize::MAX);
        EnginePosition { game: Some(editor.game_number()), ..subject }
    }
}

impl Executor<'_> {
    pub fn engine(&mut self, words: &[Expr]) -> Result<()> {
        let Some((program, arguments)) = words.split_first() else {
            return self.say(self.state.engine()?.name().into());
        };
        let written = self.typed::<String>(program, "engine")?;
        let path = if written.contains(std::path::is_separator) {
            self.path(program, "engine")?
        } else {
            PathBuf::from(written)
        };
        let text = |argument| self.typed::<String>(argument, "engine");
        let arguments = arguments.iter().map(text).collect::<Result<_>>()?;
        let engine =
            Engine::start(Program { path, arguments }, self.out.announcer(), self.interrupt)?;
        let note = format!("{} is ready: analyse, annotate, go, option.", engine.name());
        self.state.settings.engine = Some(engine);
        self.note(note)
    }

    pub fn option(&mut self, name: Option<&Expr>, value: Option<&Expr>) -> Result<()> {
        let mut engine = self.state.engine()?;
        let Some(name) = self.optional::<String>(name, "option")? else {
            let options = engine.options(self.interrupt)?;
            return options.iter().try_for_each(|option| self.say(option_row(option)));
        };
        let value =
            value.map(|value| self.value(value)).transpose()?.map(|value| value.to_string());
        engine.set_option(&name, value.as_deref(), self.interrupt)?;
        self.state.settings.engine = Some(engine);
        Ok(())
    }

    fn effort(&mut self, effort: Option<&(Unit, Expr)>, usual: Effort) -> Result<Effort> {
        Ok(match effort {
            None => usual,
            Some((Unit::Plies, depth)) => {
                Effort::Depth(self.number_in(1..=limits::ENGINE_DEPTH, depth, "depth")?)
            }
            Some((Unit::Seconds, time)) => {
                let seconds = self.number_in(1..=limits::ENGINE_SECONDS, time, "time")?;
                Effort::Time(Duration::from_secs(seconds as u64))
            }
            Some((Unit::Milliseconds, time)) => {
                let millis = self.number_in(1..=1000 * limits::ENGINE_SECONDS, time, "movetime")?;
                Effort::Time(Duration::from_millis(millis as u64))
            }
        })
    }

    /// Where the tables know the truth, the engine is heard only if it was asked for by an effort or
    /// a number of lines.
    pub fn analyse(&mut self, effort: Option<&(Unit, Expr)>, lines: Option<&Expr>) -> Result<()> {
        let is_engine_wanted = effort.is_some() || lines.is_some();
        let effort = self.effort(effort, Effort::Time(ANALYSIS_TIME))?;
        let lines = lines.map(|lines| self.number_in(1..=500, lines, "lines")).transpose()?;
        let Some((best, values)) = self.state.move_values()? else {
            let settings = &self.state.settings;
            if let (Some(tablebase), None) = (&settings.tablebase, &settings.engine) {
                return Err(self.state.lack_of_table(tablebase.most_men()));
            }
            return self.show_best_lines(effort, lines);
        };
        if is_engine_wanted && self.state.settings.engine.is_some() {
            self.show_best_lines(effort, lines)?;
        } else {
            self.say(self.state.best_move_heading(best))?;
        }
        self.say(values)
    }

    /// A person sees each line as it comes. In the end, everyone gets the latest of each rank.
    fn show_best_lines(&mut self, effort: Effort, lines: Option<usize>) -> Result<()> {
        let Self { state, interrupt, out, .. } = self;
        let row = |line: &AnalysisLine, plies| {
            analysis_row(line, state.position(), plies, state.settings.notation)
        };
        let mut latest = BTreeMap::new();
        let mut hear = |line: AnalysisLine| {
            if out.medium().is_screen() && line.rank == 1 {
                out.emit(Output::Text(row(&line, LIVE_PLIES)))?;
            }
            latest.insert(line.rank.min(500), line);
            Ok(())
        };
        let request = SearchRequest { subject: state.subject(), effort, lines };
        let best = state.engine()?.think(request, interrupt, &mut hear)?;
        let heading = state.best_move_heading(best);
        out.emit(Output::Text(
            latest.values().fold(heading, |text, line| text + "\n" + &row(line, usize::MAX)),
        ))
    }

    pub fn annotate(&mut self, effort: Option<&(Unit, Expr)>) -> Result<()> {
        let effort = self.effort(effort, USUAL_EFFORT)?;
        let engine = &self.state.engine()?;
        let workers = &self.workers();
        let main_line = self.state.editor.game().main_line();
        if main_line.moves().is_empty() {
            return Err(Error::value("the game has no moves to annotate")
                .with_help("play or `load` some; `analyse` looks at one position"));
        }
        let meter = self.out.meter("annotating");
        let review = Annotator { engine, effort, workers }.review(main_line, |ply, plies| {
            meter.set_position(ply as u64, plies as u64);
            meter.set_message(&|_| format!("ply {ply} of {plies}"));
            Ok(())
        })?;
        drop(meter);
        self.state.editor.add(|game, edits| review.write_into(game, edits))?;
        match self.out.medium() {
            Medium::Screen(screen) => {
                self.note(review_summary(&review, self.state.settings.notation, screen))
            }
            Medium::Pipe | Medium::Json => Ok(()),
        }
    }

    pub fn go(&mut self, effort: Option<&(Unit, Expr)>) -> Result<()> {
        let effort = self.effort(effort, Effort::Time(MOVE_TIME))?;
        let request = SearchRequest { subject: self.state.subject(), effort, lines: None };
        let meter = self.out.meter("thinking");
        let mv = self.state.engine()?.think(request, self.interrupt, &mut |line| {
            meter.set_message(&|_| format!("depth {}", line.depth));
            Ok(())
        })?;
        drop(meter);
        let played = self.state.settings.notation.write(self.state.position(), mv);
        self.state.editor.play(&Game::of_moves(*self.state.position(), [mv]), None);
        self.state.editor.check_limits(0)?;
        self.state.transcript.record_text(played.clone());
        self.say(played)
    }

    pub fn diff(&mut self, depth: &Expr) -> Result<()> {
        let depth = self.tree_depth(1, depth, "diff")?;
        let start = *self.state.position();
        let engine = self.state.engine()?;
        let workers = self.workers();
        let meter = self.out.meter("comparing");
        let outcome = engine.diff(&start, depth, self.interrupt, &mut |position, depth| {
            // The engine is given time in proportion to ours, and is unlikely to have a table.
            solve::divide(position, depth, Counting::Plain, &workers, |_| {
                meter.set_message(&|_| format!("at depth {depth}"))
            })
        })?;
        drop(meter);
        self.say(diff_report(&outcome, &start, depth))
    }
}
