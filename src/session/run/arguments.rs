//! Evaluating the arguments of statements where the board stands.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Executor, Purpose};
use crate::error::{Error, ErrorKind, Result};
use crate::host;
use crate::interrupt::Interrupted;
use crate::io;
use crate::query::{
    BoardQuery, Builtin, Environment, Number, Sourced, Type, Value, ValueType, suggest_quotes,
};
use crate::session::commands::latest_search;
use crate::source::{Source, Span};
use crate::syntax::RAW_TEXT_HINT;
use crate::syntax::ast::{Expr, ExprKind};
use crate::trust::Trust;
use crate::words::quoted;

/// Those of the running block, by their source's address and their place in it. The source is held, so
/// that no other gets that address.
pub type CheckedQueries = FxHashMap<(usize, Span), (Arc<Source>, Rc<BoardQuery>)>;

impl Executor<'_> {
    pub fn sourced(&self, expr: &Expr) -> Sourced {
        Sourced { expr: expr.clone(), source: Arc::clone(&self.script.source) }
    }

    /// Whether an argument is a word of the command's own, which a user's name would hide.
    pub fn is_own_word(&self, argument: &Expr, word: &str) -> bool {
        argument.node.word() == Some(word) && !self.state.names.contains(word)
    }

    /// In a block, an expression is checked when it is first reached, and then kept.
    fn checked(
        &mut self,
        expr: &Expr,
        check: impl FnOnce(&Sourced, Environment) -> Result<BoardQuery>,
    ) -> Result<Rc<BoardQuery>> {
        let source = &self.script.source;
        let key = (Arc::as_ptr(source).addr(), expr.span);
        if let Some((_, query)) = self.queries.get(&key)
            && query.is_current(&self.state.names)
        {
            return Ok(Rc::clone(query));
        }
        let query = Rc::new(check(&self.sourced(expr), self.environment())?);
        if self.depth.blocks > 0 {
            self.queries.insert(key, (Arc::clone(source), Rc::clone(&query)));
        }
        Ok(query)
    }

    fn ask(&mut self, asked: &BoardQuery) -> Result<Value> {
        let is_slow = asked.query.uses().engine || asked.counts_matches();
        if is_slow && self.purpose == Purpose::Preview {
            return Err(Interrupted::Raised.into());
        }
        let matches = if asked.counts_matches() { latest_search(self)?.matches.len() } else { 0 };
        let seed = if asked.is_random() { self.state.settings.draw() } else { 0 };
        let scratch = asked.scratch(&self.state.names, seed, matches, self.interrupt);
        let (value, warnings) = self.state.editor.ask(&asked.query, self.side, scratch)?;
        warnings.into_iter().try_for_each(|warning| self.warn(warning))?;
        if let Value::Text(text) = &value {
            self.step(text.len())?;
        }
        Ok(value)
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        Ok(self.value_with_type(expr)?.1)
    }

    pub fn value_with_type(&mut self, expr: &Expr) -> Result<(Type, Value)> {
        let asked = self.checked(expr, BoardQuery::any)?;
        Ok((asked.query.type_of(), self.ask(&asked)?))
    }

    /// `context` is the command, for the message if the type is wrong.
    pub fn typed<T: ValueType>(&mut self, expr: &Expr, context: &str) -> Result<T> {
        let advise =
            |error| if T::TYPE == Type::Text { suggest_quotes(error, expr) } else { error };
        let asked = self.checked(expr, |written, environment| {
            BoardQuery::typed::<T>(written, environment, context).map_err(advise)
        })?;
        Ok(T::from_value(&self.ask(&asked)?))
    }

    pub fn optional<T: ValueType>(
        &mut self,
        expr: Option<&Expr>,
        context: &str,
    ) -> Result<Option<T>> {
        expr.map(|expr| self.typed(expr, context)).transpose()
    }

    pub fn number(&mut self, expr: &Expr, context: &str) -> Result<i64> {
        let missing =
            || Error::value(format!("`{context}` needs a number, not none")).at(expr.span);
        self.typed::<Number>(expr, context)?.ok_or_else(missing)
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

    /// The word that an argument is, unless that names a value.
    pub fn plain_word<'w>(&self, expr: &'w Expr) -> Option<&'w str> {
        expr.node
            .word()
            .filter(|word| !self.state.names.contains(word) && Builtin::named(word).is_none())
    }

    /// Or a folder. A sandbox is told of none.
    pub fn is_file(&self, name: &str) -> bool {
        self.state.settings.trust == Trust::Full && host::exists(&self.script.locate(name))
    }

    /// Such a word is a file's name if there is that file. Otherwise it may be a name that is yet to be given.
    pub fn plain_file<'w>(&self, expr: &'w Expr) -> Result<Option<&'w str>> {
        let Some(word) = self.plain_word(expr) else { return Ok(None) };
        if self.is_file(word) {
            return Ok(Some(word));
        }
        let message = format!("unknown name {}, and there is no such file", quoted(word));
        let help = format!("give the file's ending too, or pass it as `--path {word}=…`");
        Err(Error::new(ErrorKind::Name, message).at(expr.span).with_help(help))
    }

    pub fn path(&mut self, expr: &Expr, context: &str) -> Result<PathBuf> {
        let name = match self.plain_file(expr)? {
            Some(name) => name.into(),
            None => self.typed::<String>(expr, context)?,
        };
        if name.contains('\n') {
            let error = Error::value(format!("the path {} has a line break in it", quoted(&name)));
            return Err(error.at(expr.span).with_help(RAW_TEXT_HINT));
        }
        let path = self.script.locate(&name);
        self.has_escaped_path |= self.script.source.slice(expr.span).starts_with(r#""\\"#);
        // What a block computes may be another path at each turn.
        if self.depth.blocks == 0 || matches!(expr.node, ExprKind::Text(_)) {
            let written = self.place(expr.span);
            self.state.transcript.record_path(written, path.clone());
        }
        Ok(path)
    }

    pub fn paths(&mut self, paths: &[Expr], context: &str) -> Result<Vec<PathBuf>> {
        let mut all = Vec::new();
        for written in paths {
            let path = self.path(written, context)?;
            all.extend(io::expand(&[path]).map_err(|error| error.at(written.span))?);
        }
        Ok(all)
    }
}
