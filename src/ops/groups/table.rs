//! Rows of typed cells under named columns.

use crate::chess::Square;
use crate::query::{self, Cell};

#[derive(Clone)]
pub struct Heading {
    pub name: String,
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
    pub fn plain(name: impl Into<String>) -> Self {
        Self { name: name.into(), scale: None }
    }

    pub fn scaled(name: impl Into<String>, scale: Scale) -> Self {
        Self { name: name.into(), scale: Some(scale) }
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
}

impl Table {
    pub fn new(mut headings: Vec<Heading>, rows: Vec<Vec<Cell>>) -> Self {
        let names = distinct(headings.iter().map(|heading| heading.name.clone()));
        headings.iter_mut().zip(names).for_each(|(heading, name)| heading.name = name);
        Self { headings, total_rows: rows.len(), rows, heat: None }
    }

    pub fn into_values(self) -> query::Table {
        let cell = |cell| {
            if let Cell::Value(value) = cell { Cell::Value(value.into_unicode()) } else { cell }
        };
        let names = self.names();
        let rows = self.rows.into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
        query::Table { names, rows }
    }

    pub fn names(&self) -> Vec<String> {
        self.headings.iter().map(|heading| heading.name.clone()).collect()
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
