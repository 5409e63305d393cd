//! The columns that tell one group from another.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scores::is_bye;
use crate::chess::{BitBoard, Color, Notation, color_name, informative};
use crate::error::{Error, ErrorKind, Result};
use crate::query::{Cell, EACH, Environment, Query, Sourced, Square, Squares, Type, Value};
use crate::syntax::ast::{Expr, ExprKind};

/// They are the first columns of their search.
#[derive(Default)]
pub struct Keys {
    pub queries: Vec<Arc<Query<Value>>>,
    /// The indices of those that are `each(S)`.
    pub each: Vec<usize>,
    /// Of those that name a player, as `player`, `opponent` and `@White` do.
    players: Vec<usize>,
}

/// The arguments of a column `each(…)`, unless that name is the user's.
fn of_each<'c>(column: &'c Sourced, environment: Environment) -> Option<&'c [Expr]> {
    let ExprKind::Call(name, arguments) = &column.expr.node else { return None };
    (name.node == EACH && !environment.names.contains(EACH)).then_some(arguments)
}

impl Keys {
    pub fn is_each(column: &Sourced, environment: Environment) -> bool {
        of_each(column, environment).is_some()
    }

    /// Gives the new key's index.
    pub fn add(&mut self, column: &Sourced, environment: Environment) -> Result<usize> {
        let (index, most) = (self.queries.len(), environment.trust.each_columns());
        let query = match of_each(column, environment) {
            Some(_) if self.each.len() == most => {
                return Err(
                    Error::limit("too many columns are `each(…)`", most).placed(&column.place())
                );
            }
            Some([squares]) => {
                self.each.push(index);
                let squares = Sourced { expr: squares.clone(), source: Arc::clone(&column.source) };
                Query::<BitBoard>::new(&squares, environment, EACH)?.into_any()
            }
            Some(arguments) => {
                let message = format!("`each` takes 1 argument, not {}", arguments.len());
                let error = Error::new(ErrorKind::Type, message).placed(&column.place());
                return Err(error.with_help("write `each(S)`"));
            }
            None => Query::any(column, environment)?,
        };
        let uses = query.uses();
        if matches!(query.type_of(), Type::Tag(_))
            && (uses.side || Color::ALL.into_iter().any(|side| uses.has_tag(color_name(side))))
        {
            self.players.push(index);
        }
        self.queries.push(Arc::new(query));
        Ok(index)
    }

    /// Whether one of the players is a bye, or unknown.
    pub fn name_nobody(&self, values: &[Value]) -> bool {
        let is_nobody = |name: &str| is_bye(name) || informative(name).is_none();
        self.players.iter().any(|&key| matches!(&values[key], Value::Text(name) if is_nobody(name)))
    }

    /// Updates each group that a match with these values belongs to.
    pub fn update<S>(
        &self,
        values: &mut [Value],
        notation: Notation,
        groups: &mut FxHashMap<Vec<Value>, S>,
        new: impl Fn() -> S,
        update: impl Fn(&mut S),
    ) {
        for value in values.iter_mut() {
            // The same moves count together, whatever position they are in.
            if let Value::Moves(_) = value {
                *value = Value::Text(value.shown(notation));
            }
        }
        // With no keys there is one group, which need not be looked up.
        if values.is_empty()
            && let Some(only) = groups.values_mut().next()
        {
            return update(only);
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
