//! The types of a statement's arguments and names, ahead of its run.

use rustc_hash::FxHashMap;

use crate::chess::BitBoard;
use crate::error::Result;
use crate::query::{EACH, Number, Type, Value};
use crate::session::commands::{Argument, Command, check_set};
use crate::session::run::Executor;
use crate::source::Span;
use crate::syntax::Rule;
use crate::syntax::ast::{Expr, ExprKind, Phrase, Statement};

impl Executor<'_> {
    pub(super) fn type_ahead(&self, expr: &Expr) -> Result<Type> {
        self.sourced(expr).check_ahead(self.environment())
    }

    fn check_argument(&self, expr: &Expr, wanted: Argument, context: &str) -> Result<()> {
        let (written, environment) = (self.sourced(expr), self.environment());
        match wanted {
            Argument::Program if self.plain_word(expr).is_some() => Ok(()),
            Argument::Path if self.plain_file(expr)?.is_some() => Ok(()),
            Argument::Path | Argument::Program | Argument::Text => {
                written.check_ahead_as::<String>(environment, context)
            }
            Argument::Condition => written.check_ahead_as::<bool>(environment, context),
            Argument::Number => written.check_ahead_as::<Number>(environment, context),
            Argument::Squares => written.check_ahead_as::<BitBoard>(environment, context),
            Argument::Value => self.type_ahead(expr).map(drop),
        }
    }

    /// Those of a command, or of one of its parts.
    pub(super) fn check_arguments(&self, phrase: &Phrase, command: &Command) -> Result<()> {
        let clause = phrase.text.node.split(|letter: char| !letter.is_alphabetic()).next();
        let context = clause.unwrap_or_default();
        for (index, expr) in phrase.arguments.iter().enumerate() {
            let is_own_word = command.takes.words().iter().any(|word| self.is_own_word(expr, word));
            let wanted = match (phrase.rule, &expr.node) {
                _ if is_own_word && phrase.rule != Rule::assert_command => continue,
                // These may name the search's own columns.
                (Rule::sort_key | Rule::per_clause, _) => continue,
                (Rule::solve_command, _) => continue,
                (Rule::column, ExprKind::Call(name, sets)) if name.node == EACH => {
                    sets.iter().try_for_each(|set| self.type_ahead(set).map(drop))?;
                    continue;
                }
                (Rule::column, _) => {
                    self.sourced(expr).check_column_ahead(self.environment())?;
                    continue;
                }
                (Rule::where_clause, _) => Argument::Condition,
                (Rule::caption_clause | Rule::title_clause | Rule::task_clause, _) => {
                    Argument::Text
                }
                (Rule::solution_clause | Rule::unique_by, _) => Argument::Value,
                (rule, _) if rule == command.rule => command.argument(index),
                _ => Argument::Number,
            };
            self.check_argument(expr, wanted, context)?;
        }
        phrase.parts.iter().try_for_each(|part| self.check_arguments(part, command))
    }

    pub fn uses_name(&self, phrase: &Phrase, mut is_such: impl FnMut(&str) -> bool) -> bool {
        let mut is_found = false;
        for expr in phrase.expressions() {
            expr.node.free_words(&mut Vec::new(), &mut |word| is_found |= is_such(word));
        }
        is_found
    }
}

pub fn note_types(executor: &mut Executor, expr: &Expr, types: &mut FxHashMap<Span, Type>) {
    let type_of = executor.sourced(expr).check_column_ahead(executor.environment());
    types.extend(type_of.ok().map(|type_of| (expr.span, type_of)));
    let outer = executor.state.names.len();
    for part in expr.node.parts() {
        note_types(executor, part, types);
        if let Some(name) = expr.node.variable() {
            let type_of = types.get(&part.span).copied().unwrap_or(Type::Unknown);
            executor.state.names.add(&name.node, type_of, Value::Number(None));
        }
    }
    executor.state.names.truncate(outer);
}

/// Checks what stands before a `do`.
pub fn variable_type(executor: &Executor, opening: &Phrase) -> Result<Type> {
    match (opening.rule, &opening.arguments[..]) {
        (Rule::for_command, [set]) => check_set(executor, set, executor.type_ahead(set)?),
        (Rule::for_command, bounds) => {
            bounds
                .iter()
                .try_for_each(|it| executor.check_argument(it, Argument::Number, "for"))?;
            Ok(Type::Number)
        }
        _ => executor.check_arguments(opening, Command::of(opening)).map(|()| Type::Unknown),
    }
}

/// Whether a `let` leaves its name of the type that it has. What a text says counts towards its type.
pub fn keeps_type(executor: &Executor, binding: &Phrase) -> bool {
    let present = executor.state.names.type_of(&binding.parts[0].text.node);
    matches!(present, Some(Type::Number | Type::Squares | Type::Truth | Type::Moves))
        && executor.type_ahead(binding.argument()).ok() == present
}

/// A value that a block may change could be of another type at a later turn.
pub fn forget_changing_types(executor: &mut Executor, statement: &Statement) {
    let (mut bindings, mut hiding) = (Vec::new(), Vec::new());
    let has_call = statement.any(&mut |inner| {
        match inner.phrase() {
            Some(phrase) if phrase.rule == Rule::let_command => bindings.push(phrase),
            Some(phrase) => hiding.extend(phrase.defined_name().into_iter().chain(phrase.locals())),
            None => {}
        }
        matches!(inner, Statement::Expression(expr) if executor.call_in(expr).is_some())
    });
    if has_call {
        return executor.state.names.forget_all_types();
    }
    loop {
        let (kept, changing): (Vec<&Phrase>, Vec<_>) = bindings.iter().partition(|binding| {
            keeps_type(executor, binding)
                && !executor.uses_name(binding, |word| hiding.iter().any(|it| it.node == word))
        });
        if changing.is_empty() {
            return;
        }
        for name in changing.iter().filter_map(|binding| binding.defined_name()) {
            executor.state.names.forget_type(&name.node);
            hiding.push(name);
        }
        bindings = kept;
    }
}
