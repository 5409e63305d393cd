//! Running a script's statements on a session, each of them whole or not at all.

pub(super) mod advice;
mod arguments;
mod blocks;
mod guesses;
pub(super) mod inspection;
pub(super) mod script;
pub(super) mod statements;
pub(super) mod tasks;
pub(super) mod testing;

use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use super::commands::{Command, Effect, follow_book, follow_open_games};
use super::prompt::keeping_steps;
use super::state::Saved;
use super::state::open_games::OpenGames;
use super::{Script, State};
use crate::chess::{Color, Letters, Notation};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;
use crate::limits;
use crate::pipeline::Workers;
use crate::query::Environment;
use crate::render::{Medium, OnFault, Output, Reporter, Sink};
use crate::source::{Place, Span, Spanned};
use crate::store::{Collection, Scan, Selection};
use crate::syntax::ast::{Phrase, Statement};
use crate::syntax::{RAW_TEXT_HINT, Rule, Statements};
use crate::trust::Trust;
use arguments::CheckedQueries;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    /// Out of the innermost loop.
    Break,
    Quit,
}

/// What statements are run for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Real,
    /// To see whether they fail, or what they name. No file is written.
    Trial,
    /// To find out what a line would do. It must leave the engine and the open games alone.
    Preview,
}

pub(super) struct Executor<'e> {
    pub state: &'e mut State,
    pub interrupt: &'e Interrupt,
    pub script: &'e Script,
    pub out: &'e mut dyn Sink,
    pub purpose: Purpose,
    pub flow: Flow,
    /// Whether the caller holds a checkpoint, and will commit.
    pub is_provisional: bool,
    /// Whose `player` is.
    pub side: Color,
    /// Those of the running procedure, whatever the session's are.
    pub letters: Option<Letters>,
    /// How many files the session had loaded or saved before the outermost loop began.
    pub files_before_loop: Option<usize>,
    depth: Depth,
    /// How many more the program may take.
    steps: usize,
    queries: CheckedQueries,
    /// Whether the running statement has named a file with what may not be meant as an escape.
    has_escaped_path: bool,
    /// Whether the running statement has made sure that the open games are those of their files.
    has_followed_games: bool,
}

/// How many of each the running statement is inside.
#[derive(Clone, Copy, Default)]
struct Depth {
    scripts: usize,
    blocks: usize,
}

impl<'e> Executor<'e> {
    pub fn new(
        state: &'e mut State,
        interrupt: &'e Interrupt,
        script: &'e Script,
        out: &'e mut dyn Sink,
    ) -> Self {
        Self {
            steps: state.settings.trust.steps(),
            state,
            interrupt,
            script,
            out,
            purpose: Purpose::Real,
            flow: Flow::Continue,
            is_provisional: false,
            side: Color::White,
            letters: None,
            files_before_loop: None,
            depth: Depth::default(),
            queries: CheckedQueries::default(),
            has_escaped_path: false,
            has_followed_games: false,
        }
    }

    /// Goes on in another script, and perhaps with another place for the output.
    fn within<T>(
        &mut self,
        script: &Script,
        out: Option<&mut dyn Sink>,
        work: impl FnOnce(&mut Executor) -> T,
    ) -> T {
        let out: &mut dyn Sink = if let Some(out) = out { out } else { self.out };
        let queries = take(&mut self.queries);
        let mut inner = Executor { state: self.state, script, out, queries, ..*self };
        let outcome = work(&mut inner);
        (self.flow, self.steps, self.queries) = (inner.flow, inner.steps, inner.queries);
        outcome
    }

    pub fn workers(&self) -> Workers {
        self.state.settings.workers(self.interrupt)
    }

    pub fn statements(&self) -> Statements<'e> {
        Statements::new(self.script.source.text())
            .following_moves(self.state.is_in_moves && self.depth.scripts == 0)
    }

    pub fn program(&mut self) -> Result<Flow> {
        let mut statements = self.statements();
        while self.flow == Flow::Continue
            && let Some(statement) = self.read(&mut statements)
        {
            let outcome = statement.and_then(|statement| self.outermost(&statement));
            outcome.map_err(|error| self.with_retry(error, &statements))?;
        }
        Ok(self.flow)
    }

    fn read(&self, statements: &mut Statements) -> Option<Result<Spanned<Statement>>> {
        let parsed = statements.next(|word| self.state.names.contains(word))?;
        let explain =
            |error| self.advise(error, statements.first_word()).within(&self.script.source);
        Some(parsed.map_err(explain))
    }

    /// One that is in no block of its script.
    fn outermost(&mut self, statement: &Spanned<Statement>) -> Result<()> {
        let run = |executor: &mut Self| {
            let has_blocks = |it: &Phrase| !it.blocks.is_empty() && it.rule != Rule::test_command;
            if statement.node.phrase().is_some_and(has_blocks) {
                executor.check_ahead(statement)?;
            }
            executor.statement(statement)
        };
        if self.depth.blocks > 0 {
            return run(self);
        }
        if self.purpose != Purpose::Preview {
            follow_book(self).map_err(|error| error.within(&self.script.source))?;
        }
        let checkpoint = self.state.checkpoint();
        let seed = self.state.settings.seed;
        let unsaved = self.state.unsaved().map(|name| (self.state.present_game(), name));
        let outcome =
            run(self).and_then(|()| unsaved.map_or(Ok(()), |it| self.tell_if_put_aside(it)));
        self.queries.clear();
        match outcome {
            Ok(()) => self.record(statement, seed),
            Err(_) => self.state.roll_back(checkpoint),
        }
        if self.depth.scripts == 0 && !self.is_provisional {
            self.state.commit();
        }
        outcome
    }

    /// The game had unsaved edits before the statement.
    fn tell_if_put_aside(&mut self, (game, name): (Saved, String)) -> Result<()> {
        let goes_on = self.state.unsaved().is_some_and(|now| now == name);
        if game == self.state.present_game() || goes_on {
            return Ok(());
        }
        self.note(format!("Your edits to {name} are not saved. undo brings them back."))
    }

    /// `seed` is that from before the statement.
    fn record(&mut self, statement: &Spanned<Statement>, seed: i64) {
        let ending = match &statement.node {
            Statement::Command(phrase) if !Command::of(phrase).is_recorded => {
                if self.state.settings.seed != seed {
                    self.state.transcript.record_text(format!("seed {}", self.state.settings.seed));
                }
                return;
            }
            Statement::Game(game) if game.result().is_none() => "\n*",
            _ => "",
        };
        let comment = statement.node.phrase().and_then(Phrase::comment);
        let span = comment.map_or(statement.span, |comment| comment.span.to(statement.span));
        self.state.transcript.record(self.place(span), ending);
    }

    pub fn place(&self, span: Span) -> Place {
        Place { source: Arc::clone(&self.script.source), span }
    }

    pub fn statement(&mut self, statement: &Spanned<Statement>) -> Result<()> {
        (self.has_followed_games, self.has_escaped_path) = (false, false);
        self.state.is_in_moves = false;
        let is_opening = statement.node.phrase().is_some_and(|phrase| !phrase.blocks.is_empty());
        let outcome = self.step(if is_opening { 0 } else { statement.span.range().len() });
        let outcome = outcome.and_then(|()| match &statement.node {
            Statement::Board(literal) => statements::set_up(self, literal, statement.span),
            Statement::Record(line) => statements::paste_record(self, line),
            Statement::Broken(broken) => Err(broken.fault.clone()),
            Statement::Game(game) => statements::paste(self, game),
            Statement::Moves(items) => statements::play(self, items),
            Statement::MoreMoves(items) => statements::play_on(self, items),
            Statement::Expression(expr) => match self.call_in(expr) {
                Some(call) => self.call(&call),
                None => statements::answer(self, expr),
            },
            Statement::Command(phrase) => self.command(phrase),
        });
        outcome.map_err(|error| {
            let is_mangled = error.kind() == ErrorKind::Io && self.has_escaped_path;
            self.blame(
                error.with_any_help(is_mangled.then(|| RAW_TEXT_HINT.into())),
                statement.span,
            )
        })
    }

    /// Counts a statement, a turn of a loop or a value, with so many bytes of text that may be kept.
    fn step(&mut self, bytes: usize) -> Result<()> {
        const BYTES_A_STEP: usize = 128;
        self.interrupt.check()?;
        let too_many = || {
            Error::limit("this program does too much", format!("{} steps", limits::SANDBOX_STEPS))
        };
        self.steps = self.steps.checked_sub(1 + bytes / BYTES_A_STEP).ok_or_else(too_many)?;
        Ok(())
    }

    fn command(&mut self, phrase: &Phrase) -> Result<()> {
        let command = Command::of(phrase);
        if self.state.settings.trust == Trust::Sandboxed && command.has(Effect::Outside) {
            let message = "this session may touch no file and start no program";
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        let outcome = match self.out.medium() {
            Medium::Window => keeping_steps(self, phrase, command.run),
            _ => (command.run)(self, phrase),
        };
        if command.has(Effect::Redefines) {
            self.queries.clear();
        }
        outcome
    }

    pub fn run_script(&mut self, path: &Path) -> Result<()> {
        if self.depth.scripts == limits::RUN_DEPTH {
            return Err(Error::too_deep_in_scripts()
                .with_help(format!("does {} run itself?", path.display())));
        }
        let script = &Script::read(path, self.interrupt)?;
        self.within(script, None, |inner| {
            inner.depth.scripts += 1;
            inner.program().map(drop)
        })
    }

    /// That in which the running statement's moves are read.
    pub fn notation_written(&self) -> Notation {
        let notation = self.state.settings.notation;
        Notation { letters: self.letters.unwrap_or(notation.letters), ..notation }
    }

    pub fn environment(&self) -> Environment<'_> {
        self.state.environment(self.interrupt)
    }

    pub fn warn(&mut self, warning: Error) -> Result<()> {
        self.out.emit(Output::Warning(warning.within(&self.script.source)))
    }

    pub fn say(&mut self, text: String) -> Result<()> {
        self.out.emit(Output::Text(text))
    }

    pub fn note(&mut self, note: String) -> Result<()> {
        self.out.emit(Output::Note(note))
    }

    /// As their files are now. Within a statement they stay the same, so that addresses hold.
    pub fn open_games(&mut self) -> Result<&mut OpenGames> {
        if !std::mem::replace(&mut self.has_followed_games, true) {
            follow_open_games(self)?;
        }
        let help = "`open \"games.pgn\"` first; for the game on the board, just type the condition";
        let missing = || Error::value("no games are open").with_help(help);
        self.state.open_games.as_mut().ok_or_else(missing)
    }

    /// `None` unless a filter is on.
    pub fn working_set(&mut self) -> Result<Option<Arc<Selection>>> {
        Ok(if self.state.open_games.is_some() { self.open_games()?.working_set() } else { None })
    }

    pub fn scanning<T>(
        &mut self,
        work: impl FnOnce(Scan, &mut Reporter) -> Result<T>,
    ) -> Result<T> {
        let collection = Arc::clone(&self.open_games()?.collection);
        self.scanning_in(&collection, work)
    }

    pub fn open(&mut self, collection: &Collection) -> Result<()> {
        let workers = self.workers();
        let mut reporter = Reporter::new(self.out, "opening", OnFault::Warn);
        collection.open(limits::OPEN_BYTES, &workers, &mut reporter)?;
        reporter.only_warn_if_cut_short()?;
        reporter.finish()
    }

    pub fn scanning_in<T>(
        &mut self,
        collection: &Collection,
        work: impl FnOnce(Scan, &mut Reporter) -> Result<T>,
    ) -> Result<T> {
        let scans_before = collection.count_scan();
        if scans_before == Some(1) {
            self.open(collection)?;
        }
        let scan = Scan { collection, workers: &self.workers() };
        self.reporting(|reporter| {
            let outcome = work(scan, reporter)?;
            // It stands in for `open`.
            if scans_before == Some(0) {
                reporter.only_warn_if_cut_short()?;
            }
            Ok(outcome)
        })
    }

    pub fn reporting<T>(&mut self, work: impl FnOnce(&mut Reporter) -> Result<T>) -> Result<T> {
        let mut reporter = Reporter::new(self.out, "searching", OnFault::Warn);
        let outcome = work(&mut reporter)?;
        reporter.finish().map(|()| outcome)
    }
}
