//! Names for what players look for, written in the language in `prelude.tura`.

use std::sync::LazyLock;

use super::Names;
use super::names::Definition;
use crate::source::Source;
use crate::syntax::ast::Statement;
use crate::syntax::{Statements, lexemes};

const TEXT: &str = include_str!("prelude.tura");

/// Read only when a name is found nowhere else, so that it costs nothing at start-up.
pub static PRELUDE: LazyLock<Prelude> = LazyLock::new(Prelude::read);

pub struct Prelude {
    pub names: Names,
    /// Those for users. A name that begins with `_` only helps to define others.
    pub patterns: Vec<PreludePattern>,
    pub values: Vec<PreludeValue>,
}

/// As a [`PreludePattern`], for a name that is no pattern.
pub struct PreludeValue {
    pub name: String,
    pub summary: &'static str,
    /// A program, and what it prints in a new session.
    pub example: (&'static str, &'static str),
}

/// What the three lines of comment above a definition say.
pub struct PreludePattern {
    pub name: String,
    pub summary: &'static str,
    /// A program that reaches a position where the name holds.
    pub holds: &'static str,
    /// And one where it does not.
    pub fails: &'static str,
}

impl Prelude {
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.value_words().chain(self.pattern_words())
    }

    pub fn value_words(&self) -> impl Iterator<Item = &str> {
        self.values.iter().map(|value| value.name.as_str())
    }

    pub fn pattern_words(&self) -> impl Iterator<Item = &str> {
        self.patterns.iter().map(|pattern| pattern.name.as_str())
    }

    /// Whether a text, such as a definition, names one of the helpers.
    pub fn has_helper_in(&self, text: &str) -> bool {
        let mut words = lexemes(text).into_iter().map(|lexeme| &text[lexeme.span.range()]);
        words.any(|word| is_helper(word) && self.names.contains(word))
    }

    fn read() -> Self {
        let source = Source::new("prelude", TEXT);
        let mut prelude =
            Self { names: Names::default(), patterns: Vec::new(), values: Vec::new() };
        let mut statements = Statements::new(TEXT);
        while let Some(statement) = statements.next(|_| false) {
            let statement = statement.expect("the prelude parses");
            let Statement::Command(def) = statement.node else {
                unreachable!("the prelude holds only definitions");
            };
            let name = def.defined_name().expect("the prelude holds only definitions").clone();
            prelude.names.define(&name.node, Definition::of(&def, &source, &Names::default()));
            let note = |label| {
                let above = TEXT[..statement.span.start].lines().rev().take(3);
                above.filter_map(|line| line.strip_prefix(label)).last()
            };
            let (name, summary) = (name.node, note("# ").unwrap_or_default());
            if let Some(example) = note("# example: ").zip(note("# prints: ")) {
                prelude.values.push(PreludeValue { name, summary, example });
            } else if !is_helper(&name) {
                let [holds, fails] =
                    ["# holds: ", "# fails: "].map(|it| note(it).unwrap_or_default());
                prelude.patterns.push(PreludePattern { name, summary, holds, fails });
            }
        }
        prelude
    }
}

fn is_helper(name: &str) -> bool {
    name.starts_with('_')
}
