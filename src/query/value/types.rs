//! The types of the language, the Rust type behind each, and which may stand in for which.

use super::Number;
use crate::chess::{BitBoard, Date, MoveList, Position, informative};
use crate::error::Error;
use crate::query::run::code::{Code, Eval, eval};
use crate::query::{Fraction, Moves, Point, Real, Value};
use crate::source::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Squares,
    /// A whole number.
    Number,
    /// A number that may have one.
    Fraction,
    Truth,
    Text,
    Moves,
    Tag(TagKind),
    Position(Form),
    Unknown,
}

/// What a tag's name says of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagKind {
    /// It may begin with a number.
    Plain,
    Name,
    Result,
    Rating,
    Date,
    /// No tag, but a date that is written, and stands for all its days.
    Period,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Self::Squares => "squares",
            Self::Number | Self::Fraction => "a number",
            Self::Truth => "a truth",
            Self::Tag(TagKind::Period) => "a date",
            Self::Text | Self::Tag(_) | Self::Position(_) => "text",
            Self::Moves => "moves",
            Self::Unknown => "a value",
        }
    }

    pub fn is_date(self) -> bool {
        matches!(self, Self::Tag(TagKind::Date | TagKind::Period))
    }

    /// Text that never serves as a number.
    pub fn is_prose(self) -> bool {
        matches!(self, Self::Text | Self::Position(_) | Self::Tag(TagKind::Name | TagKind::Result))
    }

    /// How to get from a value of this type to one of the type that is wanted.
    pub(in crate::query) fn advice_to_get(self, wanted: Self) -> Option<&'static str> {
        Some(match (self, wanted) {
            (_, Self::Fraction) => return self.advice_to_get(Self::Number),
            (Self::Squares | Self::Moves, Self::Number) => "`count(…)` gives the size of a set",
            (Self::Tag(TagKind::Result), Self::Number) => {
                "`stats` gives points and scores; or ask `won`, `drew`, `lost` or `@Result == \"1-0\"`"
            }
            (Self::Tag(TagKind::Period), Self::Number) => {
                "`days(from, to)` counts the days between dates"
            }
            (Self::Text | Self::Tag(_), Self::Number) => {
                "`text(a, c)` joins texts, and `number(T)` reads a number from one"
            }
            (Self::Number | Self::Fraction, Self::Truth) => {
                "compare it with something, as in `… > 0`"
            }
            (Self::Text | Self::Tag(_) | Self::Position(_), Self::Truth) => {
                "compare it with something, as in `… != \"\"`"
            }
            (_, Self::Text) => "text goes in double quotes",
            _ => return None,
        })
    }
}

impl TagKind {
    pub fn of(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "white" | "black" | "event" | "site" | "eco" | "opening" | "annotator"
            | "termination" => Self::Name,
            "result" => Self::Result,
            name if name.ends_with("elo") => Self::Rating,
            name if Date::is_tag(name) => Self::Date,
            _ => Self::Plain,
        }
    }

    pub(in crate::query) fn is_numeric(self) -> bool {
        matches!(self, Self::Plain | Self::Rating | Self::Date)
    }

    /// What a tag counts as where a number is wanted: a date's year, or else its leading number.
    pub fn number(self, text: &str) -> Number {
        match self {
            Self::Date | Self::Period => Date::year_of(text).map(i64::from),
            // Files write 0 for a player who has none.
            Self::Rating => leading_number(text).filter(|&rating| rating > 0),
            Self::Plain | Self::Name | Self::Result => leading_number(text),
        }
    }

    pub fn is_missing(self, text: &str) -> bool {
        match self {
            Self::Date | Self::Period | Self::Rating => self.number(text).is_none(),
            Self::Plain | Self::Name | Self::Result => informative(text).is_none_or(|it| it == "-"),
        }
    }
}

fn leading_number(text: &str) -> Number {
    let text = text.trim_start();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(|letter: char| letter.is_ascii_digit());
    text[..text.len() - rest.len()].parse().ok()
}

/// The text that a position stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Rows,
    /// The first four fields of the FEN.
    Epd,
    Fen,
}

impl Form {
    /// Off the ends of a game there is no position, and the text is empty.
    #[inline]
    pub fn write(self, position: Option<Position>) -> String {
        match (self, &position) {
            (_, None) => String::new(),
            (Self::Rows, Some(position)) => position.rows(),
            (Self::Epd, Some(position)) => position.epd(),
            (Self::Fen, Some(position)) => position.fen(),
        }
    }

    /// Whether the two would be written alike.
    #[inline]
    pub(in crate::query) fn agrees(self, one: &Option<Position>, other: &Option<Position>) -> bool {
        let (Some(one), Some(other)) = (one, other) else { return one == other };
        let counters = |position: &Position| (position.halfmoves(), position.move_number());
        match self {
            Self::Rows => one.differences(other).is_empty(),
            // Chess960 spells the same castling rights otherwise.
            _ if one.rules() != other.rules() => self.write(Some(*one)) == self.write(Some(*other)),
            Self::Epd => one.repeats(other),
            Self::Fen => one.repeats(other) && counters(one) == counters(other),
        }
    }
}

/// What a closure may give.
pub trait Answer: Sized + 'static {
    /// The value off the ends of a game, and after a move that cannot be played.
    fn absent() -> Self;

    /// An answer about the flipped game, as an answer about the game.
    #[must_use]
    fn flipped_back(self) -> Self {
        self
    }
}

/// Notes the failure, and gives a value that will not be used.
pub fn fail<T: Answer>(point: &Point, error: Error, place: &Place) -> T {
    point.scratch().fail(error.placed(place));
    T::absent()
}

/// It stands for text, which is not flipped back.
impl Answer for Option<Position> {
    fn absent() -> Self {
        None
    }
}

/// A Rust type that stands for one of the language's.
pub trait ValueType: Answer {
    const TYPE: Type;

    fn wrap(eval: Eval<Self>) -> Code;
    fn convert(code: Code) -> Option<Eval<Self>>;
    /// Only for a value that is known to be of this type.
    fn from_value(value: &Value) -> Self;
}

#[inline]
pub fn code<T: ValueType>(closure: impl Fn(&Point) -> T + Send + Sync + 'static) -> Code {
    T::wrap(Box::new(closure))
}

impl ValueType for BitBoard {
    const TYPE: Type = Type::Squares;

    fn wrap(eval: Eval<Self>) -> Code {
        Code::Squares(eval)
    }

    fn convert(code: Code) -> Option<Eval<Self>> {
        if let Code::Squares(squares) = code { Some(squares) } else { None }
    }

    fn from_value(value: &Value) -> Self {
        if let Value::Squares(squares) = value { squares.0 } else { Self::absent() }
    }
}

impl Answer for BitBoard {
    fn absent() -> Self {
        Self::EMPTY
    }

    fn flipped_back(self) -> Self {
        self.flip_ranks()
    }
}

impl ValueType for Number {
    const TYPE: Type = Type::Number;

    fn wrap(eval: Eval<Self>) -> Code {
        Code::Number(eval)
    }

    fn convert(code: Code) -> Option<Eval<Self>> {
        match code {
            Code::Number(number) => Some(number),
            Code::Tag(kind, text) if kind.is_numeric() => {
                Some(eval(move |point| kind.number(&text(point))))
            }
            _ => None,
        }
    }

    fn from_value(value: &Value) -> Self {
        if let Value::Number(number) = value { *number } else { None }
    }
}

impl Answer for Number {
    fn absent() -> Self {
        None
    }
}

impl ValueType for Real {
    const TYPE: Type = Type::Fraction;

    fn wrap(eval: Eval<Self>) -> Code {
        Code::Fraction(eval)
    }

    fn convert(code: Code) -> Option<Eval<Self>> {
        if let Code::Fraction(number) = code {
            return Some(number);
        }
        let whole = Number::convert(code)?;
        Some(eval(move |point| whole(point).map(Fraction::from)))
    }

    fn from_value(value: &Value) -> Self {
        value.number()
    }
}

impl Answer for Real {
    fn absent() -> Self {
        None
    }
}

impl ValueType for bool {
    const TYPE: Type = Type::Truth;

    fn wrap(eval: Eval<Self>) -> Code {
        Code::Truth(eval)
    }

    fn convert(code: Code) -> Option<Eval<Self>> {
        Some(match code {
            Code::Truth(truth) => truth,
            Code::Squares(squares) => eval(move |point| !squares(point).is_empty()),
            Code::Moves(moves) => eval(move |point| !moves(point).list.is_empty()),
            _ => return None,
        })
    }

    fn from_value(value: &Value) -> Self {
        *value == Value::Truth(true)
    }
}

impl Answer for bool {
    fn absent() -> Self {
        false
    }
}

impl ValueType for String {
    const TYPE: Type = Type::Text;

    fn wrap(eval: Eval<Self>) -> Code {
        Code::Text(eval)
    }

    fn convert(code: Code) -> Option<Eval<Self>> {
        if let Code::Text(text) | Code::Tag(_, text) = code { Some(text) } else { None }
    }

    fn from_value(value: &Value) -> Self {
        value.to_string()
    }
}

impl Answer for String {
    fn absent() -> Self {
        Self::new()
    }
}

impl ValueType for Moves {
    const TYPE: Type = Type::Moves;

    fn wrap(eval: Eval<Self>) -> Code {
        Code::Moves(eval)
    }

    fn convert(code: Code) -> Option<Eval<Self>> {
        if let Code::Moves(moves) = code { Some(moves) } else { None }
    }

    fn from_value(value: &Value) -> Self {
        if let Value::Moves(moves) = value { (**moves).clone() } else { Self::absent() }
    }
}

impl Answer for Moves {
    fn absent() -> Self {
        Self { position: Position::EMPTY, list: MoveList::new() }
    }

    fn flipped_back(self) -> Self {
        let list = self.list.iter().map(|mv| mv.flipped()).collect();
        Self { position: self.position.flipped(), list }
    }
}
