//! Closures, each of a known type.

use crate::chess::{BitBoard, Position};
use crate::query::value::types::{Form, TagKind, Type};
use crate::query::value::{Moves, Number, Squares, Value};
use crate::query::{Point, Real};

pub type Eval<T> = Box<dyn Fn(&Point) -> T + Send + Sync>;

#[inline]
pub fn eval<T>(closure: impl Fn(&Point) -> T + Send + Sync + 'static) -> Eval<T> {
    Box::new(closure)
}

pub enum Code {
    Squares(Eval<BitBoard>),
    Number(Eval<Number>),
    Fraction(Eval<Real>),
    Truth(Eval<bool>),
    Text(Eval<String>),
    Moves(Eval<Moves>),
    /// Text that may serve as a number or a date.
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
            Code::Fraction($eval) => Code::Fraction($mapped),
            Code::Truth($eval) => Code::Truth($mapped),
            Code::Text($eval) => Code::Text($mapped),
            Code::Moves($eval) => Code::Moves($mapped),
            Code::Tag(kind, $eval) => Code::Tag(kind, $mapped),
            Code::Position(form, $eval) => Code::Position(form, $mapped),
            Code::Unknown => Code::Unknown,
        }
    };
}
pub(in crate::query) use map_code;

impl Code {
    pub fn type_of(&self) -> Type {
        match self {
            Self::Squares(_) => Type::Squares,
            Self::Number(_) => Type::Number,
            Self::Fraction(_) => Type::Fraction,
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
            Self::Fraction(number) => eval(move |point| number(point).into()),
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
