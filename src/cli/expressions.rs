//! Arguments that are written in the language.

use std::path::PathBuf;

use super::args::{OrderArgs, TagAssignment};
use super::{App, signals};
use crate::chess::{Date, Tags};
use crate::error::{Error, ErrorKind, Result};
use crate::ops::{Column, Request, TagSetting, sort_keys};
use crate::query::{Environment, Query, Reads, Sourced, Type, refuse_unquoted};
use crate::session::Script;
use crate::source::Place;
use crate::syntax::ast::Order;
use crate::syntax::{parse_month, word_hint};

impl App {
    /// Runs the `--run` scripts too, whose names the request may use.
    pub(super) fn request_where(
        &mut self,
        conditions: &[String],
        scripts: &[PathBuf],
    ) -> Result<Request> {
        if !scripts.is_empty() {
            signals::tidy_up_on_termination(signals::Prompt::Absent);
        }
        for path in scripts {
            let script = Script::read(path, &self.session.interrupt())?;
            self.session.execute(&script, &mut self.printer)?;
        }
        let condition = |text: &String| Ok(("--where", expression("--where", text)?));
        Ok(Request {
            conditions: conditions.iter().map(condition).collect::<Result<_>>()?,
            variations: self.session.state.settings.variations,
            ..Request::default()
        })
    }

    pub(super) fn checked<R, T>(
        &self,
        request: &R,
        check: impl FnOnce(&R, Environment) -> Result<T>,
    ) -> Result<T> {
        check(request, self.session.environment()).map_err(with_word_hint)
    }
}

impl OrderArgs {
    pub(super) fn applied_to(&self, request: Request) -> Result<Request> {
        if self.ascending && self.sort.len() > 1 {
            return Err(Error::value("`--ascending` does not say which `--sort` it is for")
                .with_help(
                    "write the word after each key that it is for: --sort '@Date ascending, ply'",
                ));
        }
        let mut sort = Vec::new();
        for text in &self.sort {
            sort.extend(sort_keys("--sort", text).map_err(|error| with_hints(error, text))?);
        }
        if self.ascending {
            sort.iter_mut().for_each(|(_, order)| *order = Order::Ascending);
        }
        let per = self.per.as_deref().map(|text| expression("--per", text)).transpose()?;
        Ok(Request { sort, limit: self.limit, per, ..request })
    }
}

pub fn expression(name: &str, text: &str) -> Result<Sourced> {
    Sourced::parse(name, text).map_err(|error| with_hints(error, text))
}

pub fn columns(name: &str, text: &str) -> Result<Vec<Column>> {
    Column::parse_list(name, text).map_err(|error| with_hints(error, text))
}

/// An argument of one word is often a move, which an expression reads as something else.
fn with_word_hint(error: Error) -> Error {
    let is_one_word = |place: &Place| !place.source.text().contains(' ');
    match error.place().filter(is_one_word).and_then(|place| word_hint(place.source.text())) {
        Some(hint) => error.with_better_help(hint),
        None => error,
    }
}

fn with_hints(error: Error, argument: &str) -> Error {
    let error = with_word_hint(error);
    let place = error.place();
    let stopped_at =
        if argument.starts_with("all ") { Some("all") } else { place.as_ref().map(Place::text) };
    match stopped_at {
        Some(word @ ("all" | "where" | "sort" | "ascending" | "limit" | "per")) => {
            error.with_better_help(format!("in the shell, this is the flag `--{word}`"))
        }
        _ => error,
    }
}

pub fn tag_setting(setting: &TagAssignment, environment: Environment) -> Result<TagSetting> {
    let TagAssignment { tag, expression: text } = setting;
    let advise = |error: Error| {
        error.with_better_help(format!(
            "text goes in quotes, which the shell must not take: --set '{tag}=\"{text}\"'"
        ))
    };
    let is_plain_text = !text.contains(['"', '@', '(']);
    let written = expression("--set", text)
        .map_err(|error| if is_plain_text { advise(error) } else { error })?;
    // A tag's name without its `@` has a better hint.
    let is_one_word = written.expr.node.word().is_some_and(|word| !Tags::USUAL.contains(&word));
    let value = Query::any(&written, environment).map_err(|error| {
        if is_one_word && error.kind() == ErrorKind::Name { advise(error) } else { error }
    })?;
    refuse_unquoted(tag, &written.expr, written.text())
        .map_err(|error| advise(error).within(&written.source))?;
    let is_month = Date::is_tag(tag) && !matches!(parse_month(text), Ok(None));
    if is_month || value.type_of() == Type::Squares && value.uses().reads == Reads::Nothing {
        let message = format!("without quotes, `{text}` is {}", value.type_of().name());
        return Err(advise(Error::value(message).placed(&written.place())));
    }
    TagSetting::new(tag, &written.expr.node, value)
}
