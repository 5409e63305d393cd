//! Setting a tag to the value of an expression.

use std::borrow::Cow;

use crate::chess::{ClockEval, Date, Game, GameResult, Notes, RecordedResult, Tags};
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Environment, GameMeta, Query, Reads, Sourced, Type, Value};
use crate::syntax::standard_value;

pub struct TagSetting {
    pub name: String,
    pub value: Sourced,
}

impl TagSetting {
    pub(super) fn query(&self, environment: Environment) -> Result<Query<Value>> {
        let Self { name, value } = self;
        if Tags::OF_START.iter().any(|other| other.eq_ignore_ascii_case(name)) {
            return Err(Error::value(format!(
                "the {name} tag follows from the game's first position"
            )));
        }
        let written = value.text();
        let query = Query::any(value, environment).map_err(|error| {
            let is_unknown = |word| error.kind() == ErrorKind::Name && !Tags::USUAL.contains(&word);
            if value.expr.node.word().is_some_and(is_unknown) {
                error.with_better_help(Self::quoting(name, written))
            } else {
                error
            }
        })?;
        let is_meant_as_text = match query.type_of() {
            Type::Number => {
                GameResult::from_text(written).is_some() || Date::looks_like_one(written)
            }
            Type::Squares => query.uses().reads == Reads::Nothing,
            _ => false,
        };
        if is_meant_as_text {
            let message = format!("without quotes, `{written}` is {}", query.type_of().name());
            return Err(Error::value(message)
                .placed(&value.place())
                .with_help(Self::quoting(name, written)));
        }
        Ok(query)
    }

    /// The way out, for a value that was meant as it stands.
    pub fn quoting(name: &str, text: &str) -> String {
        format!("text goes in quotes, which the shell must not take: --set '{name}=\"{text}\"'")
    }
}

/// Empty text and `none` remove the tag.
pub fn set_tag(game: &mut Game, name: &str, value: &Value) {
    game.set_tag(name, standard_value(name, &text_of(value)), &mut Vec::new());
}

pub fn text_of(value: &Value) -> String {
    if *value == Value::Number(None) { String::new() } else { value.to_string() }
}

/// A game with other tags.
pub struct Retagged<'r> {
    pub meta: &'r dyn GameMeta,
    pub tags: &'r Tags,
}

impl GameMeta for Retagged<'_> {
    fn tag(&self, name: &str) -> Option<Cow<'_, str>> {
        self.tags.get(name).map(Cow::Borrowed)
    }

    fn result(&self) -> RecordedResult<'_> {
        self.tags.result()
    }

    fn outcome(&self) -> GameResult {
        self.result().known().unwrap_or_else(|| self.meta.outcome())
    }

    fn clock_eval(&self, ply: usize) -> ClockEval {
        self.meta.clock_eval(ply)
    }

    fn notes(&self, ply: usize) -> Option<&Notes> {
        self.meta.notes(ply)
    }

    fn is_on_main_line(&self, ply: usize) -> bool {
        self.meta.is_on_main_line(ply)
    }

    fn pgn(&self) -> String {
        self.meta.pgn()
    }
}
