//! Expressions that are asked at the session's board. What changes from one turn of a loop to the next
//! is put in at each asking, so that they are checked only once.

use super::check::Checker;
use super::check::binders::{self, Small};
use super::check::checked::Checked;
use super::names::Meaning;
use super::run::code::{Code, Eval};
use super::run::scratch::{Large, Slot};
use super::{Environment, Names, Query, Scratch, Sourced, TagKind, Type, Value, ValueType};
use crate::error::{Error, ErrorKind, Result};
use crate::interrupt::Interrupt;

pub struct BoardQuery {
    pub query: Query<Value>,
    inputs: Inputs,
}

#[derive(Default)]
pub(super) struct Inputs {
    values: Vec<(String, Type, Slot)>,
    /// What a text says decides how it compares, so it is checked in, and holds only while it stays.
    texts: Vec<(String, Type, Value)>,
    seed: Option<Slot>,
    match_count: Option<Slot>,
    /// Whether the position on the board is checked in.
    pub has_board: bool,
}

impl BoardQuery {
    /// `context` is whatever wants a `T`, for the message if the expression is of another type.
    pub fn typed<T: ValueType>(
        written: &Sourced,
        environment: Environment,
        context: &str,
    ) -> Result<Self> {
        Self::build(written, environment, |checked| {
            Ok(T::wrap(checked.into_typed(context)?).into_value())
        })
    }

    pub fn any(written: &Sourced, environment: Environment) -> Result<Self> {
        Self::build(written, environment, |checked| Ok(checked.code.into_value()))
    }

    fn build(
        written: &Sourced,
        environment: Environment,
        convert: impl FnOnce(Checked) -> Result<Eval<Value>>,
    ) -> Result<Self> {
        let mut checker = Checker::new(environment);
        checker.inputs = Some(Inputs::default());
        let checked = checker.whole(written, environment.names)?;
        let query = Query::of(checked, checker.slots, convert)?;
        Ok(Self { query, inputs: checker.inputs.unwrap_or_default() })
    }

    /// Whether checking it again would give the same.
    pub fn is_current(&self, names: &Names) -> bool {
        let Inputs { values, texts, has_board, .. } = &self.inputs;
        let has_type = |(name, type_of, _): &(String, Type, Slot)| matches!(names.find(name), Some(Meaning::Value(now, _)) if now == type_of);
        let has_text = |(name, type_of, text): &(String, Type, Value)| matches!(names.find(name), Some(Meaning::Value(kind, now)) if (kind, now) == (type_of, text));
        !has_board && values.iter().all(has_type) && texts.iter().all(has_text)
    }

    pub fn is_random(&self) -> bool {
        self.inputs.seed.is_some()
    }

    pub fn counts_matches(&self) -> bool {
        self.inputs.match_count.is_some()
    }

    /// The memory for asking it once, with its inputs in place. It must be current.
    pub fn scratch(
        &self,
        names: &Names,
        seed: i64,
        matches: usize,
        interrupt: &Interrupt,
    ) -> Scratch {
        let scratch = self.query.scratch(interrupt);
        for (name, type_of, slot) in &self.inputs.values {
            let Some(Meaning::Value(_, value)) = names.find(name) else { continue };
            match (type_of, value) {
                (Type::Number, Value::Number(number)) => scratch.set(*slot, *number),
                (_, Value::Squares(squares)) => scratch.set(*slot, squares.0.pack()),
                (_, Value::Truth(truth)) => scratch.set(*slot, truth.pack()),
                _ => scratch.set_large(*slot, Large::Value(value.clone())),
            }
        }
        self.inputs.seed.inspect(|&slot| scratch.set(slot, Some(seed)));
        self.inputs.match_count.inspect(|&slot| scratch.set(slot, matches.try_into().ok()));
        scratch
    }
}

impl Checker {
    /// Code that reads one of the session's values. `None` if the value is to be checked in.
    pub(super) fn named_input(&mut self, name: &str, type_of: Type, value: &Value) -> Option<Code> {
        let inputs = self.inputs.as_mut()?;
        if matches!(type_of, Type::Text | Type::Position(_) | Type::Tag(TagKind::Period)) {
            if inputs.texts.iter().all(|(known, ..)| known != name) {
                inputs.texts.push((name.into(), type_of, value.clone()));
            }
            return None;
        }
        let slot = self.slot();
        self.inputs.as_mut()?.values.push((name.into(), type_of, slot));
        Some(self.input(slot, type_of))
    }

    pub(super) fn seed(&mut self) -> Code {
        let slot = self.slot();
        match self.inputs.as_mut().map(|inputs| *inputs.seed.get_or_insert(slot)) {
            Some(slot) => self.input(slot, Type::Number),
            None => binders::constant(&Value::Number(Some(self.seed)), Type::Number),
        }
    }

    pub(super) fn match_count(&mut self) -> Result<Code> {
        let slot = self.slot();
        match self.inputs.as_mut().map(|inputs| *inputs.match_count.get_or_insert(slot)) {
            Some(slot) => Ok(self.input(slot, Type::Number)),
            None if self.is_ahead => Ok(self.input(slot, Type::Number)),
            None => Err(Error::new(
                ErrorKind::Type,
                "`count(matches)` cannot be asked inside a search",
            )
            .with_help(
                "name it first, as in `let found = count(matches)`; a group's size is `count`",
            )),
        }
    }

    fn input(&mut self, slot: Slot, type_of: Type) -> Code {
        self.uses.read_variable();
        binders::reading(slot, type_of)
    }
}
