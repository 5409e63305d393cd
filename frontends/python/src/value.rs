//! The language's values, to and from Python.

use std::collections::BTreeMap;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use tura::Value;

use crate::board::{Diagram, Move, squares_named};
use crate::error::refusal;
use crate::table::Rows;

/// Squares draw themselves on `board`.
pub fn to_python(py: Python, value: &Value, board: &tura::Diagram) -> PyResult<Py<PyAny>> {
    match value {
        Value::Number(number) => number.into_py_any(py),
        Value::Fraction(number) => number.to_f64().into_py_any(py),
        Value::Truth(truth) => truth.into_py_any(py),
        Value::Squares(squares) => {
            let arguments = (squares.names(), Diagram(board.clone()));
            py.import("tura._values")?.call_method1("Squares", arguments).map(Bound::unbind)
        }
        Value::Moves(moves) => sorted_moves(py, moves.iter()),
        Value::Table(table) => {
            let rows = Rows::of_batch(table.to_batch());
            py.import("tura._table")?.call_method1("Table", (rows,)).map(Bound::unbind)
        }
        text => text.to_string().into_py_any(py),
    }
}

/// As `tura.Moves`.
pub fn moves(py: Python, moves: impl Iterator<Item = tura::Move>) -> PyResult<Py<PyAny>> {
    let moves: Vec<_> = moves.map(Move).collect();
    py.import("tura._values")?.call_method1("Moves", (moves,)).map(Bound::unbind)
}

/// In the order in which `tura` prints them.
pub fn sorted_moves(py: Python, all: impl Iterator<Item = tura::Move>) -> PyResult<Py<PyAny>> {
    let mut all: Vec<_> = all.collect();
    all.sort_by_cached_key(tura::Move::san);
    moves(py, all.into_iter())
}

/// What `_values.plain` makes of a value. `None` is `none`.
#[derive(FromPyObject)]
enum Plain {
    Truth(bool),
    Text(String),
    Ratio(i128, i128),
    Squares(Vec<String>),
}

/// The names and values of a mapping.
pub fn named_values(names: Option<&Bound<PyAny>>) -> PyResult<Vec<(String, Value)>> {
    let Some(names) = names else { return Ok(Vec::new()) };
    let plain = names.py().import("tura._values")?.call_method1("plain_names", (names,))?;
    let named = |(name, plain): (String, Option<Plain>)| {
        let value = match plain {
            None => Value::Number(None),
            Some(Plain::Truth(truth)) => Value::Truth(truth),
            Some(Plain::Text(text)) => Value::Text(text),
            Some(Plain::Squares(names)) => Value::Squares(squares_named(&names)?),
            Some(Plain::Ratio(numerator, denominator)) => Value::ratio(numerator, denominator)
                .ok_or_else(|| refusal(format!("`{name}` does not fit in 64 bits")))?,
        };
        Ok((name, value))
    };
    plain.extract::<BTreeMap<_, _>>()?.into_iter().map(named).collect()
}
