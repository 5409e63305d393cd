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
            Names::default().expect_arguments(word, 0, arguments)?;
            return self.local(locals, index);
        }
        let (names, meaning) = if let Some(found) = scope.names.find(word) {
            (scope.names, found)
        } else if let Some(of_group) = self.of_group(name, arguments, scope)? {
            return Ok(of_group);
        } else if let Some(builtin) = Builtin::named(word) {
            return Call::check(self, builtin, name.span, arguments, scope);
        } else if let Some(found) = PRELUDE.names.find(word) {
            (&PRELUDE.names, found)
        } else {
            return Err(self.unknown(word, scope).at(name.span));
        };
        match meaning {
            Meaning::Value(type_of, value) => {
                names.expect_arguments(word, 0, arguments)?;
                self.uses.any_number |= matches!(type_of, Type::Number | Type::Tag(_));
                if scope.is_of_session
                    && let Some(code) = self.named_input(word, *type_of, value)
                {
                    return Ok(code.into());
                }
                self.uses.read(Reads::NamedValues);
                Ok(Compiled::from(binders::constant(value, *type_of))
                    .shaped(Shape::of_value(value)))
            }
            Meaning::Definition(definition) => {
                names.expect_arguments(word, definition.parameters.len(), arguments)?;
                self.expand(definition, arguments, scope).map(Checked::into_compiled)
            }
            Meaning::Procedure(_) => {
                let message = format!("`{word}` names statements, so it has no value");
                Err(Error::new(ErrorKind::Type, message).at(name.span).with_help(
                    "call it as a statement of its own; it can leave a result in a name made before its `def`",
                ))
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
        arguments: &[Expr],
        caller: Scope,
    ) -> Result<Checked> {
        let used = &vec![Cell::new(false); arguments.len()];
        let locals =
            Locals::Arguments { parameters: &definition.parameters, arguments, used, caller };
        let home =
            Scope { is_of_session: false, ..Scope::new(&definition.source, &definition.names) };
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
        let is_like_users = nearest(word, scope.words()).is_some();
        let meant = || {
            Builtin::meant_by(word)
                .filter(|_| !is_like_users)
                .map(|it| format!("the word is `{}`", it.name))
        };
        let error = Error::new(ErrorKind::Name, format!("unknown name {}", quoted(word)));
        if let Some(help) = recursion.or_else(tag).or_else(|| word_hint(word)).or_else(meant) {
            return error.with_help(help);
        }
        let builtins = Builtin::all().map(|builtin| builtin.name);
        match nearest(word, scope.words().chain(builtins).chain(PRELUDE.words())) {
            Some(name) => error.with_guess(format!("did you mean `{name}`?")),
            None => error,
        }
    }
}

impl Names {
    pub fn expect_arguments(&self, name: &str, wanted: usize, arguments: &[Expr]) -> Result<()> {
        if arguments.len() == wanted {
            return Ok(());
        }
        let message =
            format!("`{name}` takes {}, not {}", counted(wanted, "argument"), arguments.len());
        let signature = self.signature(name).unwrap_or_else(|| name.into());
        Err(Error::new(ErrorKind::Type, message).with_help(format!("write `{signature}`")))
    }
}

/// The names in sight at one place in one source.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub source: &'a Arc<Source>,
    pub names: &'a Names,
    /// Otherwise the names are those that a `def` has kept.
    is_of_session: bool,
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
        Self { source, names, is_of_session: true, frame: None }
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
        self.local(name).is_some() || self.names.contains(name)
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
