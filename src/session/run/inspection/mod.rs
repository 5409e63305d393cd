//! Checking statements without running them: a block before its first turn, or a whole script for a tool.

mod types;

use std::collections::HashSet;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::testing::Silence;
use super::{Executor, Purpose};
use crate::error::{Error, ErrorKind, Result};
use crate::host;
use crate::limits;
use crate::query::{Type, Value};
use crate::session::commands::{Command, Effect, check_playable, check_search};
use crate::session::{Script, Session};
use crate::source::{Place, Span, Spanned};
use crate::syntax::ast::{Block, Broken, Expr, ExprKind, Name, Phrase, Statement};
use crate::syntax::{Rule, Statements};
use types::{forget_changing_types, keeps_type, note_types, variable_type};

/// What checking has found. Names get their types, but no values.
#[derive(Default)]
pub struct Inspection {
    /// At most one of each statement.
    pub faults: Vec<Error>,
    /// Those of them that keep the script's own text from being read.
    pub syntax_faults: Vec<Error>,
    /// Whether the board is as a run would have it. While it is, moves are tried on it.
    pub knows_board: bool,
    /// Where each name in sight was made, the latest last.
    pub definitions: Vec<Place>,
    /// The statement at the cursor, which has not been checked.
    pub reached: Option<Spanned<Statement>>,
    /// Those of the script's own expressions, if they are wanted.
    pub types: Option<FxHashMap<Span, Type>>,
    cursor: Option<usize>,
    has_stopped: bool,
    follows_board: bool,
    follows_scripts: bool,
    /// Those that `run` has led into.
    scripts: Vec<PathBuf>,
    /// How many blocks the statement is in.
    depth: usize,
    /// Names whose making has failed, so that their uses are no new fault.
    doubtful: HashSet<String>,
    /// After a `run` that could not be followed.
    may_have_any_name: bool,
    may_have_saved: bool,
}

impl Inspection {
    pub fn of_script() -> Self {
        Self { follows_scripts: true, ..Self::of_input() }
    }

    /// It reads no file.
    pub(super) fn of_input() -> Self {
        Self { knows_board: true, follows_board: true, ..Self::default() }
    }

    /// It stops there, and leaves the session with the names that are in sight.
    #[must_use]
    pub fn up_to(self, cursor: usize) -> Self {
        Self { cursor: Some(cursor), ..self }
    }

    #[must_use]
    pub fn with_types(self) -> Self {
        Self { types: Some(FxHashMap::default()), ..self }
    }
}

impl Session {
    /// Each statement is handed on once it is checked. It gives the reader, which has read them all.
    pub(crate) fn inspect<'s>(
        &mut self,
        script: &'s Script,
        inspection: &mut Inspection,
        take: impl FnMut(Spanned<Statement>),
    ) -> Result<Statements<'s>> {
        let (mut statements, out) =
            (Statements::new(script.source.text()).for_tools(), &mut Silence);
        let executor = &mut self.executor(script, out);
        executor.purpose = Purpose::Preview;
        inspection.program(executor, &mut statements, take)?;
        Ok(statements)
    }

    /// Goes on from [`Inspection::reached`], so that the board is as that statement leaves it.
    pub(crate) fn inspect_reached(
        &mut self,
        script: &Script,
        inspection: &mut Inspection,
    ) -> Result<()> {
        let Some(statement) = inspection.reached.take() else { return Ok(()) };
        (inspection.cursor, inspection.has_stopped) = (None, false);
        inspection.statement(&mut self.executor(script, &mut Silence), &statement)
    }
}

impl Executor<'_> {
    pub(super) fn check_ahead(&mut self, statement: &Spanned<Statement>) -> Result<()> {
        let (checkpoint, mut inspection) = (self.state.names.checkpoint(), Inspection::default());
        let outcome = inspection.statement(self, statement);
        self.state.names.roll_back(checkpoint);
        inspection.faults.into_iter().next().map_or(outcome, Err)
    }
}

impl Inspection {
    /// It fails only where the work is stopped from outside.
    pub(super) fn program(
        &mut self,
        executor: &mut Executor,
        statements: &mut Statements,
        mut take: impl FnMut(Spanned<Statement>),
    ) -> Result<()> {
        let mut waiting = Vec::new();
        while !self.has_stopped
            && let Some(parsed) = executor.read(statements)
        {
            match parsed {
                Ok(statement) => {
                    let first = (self.faults.len(), self.syntax_faults.len());
                    self.statement(executor, &statement)?;
                    // A test may use any name of its file.
                    if statement.node.phrase().is_some_and(|it| it.rule == Rule::test_command)
                        && self.faults[first.0..].iter().any(|it| it.kind() == ErrorKind::Name)
                    {
                        self.faults.truncate(first.0);
                        self.syntax_faults.truncate(first.1);
                        waiting.push(statement.clone());
                    }
                    take(statement);
                }
                Err(fault) => {
                    self.syntax_faults.extend(self.scripts.is_empty().then(|| fault.clone()));
                    self.faults.push(fault);
                }
            }
        }
        waiting.iter().try_for_each(|test| self.statement(executor, test))
    }

    fn statement(&mut self, executor: &mut Executor, statement: &Spanned<Statement>) -> Result<()> {
        executor.interrupt.check()?;
        if self.has_stopped || self.stops_at(executor, statement) {
            return Ok(());
        }
        let unread = statement.node.fault().filter(|_| self.scripts.is_empty());
        self.syntax_faults
            .extend(unread.map(|fault| executor.blame(fault.clone(), statement.span)));
        let checked = self.check(executor, statement);
        let failed = self.note(executor, checked, statement)?;
        match &statement.node {
            Statement::Broken(broken) => {
                self.doubtful.extend(broken.names.iter().cloned());
                self.knows_board = false;
                let outer = executor.state.names.len();
                for name in &broken.names {
                    executor.state.names.add(name, Type::Unknown, Value::Number(None));
                }
                self.block(executor, &broken.block, statement.span)?;
                if !self.has_stopped {
                    executor.state.names.truncate(outer);
                }
                Ok(())
            }
            Statement::Command(phrase) if !phrase.blocks.is_empty() => {
                self.blocks(executor, statement, phrase)
            }
            Statement::Command(phrase) if failed => {
                self.doubtful.extend(phrase.defined_name().map(|name| name.node.clone()));
                self.knows_board &= !edits_board(phrase);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// The cursor of a statement with a block is in its first line, or else further on.
    fn stops_at(&mut self, executor: &Executor, statement: &Spanned<Statement>) -> bool {
        let Some(cursor) = self.cursor.filter(|_| self.scripts.is_empty()) else { return false };
        let text = executor.script.source.text();
        let end = match &statement.node {
            Statement::Command(phrase) if !phrase.blocks.is_empty() => {
                statement.span.start + phrase.text.node.len()
            }
            Statement::Broken(Broken { block, .. }) if let [first, ..] = &block[..] => {
                text[..first.span.start].trim_end().len()
            }
            _ => statement.span.end,
        };
        let rest = &text[end..];
        self.has_stopped = cursor <= end + rest.len() - rest.trim_start_matches([' ', '\t']).len();
        if self.has_stopped && cursor >= statement.span.start {
            self.reached = Some(statement.clone());
        }
        self.has_stopped
    }

    /// Gives whether there was a fault.
    fn note(
        &mut self,
        executor: &Executor,
        outcome: Result<()>,
        statement: &Spanned<Statement>,
    ) -> Result<bool> {
        let Err(fault) = outcome else { return Ok(false) };
        if fault.is_stop() {
            return Err(fault);
        }
        let fault = executor.blame(fault, statement.span);
        let is_doubtful = |at: Place| self.may_have_any_name || self.doubtful.contains(at.text());
        if fault.kind() != ErrorKind::Name || !fault.place().is_some_and(is_doubtful) {
            self.faults.push(fault);
        }
        Ok(true)
    }

    /// One with blocks is left to [`Self::blocks`].
    fn check(&mut self, executor: &mut Executor, statement: &Spanned<Statement>) -> Result<()> {
        self.note_types(executor, &statement.node);
        match &statement.node {
            Statement::Expression(expr) => match executor.call_in(expr) {
                Some(call) => {
                    self.knows_board = false;
                    let check = |argument| executor.type_ahead(argument).map(drop);
                    let checked = executor
                        .check_count(&call)
                        .and_then(|()| call.arguments.iter().try_for_each(check));
                    executor.state.names.forget_all_types();
                    checked
                }
                None => executor.type_ahead(expr).map(drop),
            },
            Statement::Command(phrase) if !phrase.blocks.is_empty() => Ok(()),
            Statement::Command(phrase) => {
                self.command(executor, phrase)?;
                self.follow_command(executor, statement, phrase)
            }
            Statement::Board(_) | Statement::Record(_) | Statement::Game(_)
                if self.follows_board =>
            {
                self.try_on_board(executor, statement)
            }
            Statement::Moves(_) if self.knows_board => self.try_on_board(executor, statement),
            other => other.fault().cloned().map_or(Ok(()), Err),
        }
    }

    fn command(&mut self, executor: &mut Executor, phrase: &Phrase) -> Result<()> {
        let command = Command::of(phrase);
        match phrase.rule {
            Rule::let_command => {
                let (name, type_of) =
                    (&phrase.parts[0].text, executor.type_ahead(phrase.argument())?);
                // In a block, whether this changes an earlier value may hang on a condition.
                if self.depth == 0
                    || !keeps_type(executor, phrase)
                        && !executor.state.names.forget_type(&name.node)
                {
                    executor.state.names.set(&name.node, type_of, Value::Number(None));
                    self.definitions.push(executor.place(name.span));
                }
                Ok(())
            }
            Rule::def_command => self.define(executor, phrase),
            Rule::play_command => {
                check_playable(executor, phrase.argument(), executor.type_ahead(phrase.argument())?)
            }
            Rule::find_command
            | Rule::list_command
            | Rule::table_command
            | Rule::tally_command
            | Rule::stats_command
            | Rule::explore_command
            | Rule::crosstable_command => {
                check_search(executor, phrase)?;
                executor.check_arguments(phrase, command)
            }
            _ => executor.check_arguments(phrase, command),
        }
    }

    fn define(&mut self, executor: &mut Executor, def: &Phrase) -> Result<()> {
        (Command::of(def).run)(executor, def)?;
        self.definitions.extend(def.defined_name().map(|name| executor.place(name.span)));
        Ok(())
    }

    /// Keeps up with what a sound command does to the board and the names.
    fn follow_command(
        &mut self,
        executor: &mut Executor,
        statement: &Spanned<Statement>,
        phrase: &Phrase,
    ) -> Result<()> {
        let command = Command::of(phrase);
        let is_plain = !command.has(Effect::Outside)
            && !command.has(Effect::Answers)
            && !executor.uses_name(phrase, |word| {
                !command.takes.words().contains(&word) || executor.state.names.contains(word)
            });
        match phrase.rule {
            Rule::run_command => return self.follow_script(executor, phrase.argument()),
            Rule::notation_command | Rule::encoding_command if self.follows_board => {
                return executor.statement(statement);
            }
            Rule::new_command if is_plain && self.follows_board => {
                return self.try_on_board(executor, statement);
            }
            // They may lead to a board that was not known, or to none.
            Rule::undo_command | Rule::redo_command | Rule::quit_command => {
                self.knows_board = false
            }
            _ if !edits_board(phrase) => {}
            _ if is_plain && self.knows_board => return self.try_on_board(executor, statement),
            _ => self.knows_board = false,
        }
        self.may_have_saved |= command.has(Effect::Writes);
        Ok(())
    }

    fn try_on_board(
        &mut self,
        executor: &mut Executor,
        statement: &Spanned<Statement>,
    ) -> Result<()> {
        let outcome = executor.statement(statement);
        self.knows_board = outcome.is_ok();
        outcome
    }

    fn follow_script(&mut self, executor: &mut Executor, written: &Expr) -> Result<()> {
        let name = match &written.node {
            ExprKind::Text(name) => Some(name.as_str()),
            _ => executor.plain_word(written),
        };
        let path = name.filter(|_| self.follows_scripts).map(|name| executor.script.locate(name));
        // A pipe would be used up, and a file that is not there yet may be saved in time, or never be run.
        let is_readable = |path: &PathBuf| {
            host::is_file(path) || !host::exists(path) && !self.may_have_saved && self.depth == 0
        };
        let path = path.filter(is_readable);
        let is_running =
            |path: &PathBuf| self.scripts.iter().any(|it| host::is_same_file(it, path));
        let script = path.filter(|path| self.depth == 0 || !is_running(path)).map(|path| {
            if is_running(&path) || self.scripts.len() == limits::RUN_DEPTH {
                let help = format!("does {} run itself?", path.display());
                return Err(Error::too_deep_in_scripts().with_help(help));
            }
            Ok((Script::read(&path, executor.interrupt)?, path))
        });
        let Some(Ok((script, path))) = script else {
            (self.may_have_any_name, self.knows_board) = (true, false);
            // The check of a block is no more than a service, and so gives up.
            self.has_stopped = !self.follows_board;
            executor.state.names.forget_all_types();
            return script.transpose().map(drop);
        };
        let (first_fault, run) = (self.faults.len(), executor.place(written.span));
        self.scripts.push(path);
        let mut statements = Statements::new(script.source.text()).for_tools();
        let outcome =
            executor.within(&script, None, |inner| self.program(inner, &mut statements, drop));
        self.scripts.pop();
        self.faults[first_fault..].iter_mut().for_each(|it| *it = it.clone().in_call(run.clone()));
        outcome
    }

    fn blocks(
        &mut self,
        executor: &mut Executor,
        statement: &Spanned<Statement>,
        opening: &Phrase,
    ) -> Result<()> {
        if !is_passed_over(opening) {
            forget_changing_types(executor, &statement.node);
        }
        let checked = variable_type(executor, opening);
        let type_of = checked.as_ref().copied().unwrap_or(Type::Unknown);
        self.note(executor, checked.map(drop), statement)?;
        let (knew_board, first_fault) = (self.knows_board, self.faults.len());
        let checkpoint = is_passed_over(opening).then(|| executor.state.checkpoint());
        match opening.rule {
            Rule::def_block_command => executor.state.names.forget_all_types(),
            Rule::test_command => forget_changing_types(executor, &statement.node),
            _ => {}
        }
        for block in &opening.blocks {
            self.knows_board = self.follows_board && opening.rule == Rule::test_command;
            if self.knows_board {
                executor.state.editor.start_afresh();
            }
            let outer = (executor.state.names.len(), self.definitions.len());
            for local in opening.locals() {
                executor.state.names.add(&local.node, type_of, Value::Number(None));
                self.definitions.push(executor.place(local.span));
            }
            let is_last = opening.blocks.last().is_some_and(|last| std::ptr::eq(last, block));
            self.block(executor, block, if is_last { statement.span } else { Span::default() })?;
            if self.has_stopped {
                return Ok(());
            }
            executor.state.names.truncate(outer.0);
            self.definitions.truncate(outer.1);
        }
        self.knows_board = knew_board && is_passed_over(opening);
        checkpoint.into_iter().for_each(|checkpoint| executor.state.roll_back(checkpoint));
        if let Some(name) = opening.defined_name() {
            self.faults[first_fault..].iter_mut().for_each(|fault| explain_recursion(fault, name));
            self.define(executor, opening)?;
        }
        Ok(())
    }

    /// `whole` is the statement that it is the end of, if it is.
    fn block(&mut self, executor: &mut Executor, block: &Block, whole: Span) -> Result<()> {
        self.depth += 1;
        block.iter().try_for_each(|inner| self.statement(executor, inner))?;
        self.depth -= 1;
        self.has_stopped |= self.scripts.is_empty() && self.cursor.is_some_and(|at| at < whole.end);
        Ok(())
    }

    fn note_types(&mut self, executor: &mut Executor, statement: &Statement) {
        let Some(types) = self.types.as_mut().filter(|_| self.scripts.is_empty()) else { return };
        let outer = executor.state.names.len();
        for parameter in statement.phrase().into_iter().flat_map(Phrase::parameters) {
            executor.state.names.add(&parameter.node, Type::Unknown, Value::Number(None));
        }
        statement.expressions().into_iter().for_each(|expr| note_types(executor, expr, types));
        executor.state.names.truncate(outer);
    }
}

/// Its statements do not run where they stand.
fn is_passed_over(opening: &Phrase) -> bool {
    matches!(opening.rule, Rule::def_block_command | Rule::test_command)
}

fn edits_board(phrase: &Phrase) -> bool {
    let command = Command::of(phrase);
    let only_names = command.has(Effect::Redefines)
        || matches!(phrase.rule, Rule::let_command | Rule::seed_command);
    command.has(Effect::Edits) && !only_names || phrase.rule == Rule::drill_command
}

fn explain_recursion(fault: &mut Error, name: &Name) {
    if fault.kind() == ErrorKind::Name && fault.place().is_some_and(|at| at.text() == name.node) {
        *fault =
            fault.clone().with_better_help("a `def` cannot use itself; `while` repeats".into());
    }
}
