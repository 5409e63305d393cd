//! A checked expression: its closure, with what it depends on and what must be so for it to hold.

use crate::error::{Error, ErrorKind, Result};
use crate::query::Real;
use crate::query::optimise::{Reads, Uses};
use crate::query::prefilter::{Prefilter, Shape};
use crate::query::run::code::{Code, Eval, eval};
use crate::query::value::types::{Type, ValueType, code, fail};
use crate::source::Place;
use crate::words::quoted;

/// What one node of the AST gives. The checker adds what is the same for all.
pub struct Compiled {
    pub code: Code,
    pub prefilter: Prefilter,
    pub shape: Shape,
    /// Where a type error should point, if not at the node.
    pub place: Option<Place>,
}

impl From<Code> for Compiled {
    fn from(code: Code) -> Self {
        Self { code, prefilter: Prefilter::Anything, shape: Shape::Unknown, place: None }
    }
}

impl Compiled {
    #[must_use]
    pub fn only_if(self, prefilter: Prefilter) -> Self {
        Self { prefilter, ..self }
    }

    #[must_use]
    pub fn shaped(self, shape: Shape) -> Self {
        match shape {
            Shape::Pieces(men) => Self { shape, prefilter: Prefilter::of_men(men), ..self },
            _ => Self { shape, ..self },
        }
    }
}

pub struct Checked {
    pub code: Code,
    pub uses: Uses,
    pub place: Place,
    pub prefilter: Prefilter,
    pub shape: Shape,
}

impl Checked {
    pub fn type_of(&self) -> Type {
        self.code.type_of()
    }

    pub fn into_compiled(self) -> Compiled {
        Compiled { code: self.code, prefilter: self.prefilter, shape: self.shape, place: None }
    }

    pub fn take_prefilter(&mut self) -> Prefilter {
        std::mem::take(&mut self.prefilter)
    }

    /// With a position made into its text.
    #[must_use]
    pub fn written_out(self) -> Self {
        let Code::Position(form, position) = self.code else { return self };
        Self { code: code(move |point| form.write(position(point))), ..self }
    }

    /// The closure, as the type that `context` wants.
    pub fn into_typed<T: ValueType>(self, context: &str) -> Result<Eval<T>> {
        if self.type_of() == Type::Unknown {
            return Ok(eval(|_| T::absent()));
        }
        if (T::TYPE, self.type_of(), self.uses.reads)
            == (Type::Truth, Type::Squares, Reads::Nothing)
        {
            return Err(constant_condition(&self.place));
        }
        let (found, place) = (self.type_of(), self.place.clone());
        let code = match self.written_out().code {
            Code::Fraction(number) if T::TYPE == Type::Number => whole(number, context, &place),
            other => other,
        };
        T::convert(code).ok_or_else(|| {
            mismatch(context, T::TYPE.name(), found, &place)
                .with_any_help(found.advice_to_get(T::TYPE).map(String::from))
        })
    }

    pub fn mismatch(&self, context: &str, wanted: &str) -> Error {
        mismatch(context, wanted, self.type_of(), &self.place)
    }
}

fn whole(number: Eval<Real>, context: &str, place: &Place) -> Code {
    let (context, place) = (context.to_owned(), place.clone());
    code(move |point| {
        let number = number(point)?;
        number.whole().or_else(|| {
            let error = Error::value(format!("`{context}` needs a whole number, not {number}"));
            fail(
                point,
                error.with_help("`//` divides without a fraction, and `round(x)` rounds"),
                &place,
            )
        })
    })
}

fn mismatch(context: &str, wanted: &str, found: Type, place: &Place) -> Error {
    let text = quoted(place.text());
    Error::new(
        ErrorKind::Type,
        format!("`{context}` needs {wanted}, but {text} is {}", found.name()),
    )
    .placed(place)
}

fn constant_condition(place: &Place) -> Error {
    let square = Some(place.text()).filter(|text| text.len() == 2).unwrap_or("e4");
    let message =
        format!("{} is a fixed set of squares, so it is no condition", quoted(place.text()));
    Error::new(ErrorKind::Type, message).placed(place).with_help(format!(
        "ask `played {square}` for the move, or `{square} & occupied` for a piece there"
    ))
}
