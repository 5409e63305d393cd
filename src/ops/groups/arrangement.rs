//! `min`, `sort by` and `limit`, for groups.

use crate::chess::Notation;
use crate::error::{Error, ErrorKind, Result};
use crate::ops::search::request::names;
use crate::ops::{Heading, Request, Table};
use crate::query::{Cell, Fraction, SortKey, Type, Value};
use crate::syntax::ast::Order;
use crate::words::{alternatives, quoted};

/// A column that rows can be sorted by.
pub struct Sortable<'c> {
    pub name: &'c str,
    /// Its expression, which names it too.
    pub written: &'c str,
    pub type_of: Type,
}

impl<'c> Sortable<'c> {
    pub fn number(name: &'c str) -> Self {
        Self { name, written: name, type_of: Type::Number }
    }
}

pub struct Arrangement {
    least_matches: u64,
    sort: Option<Sort>,
    limit: Option<usize>,
}

struct Sort {
    column: usize,
    type_of: Type,
    order: Order,
}

impl Arrangement {
    pub fn new(request: &Request, columns: &[Sortable]) -> Result<Self> {
        let unsorted =
            Self { least_matches: request.least_matches as u64, sort: None, limit: request.limit };
        let Some((key, order)) = &request.sort else { return Ok(unsorted) };
        let by_name = columns.iter().position(|column| names(key, column.name));
        let by_expression = || columns.iter().position(|column| names(key, column.written));
        let column = by_name.or_else(by_expression).ok_or_else(|| {
            let known = alternatives(columns.iter().map(|column| quoted(column.name)));
            Error::new(ErrorKind::Name, format!("{} is not one of the columns", quoted(key.text())))
                .placed(&key.place())
                .with_help(format!("groups are sorted by a column: {known}"))
        })?;
        let sort = Sort { column, type_of: columns[column].type_of, order: *order };
        Ok(Self { sort: Some(sort), ..unsorted })
    }

    /// Whether a group of this size has a row.
    pub fn keeps(&self, matches: u64) -> bool {
        matches >= self.least_matches
    }

    /// The rows come in their usual order, which ties keep.
    pub fn table(
        &self,
        headings: Vec<Heading>,
        mut rows: Vec<Vec<Cell>>,
        notation: Notation,
    ) -> Table {
        if let Some(Sort { column, type_of, order }) = self.sort {
            let keyed = |row: Vec<Cell>| (sort_key(&row[column], type_of, notation), row);
            let mut keyed: Vec<_> = rows.into_iter().map(keyed).collect();
            keyed.sort_by(|(one, _), (other, _)| one.precedence(other, order));
            rows = keyed.into_iter().map(|(_, row)| row).collect();
        }
        let total_rows = rows.len();
        rows.truncate(self.limit.unwrap_or(usize::MAX));
        Table { total_rows, ..Table::new(headings, rows) }
    }
}

fn sort_key(cell: &Cell, type_of: Type, notation: Notation) -> SortKey {
    match (cell, type_of) {
        (Cell::Decimal(number), _) => SortKey::Number(number.and_then(Fraction::of_float)),
        (Cell::Value(Value::Text(text)), Type::Tag(kind)) => SortKey::of_tag(kind, text),
        (Cell::Value(Value::Number(_)), Type::Tag(kind)) => SortKey::of_tag(kind, ""),
        (Cell::Value(number @ (Value::Number(_) | Value::Fraction(_))), _) => {
            SortKey::Number(number.number())
        }
        _ => SortKey::Text(cell.shown(notation)),
    }
}
