//! What `let` and `def` have named, and what else an expression may consult.

use std::mem::replace;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Value;
use super::value::types::{TagKind, Type};
use crate::chess::{Game, Letters, Notation, Position, Tags};
use crate::engine::Engine;
use crate::interrupt::Interrupt;
use crate::lookup::{Book, Tablebase};
use crate::source::{Place, Source};
use crate::syntax::ast::{Expr, Name, Phrase};
use crate::syntax::text_literal;
use crate::trust::Trust;

/// A stack, in which a later name hides an earlier one. A block's names are cut off at its end.
#[derive(Clone, Default)]
pub struct Names {
    entries: Vec<Entry>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// For each procedure that is running, the entries between its `def` and its call.
    out_of_sight: Vec<Range<usize>>,
    /// Entries as they were before `let` changed them, with their indices.
    changed: Vec<(usize, Entry)>,
    /// How many checkpoints there have been.
    epoch: u64,
    /// While statements are checked ahead, the values among so many first entries are of any type.
    untyped: usize,
}

static ANY_VALUE: Meaning = Meaning::Value(Type::Unknown, Value::Number(None));

#[derive(Clone)]
struct Entry {
    name: String,
    meaning: Meaning,
    /// That in which it was made or last changed. Only its first change in an epoch need be kept.
    epoch: u64,
}

#[derive(Clone)]
pub enum Meaning {
    Value(Type, Value),
    Definition(Arc<Definition>),
    Procedure(Arc<Procedure>),
}

/// A named expression.
pub struct Definition {
    pub parameters: Vec<Name>,
    pub body: Expr,
    pub source: Arc<Source>,
    /// Those of the user's names that it uses, as they were at the `def`.
    pub(super) names: Names,
    is_untyped: bool,
    comment: Option<String>,
}

/// Named statements.
pub struct Procedure {
    pub def: Phrase,
    pub place: Place,
    /// The script that its paths are relative to.
    pub file: Option<Arc<Path>>,
    /// Those that its moves are written in.
    pub letters: Letters,
}

pub struct NamesCheckpoint {
    entries: usize,
    changed: usize,
    untyped: usize,
}

impl Names {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.untyped = self.untyped.min(len);
        for entry in self.entries.drain(len..) {
            self.by_name.entry(entry.name).or_default().pop();
        }
    }

    pub fn checkpoint(&mut self) -> NamesCheckpoint {
        self.epoch += 1;
        NamesCheckpoint { entries: self.len(), changed: self.changed.len(), untyped: self.untyped }
    }

    pub fn roll_back(&mut self, checkpoint: NamesCheckpoint) {
        self.truncate(checkpoint.entries);
        self.untyped = checkpoint.untyped;
        for (index, earlier) in self.changed.drain(checkpoint.changed..).rev() {
            if let Some(entry) = self.entries.get_mut(index) {
                *entry = earlier;
            }
        }
    }

    /// Gives up every checkpoint.
    pub fn commit(&mut self) {
        self.changed.clear();
    }

    pub fn contains(&self, name: &str) -> bool {
        self.index_of(name).is_some()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        let is_in_sight = |index: &&usize| !self.out_of_sight.iter().any(|it| it.contains(index));
        self.by_name.get(name)?.iter().rfind(is_in_sight).copied()
    }

    pub(super) fn find(&self, name: &str) -> Option<&Meaning> {
        let index = self.index_of(name)?;
        Some(match &self.entries[index].meaning {
            Meaning::Value(..) if index < self.untyped => &ANY_VALUE,
            meaning => meaning,
        })
    }

    pub fn procedure(&self, name: &str) -> Option<&Arc<Procedure>> {
        if let Meaning::Procedure(procedure) = self.find(name)? { Some(procedure) } else { None }
    }

    /// That of a value.
    pub fn type_of(&self, name: &str) -> Option<Type> {
        if let Meaning::Value(type_of, _) = self.find(name)? { Some(*type_of) } else { None }
    }

    /// Whether it is a value of no known type, or a `def` that uses one.
    pub fn is_untyped(&self, name: &str) -> bool {
        match self.find(name) {
            Some(Meaning::Value(type_of, _)) => *type_of == Type::Unknown,
            Some(Meaning::Definition(definition)) => definition.is_untyped,
            _ => false,
        }
    }

    pub fn has_procedures(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.meaning, Meaning::Procedure(_)))
    }

    /// Changes the value of that name, or else makes one.
    pub fn set(&mut self, name: &str, type_of: Type, value: Value) {
        match self.variable(name) {
            Some(index) if index >= self.untyped => {
                self.change(index, Meaning::Value(type_of, value))
            }
            _ => self.add(name, type_of, value),
        }
    }

    /// Makes a value, which hides any other of its name.
    pub fn add(&mut self, name: &str, type_of: Type, value: Value) {
        self.push(name, Meaning::Value(type_of, value));
    }

    /// It must have been checked.
    pub fn define(&mut self, name: &str, definition: Definition) {
        self.push(name, Meaning::Definition(Arc::new(definition)));
    }

    pub fn define_procedure(&mut self, name: &str, procedure: Procedure) {
        self.push(name, Meaning::Procedure(Arc::new(procedure)));
    }

    /// For checking statements ahead of their run, where a value may yet become any other. Gives whether
    /// there is such a value.
    pub fn forget_type(&mut self, name: &str) -> bool {
        self.variable(name).map(|index| self.change(index, ANY_VALUE.clone())).is_some()
    }

    pub fn forget_all_types(&mut self) {
        self.untyped = self.len();
    }

    /// Until [`Self::leave_procedure`], only the names from before its `def` are in sight, and new ones.
    pub fn enter_procedure(&mut self, name: &str) {
        self.out_of_sight.push(self.index_of(name).unwrap_or(0)..self.len());
    }

    pub fn leave_procedure(&mut self) {
        if let Some(hidden) = self.out_of_sight.pop() {
            self.truncate(hidden.end);
        }
    }

    fn variable(&self, name: &str) -> Option<usize> {
        self.index_of(name).filter(|&at| matches!(self.entries[at].meaning, Meaning::Value(..)))
    }

    fn change(&mut self, index: usize, meaning: Meaning) {
        let entry = &mut self.entries[index];
        let meaning = replace(&mut entry.meaning, meaning);
        let epoch = replace(&mut entry.epoch, self.epoch);
        if epoch != self.epoch {
            self.changed.push((index, Entry { name: entry.name.clone(), meaning, epoch }));
        }
    }

    fn push(&mut self, name: &str, meaning: Meaning) {
        self.by_name.entry(name.into()).or_default().push(self.entries.len());
        self.entries.push(Entry { name: name.into(), meaning, epoch: self.epoch });
    }

    pub fn signature(&self, name: &str) -> Option<String> {
        Some(match self.find(name)? {
            Meaning::Value(..) => name.into(),
            Meaning::Definition(definition) => signature(name, definition.parameters.iter()),
            Meaning::Procedure(procedure) => signature(name, procedure.def.parameters()),
        })
    }

    /// The statement that would give a name its present meaning.
    pub fn describe(&self, name: &str) -> Option<String> {
        Some(self.find(name)?.statement(name))
    }

    /// Statements that would make them all again. They change the board and the notation.
    pub fn statements(&self) -> Vec<String> {
        let mut statements = Vec::new();
        for (index, Entry { name, meaning, .. }) in self.entries.iter().enumerate() {
            // A `def` has the values from its own time.
            let captured = match meaning {
                Meaning::Definition(definition) => &definition.names.entries[..],
                _ => &[],
            };
            let then = || captured.iter().filter(|it| matches!(it.meaning, Meaning::Value(..)));
            let now = then()
                .filter_map(|then| self.entries[..index].iter().rfind(|it| it.name == then.name));
            statements.extend(then().map(|it| it.meaning.program(&it.name)));
            statements.push(meaning.program(name));
            statements
                .extend(now.filter(|it| it.name != *name).map(|it| it.meaning.program(&it.name)));
        }
        statements
    }

    /// What stands above its `def`.
    pub fn comment(&self, name: &str) -> Option<&str> {
        self.find(name)?.comment()
    }
}

impl Meaning {
    fn statement(&self, name: &str) -> String {
        match self {
            Self::Value(kind, Value::Text(text)) if *kind != Type::Tag(TagKind::Period) => {
                format!("let {name} = {}", text_literal(text))
            }
            Self::Value(_, Value::Fraction(number)) if number.is_shown_rounded() => {
                format!("let {name} = {} / {}", number.numerator(), number.denominator())
            }
            Self::Value(_, value) => format!("let {name} = {value}"),
            Self::Definition(definition) => {
                let body = definition.source.slice(definition.body.span);
                format!("def {} = {body}", signature(name, definition.parameters.iter()))
            }
            Self::Procedure(procedure) => procedure.place.text().into(),
        }
    }

    /// The statement, with all that it needs to mean the same anywhere.
    fn program(&self, name: &str) -> String {
        let comment = self.comment().into_iter().flat_map(str::lines);
        let statement =
            comment.map(|line| format!("# {line}\n")).collect::<String>() + &self.statement(name);
        match self {
            Self::Value(_, Value::Moves(moves)) => {
                let test = |mv| format!(" or uci == \"{mv}\"");
                let tests: String = moves.uci().into_iter().map(test).collect();
                format!(
                    "{}\nlet {name} = which move: false{tests}",
                    Game::new(moves.position, Tags::default()).pgn_statement(Letters::English)
                )
            }
            Self::Procedure(procedure) => {
                format!("notation {}\n{statement}", procedure.letters.code())
            }
            _ => statement,
        }
    }

    fn comment(&self) -> Option<&str> {
        match self {
            Self::Value(..) => None,
            Self::Definition(definition) => definition.comment.as_deref(),
            Self::Procedure(procedure) => Some(&procedure.def.comment()?.node),
        }
    }
}

impl Definition {
    /// That of a `def`, among these names.
    pub fn of(def: &Phrase, source: &Arc<Source>, in_sight: &Names) -> Self {
        let (body, mut names) = (def.argument(), Names::default());
        let parameters = &mut def.parameters().map(|name| name.node.as_str()).collect();
        body.node.free_words(parameters, &mut |word| {
            if let Some(meaning) = in_sight.find(word).filter(|_| !names.contains(word)) {
                names.push(word, meaning.clone());
            }
        });
        let is_untyped = names.iter().any(|name| names.is_untyped(name));
        Self {
            parameters: def.parameters().cloned().collect(),
            body: body.clone(),
            source: Arc::clone(source),
            is_untyped,
            names,
            comment: def.comment().map(|comment| comment.node.clone()),
        }
    }
}

fn signature<'p>(name: &str, parameters: impl Iterator<Item = &'p Name>) -> String {
    let parameters: Vec<&str> = parameters.map(|name| name.node.as_str()).collect();
    if parameters.is_empty() { name.into() } else { format!("{name}({})", parameters.join(", ")) }
}

/// What an expression may consult, beside the game that it is asked of.
#[derive(Clone, Copy)]
pub struct Environment<'e> {
    pub names: &'e Names,
    /// The position on the session's board.
    pub board: Position,
    /// That in which moves print, which says which of them is first.
    pub notation: Notation,
    /// For `pick`.
    pub seed: i64,
    pub book: Option<&'e Arc<Book>>,
    pub engine: Option<&'e Engine>,
    pub tablebase: Option<&'e Arc<Tablebase>>,
    pub trust: Trust,
    /// Whether an expression is only checked, and will be again when there is a use for it.
    pub is_ahead: bool,
    /// What stops the checking.
    pub interrupt: Option<&'e Interrupt>,
}

impl<'e> Environment<'e> {
    /// With the start on the board, and nothing to consult.
    pub fn of_names(names: &'e Names) -> Self {
        Self {
            names,
            board: Position::START,
            notation: Notation::SAN,
            seed: 0,
            book: None,
            engine: None,
            tablebase: None,
            trust: Trust::Full,
            is_ahead: false,
            interrupt: None,
        }
    }

    /// For finding the faults that do not depend on what will be open.
    #[must_use]
    pub fn ahead(self) -> Self {
        let Self { names, trust, interrupt, .. } = self;
        Self { trust, interrupt, is_ahead: true, ..Self::of_names(names) }
    }
}
