//! Names that are written in the language itself, each with its test.

use std::sync::LazyLock;

use super::Names;
use super::names::Definition;
use crate::source::Source;
use crate::syntax::ast::Statement;
use crate::syntax::{Statements, lexemes};

/// Read only when a name is found nowhere else, so that it costs nothing at start-up.
pub static PRELUDE: LazyLock<Prelude> = LazyLock::new(Prelude::read);

pub struct Prelude {
    pub names: Names,
    pub everyday: Vec<PreludeName>,
    pub patterns: Vec<PreludeName>,
}

/// One for users. The others begin with `_`, and only help to define these.
pub struct PreludeName {
    pub name: String,
    /// The lines of the test that is named after it.
    pub test: Vec<&'static str>,
}

impl Prelude {
    pub fn all(&self) -> impl Iterator<Item = &PreludeName> {
        self.everyday.iter().chain(&self.patterns)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.all().map(PreludeName::word)
    }

    /// Whether a text, such as a definition, names one of the helpers.
    pub fn has_helper_in(&self, text: &str) -> bool {
        let mut words = lexemes(text).into_iter().map(|lexeme| &text[lexeme.span.range()]);
        words.any(|word| word.starts_with('_') && self.names.contains(word))
    }

    fn read() -> Self {
        let mut names = Names::default();
        let everyday = define(include_str!("everyday.tura"), &mut names);
        let patterns = define(include_str!("patterns.tura"), &mut names);
        Self { names, everyday, patterns }
    }
}

impl PreludeName {
    pub fn word(&self) -> &str {
        &self.name
    }
}

/// Gives the names that have a test.
fn define(text: &'static str, names: &mut Names) -> Vec<PreludeName> {
    let (source, mut statements) = (Source::new("prelude", text), Statements::new(text));
    let mut tested = Vec::new();
    while let Some(statement) = statements.next(|_| false) {
        let Statement::Command(phrase) = statement.expect("the prelude parses").node else {
            unreachable!("the prelude holds only definitions and tests");
        };
        if let Some(name) = phrase.defined_name() {
            names.define(&name.node, Definition::of(&phrase, &source, &Names::default()));
        } else if let [first, .., last] = &phrase.blocks[0][..] {
            let test = text[first.span.to(last.span).range()].lines().map(str::trim).collect();
            tested.push(PreludeName { name: phrase.parts[0].text.node.clone(), test });
        }
    }
    tested
}
