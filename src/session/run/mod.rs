//! Running a script's statements on a session, and evaluating their arguments.

pub(super) mod advice;
pub(super) mod script;
pub(super) mod statements;
pub(super) mod tasks;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::commands::{Command, Effect, follow_book, follow_open_games};
use super::state::open_games::OpenGames;
use super::{Script, State};
use crate::chess::Color;
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::{Interrupt, Interrupted};
use crate::limits;
use crate::pipeline::Workers;
use crate::query::{Environment, Number, Query, Sourced, Type, Value, ValueType, suggest_quotes};
use crate::render::{OnFault, Output, Reporter, Sink};
use crate::source::{Place, Span, Spanned};
use crate::store::{Collection, Scan, Selection};
use crate::syntax::ast::{Expr, Phrase, Statement};
use crate::syntax::{RAW_TEXT_HINT, Statements};
use crate::trust::Trust;
use crate::words::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Quit,
}

pub(super) struct Executor<'e> {
    pub state: &'e mut State,
    pub interrupt: &'e Interrupt,
    pub script: &'e Script,
    pub out: &'e mut dyn Sink,
    /// Whether it only finds out what a line would do, and so must leave the engine alone.
    pub is_preview: bool,
    pub flow: Flow,
    /// How many `run`s this script is inside.
    depth: usize,
    /// The files that the running statement has named.
    paths: Vec<(Span, PathBuf)>,
    /// Whether the running statement has made sure that the open games are those of their files.
    has_followed_games: bool,
}

impl<'e> Executor<'e> {
    pub fn new(
        state: &'e mut State,
        interrupt: &'e Interrupt,
        script: &'e Script,
        out: &'e mut dyn Sink,
    ) -> Self {
        Self {
            state,
            interrupt,
            script,
            out,
            is_preview: false,
            flow: Flow::Continue,
            depth: 0,
            paths: Vec::new(),
            has_followed_games: false,
        }
    }

    pub fn workers(&self) -> Workers {
        self.state.settings.workers(self.interrupt)
    }

    pub fn statements(&self) -> Statements<'e> {
        Statements::new(self.script.source.text())
            .following_moves(self.state.is_in_moves && self.depth == 0)
    }

    pub fn program(&mut self) -> Result<Flow> {
        let source = &self.script.source;
        let mut statements = self.statements();
        while self.flow == Flow::Continue
            && let Some(parsed) = statements.next(|word| self.state.names.contains(word))
        {
            let outcome = parsed.and_then(|statement| self.transaction(&statement));
            outcome.map_err(|error| self.advise(error, statements.first_word()).within(source))?;
        }
        Ok(self.flow)
    }

    fn transaction(&mut self, statement: &Spanned<Statement>) -> Result<()> {
        self.has_followed_games = false;
        if !self.is_preview {
            follow_book(self)?;
        }
        let checkpoint = self.state.checkpoint();
        if let Err(error) = self.statement(statement) {
            self.state.roll_back(checkpoint);
            let is_escaped =
                |(span, _): &(Span, _)| self.script.source.slice(*span).starts_with(r#""\\"#);
            let is_mangled = error.kind() == ErrorKind::Io && self.paths.iter().any(is_escaped);
            let help = is_mangled.then(|| RAW_TEXT_HINT.to_owned());
            return Err(error.at(statement.span).with_any_help(help));
        }
        self.record(statement);
        if self.depth == 0 {
            self.state.editor.commit();
        }
        Ok(())
    }

    fn record(&mut self, statement: &Spanned<Statement>) {
        let paths = std::mem::take(&mut self.paths);
        let ending = match &statement.node {
            Statement::Command(phrase) if !Command::of(phrase).is_recorded => return,
            Statement::Game(game) if game.result().is_none() => "\n*",
            _ => "",
        };
        let place = Place { source: Arc::clone(&self.script.source), span: statement.span };
        self.state.transcript.record(place, paths, ending);
    }

    pub fn statement(&mut self, statement: &Spanned<Statement>) -> Result<()> {
        self.interrupt.check()?;
        self.state.is_in_moves = false;
        match &statement.node {
            Statement::Board(literal) => statements::set_up(self, literal, statement.span),
            Statement::Game(game) => statements::paste(self, game),
            Statement::Moves(items) => statements::play(self, items),
            Statement::MoreMoves(items) => statements::play_on(self, items),
            Statement::Expression(expr) => statements::answer(self, expr),
            Statement::Command(phrase) => self.command(phrase),
        }
    }

    fn command(&mut self, phrase: &Phrase) -> Result<()> {
        let command = Command::of(phrase);
        if self.state.settings.trust == Trust::Sandboxed && command.has(Effect::Outside) {
            let message = "this session may touch no file and start no program";
            return Err(Error::new(ErrorKind::Forbidden, message));
        }
        (command.run)(self, phrase)
    }

    pub fn run_script(&mut self, path: &Path) -> Result<()> {
        if self.depth == limits::RUN_DEPTH {
            return Err(Error::limit("scripts are nested too deeply", limits::RUN_DEPTH)
                .with_help(format!("does {} run itself?", path.display())));
        }
        let script = &Script::read(path, self.interrupt)?;
        let inner = Executor::new(self.state, self.interrupt, script, self.out);
        self.flow = Executor { depth: self.depth + 1, ..inner }.program()?;
        Ok(())
    }

    pub fn environment(&self) -> Environment<'_> {
        self.state.environment(self.interrupt)
    }

    pub fn sourced(&self, expr: &Expr) -> Sourced {
        Sourced { expr: expr.clone(), source: Arc::clone(&self.script.source) }
    }

    /// Whether an argument is a word of the command's own, which a user's name would hide.
    pub fn is_own_word(&self, argument: &Expr, word: &str) -> bool {
        argument.node.word() == Some(word) && !self.state.names.contains(word)
    }

    /// Evaluates a query where the board stands.
    pub fn ask<T>(&mut self, query: &Query<T>) -> Result<T> {
        if self.is_preview && query.uses().engine {
            return Err(Interrupted::Raised.into());
        }
        let (value, warnings) = self.state.editor.ask(query, Color::White, self.interrupt)?;
        warnings.into_iter().try_for_each(|warning| self.warn(warning))?;
        Ok(value)
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        self.ask(&Query::any(&self.sourced(expr), self.environment())?)
    }

    /// `context` is the command, for the message if the type is wrong.
    pub fn typed<T: ValueType>(&mut self, expr: &Expr, context: &str) -> Result<T> {
        let advise =
            |error| if T::TYPE == Type::Text { suggest_quotes(error, expr) } else { error };
        self.ask(&Query::new(&self.sourced(expr), self.environment(), context).map_err(advise)?)
    }

    pub fn optional<T: ValueType>(
        &mut self,
        expr: Option<&Expr>,
        context: &str,
    ) -> Result<Option<T>> {
        expr.map(|expr| self.typed(expr, context)).transpose()
    }

    pub fn number_in(
        &mut self,
        range: RangeInclusive<usize>,
        expr: &Expr,
        context: &str,
    ) -> Result<usize> {
        let number = self.typed::<Number>(expr, context)?;
        number
            .and_then(|number| number.try_into().ok())
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let wanted = match *range.end() {
                    usize::MAX => format!("of {} or more", range.start()),
                    end => format!("from {} to {end}", range.start()),
                };
                Error::value(format!(
                    "`{context}` needs a number {wanted}, not {}",
                    Value::Number(number)
                ))
                .at(expr.span)
            })
    }

    /// How many times to do something; once, if the command does not say.
    pub fn times(&mut self, count: Option<&Expr>, context: &str) -> Result<usize> {
        Ok(self.count(count, context)?.unwrap_or(1))
    }

    pub fn count(&mut self, count: Option<&Expr>, context: &str) -> Result<Option<usize>> {
        count.map(|count| self.number_in(0..=usize::MAX, count, context)).transpose()
    }

    pub fn path(&mut self, expr: &Expr, context: &str) -> Result<PathBuf> {
        let name = self.typed::<String>(expr, context)?;
        if name.contains('\n') {
            let error = Error::value(format!("the path {} has a line break in it", quoted(&name)));
            return Err(error.at(expr.span).with_help(RAW_TEXT_HINT));
        }
        let path = self.script.locate(&name);
        self.paths.push((expr.span, path.clone()));
        Ok(path)
    }

    pub fn paths(&mut self, paths: &[Expr], context: &str) -> Result<Vec<PathBuf>> {
        paths.iter().map(|path| self.path(path, context)).collect()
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

    pub fn scanning_in<T>(
        &mut self,
        collection: &Collection,
        work: impl FnOnce(Scan, &mut Reporter) -> Result<T>,
    ) -> Result<T> {
        let scan = Scan { collection, workers: &self.workers() };
        let mut reporter = Reporter::new(self.out, "searching", OnFault::Warn);
        let outcome = work(scan, &mut reporter)?;
        reporter.finish().map(|()| outcome)
    }
}
