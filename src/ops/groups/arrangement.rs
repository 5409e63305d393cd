//! `min`, `sort by` and `limit`, for groups.

use crate::chess::Notation;
use crate::error::{Error, ErrorKind, Result};
use crate::ops::search::rank::Quota;
use crate::ops::search::request::names;
use crate::ops::{Heading, Request, Table};
use crate::query::{Cell, Fraction, SortKey, SortKeys, Sourced, Type, Value};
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

    /// The index of the one that a key names.
    pub fn find(columns: &[Self], key: &Sourced) -> Result<usize> {
        let by_name = columns.iter().position(|column| names(key, column.name));
        let by_expression = || columns.iter().position(|column| names(key, column.written));
        by_name.or_else(by_expression).ok_or_else(|| {
            let known = alternatives(columns.iter().map(|column| quoted(column.name)));
            Error::new(ErrorKind::Name, format!("{} is not one of the columns", quoted(key.text())))
                .placed(&key.place())
                .with_help(format!("groups go by their columns: {known}"))
        })
    }
}

pub struct Arrangement {
    least_matches: u64,
    /// The index and the type of each column that is sorted by.
    keys: Vec<(usize, Type)>,
    orders: Vec<Order>,
    limit: Option<usize>,
    per: Option<usize>,
}

impl Arrangement {
    pub fn new(request: &Request, columns: &[Sortable]) -> Result<Self> {
        let key = |(key, _): &(Sourced, _)| {
            Sortable::find(columns, key).map(|index| (index, columns[index].type_of))
        };
        Ok(Self {
            least_matches: request.least_matches as u64,
            keys: request.sort.iter().map(key).collect::<Result<_>>()?,
            orders: request.sort.iter().map(|&(_, order)| order).collect(),
            limit: request.limit,
            per: request.per.as_ref().map(|per| Sortable::find(columns, per)).transpose()?,
        })
    }

    /// Whether a group of this size has a row.
    pub fn keeps(&self, matches: u64) -> bool {
        matches >= self.least_matches
    }

    /// The rows come in their usual order, which ties keep. Cells past the headings are left out.
    pub fn table(
        &self,
        headings: Vec<Heading>,
        mut rows: Vec<Vec<Cell>>,
        notation: Notation,
    ) -> Table {
        if !self.keys.is_empty() {
            let keyed = |row: Vec<Cell>| {
                let key =
                    |&(column, type_of): &(usize, _)| sort_key(&row[column], type_of, notation);
                (self.keys.iter().map(key).collect::<SortKeys>(), row)
            };
            let mut keyed: Vec<_> = rows.into_iter().map(keyed).collect();
            keyed.sort_by(|(one, _), (other, _)| SortKey::compare(one, other, &self.orders));
            rows = keyed.into_iter().map(|(_, row)| row).collect();
        }
        let (total_rows, mut quota) = (rows.len(), Quota::new(self.limit));
        let group = |row: &[Cell]| self.per.map(|per| row[per].shown(notation)).unwrap_or_default();
        rows.retain(|row| quota.admits(&group(row)));
        rows.iter_mut().for_each(|row| row.truncate(headings.len()));
        Table { total_rows, ..Table::new(headings, rows) }
    }
}

fn sort_key(cell: &Cell, type_of: Type, notation: Notation) -> SortKey {
    match (cell, type_of) {
        (Cell::Decimal(number), _) => SortKey::Number(number.and_then(Fraction::of_float)),
        (Cell::Value(Value::Number(None)), Type::Tag(kind)) => SortKey::of_tag(kind, ""),
        (_, Type::Tag(kind)) => SortKey::of_tag(kind, &cell.shown(notation)),
        (Cell::Value(number @ (Value::Number(_) | Value::Fraction(_))), _) => {
            SortKey::Number(number.number())
        }
        _ => SortKey::Text(cell.shown(notation)),
    }
}
