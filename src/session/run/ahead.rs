//! Checking the names and types of a whole block before any of it runs.

use std::ops::ControlFlow::{self, Break, Continue};

use super::Executor;
use crate::error::{Error, ErrorKind, Result};
use crate::query::{EACH, Number, Type, Value};
use crate::session::commands::{Command, check_playable, check_set};
use crate::source::Spanned;
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, ExprKind, Phrase, Statement};

/// Checking breaks off at a `run`, whose names only running it can tell.
type Checked = Result<ControlFlow<()>>;

impl Executor<'_> {
    pub(super) fn check_ahead(&mut self, statement: &Spanned<Statement>) -> Result<()> {
        let checkpoint = self.state.names.checkpoint();
        let outcome = self.check(statement);
        self.state.names.roll_back(checkpoint);
        outcome.map(drop)
    }

    fn check(&mut self, statement: &Spanned<Statement>) -> Checked {
        let outcome = match &statement.node {
            Statement::Expression(expr) => match self.call_in(expr) {
                Some(call) => self.check_count(&call).and_then(|()| self.check_all(call.arguments)),
                None => self.type_ahead(expr).map(drop),
            }
            .map(Continue),
            Statement::Command(phrase) if phrase.blocks.is_empty() => self.check_command(phrase),
            Statement::Command(phrase) => self.check_blocks(&statement.node, phrase),
            _ => Ok(Continue(())),
        };
        outcome.map_err(|error| self.blame(error, statement.span))
    }

    fn type_ahead(&self, expr: &Expr) -> Result<Type> {
        self.sourced(expr).check_ahead(self.environment())
    }

    fn check_all(&self, exprs: &[Expr]) -> Result<()> {
        exprs.iter().try_for_each(|expr| self.type_ahead(expr).map(drop))
    }

    fn check_condition(&self, phrase: &Phrase, context: &str) -> Result<()> {
        self.sourced(phrase.argument()).check_ahead_as::<bool>(self.environment(), context)
    }

    fn check_command(&mut self, phrase: &Phrase) -> Checked {
        let command = Command::of(phrase);
        match phrase.rule {
            Rule::let_command => {
                let (name, type_of) =
                    (&phrase.parts[0].text.node, self.type_ahead(phrase.argument())?);
                // Whether this changes an earlier value may hang on a condition.
                if !self.state.names.forget_type(name) {
                    self.state.names.add(name, type_of, Value::Number(None));
                }
            }
            Rule::def_command => (command.run)(self, phrase)?,
            Rule::assert_command => {
                self.check_condition(phrase, "assert")?;
                self.check_all(&phrase.arguments[1..])?;
            }
            Rule::play_command => {
                check_playable(self, phrase.argument(), self.type_ahead(phrase.argument())?)?;
            }
            _ => self.check_parts(phrase, command)?,
        }
        Ok(if phrase.rule == Rule::run_command { Break(()) } else { Continue(()) })
    }

    fn check_parts(&self, phrase: &Phrase, command: &Command) -> Result<()> {
        for expr in &phrase.arguments {
            let is_own_word = command.takes.words().iter().any(|word| self.is_own_word(expr, word));
            match (phrase.rule, &expr.node) {
                _ if is_own_word => {}
                // These may name the search's own columns.
                (Rule::sort_key | Rule::per_clause, _) | (_, ExprKind::Stipulation(_)) => {}
                (Rule::column, ExprKind::Call(name, squares)) if name.node == EACH => {
                    self.check_all(squares)?;
                }
                (Rule::column, _) => self.sourced(expr).check_column_ahead(self.environment())?,
                (Rule::where_clause, _) => self.check_condition(phrase, "where")?,
                _ => _ = self.type_ahead(expr)?,
            }
        }
        phrase.parts.iter().try_for_each(|part| self.check_parts(part, command))
    }

    fn check_blocks(&mut self, statement: &Statement, opening: &Phrase) -> Checked {
        self.forget_changing_types(statement, opening);
        let type_of = match (opening.rule, &opening.arguments[..]) {
            (Rule::for_command, [set]) => check_set(self, set, self.type_ahead(set)?)?,
            (Rule::for_command, bounds) => {
                for bound in bounds {
                    self.sourced(bound).check_ahead_as::<Number>(self.environment(), "for")?;
                }
                Type::Number
            }
            (_, [_]) => {
                self.check_condition(opening, Command::of(opening).name())?;
                Type::Unknown
            }
            _ => Type::Unknown,
        };
        for block in &opening.blocks {
            let outer = self.state.names.len();
            for local in opening.locals() {
                self.state.names.add(&local.node, type_of, Value::Number(None));
            }
            for inner in block {
                if self.check(inner).map_err(|error| explain_recursion(error, opening))?.is_break()
                {
                    return Ok(Break(()));
                }
            }
            self.state.names.truncate(outer);
        }
        if opening.rule == Rule::def_block_command {
            (Command::of(opening).run)(self, opening)?;
        }
        Ok(Continue(()))
    }

    /// A value that a block may change could be of any type at a later turn, or a later call.
    fn forget_changing_types(&mut self, statement: &Statement, opening: &Phrase) {
        let mut changed = Vec::new();
        let has_call = statement.any(&mut |inner| {
            changed.extend(inner.phrase().and_then(Phrase::defined_name).map(|it| it.node.clone()));
            matches!(inner, Statement::Expression(expr) if self.call_in(expr).is_some())
        });
        if has_call || opening.rule == Rule::def_block_command {
            self.state.names.forget_all_types();
        }
        changed.iter().for_each(|name| _ = self.state.names.forget_type(name));
    }
}

fn explain_recursion(error: Error, opening: &Phrase) -> Error {
    let is_own_name =
        |name: &Spanned<String>| error.place().is_some_and(|at| at.text() == name.node);
    if error.kind() == ErrorKind::Name && opening.defined_name().is_some_and(is_own_name) {
        return error.with_better_help("a `def` cannot use itself; `while` repeats".into());
    }
    error
}
