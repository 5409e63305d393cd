//! Setting a tag to the value of an expression.

use std::borrow::Cow;
use std::sync::Arc;

use crate::chess::{ClockEval, Game, GameResult, Notes, RecordedResult, Tags};
use crate::error::Result;
use crate::pgn::check_tag_name;
use crate::query::{GameMeta, Query, Value};
use crate::syntax::ast::ExprKind;
use crate::syntax::standard_value;

#[derive(Clone)]
pub struct TagSetting {
    pub(super) name: String,
    pub(super) value: Arc<Query<Value>>,
    /// Only a written `""` or `none` does.
    removes: bool,
}

impl TagSetting {
    pub fn new(name: &str, written: &ExprKind, value: Query<Value>) -> Result<Self> {
        check_tag_name(name)?;
        let removes = matches!(written, ExprKind::Number(None))
            || matches!(written, ExprKind::Text(text) if text.is_empty());
        Ok(Self { name: name.into(), value: Arc::new(value), removes })
    }

    /// A value that turns out empty leaves the tag as it was.
    pub(super) fn apply(&self, game: &mut Cow<Game>, value: &Value) {
        let text = text_of(value);
        if self.removes || !text.is_empty() {
            game.to_mut().set_tag(&self.name, standard_value(&self.name, &text), &mut Vec::new());
        }
    }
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

    fn number(&self) -> Option<usize> {
        self.meta.number()
    }

    fn is_cut(&self) -> bool {
        self.meta.is_cut()
    }

    fn clock_eval(&self) -> Option<&[ClockEval]> {
        self.meta.clock_eval()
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
