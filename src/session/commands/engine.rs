//! Commands that use an engine.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::Effect::{Edits, Outside, Redefines};
use super::problems::tree_depth;
use super::{Argument, Command, Takes};
use crate::chess::{Game, Move, NodeId};
use crate::engine::{
    AnalysisLine, Effort, Engine, EnginePosition, Program, SearchRequest, no_engine,
};
use crate::error::{Error, Result};
use crate::host;
use crate::interrupt::Interrupt;
use crate::limits;
use crate::ops::{Annotator, USUAL_EFFORT};
use crate::render::{Medium, Output, Sink, analysis_row, diff_report, option_row, review_summary};
use crate::session::State;
use crate::session::run::Executor;
use crate::solve::{self, Counting};
use crate::syntax::Rule;
use crate::syntax::ast::Phrase;

pub const COMMANDS: &[Command] = &[
    Command::new(Rule::engine_command, engine, &[Outside, Redefines])
        .wants(&[Argument::Program, Argument::Text])
        .also("uci")
        .help("engine [\"program\" [\"argument\" ...]]", "Starts a UCI engine, by its name on the PATH or by its path, for the commands here and for score, best and margin. Alone, it says which is running. Without one, `analyse`, `annotate` and `go` start Stockfish."),
    Command::new(Rule::option_command, option, &[Outside, Redefines])
        .wants(&[Argument::Text, Argument::Value])
        .also("setoption")
        .help("option [\"Name\" [E]]", "Sets an option of the engine, or presses one of its buttons. Alone, it lists them."),
    Command::new(Rule::analyse_command, analyse, &[Outside])
        .also("analysis evaluate hint bestmove kibitzer stockfish think")
        .help("analyse [depth N|time SECONDS|movetime MS] [lines N]", "Shows the engine's best lines, with scores for White. It takes 3 seconds unless told otherwise. Where a tablebase has the position, it lists every move's true value.")
        .takes(Takes::Name(&["depth", "time", "movetime", "lines"]))
        .clauses(&["lines"])
        .aliases(&["analyze"]),
    Command::new(Rule::annotate_command, annotate, &[Edits, Outside])
        .also("review blundercheck")
        .help("annotate [depth N|time SECONDS|movetime MS]", "Has the engine put an evaluation on each move of the main line, and mark the bad ones ?!, ? or ??, with a better line. It replaces its own earlier work, unless that was deeper. It goes to depth 14 unless told otherwise.")
        .takes(Takes::Name(&["depth", "time", "movetime", "against"])),
    Command::new(Rule::go_command, go, &[Edits, Outside])
        .also("computer reply")
        .help("go [depth N|time SECONDS|movetime MS]", "Has the engine play a move. It takes 1 second unless told otherwise.")
        .takes(Takes::Name(&["depth", "time", "movetime"]))
        .unrecorded(),
    Command::new(Rule::diff_command, diff, &[Outside])
        .wants(&[Argument::Number])
        .help("diff N", "Compares divide N with the engine's count, and finds the first position where their moves differ."),
];

const ANALYSIS_TIME: Duration = Duration::from_secs(3);
const MOVE_TIME: Duration = Duration::from_secs(1);
/// Plies of each line that are shown while the engine is still thinking.
const LIVE_PLIES: usize = 10;

impl State {
    pub fn engine(&self) -> Result<Engine> {
        self.settings.engine.clone().ok_or_else(no_engine)
    }

    /// With none running, it starts Stockfish if that is installed, and says so.
    pub fn engine_or_stockfish(&mut self, out: &dyn Sink, interrupt: &Interrupt) -> Result<Engine> {
        let program = Program { path: "stockfish".into(), arguments: Vec::new() };
        if self.settings.engine.is_none() && host::is_installed(&program.path) {
            let engine = Engine::start(program, out.announcer(), interrupt)?;
            out.announcer()(&format!("Started {}, since no engine was running.", engine.name()));
            self.settings.engine = Some(engine);
            self.transcript.record_text("engine \"stockfish\"".into());
        }
        self.engine()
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

fn engine(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let Some((program, arguments)) = phrase.arguments.split_first() else {
        return executor.say(executor.state.engine()?.name().into());
    };
    let written = match executor.plain_word(program) {
        Some(word) => word.into(),
        None => executor.typed::<String>(program, "engine")?,
    };
    let path = if written.contains(std::path::is_separator) {
        executor.path(program, "engine")?
    } else {
        PathBuf::from(written)
    };
    let text = |argument| executor.typed::<String>(argument, "engine");
    let arguments = arguments.iter().map(text).collect::<Result<_>>()?;
    let engine =
        Engine::start(Program { path, arguments }, executor.out.announcer(), executor.interrupt)?;
    let note = format!("{} is ready: analyse, annotate, go, option.", engine.name());
    executor.state.settings.engine = Some(engine);
    executor.note(note)
}

fn option(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let mut engine = executor.state.engine()?;
    let Some(name) = executor.optional::<String>(phrase.optional(0), "option")? else {
        let options = engine.options(executor.interrupt)?;
        return options.iter().try_for_each(|option| executor.say(option_row(option)));
    };
    let value = phrase
        .optional(1)
        .map(|value| executor.value(value))
        .transpose()?
        .map(|value| value.to_string());
    engine.set_option(&name, value.as_deref(), executor.interrupt)?;
    executor.state.settings.engine = Some(engine);
    Ok(())
}

fn effort(executor: &mut Executor, command: &Phrase, usual: Effort) -> Result<Effort> {
    let Some(effort) = command.part(Rule::effort) else { return Ok(usual) };
    let unit = effort.parts[0].text.node.as_str();
    let mut up_to = |most| executor.number_in(1..=most, effort.argument(), unit);
    Ok(match unit {
        "depth" => Effort::Depth(up_to(limits::ENGINE_DEPTH)?),
        "time" => Effort::Time(Duration::from_secs(up_to(limits::ENGINE_SECONDS)? as u64)),
        _ => Effort::Time(Duration::from_millis(up_to(1000 * limits::ENGINE_SECONDS)? as u64)),
    })
}

/// Where the tables know the truth, the engine is heard only if it was asked for by an effort or
/// a number of lines.
fn analyse(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let lines = phrase.clause(Rule::line_count);
    let is_engine_wanted = phrase.has(Rule::effort) || lines.is_some();
    let effort = effort(executor, phrase, Effort::Time(ANALYSIS_TIME))?;
    let lines = lines.map(|lines| executor.number_in(1..=500, lines, "lines")).transpose()?;
    let Some((best, values)) = executor.state.move_values()? else {
        let settings = &executor.state.settings;
        if let (Some(tablebase), None) = (&settings.tablebase, &settings.engine) {
            return Err(executor.state.lack_of_table(tablebase.most_men()));
        }
        executor.state.engine_or_stockfish(executor.out, executor.interrupt)?;
        return show_best_lines(executor, effort, lines);
    };
    if is_engine_wanted && executor.state.settings.engine.is_some() {
        show_best_lines(executor, effort, lines)?;
    } else {
        executor.say(executor.state.best_move_heading(best))?;
    }
    executor.say(values)
}

/// A person sees each line as it comes. In the end, everyone gets the latest of each rank.
fn show_best_lines(executor: &mut Executor, effort: Effort, lines: Option<usize>) -> Result<()> {
    let Executor { state, interrupt, out, .. } = executor;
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

fn annotate(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let effort = effort(executor, phrase, USUAL_EFFORT)?;
    let engine = &executor.state.engine_or_stockfish(executor.out, executor.interrupt)?;
    let workers = &executor.workers();
    let (game, tablebase) = (executor.state.game(), executor.state.settings.tablebase.as_deref());
    if game.children(NodeId::ROOT).is_empty() {
        return Err(Error::value("the game has no moves to annotate")
            .with_help("play or `load` some; `analyse` looks at one position"));
    }
    let meter = executor.out.meter("annotating");
    let review = Annotator { engine, tablebase, effort, workers }.review(game, |ply, plies| {
        meter.set_position(ply as u64, plies as u64);
        meter.set_message(&|_| format!("ply {ply} of {plies}"));
        Ok(())
    })?;
    drop(meter);
    executor.state.editor.add(|game, edits| review.write_into(game, edits))?;
    match executor.out.medium() {
        Medium::Screen(screen) => {
            executor.note(review_summary(&review, executor.state.settings.notation, screen))
        }
        _ => Ok(()),
    }
}

fn go(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let effort = effort(executor, phrase, Effort::Time(MOVE_TIME))?;
    let engine = executor.state.engine_or_stockfish(executor.out, executor.interrupt)?;
    let request = SearchRequest { subject: executor.state.subject(), effort, lines: None };
    let meter = executor.out.meter("thinking");
    let mv = engine.think(request, executor.interrupt, &mut |line| {
        meter.set_message(&|_| format!("depth {}", line.depth));
        Ok(())
    })?;
    drop(meter);
    let played = executor.state.settings.notation.write(executor.state.position(), mv);
    executor.state.editor.play(&Game::of_moves(*executor.state.position(), [mv]), None);
    executor.state.editor.check_limits(0)?;
    executor.state.transcript.record_text(played.clone());
    executor.say(played)
}

fn diff(executor: &mut Executor, phrase: &Phrase) -> Result<()> {
    let depth = tree_depth(executor, 1, phrase.argument(), "diff")?;
    let start = *executor.state.position();
    let engine = executor.state.engine()?;
    let workers = executor.workers();
    let meter = executor.out.meter("comparing");
    let outcome = engine.diff(&start, depth, executor.interrupt, &mut |position, depth| {
        // The engine is given time in proportion to ours, and is unlikely to have a table.
        solve::divide(position, depth, Counting::Plain, &workers, |_| {
            meter.set_message(&|_| format!("at depth {depth}"))
        })
    })?;
    drop(meter);
    executor.say(diff_report(&outcome, &start, depth))
}
