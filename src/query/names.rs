//! What `let` and `def` have named, and what else an expression may consult.

use std::collections::HashMap;
use std::sync::Arc;

use super::Value;
use super::value::types::{TagKind, Type};
use crate::chess::Position;
use crate::engine::Engine;
use crate::interrupt::Interrupt;
use crate::lookup::{Book, Tablebase};
use crate::source::Source;
use crate::syntax::ast::{Expr, Name, Phrase};
use crate::syntax::text_literal;
use crate::trust::Trust;

/// Only ever added to, or cut back. So a `def` keeps the meaning of its names by remembering how
/// many entries there were before it.
#[derive(Clone, Default)]
pub struct Names {
    entries: Vec<(String, Meaning)>,
    by_name: HashMap<String, Vec<usize>>,
}

#[derive(Clone)]
pub enum Meaning {
    Value(Type, Value),
    Definition(Definition),
}

#[derive(Clone)]
pub struct Definition {
    pub parameters: Vec<Name>,
    pub body: Expr,
    pub source: Arc<Source>,
}

impl Names {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn truncate(&mut self, len: usize) {
        for (name, _) in self.entries.drain(len..) {
            self.by_name.entry(name).or_default().pop();
        }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.find(name, self.len()).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|(name, _)| name.as_str())
    }

    /// The latest meaning among the first `horizon` entries, and that entry's own horizon.
    pub(super) fn find(&self, name: &str, horizon: usize) -> Option<(&Meaning, usize)> {
        let indices = self.by_name.get(name)?;
        let index = *indices[..indices.partition_point(|&index| index < horizon)].last()?;
        Some((&self.entries[index].1, index))
    }

    pub fn set(&mut self, name: &str, type_of: Type, value: Value) {
        self.push(name, Meaning::Value(type_of, value));
    }

    /// It must have been checked.
    pub fn define(&mut self, name: &str, definition: Definition) {
        self.push(name, Meaning::Definition(definition));
    }

    fn push(&mut self, name: &str, meaning: Meaning) {
        self.by_name.entry(name.into()).or_default().push(self.entries.len());
        self.entries.push((name.into(), meaning));
    }

    pub fn signature(&self, name: &str) -> Option<String> {
        Some(match self.find(name, self.len())?.0 {
            Meaning::Value(..) => name.into(),
            Meaning::Definition(definition) => definition.signature(name),
        })
    }

    /// The statement that would give a name its present meaning.
    pub fn describe(&self, name: &str) -> Option<String> {
        Some(match self.find(name, self.len())?.0 {
            Meaning::Value(kind, Value::Text(text)) if *kind != Type::Tag(TagKind::Period) => {
                format!("let {name} = {}", text_literal(text))
            }
            Meaning::Value(_, value) => format!("let {name} = {value}"),
            Meaning::Definition(definition) => {
                let body = definition.source.slice(definition.body.span);
                format!("def {} = {body}", definition.signature(name))
            }
        })
    }
}

impl Definition {
    /// That of a `def`.
    pub fn of(def: &Phrase, source: &Arc<Source>) -> Self {
        let parameters = def.parameters().cloned().collect();
        Self { parameters, body: def.argument().clone(), source: Arc::clone(source) }
    }

    pub fn signature(&self, name: &str) -> String {
        let parameters: Vec<&str> = self.parameters.iter().map(|name| name.node.as_str()).collect();
        if parameters.is_empty() {
            name.into()
        } else {
            format!("{name}({})", parameters.join(", "))
        }
    }
}

/// What an expression may consult, beside the game that it is asked of.
#[derive(Clone, Copy)]
pub struct Environment<'e> {
    pub names: &'e Names,
    /// The position on the session's board.
    pub board: Position,
    pub book: Option<&'e Arc<Book>>,
    pub engine: Option<&'e Engine>,
    pub tablebase: Option<&'e Arc<Tablebase>>,
    pub trust: Trust,
    /// What stops the checking.
    pub interrupt: Option<&'e Interrupt>,
}

impl<'e> Environment<'e> {
    /// With the start on the board, and nothing to consult.
    pub fn of_names(names: &'e Names) -> Self {
        Self {
            names,
            board: Position::START,
            book: None,
            engine: None,
            tablebase: None,
            trust: Trust::Full,
            interrupt: None,
        }
    }
}
