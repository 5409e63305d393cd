//! Files of games, the clauses of a search, and its matches.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;
use tura::{Error, ErrorKind, Grouping, Query, QueryBuilder};

use crate::board::{Move, Position, numbered};
use crate::error::{OrRaise, count, duration, refusal, thread_count, warn};
use crate::game::{Game, Node, first_of_each};
use crate::session::Session;
use crate::table::Rows;
use crate::value::{named_values, to_python};
use crate::watch::{Items, Watch};

#[pyclass(frozen, module = "tura._native")]
#[derive(Clone)]
pub struct Clauses {
    builder: QueryBuilder,
    limit: Option<usize>,
    has_per: bool,
}

impl Clauses {
    /// That of a table, which has a row for each side. It may stop after so many rows.
    pub fn table(&self, py: Python, rows: Option<usize>) -> PyResult<Query> {
        let mut builder = self.builder.clone().each_side();
        if let Some(rows) = rows.filter(|_| !self.has_per) {
            builder = builder.limit(self.limit.map_or(rows, |limit| limit.min(rows)));
        }
        py.detach(|| builder.build()).or_raise()
    }

    fn query(&self, py: Python) -> PyResult<Query> {
        py.detach(|| self.builder.build()).or_raise()
    }
}

#[pymethods]
impl Clauses {
    #[new]
    #[pyo3(signature = (
        session, r#where, columns, least, /,
        *, all = false, sort = None, limit = None, per = None, variations = false, names = None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        py: Python,
        session: Option<&Session>,
        r#where: Option<&str>,
        columns: Vec<String>,
        least: i64,
        all: bool,
        sort: Option<&str>,
        limit: Option<i64>,
        per: Option<&str>,
        variations: bool,
        names: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let mut builder = Query::builder().min(count("min", least)?);
        if let Some(session) = session {
            builder = session.with(py, |session| builder.session(session));
        }
        for (name, value) in named_values(names)? {
            builder = builder.name(&name, value);
        }
        builder = r#where.into_iter().fold(builder, QueryBuilder::condition);
        builder = columns.iter().map(String::as_str).fold(builder, QueryBuilder::columns);
        builder = sort.into_iter().fold(builder, QueryBuilder::sort_by);
        builder = if all { builder.all() } else { builder };
        builder = if variations { builder.variations() } else { builder };
        let limit = limit.map(|limit| count("limit", limit)).transpose()?;
        builder = match (limit, per) {
            (Some(limit), Some(key)) => builder.limit_per(limit, key),
            (Some(limit), None) => builder.limit(limit),
            (None, Some(_)) => return Err(refusal("`per` needs a `limit`")),
            (None, None) => builder,
        };
        Ok(Self { builder, limit, has_per: per.is_some() })
    }
}

#[pyclass(frozen, module = "tura._native")]
#[derive(Clone)]
pub struct Database {
    inner: tura::Database,
    /// Whether a broken game is an error, and not a warning.
    is_strict: bool,
}

#[derive(FromPyObject)]
enum Files<'py> {
    InMemory(Bound<'py, pyo3::types::PyBytes>),
    Stored(Vec<PathBuf>),
}

impl Database {
    /// For one question.
    pub fn watched(&self) -> (tura::Database, Watch) {
        let watch = Watch::new();
        let database = (self.inner.clone().with_warnings(watch.listener()))
            .with_interrupt(watch.interrupt.clone())
            .with_progress(watch.progress.clone());
        (
            if self.is_strict { database } else { database.with_broken_games(watch.listener()) },
            watch,
        )
    }

    fn groups(
        &self,
        py: Python,
        compile: impl FnOnce() -> Result<Grouping, Error> + Send,
    ) -> PyResult<Rows> {
        let (database, watch) = self.watched();
        watch.run(py, || Ok(Rows::of_batch(database.group(&compile()?)?.to_batch())))
    }
}

#[pymethods]
impl Database {
    #[new]
    #[pyo3(signature = (
        files, /, *, encoding = None, letters = None, strict = false, threads = None, time_limit = None
    ))]
    fn new(
        files: Files,
        encoding: Option<&str>,
        letters: Option<&str>,
        strict: bool,
        threads: Option<i64>,
        time_limit: Option<f64>,
    ) -> PyResult<Self> {
        let mut inner = match files {
            Files::InMemory(bytes) => tura::Database::from_bytes("<text>", bytes.as_bytes()),
            Files::Stored(paths) => tura::Database::open(paths).or_raise()?,
        };
        if let Some(name) = encoding {
            inner = inner.with_encoding(name).or_raise()?;
        }
        if let Some(code) = letters {
            inner = inner.with_letters(code).or_raise()?;
        }
        if let Some(threads) = threads {
            inner = inner.with_threads(thread_count(threads)?);
        }
        if let Some(seconds) = time_limit {
            inner = inner.with_time_limit(duration(seconds)?);
        }
        Ok(Self { inner, is_strict: strict })
    }

    fn filter(&self, py: Python, clauses: &Clauses) -> PyResult<Self> {
        Ok(Self { inner: self.inner.clone().filter(&clauses.query(py)?), ..*self })
    }

    fn unique(&self, py: Python, clauses: &Clauses) -> PyResult<Self> {
        Ok(Self { inner: self.inner.clone().unique(&clauses.query(py)?), ..*self })
    }

    fn index(&self, py: Python) -> PyResult<usize> {
        let (database, watch) = self.watched();
        watch.run(py, || database.index())
    }

    fn count(&self, py: Python, clauses: &Clauses) -> PyResult<usize> {
        let (database, watch) = self.watched();
        watch.run(py, || database.count(&clauses.builder.build()?))
    }

    fn games(&self) -> Items {
        let (database, watch) = self.watched();
        let mut games = database.games();
        Items::new(watch, move |py, watch| {
            watch.next(py, &mut games)?.map(|game| Game::from(game).into_py_any(py)).transpose()
        })
    }

    fn find(&self, py: Python, clauses: &Clauses) -> PyResult<Items> {
        let ((database, watch), query) = (self.watched(), clauses.query(py)?);
        let mut matches = database.find(&query);
        let names: std::sync::Arc<[String]> = query.column_names().into();
        Ok(Items::new(watch, move |py, watch| {
            let found = |inner| Match { inner, names: names.clone(), game: PyOnceLock::new() };
            watch.next(py, &mut matches)?.map(|inner| found(inner).into_py_any(py)).transpose()
        }))
    }

    fn table(&self, py: Python, clauses: &Clauses) -> PyResult<Rows> {
        Rows::of_search(py, self.clone(), clauses.clone())
    }

    fn tally(&self, py: Python, clauses: &Clauses) -> PyResult<Rows> {
        self.groups(py, || clauses.builder.tally())
    }

    fn stats(&self, py: Python, clauses: &Clauses) -> PyResult<Rows> {
        self.groups(py, || clauses.builder.stats())
    }

    fn crosstable(&self, py: Python, clauses: &Clauses) -> PyResult<Rows> {
        self.groups(py, || clauses.builder.crosstable())
    }

    fn explore(&self, at: &Bound<PyAny>, clauses: &Clauses) -> PyResult<Rows> {
        if let Ok(position) = at.cast::<Position>() {
            let position = position.get().0;
            return self.groups(at.py(), || clauses.builder.explore(position));
        }
        let text = at.extract()?;
        self.groups(at.py(), || clauses.builder.explore_at(text))
    }
}

/// A position at which a search's condition holds.
#[pyclass(frozen, module = "tura")]
pub struct Match {
    inner: tura::Match,
    /// Of its values.
    names: std::sync::Arc<[String]>,
    game: PyOnceLock<Py<Game>>,
}

impl Match {
    fn board(&self) -> tura::Diagram {
        self.inner.played().map_or(tura::Diagram::new(self.inner.position()), tura::Diagram::after)
    }
}

#[pymethods]
impl Match {
    #[getter]
    fn file(&self) -> PathBuf {
        self.inner.file().into()
    }

    /// Its game's number in that file, from 1.
    #[getter]
    fn game_number(&self) -> usize {
        self.inner.game_number()
    }

    /// Those of its game, as the file has them.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        first_of_each(py, self.inner.tags())
    }

    /// 0 for the main line, and the variations from 1 as PGN has them.
    #[getter]
    fn variation(&self) -> usize {
        self.inner.variation()
    }

    /// How many moves of either side lead to it.
    #[getter]
    fn ply(&self) -> usize {
        self.inner.ply()
    }

    #[getter]
    fn position(&self) -> Position {
        Position(self.inner.position())
    }

    #[getter]
    fn fen(&self) -> String {
        self.inner.position().fen()
    }

    /// The move that leads to it; `None` at the game's first position.
    #[getter(r#move)]
    fn played(&self) -> Option<Move> {
        self.inner.played().map(Move)
    }

    /// The value of each of the search's columns, by its name.
    #[getter]
    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (values, board) = (PyDict::new(py), self.board());
        for (name, value) in self.names.iter().zip(self.inner.values()) {
            values.set_item(name, to_python(py, value, &board)?)?;
        }
        Ok(values)
    }

    /// Its whole game, which is read from the file when it is first asked for.
    #[getter]
    fn game<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, Game>> {
        let read = || {
            let watch = Watch::new();
            let found = self.inner.clone().with_interrupt(watch.interrupt.clone());
            let game = watch.run(py, || found.game())?;
            // The search has told of faults in the moves, but not of notes that were left out.
            let mut left_out = game.warnings().iter().filter(|it| it.kind() == ErrorKind::LeftOut);
            left_out.try_for_each(|warning| warn(py, warning))?;
            Py::new(py, Game::from(game))
        };
        Ok(self.game.get_or_try_init(py, read)?.bind(py))
    }

    /// Its place in that game.
    #[getter]
    fn node(&self, py: Python) -> PyResult<Node> {
        let game = self.game(py)?;
        let node = game.get().inner.node_at(self.variation(), self.ply());
        Ok(Node::of(game, node.ok_or_else(|| refusal("its game has changed: search again"))?))
    }

    fn __repr__(&self) -> String {
        let [white, black] =
            ["White", "Black"].map(|name| self.inner.tag(name).unwrap_or("?".into()));
        let place = self.inner.played().map_or("the start".into(), numbered);
        format!("<Match in game {}, {white:?} - {black:?}, at {place}>", self.game_number())
    }

    fn _repr_svg_(&self) -> String {
        let tag = |name| self.inner.tag(name).unwrap_or("?".into());
        self.board().svg(&format!("{} – {}", tag("White"), tag("Black")))
    }
}
