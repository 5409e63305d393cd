//! The rows of a table: held, or found anew whenever they are wanted.

use std::collections::VecDeque;
use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList};
use tura::{Batch, Column, Query, Results};

use crate::arrow;
use crate::error::refusal;
use crate::search::{Clauses, Database};
use crate::watch::{Items, Watch};

#[pyclass(frozen, module = "tura._native")]
pub struct Rows(Source);

enum Source {
    /// There is at least one, which may be empty.
    Held(Vec<Arc<Batch>>),
    Search(Box<(Database, Clauses, Query)>),
}

/// One pass over the rows.
pub struct Batches {
    pub ready: VecDeque<Arc<Batch>>,
    running: Option<Results<Batch>>,
}

impl Batches {
    pub fn next(&mut self, py: Python, watch: &mut Watch) -> PyResult<Option<Arc<Batch>>> {
        match &mut self.running {
            Some(running) if self.ready.is_empty() => {
                watch.draw(py)?;
                Ok(watch.next(py, running)?.map(Arc::new))
            }
            _ => Ok(self.ready.pop_front()),
        }
    }
}

impl Rows {
    pub fn of_batch(batch: Batch) -> Self {
        Self(Source::Held(vec![batch.into()]))
    }

    pub fn of_search(py: Python, database: Database, clauses: Clauses) -> PyResult<Self> {
        let query = clauses.table(py, None)?;
        if query.column_names().is_empty() {
            return Err(refusal("a table needs a column"));
        }
        Ok(Self(Source::Search((database, clauses, query).into())))
    }

    /// A batch that has the names and the types of all.
    fn like(&self) -> &Batch {
        match &self.0 {
            Source::Held(batches) => &batches[0],
            Source::Search(search) => search.2.empty_batch(),
        }
    }

    fn begin(&self) -> (Batches, Watch) {
        match &self.0 {
            Source::Held(held) => {
                (Batches { ready: held.clone().into(), running: None }, Watch::new())
            }
            Source::Search(search) => {
                let (database, watch) = search.0.watched();
                (
                    Batches { ready: VecDeque::new(), running: Some(database.batches(&search.2)) },
                    watch,
                )
            }
        }
    }
}

#[pymethods]
impl Rows {
    fn names(&self) -> &[String] {
        self.like().column_names()
    }

    /// The Python type of each column's values.
    fn types<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, pyo3::types::PyType>> {
        use pyo3::types::{PyBool, PyFloat, PyInt, PyString};
        let type_of = |column: &Column| match column {
            Column::Whole(_) => py.get_type::<PyInt>(),
            Column::Fraction(_) => py.get_type::<PyFloat>(),
            Column::Truth(_) => py.get_type::<PyBool>(),
            Column::Text(_) => py.get_type::<PyString>(),
        };
        self.like().columns().iter().map(type_of).collect()
    }

    fn count(&self, py: Python) -> PyResult<usize> {
        match &self.0 {
            Source::Held(batches) => Ok(batches.iter().map(|batch| batch.len()).sum()),
            Source::Search(search) => {
                let (database, watch) = search.0.watched();
                watch.run(py, || database.count(&search.2))
            }
        }
    }

    /// The same rows, as far as so many at least.
    fn beginning(&self, py: Python, rows: usize) -> PyResult<Self> {
        Ok(Self(match &self.0 {
            Source::Held(batches) => Source::Held(batches.clone()),
            Source::Search(search) => {
                let (database, clauses, _) = (**search).clone();
                let query = clauses.table(py, Some(rows))?;
                Source::Search((database, clauses, query).into())
            }
        }))
    }

    /// The same rows, all in memory.
    fn held(&self, py: Python) -> PyResult<Self> {
        let ((mut batches, mut watch), mut held) = (self.begin(), Vec::new());
        while let Some(batch) = batches.next(py, &mut watch)? {
            held.push(batch);
        }
        Ok(if held.is_empty() {
            Self::of_batch(self.like().clone())
        } else {
            Self(Source::Held(held))
        })
    }

    /// For each batch, a list for each column.
    fn lists(&self) -> Items {
        let (mut batches, watch) = self.begin();
        Items::new(watch, move |py, watch| {
            let Some(batch) = batches.next(py, watch)? else { return Ok(None) };
            let list = |column: &Column| match column {
                Column::Whole(numbers) => PyList::new(py, numbers),
                Column::Fraction(numbers) => PyList::new(py, numbers),
                Column::Truth(truths) => PyList::new(py, truths),
                Column::Text(texts) => PyList::new(py, texts.iter()),
            };
            batch
                .columns()
                .iter()
                .map(list)
                .collect::<PyResult<Vec<_>>>()?
                .into_py_any(py)
                .map(Some)
        })
    }

    fn arrow_schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        arrow::schema_capsule(py, self.like())
    }

    fn arrow_stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let (mut batches, mut watch) = self.begin();
        // Later, an exception can reach Python only as the text of the consumer's own.
        let first = batches.next(py, &mut watch)?;
        first.into_iter().for_each(|first| batches.ready.push_front(first));
        arrow::stream_capsule(py, self.like(), batches, watch)
    }
}
