//! Running the language.

use std::mem::take;
use std::sync::Mutex;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use tura::{Error, Output, Value};

use crate::board::Diagram;
use crate::error::{duration, thread_count, warn};
use crate::game::Game;
use crate::value::{named_values, to_python};
use crate::watch::{Watch, lock};

/// Threads take turns at it.
#[pyclass(frozen, module = "tura._native")]
pub struct Session(Mutex<tura::Session>);

impl Session {
    pub fn with_game(game: tura::Game) -> Self {
        let mut session = tura::Session::new();
        session.set_game(game);
        Self(session.into())
    }

    pub fn at_node(node: tura::Node) -> Self {
        let mut session = tura::Session::new();
        session.set_node(node);
        Self(session.into())
    }

    /// For work that is over at once, but may have to wait its turn.
    pub fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut tura::Session) -> T + Send,
    ) -> T {
        py.detach(|| work(&mut lock(&self.0)))
    }

    /// The work as it is to be run under this watch, once the names have their values.
    fn job<T, W: FnOnce(&mut tura::Session) -> Result<T, Error> + Send>(
        &self,
        watch: &Watch,
        names: Vec<(String, Value)>,
        work: W,
    ) -> impl FnOnce() -> Result<T, Error> + Send + use<'_, T, W> {
        let interrupt = watch.interrupt.clone();
        move || {
            let session = &mut *lock(&self.0);
            *session = take(session).with_interrupt(interrupt);
            names.into_iter().try_for_each(|(name, value)| session.define(&name, value))?;
            work(session)
        }
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(sandboxed: bool, threads: Option<i64>, time_limit: Option<f64>) -> PyResult<Self> {
        let mut session = if sandboxed { tura::Session::sandboxed() } else { tura::Session::new() };
        if let Some(threads) = threads {
            session = session.with_threads(thread_count(threads)?);
        }
        if let Some(seconds) = time_limit {
            session = session.with_time_limit(duration(seconds)?);
        }
        Ok(Self(session.into()))
    }

    /// `show` is given the values of each line that is printed, and `note` what only a prompt says.
    fn run(
        &self,
        program: &str,
        names: Option<&Bound<PyAny>>,
        show: &Bound<PyAny>,
        note: &Bound<PyAny>,
    ) -> PyResult<()> {
        let (py, watch, outputs) = (show.py(), Watch::new(), Mutex::new(Vec::new()));
        let progress = watch.progress.clone();
        let job = self.job(&watch, named_values(names)?, |session| {
            session.run_showing(program, &progress, |output| lock(&outputs).push(output))
        });
        let empty = tura::Diagram::new(tura::Position::EMPTY);
        let pass_on = |output| match output {
            Output::Answer(value, board) => show.call1((to_python(py, &value, &board)?,)).map(drop),
            Output::Print(values) => {
                let values = values.iter().map(|value| to_python(py, value, &empty));
                let values = pyo3::types::PyTuple::new(py, values.collect::<PyResult<Vec<_>>>()?)?;
                show.call1(values).map(drop)
            }
            Output::Board(board) => show.call1((Diagram(board).into_py_any(py)?,)).map(drop),
            Output::Note(text) => note.call1((text,)).map(drop),
            Output::Warning(warning) => warn(py, &warning),
            _ => Ok(()),
        };
        watch.run_beside(py, job, |watch| {
            let outputs = take(&mut *lock(&outputs));
            outputs.into_iter().try_for_each(|output| watch.wipe(py).and_then(|()| pass_on(output)))
        })
    }

    pub fn ask(
        &self,
        py: Python,
        expression: &str,
        names: Option<&Bound<PyAny>>,
    ) -> PyResult<Py<PyAny>> {
        let watch = Watch::new();
        let hear = watch.listener();
        let job = self.job(&watch, named_values(names)?, |session| {
            let value = session.ask(expression);
            session.warnings().iter().cloned().for_each(hear);
            Ok((value?, session.diagram()))
        });
        let (value, board) = watch.run(py, job)?;
        to_python(py, &value, &board)
    }

    fn diagram(&self, py: Python) -> Diagram {
        Diagram(self.with(py, |session| session.diagram()))
    }

    fn game(&self, py: Python) -> Game {
        self.with(py, |session| session.game()).into()
    }

    fn set_node(&self, py: Python, node: &crate::game::Node) {
        self.with(py, |session| session.set_node(node.inner()));
    }
}
