//! Finding what a name means among those in sight: a variable, a parameter, the user's, a built-in or
//! the prelude's.

use std::cell::Cell;
use std::sync::Arc;

use super::checked::{Checked, Compiled};
use super::{Checker, binders};
use crate::chess::Tags;
use crate::error::{Error, ErrorKind, Result};
use crate::query::builtins::Call;
use crate::query::names::{Definition, Meaning};
use crate::query::optimise::Reads;
use crate::query::prefilter::Shape;
use crate::query::run::code::Code;
use crate::query::run::scratch::Slot;
use crate::query::value::types::Type;
use crate::query::{Builtin, Names, PRELUDE};
use crate::source::{Place, Source, Span};
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::syntax::word_hint;
use crate::words::{counted, nearest, quoted};

impl Checker {
    pub(in crate::query) fn call(
        &mut self,
        name: &Name,
        arguments: &[Expr],
        scope: Scope,
    ) -> Result<Compiled> {
        let word = name.node.as_str();
        if let Some((locals, index)) = scope.local(word) {
            expect_arguments(word, word, 0, arguments)?;
            return self.local(locals, index);
        }
        let (names, (meaning, horizon)) = if let Some(found) = scope.names.find(word, scope.horizon)
        {
            (scope.names, found)
        } else if let Some(of_group) = self.of_group(name, arguments, scope)? {
            return Ok(of_group);
        } else if let Some(builtin) = Builtin::named(word) {
            return Call::check(self, builtin, name.span, arguments, scope);
        } else if let Some(found) = PRELUDE.names.find(word, PRELUDE.names.len()) {
            (&PRELUDE.names, found)
        } else {
            return Err(self.unknown(word, scope).at(name.span));
        };
        match meaning {
            Meaning::Value(type_of, value) => {
                expect_arguments(word, word, 0, arguments)?;
                self.uses.read(Reads::NamedValues);
                self.uses.any_number |= matches!(type_of, Type::Number | Type::Tag(_));
                Ok(Compiled::from(binders::constant(value, *type_of))
                    .shaped(Shape::of_value(value)))
            }
            Meaning::Definition(definition) => {
                expect_arguments(
                    word,
                    &definition.signature(word),
                    definition.parameters.len(),
                    arguments,
                )?;
                let home = Scope::up_to(&definition.source, names, horizon);
                self.expand(definition, home, arguments, scope).map(Checked::into_compiled)
            }
        }
    }

    fn local(&mut self, locals: &Locals, index: usize) -> Result<Compiled> {
        Ok(match locals {
            Locals::Variable(_, slot, type_of) => {
                self.uses.read_variable();
                self.uses.variables.push(*slot);
                self.uses.any_number |= matches!(type_of, Type::Number | Type::Tag(_));
                binders::reading(*slot, *type_of).into()
            }
            Locals::Arguments { arguments, used, caller, .. } => {
                used[index].set(true);
                let argument = self.expression(&arguments[index], *caller)?;
                Compiled { place: Some(argument.place.clone()), ..argument.into_compiled() }
            }
            Locals::Parameters(_) => {
                self.uses.read_variable();
                Code::Unknown.into()
            }
        })
    }

    fn expand(
        &mut self,
        definition: &Definition,
        home: Scope,
        arguments: &[Expr],
        caller: Scope,
    ) -> Result<Checked> {
        let used = &vec![Cell::new(false); arguments.len()];
        let locals =
            Locals::Arguments { parameters: &definition.parameters, arguments, used, caller };
        let body = home.with(locals, |scope| self.expression(&definition.body, scope))?;
        // An argument that is not used must still be sound, but counts for nothing else.
        let uses = self.uses.clone();
        let transforming = std::mem::take(&mut self.transforming);
        for (argument, _) in arguments.iter().zip(used).filter(|(_, used)| !used.get()) {
            self.expression(argument, caller)?;
        }
        self.uses = uses;
        self.transforming = transforming;
        Ok(body)
    }

    fn unknown(&self, word: &str, scope: Scope) -> Error {
        let recursion =
            (self.defining.as_deref() == Some(word)).then(|| "a `def` cannot use itself".into());
        let tag = || Tags::USUAL.contains(&word).then(|| format!("a tag is written `@{word}`"));
        let suggestion = || {
            let builtins = Builtin::all().map(|builtin| builtin.name);
            let known = scope.words().chain(builtins).chain(PRELUDE.words());
            Some(format!("did you mean `{}`?", nearest(word, known)?))
        };
        Error::new(ErrorKind::Name, format!("unknown name {}", quoted(word)))
            .with_any_help(recursion.or_else(tag).or_else(|| word_hint(word)).or_else(suggestion))
    }
}

fn expect_arguments(name: &str, signature: &str, wanted: usize, arguments: &[Expr]) -> Result<()> {
    if arguments.len() == wanted {
        return Ok(());
    }
    let message =
        format!("`{name}` takes {}, not {}", counted(wanted, "argument"), arguments.len());
    Err(Error::new(ErrorKind::Type, message).with_help(format!("write `{signature}`")))
}

/// The names in sight at one place in one source.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub source: &'a Arc<Source>,
    pub names: &'a Names,
    /// How many of the names are in sight.
    pub horizon: usize,
    frame: Option<&'a Frame<'a>>,
}

struct Frame<'a> {
    locals: Locals<'a>,
    outer: Option<&'a Frame<'a>>,
}

pub enum Locals<'a> {
    Variable(&'a Name, Slot, Type),
    /// An argument is checked, and later evaluated, wherever its parameter is used.
    Arguments {
        parameters: &'a [Name],
        arguments: &'a [Expr],
        used: &'a [Cell<bool>],
        caller: Scope<'a>,
    },
    /// The parameters of a `def` that is being checked before any call.
    Parameters(&'a [Name]),
}

impl Locals<'_> {
    fn names(&self) -> &[Name] {
        match self {
            Self::Variable(name, ..) => std::slice::from_ref(name),
            Self::Arguments { parameters, .. } | Self::Parameters(parameters) => parameters,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn new(source: &'a Arc<Source>, names: &'a Names) -> Self {
        Self::up_to(source, names, names.len())
    }

    pub fn up_to(source: &'a Arc<Source>, names: &'a Names, horizon: usize) -> Self {
        Self { source, names, horizon, frame: None }
    }

    pub fn with<T>(self, locals: Locals<'a>, inside: impl FnOnce(Scope) -> T) -> T {
        inside(Scope { frame: Some(&Frame { locals, outer: self.frame }), ..self })
    }

    pub fn place(self, span: Span) -> Place {
        Place { source: Arc::clone(self.source), span }
    }

    fn frames(self) -> impl Iterator<Item = &'a Locals<'a>> {
        std::iter::successors(self.frame, |frame| frame.outer).map(|frame| &frame.locals)
    }

    pub fn local(self, name: &str) -> Option<(&'a Locals<'a>, usize)> {
        let index_in = |locals: &Locals| locals.names().iter().position(|local| local.node == name);
        self.frames().find_map(|locals| Some((locals, index_in(locals)?)))
    }

    /// Whether a name here hides any built-in.
    pub fn defines(self, name: &str) -> bool {
        self.local(name).is_some() || self.names.find(name, self.horizon).is_some()
    }

    /// Those of the user, the innermost first.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        let locals = self.frames().flat_map(Locals::names).map(|local| local.node.as_str());
        locals.chain(self.names.iter())
    }
}

/// For an error in an expression that stands where text would: an unknown word may be that text.
pub fn suggest_quotes(error: Error, expr: &Expr) -> Error {
    match &expr.node {
        ExprKind::Call(name, arguments)
            if error.kind() == ErrorKind::Name
                && arguments.is_empty()
                && error.span() == Some(name.span)
                && !Tags::USUAL.contains(&name.node.as_str()) =>
        {
            error.with_better_help(format!("text goes in quotes: `\"{}\"`", name.node))
        }
        _ => error,
    }
}
