//! The columns that tell one group from another.

use std::collections::HashMap;
use std::sync::Arc;

use crate::chess::{BitBoard, Notation};
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Cell, EACH, Environment, Query, Sourced, Square, Squares, Value};
use crate::syntax::ast::ExprKind;

/// They are the first columns of their search.
#[derive(Default)]
pub struct Keys {
    pub queries: Vec<Arc<Query<Value>>>,
    /// The indices of those that are `each(S)`.
    pub each: Vec<usize>,
}

/// The name and the argument of a column such as `sum(E)`, unless that name is the user's.
pub fn applied<'c>(
    column: &'c Sourced,
    environment: Environment,
) -> Option<(&'c str, Vec<Sourced>)> {
    let ExprKind::Call(name, arguments) = &column.expr.node else { return None };
    let sourced =
        |expr: &_| Sourced { expr: Clone::clone(expr), source: Arc::clone(&column.source) };
    let arguments = arguments.iter().map(sourced).collect();
    (!environment.names.contains(&name.node)).then_some((&name.node, arguments))
}

pub fn only_argument(column: &Sourced, name: &str, mut arguments: Vec<Sourced>) -> Result<Sourced> {
    let count = arguments.len();
    arguments.pop().filter(|_| count == 1).ok_or_else(|| {
        Error::new(ErrorKind::Type, format!("`{name}` takes 1 argument, not {count}"))
            .placed(&column.place())
            .with_help(format!("`help {name}` shows how it goes"))
    })
}

impl Keys {
    /// Gives the new key's index.
    pub fn add(&mut self, column: &Sourced, environment: Environment) -> Result<usize> {
        let query = match applied(column, environment) {
            Some((EACH, _)) if self.each.len() == environment.trust.each_columns() => {
                let error = Error::limit(
                    "too many columns are `each(…)`",
                    environment.trust.each_columns(),
                );
                return Err(error.placed(&column.place()));
            }
            Some((EACH, arguments)) => {
                self.each.push(self.queries.len());
                let squares = only_argument(column, EACH, arguments)?;
                Query::<BitBoard>::new(&squares, environment, EACH)?.into_any()
            }
            _ => Query::any(column, environment)?,
        };
        self.queries.push(Arc::new(query));
        Ok(self.queries.len() - 1)
    }

    /// Updates each group that a match with these values belongs to.
    pub fn update<S>(
        &self,
        values: &mut [Value],
        notation: Notation,
        groups: &mut HashMap<Vec<Value>, S>,
        new: impl Fn() -> S,
        update: impl Fn(&mut S),
    ) {
        for value in values.iter_mut() {
            // The same moves count together, whatever position they are in.
            if let Value::Moves(_) = value {
                *value = Value::Text(value.shown(notation));
            }
        }
        each_key(values, &self.each, &mut |key| match groups.get_mut(key) {
            Some(summary) => update(summary),
            None => update(groups.entry(key.to_vec()).or_insert_with(&new)),
        });
    }

    pub fn cells(&self, key: Vec<Value>) -> Vec<Cell> {
        let cell = |(index, value)| match value {
            Value::Squares(Squares(one)) if self.each.contains(&index) => {
                one.next_square().map(Square).map_or(Cell::Value(value), Cell::Square)
            }
            other => Cell::Value(other),
        };
        key.into_iter().enumerate().map(cell).collect()
    }
}

fn each_key(values: &mut [Value], each: &[usize], take: &mut impl FnMut(&[Value])) {
    let Some((&index, rest)) = each.split_first() else { return take(values) };
    let Value::Squares(Squares(all)) = values[index] else { return };
    for square in all {
        values[index] = Value::Squares(Squares(square.bitboard()));
        each_key(values, rest, take);
    }
    values[index] = Value::Squares(Squares(all));
}

/// What ties are ordered by.
pub fn bytewise(keys: &[Cell], notation: Notation) -> Vec<String> {
    keys.iter().map(|cell| cell.shown(notation)).collect()
}
