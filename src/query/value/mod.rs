//! The values of the language.

pub(super) mod batch;
pub(super) mod fraction;
pub(super) mod sort_key;
pub(super) mod table;
pub(super) mod types;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use super::{Cell, Fraction, Real, Table, Type, Wide};
use crate::chess::geometry::by_name;
use crate::chess::{self, BitBoard, MoveList, Notation, Position};
use crate::error::{Error, ErrorKind};
use crate::syntax::check_name;
use crate::undecoded;
use crate::words::{is_plain_ascii, on_one_line, quoted};

/// A whole number, which may be `none`.
pub type Number = Option<i64>;

/// What an expression evaluates to. It displays as `tura` prints it.
///
/// Values can be the keys of a map. Whole numbers are in their own order with `none` lowest, and so are
/// fractions after them. Text is in the order of its bytes, and the rest is in some order that stays the same within one release.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Value {
    /// A set of squares.
    Squares(Squares),
    /// A whole number, or `none`.
    Number(Option<i64>),
    /// A number that is not whole.
    Fraction(Fraction),
    /// `true` or `false`.
    Truth(bool),
    /// Text, or a date.
    Text(String),
    /// Legal moves of one position.
    Moves(Box<Moves>),
    /// What a search or `divide` gives. No expression has it as its value.
    Table(Box<Table>),
}

/// One of the 64 squares. It parses and displays as its name.
///
/// ```
/// let square: tura::Square = "e4".parse()?;
/// assert_eq!((square.file(), square.rank()), (4, 3));
/// assert_eq!(tura::Square::new(4, 3), Some(square));
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) chess::Square);

impl Square {
    /// `None` unless both are below 8.
    pub fn new(file: u8, rank: u8) -> Option<Self> {
        let file = chess::File::try_index(file.into())?;
        let rank = chess::Rank::try_index(rank.into())?;
        Some(Self(chess::Square::new(file, rank)))
    }

    /// From 0 for the a-file to 7.
    pub fn file(self) -> u8 {
        self.0.file() as u8
    }

    /// From 0 for the first rank to 7.
    pub fn rank(self) -> u8 {
        self.0.rank() as u8
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let unknown = |_| Error::syntax(format!("{} is not a square", quoted(name)));
        name.parse().map(Self).map_err(unknown)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of squares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Squares(pub(crate) BitBoard);

impl Squares {
    /// The squares, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = Square> + use<> {
        by_name(self.0).map(Square)
    }

    /// The squares' names, sorted.
    pub fn names(&self) -> Vec<String> {
        by_name(self.0).map(|square| square.to_string()).collect()
    }

    /// The set as a bitboard: bit 0 is a1, bit 1 is b1, and bit 63 is h8.
    pub fn bits(&self) -> u64 {
        self.0.0
    }
}

impl FromIterator<Square> for Squares {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        Self(squares.into_iter().map(|square| square.0).collect())
    }
}

/// Some of the legal moves of a position.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moves {
    pub(crate) position: Position,
    pub(crate) list: MoveList,
}

impl Moves {
    /// The moves in standard algebraic notation, sorted.
    pub fn san(&self) -> Vec<String> {
        self.written(Notation::SAN)
    }

    /// The moves as engines write them, sorted.
    pub fn uci(&self) -> Vec<String> {
        self.written(Notation::UCI)
    }

    pub(crate) fn written(&self, notation: Notation) -> Vec<String> {
        notation.sorted(&self.position, &self.list)
    }
}

impl From<Real> for Value {
    fn from(number: Real) -> Self {
        match number {
            Some(number) if number.whole().is_none() => Self::Fraction(number),
            _ => Self::Number(number.and_then(Fraction::whole)),
        }
    }
}

impl Value {
    /// The number that `/` would give for these two. `None` if it would fail.
    pub fn ratio(numerator: i128, denominator: i128) -> Option<Self> {
        let is_sound = denominator != 0 && numerator != i128::MIN && denominator != i128::MIN;
        is_sound.then(|| Fraction::of(Wide::new(numerator, denominator)))?.map(Some).map(Self::from)
    }

    /// That of a value which a name can be given from outside the language.
    pub(crate) fn type_for_name(&self, name: &str) -> Result<Type, Error> {
        check_name(name)?;
        Ok(match self {
            Self::Squares(_) => Type::Squares,
            Self::Number(_) => Type::Number,
            Self::Fraction(_) => Type::Fraction,
            Self::Truth(_) => Type::Truth,
            Self::Text(_) => Type::Text,
            Self::Moves(_) | Self::Table(_) => {
                let message = format!("`{name}` must be squares, a number, a truth or text");
                return Err(Error::new(ErrorKind::Type, message));
            }
        })
    }

    pub(crate) fn number(&self) -> Real {
        match *self {
            Self::Number(whole) => whole.map(Fraction::from),
            Self::Fraction(number) => Some(number),
            _ => None,
        }
    }

    /// With bytes that did not decode as they are shown.
    pub(crate) fn into_unicode(self) -> Self {
        match self {
            Self::Text(text) if undecoded::is_in(&text) => {
                Self::Text(undecoded::shown(&text).into())
            }
            other => other,
        }
    }

    /// For a cell of a table.
    pub(crate) fn on_one_line(&self, notation: Notation) -> Cow<'_, str> {
        match self {
            Self::Text(text) if is_plain_ascii(text) => text.into(),
            _ => on_one_line(&self.shown(notation).replace('\n', " ")).into_owned().into(),
        }
    }

    pub(crate) fn shown(&self, notation: Notation) -> String {
        match self {
            Self::Squares(squares) => format!("[{}]", squares.names().join(" ")),
            Self::Number(Some(number)) => number.to_string(),
            Self::Number(None) => "none".into(),
            Self::Fraction(number) => number.to_string(),
            Self::Truth(truth) => truth.to_string(),
            Self::Text(text) => text.clone(),
            Self::Moves(moves) => moves.written(notation).join(" "),
            Self::Table(table) => {
                let line = |row: &Vec<Cell>| {
                    row.iter().map(|cell| cell.on_one_line(notation)).collect::<Vec<_>>().join("\t")
                        + "\n"
                };
                table.rows.iter().map(line).collect()
            }
        }
    }
}

impl fmt::Debug for Squares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.san()).finish()
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown(Notation::SAN))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashSet};

    use crate::Session;

    #[test]
    fn values_are_keys_of_maps() {
        let values = Session::new().run("print 10, none, -2, 9, 10, N, b1 | g1, moves, moves");
        let values = values.unwrap();
        let ordered: Vec<_> = BTreeSet::from_iter(&values[..5]).into_iter().cloned().collect();
        assert_eq!(ordered, [None, Some(-2), Some(9), Some(10)].map(super::Value::Number));
        assert_eq!(HashSet::<_>::from_iter(&values).len(), 6);
    }
}
