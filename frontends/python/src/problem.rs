//! Composed problems, and their solutions.

use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::board::{Position, move_of, position_of};
use crate::error::{OrRaise, duration, thread_count};
use crate::game::Game;
use crate::value::{moves, sorted_moves};
use crate::watch::Watch;

/// A diagram with a stipulation, such as "#2", "s#3" or "h=2.5". The side to move starts.
#[pyclass(frozen, eq, hash, module = "tura")]
#[derive(PartialEq, Hash)]
pub struct Problem {
    position: tura::Position,
    #[pyo3(get)]
    stipulation: String,
}

impl Problem {
    fn watched(&self, watch: &Watch, time_limit: Option<f64>) -> PyResult<tura::Problem> {
        let problem = tura::Problem::new(self.position, &self.stipulation).or_raise()?;
        problem.warnings().into_iter().for_each(watch.listener());
        let problem = problem.with_interrupt(watch.interrupt.clone());
        Ok(time_limit
            .map(duration)
            .transpose()?
            .into_iter()
            .fold(problem, tura::Problem::with_time_limit))
    }
}

#[pymethods]
impl Problem {
    #[new]
    fn new(position: &Bound<PyAny>, stipulation: &str) -> PyResult<Self> {
        let problem = tura::Problem::new(position_of(position)?, stipulation).or_raise()?;
        Ok(Self { position: problem.position(), stipulation: problem.stipulation() })
    }

    #[getter]
    fn position(&self) -> Position {
        Position(self.position)
    }

    /// The first moves that solve it. It is quicker than `solve`.
    #[pyo3(signature = (*, time_limit = None))]
    fn keys(&self, py: Python, time_limit: Option<f64>) -> PyResult<Py<PyAny>> {
        let watch = Watch::new();
        let problem = self.watched(&watch, time_limit)?;
        moves(py, watch.run(py, || problem.keys())?.into_iter())
    }

    /// Every line, down to the goal.
    #[pyo3(signature = (*, threads = None, time_limit = None))]
    fn solve(
        &self,
        py: Python,
        threads: Option<i64>,
        time_limit: Option<f64>,
    ) -> PyResult<Solution> {
        let watch = Watch::new();
        let mut problem = self.watched(&watch, time_limit)?;
        if let Some(threads) = threads {
            problem = problem.with_threads(thread_count(threads)?);
        }
        watch.run(py, || problem.solve()).map(Solution)
    }

    fn __repr__(&self) -> String {
        format!("Problem('{}', '{}')", self.position, self.stipulation)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Position, String)) {
        (py.get_type::<Self>(), (self.position(), self.stipulation.clone()))
    }

    fn _repr_svg_(&self) -> String {
        tura::Diagram::new(self.position).svg(&self.stipulation)
    }
}

/// What `Problem.solve` gives.
#[pyclass(frozen, module = "tura")]
pub struct Solution(tura::Solution);

#[pymethods]
impl Solution {
    /// The first moves. With none, there is no solution.
    #[getter]
    fn keys(&self, py: Python) -> PyResult<Py<PyAny>> {
        moves(py, self.0.keys())
    }

    /// What would follow a key if the defence could pass.
    fn threats(&self, key: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        let mv = move_of(key, self.0.game().root().position())?;
        sorted_moves(key.py(), self.0.threats(mv))
    }

    /// All the lines, as a game with variations.
    #[getter]
    fn game(&self) -> Game {
        self.0.game().clone().into()
    }

    fn __repr__(&self) -> String {
        let keys: Vec<_> = self.0.keys().map(|key| key.san()).collect();
        format!(
            "<Solution {}>",
            if keys.is_empty() { "with no key".into() } else { keys.join(" ") }
        )
    }

    fn _repr_html_(&self, py: Python) -> PyResult<String> {
        self.game()._repr_html_(py)
    }
}
