//! A table as a value.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use crate::chess::Notation;
use crate::query::{Batch, DataType, Square, Value};
use crate::syntax::is_tag_name;

/// A row of [`Cell`]s for each group or match, under named columns.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table {
    pub(crate) names: Vec<String>,
    pub(crate) types: Vec<DataType>,
    pub(crate) rows: Vec<Vec<Cell>>,
}

impl Table {
    /// As the command of the same kind names them.
    pub fn column_names(&self) -> &[String] {
        &self.names
    }

    /// Each has a cell for each column.
    pub fn rows(&self) -> &[Vec<Cell>] {
        &self.rows
    }

    /// The same rows by column, as a data frame has them.
    pub fn to_batch(&self) -> Batch {
        let mut batch = Batch::new(&self.names, self.types.iter().copied());
        self.rows.iter().for_each(|row| batch.push_cells(row));
        batch
    }
}

/// A name that is taken gets a number, or an object or a data frame would lose a column.
pub fn distinct(names: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut distinct = Vec::new();
    for name in names {
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        let mut candidates = std::iter::once(name.clone()).chain(numbered);
        let free = candidates.find(|candidate| !distinct.contains(candidate));
        distinct.extend(free);
    }
    distinct
}

/// With tags named as in PGN. A spreadsheet would take the `@` for a formula, and SQL needs it quoted.
pub fn plain_names(names: &[String]) -> Vec<String> {
    let plain = |name: &String| {
        name.strip_prefix('@').filter(|tag| is_tag_name(tag)).unwrap_or(name).into()
    };
    distinct(names.iter().map(plain))
}

/// One value of a [`Table`]. It displays as `tura` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cell {
    /// A key, a count or what a column asked.
    Value(Value),
    /// A mean, a percentage or points; `None` if there was nothing to take it over.
    Decimal(Option<f64>),
    /// A key of `each(S)`.
    Square(Square),
}

impl Cell {
    pub(crate) fn count(count: u64) -> Self {
        Self::Value(Value::Number(count.try_into().ok()))
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::Value(Value::Number(None)) | Self::Decimal(None))
    }

    pub(crate) fn on_one_line(&self, notation: Notation) -> Cow<'_, str> {
        match self {
            Self::Value(value) => value.on_one_line(notation),
            _ => self.shown(notation).into(),
        }
    }

    pub(crate) fn shown(&self, notation: Notation) -> String {
        match self {
            Self::Value(value) => value.shown(notation),
            Self::Decimal(Some(number)) => format!("{number:.1}"),
            Self::Decimal(None) => Value::Number(None).to_string(),
            Self::Square(square) => square.to_string(),
        }
    }

    /// A decimal is compared by its bits, so that a table can be a key as any value can.
    fn key(&self) -> (Option<&Value>, Option<u64>, Option<Square>) {
        match self {
            Self::Value(value) => (Some(value), None, None),
            Self::Decimal(number) => (None, number.map(f64::to_bits), None),
            Self::Square(square) => (None, None, Some(*square)),
        }
    }
}

impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Cell {}

impl PartialOrd for Cell {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Cell {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl Hash for Cell {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.shown(Notation::SAN))
    }
}
