//! Checked expressions: a closure of a known type, and what it depends on.

use super::position_text::Form;
use super::prefilter::{Prefilter, Shape};
use super::uses::{Reads, Uses};
use super::value_type::{Number, ValueType};
use super::{Moves, Point, Squares, Value};
use crate::chess::{BitBoard, Position};
use crate::error::{Error, ErrorKind, Result};
use crate::source::Place;
use crate::words::quoted;

pub type Eval<T> = Box<dyn Fn(&Point) -> T + Send + Sync>;

#[inline]
pub fn eval<T>(closure: impl Fn(&Point) -> T + Send + Sync + 'static) -> Eval<T> {
    Box::new(closure)
}

#[inline]
pub fn code<T: ValueType>(closure: impl Fn(&Point) -> T + Send + Sync + 'static) -> Code {
    T::wrap(Box::new(closure))
}

pub enum Code {
    Squares(Eval<BitBoard>),
    Number(Eval<Number>),
    Truth(Eval<bool>),
    Text(Eval<String>),
    Moves(Eval<Moves>),
    /// Text that serves as its leading number where a number is wanted.
    Tag(TagKind, Eval<String>),
    /// Text that is not made until it is needed.
    Position(Form, Eval<Option<Position>>),
    /// A parameter while its `def` is checked: it fits anywhere, and is never run.
    Unknown,
}

/// Builds code of the same type as `$code`, whichever that is, from its closure `$eval`.
macro_rules! map_code {
    ($code:expr, $eval:ident => $mapped:expr) => {
        match $code {
            Code::Squares($eval) => Code::Squares($mapped),
            Code::Number($eval) => Code::Number($mapped),
            Code::Truth($eval) => Code::Truth($mapped),
            Code::Text($eval) => Code::Text($mapped),
            Code::Moves($eval) => Code::Moves($mapped),
            Code::Tag(kind, $eval) => Code::Tag(kind, $mapped),
            Code::Position(form, $eval) => Code::Position(form, $mapped),
            Code::Unknown => Code::Unknown,
        }
    };
}
pub(super) use map_code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Squares,
    Number,
    Truth,
    Text,
    Moves,
    Tag(TagKind),
    Position(Form),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    Plain,
    Date,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Self::Squares => "squares",
            Self::Number => "a number",
            Self::Truth => "a truth",
            Self::Text | Self::Tag(_) | Self::Position(_) => "text",
            Self::Moves => "moves",
            Self::Unknown => "a value",
        }
    }

    /// How to get from a value of this type to one of the type that is wanted.
    fn advice_to_get(self, wanted: Self) -> Option<&'static str> {
        Some(match (self, wanted) {
            (Self::Squares | Self::Moves, Self::Number) => "`count(…)` gives the size of a set",
            (Self::Number, Self::Truth) => "compare it with something, as in `… > 0`",
            (Self::Text | Self::Tag(_) | Self::Position(_), Self::Truth) => {
                "compare it with something, as in `… != \"\"`"
            }
            (_, Self::Text) => "text goes in double quotes",
            _ => return None,
        })
    }
}

impl Code {
    pub fn type_of(&self) -> Type {
        match self {
            Self::Squares(_) => Type::Squares,
            Self::Number(_) => Type::Number,
            Self::Truth(_) => Type::Truth,
            Self::Text(_) => Type::Text,
            Self::Moves(_) => Type::Moves,
            Self::Tag(kind, _) => Type::Tag(*kind),
            Self::Position(form, _) => Type::Position(*form),
            Self::Unknown => Type::Unknown,
        }
    }

    pub fn into_value(self) -> Eval<Value> {
        match self {
            Self::Squares(squares) => eval(move |point| Value::Squares(Squares(squares(point)))),
            Self::Number(number) => eval(move |point| Value::Number(number(point))),
            Self::Truth(truth) => eval(move |point| Value::Truth(truth(point))),
            Self::Text(text) | Self::Tag(_, text) => eval(move |point| Value::Text(text(point))),
            Self::Moves(moves) => eval(move |point| Value::Moves(Box::new(moves(point)))),
            Self::Position(form, position) => {
                eval(move |point| Value::Text(form.write(position(point))))
            }
            Self::Unknown => eval(|_| Value::Number(None)),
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
    pub fn into<T: ValueType>(self, context: &str) -> Result<Eval<T>> {
        if self.type_of() == Type::Unknown {
            return Ok(eval(|_| T::absent()));
        }
        if (T::TYPE, self.type_of(), self.uses.reads)
            == (Type::Truth, Type::Squares, Reads::Nothing)
        {
            return Err(constant_condition(&self.place));
        }
        let (found, place) = (self.type_of(), self.place.clone());
        T::convert(self.written_out()).ok_or_else(|| {
            mismatch(context, T::TYPE.name(), found, &place)
                .with_any_help(found.advice_to_get(T::TYPE).map(String::from))
        })
    }

    pub fn mismatch(&self, context: &str, wanted: &str) -> Error {
        mismatch(context, wanted, self.type_of(), &self.place)
    }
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
