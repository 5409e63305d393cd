//! Rows that are held by column, each of one type, as data frames and Parquet have them.

use std::sync::Arc;

use super::table::plain_names;
use super::types::{TagKind, Type};
use crate::query::{Cell, Fraction, Value};

/// A batch is full with so many rows, or so much text.
const FULL_ROWS: usize = 1 << 16;
const FULL_BYTES: usize = 16 << 20;

/// Which kind of [`Column`] holds an expression's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DataType {
    Whole,
    Fraction,
    Truth,
    Text,
}

impl From<Type> for DataType {
    fn from(type_of: Type) -> Self {
        match type_of {
            Type::Number | Type::Tag(TagKind::Rating) => Self::Whole,
            Type::Fraction => Self::Fraction,
            Type::Truth => Self::Truth,
            _ => Self::Text,
        }
    }
}

/// Some rows of a table, by column. A column's type follows from its expression, and not from the
/// values in it. One that is just a tag is named without the `@`.
///
/// ```
/// use tura::{Column, Database, Query};
///
/// let games = Database::open(["docs/examples/classics.pgn"])?;
/// let query = Query::builder().condition("smothered_mate").columns("@White, ply / 2").build()?;
/// let batch = games.batches(&query).next().unwrap()?;
/// assert_eq!(batch.column_names(), ["White", "ply / 2"]);
/// assert_eq!(batch.columns()[1], Column::Fraction(vec![Some(5.5)]));
/// # Ok::<(), tura::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    names: Arc<[String]>,
    columns: Vec<Column>,
    rows: usize,
}

/// The values of one column of a [`Batch`].
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// Whole numbers, and the tags of ratings.
    Whole(Vec<Option<i64>>),
    /// Numbers that need not be whole, unrounded.
    Fraction(Vec<Option<f64>>),
    /// Truths.
    Truth(Vec<bool>),
    /// Text, tags and dates; and squares or moves in SAN, sorted and parted by spaces.
    Text(Texts),
}

/// The texts of a [`Column`], in one piece of memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Texts {
    joined: String,
    ends: Vec<usize>,
}

impl Texts {
    /// An empty one is `None`, since that is what the language gives for text that is missing.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<&str>> {
        let mut start = 0;
        self.ends.iter().map(move |&end| {
            let text = &self.joined[std::mem::replace(&mut start, end)..end];
            (!text.is_empty()).then_some(text)
        })
    }

    fn push(&mut self, text: &str) {
        self.joined += &crate::undecoded::shown(text);
        self.ends.push(self.joined.len());
    }
}

impl Column {
    fn push(&mut self, value: &Value) {
        match (self, value) {
            (Self::Whole(numbers), Value::Text(tag)) => numbers.push(TagKind::Rating.number(tag)),
            (Self::Whole(numbers), _) => numbers.push(value.number().and_then(Fraction::whole)),
            (Self::Fraction(numbers), _) => numbers.push(value.number().map(Fraction::to_f64)),
            (Self::Truth(truths), _) => truths.push(*value == Value::Truth(true)),
            (Self::Text(texts), Value::Text(text)) => texts.push(text),
            (Self::Text(texts), Value::Number(None)) => texts.push(""),
            (Self::Text(texts), Value::Squares(squares)) => texts.push(&squares.names().join(" ")),
            (Self::Text(texts), _) => texts.push(&value.to_string()),
        }
    }

    fn push_cell(&mut self, cell: &Cell) {
        match (self, cell) {
            (column, Cell::Value(value)) => column.push(value),
            (Self::Fraction(numbers), Cell::Decimal(number)) => numbers.push(*number),
            (column, _) => column.push(&Value::Text(cell.to_string())),
        }
    }

    fn append(&mut self, other: Self) {
        match (self, other) {
            (Self::Whole(numbers), Self::Whole(more)) => numbers.extend(more),
            (Self::Fraction(numbers), Self::Fraction(more)) => numbers.extend(more),
            (Self::Truth(truths), Self::Truth(more)) => truths.extend(more),
            (Self::Text(texts), Self::Text(more)) => {
                texts.ends.extend(more.ends.iter().map(|end| end + texts.joined.len()));
                texts.joined += &more.joined;
            }
            _ => unreachable!("the batches of one table are alike"),
        }
    }
}

impl Batch {
    /// No two are the same.
    pub fn column_names(&self) -> &[String] {
        &self.names
    }

    /// Each has a value for each row.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub(crate) fn new(names: &[String], types: impl IntoIterator<Item = DataType>) -> Self {
        let column = |data_type| match data_type {
            DataType::Whole => Column::Whole(Vec::new()),
            DataType::Fraction => Column::Fraction(Vec::new()),
            DataType::Truth => Column::Truth(Vec::new()),
            DataType::Text => Column::Text(Texts::default()),
        };
        let columns = types.into_iter().map(column).collect();
        Self { names: plain_names(names).into(), columns, rows: 0 }
    }

    pub(crate) fn push(&mut self, row: &[Value]) {
        self.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        self.rows += 1;
    }

    pub(crate) fn push_cells(&mut self, row: &[Cell]) {
        self.columns.iter_mut().zip(row).for_each(|(column, cell)| column.push_cell(cell));
        self.rows += 1;
    }

    pub(crate) fn append(&mut self, other: Self) {
        if self.is_empty() {
            *self = other;
            return;
        }
        self.columns.iter_mut().zip(other.columns).for_each(|(column, more)| column.append(more));
        self.rows += other.rows;
    }

    pub(crate) fn is_full(&self) -> bool {
        let text =
            |column: &Column| if let Column::Text(it) = column { it.joined.len() } else { 0 };
        self.rows >= FULL_ROWS || self.columns.iter().map(text).sum::<usize>() >= FULL_BYTES
    }
}
