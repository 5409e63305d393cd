//! Rows of typed cells under named columns.

use std::ops::Range;

use crate::chess::Square;
use crate::query::{self, Batch, Cell, DataType, distinct};

#[derive(Clone)]
pub struct Heading {
    pub name: String,
    pub data_type: DataType,
    pub scale: Option<Scale>,
}

/// What a column's numbers are a part of.
#[derive(Clone, Copy)]
pub enum Scale {
    Percent,
    /// The sum of the column, with the rows that a limit has left out.
    Total(u64),
}

impl Heading {
    pub fn new(name: impl Into<String>, data_type: DataType) -> Self {
        Self { name: name.into(), data_type, scale: None }
    }

    pub fn names(headings: &[Self]) -> Vec<String> {
        distinct(headings.iter().map(|heading| heading.name.clone()))
    }

    pub fn empty_batch(headings: &[Self]) -> Batch {
        Batch::new(&Self::names(headings), headings.iter().map(|heading| heading.data_type))
    }
}

#[derive(Clone)]
pub struct Table {
    pub headings: Vec<Heading>,
    pub rows: Vec<Vec<Cell>>,
    /// How many rows there were before the limit.
    pub total_rows: usize,
    /// For a tally with one `each(S)`, the count at each square.
    pub heat: Option<Box<[u64; Square::NUM]>>,
    /// What a person is shown in its place.
    pub published: Option<Box<Published>>,
}

/// A table as it is printed, in which numbers may be text such as `6½`.
#[derive(Clone)]
pub struct Published {
    pub title: String,
    pub table: Table,
    /// The column of names, which follows that of the rows' numbers.
    pub name: usize,
    /// Those that may be set apart from the rest.
    pub results: Range<usize>,
}

impl Table {
    pub fn new(mut headings: Vec<Heading>, rows: Vec<Vec<Cell>>) -> Self {
        let names = Heading::names(&headings);
        headings.iter_mut().zip(names).for_each(|(heading, name)| heading.name = name);
        Self { headings, total_rows: rows.len(), rows, heat: None, published: None }
    }

    pub fn into_values(self) -> query::Table {
        let cell = |cell| {
            if let Cell::Value(value) = cell { Cell::Value(value.into_unicode()) } else { cell }
        };
        let names = self.names();
        let types = self.headings.iter().map(|heading| heading.data_type).collect();
        let rows = self.rows.into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
        query::Table { names, types, rows }
    }

    pub fn names(&self) -> Vec<String> {
        Heading::names(&self.headings)
    }
}
