//! Waiting for the library's work without the GIL, while Python hears of Ctrl-C, warnings and progress.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, thread};

use pyo3::prelude::*;
use tura::{Error, ErrorKind, Interrupt, Progress, Results};

use crate::error::{OrRaise, raise, warn};

/// How often a wait looks up.
const TICK: Duration = Duration::from_millis(50);
/// Work that ends sooner shows no progress.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(200);
/// How many warnings of one kind are given before they would be a flood.
const ROOM: usize = 10;

/// For one piece of work.
pub struct Watch {
    pub interrupt: Interrupt,
    pub progress: Progress,
    warnings: Arc<Mutex<Warnings>>,
    began: Instant,
    next_draw: Instant,
    bar: Option<Py<PyAny>>,
    is_drawn: bool,
}

#[derive(Default)]
struct Warnings {
    waiting: Vec<Error>,
    counts: HashMap<ErrorKind, usize>,
}

impl Watch {
    pub fn new() -> Self {
        let (interrupt, progress, warnings) = Default::default();
        let began = Instant::now();
        let next_draw = began + DELAY;
        Self { interrupt, progress, warnings, began, next_draw, bar: None, is_drawn: false }
    }

    /// Takes a warning, on any thread.
    pub fn listener(&self) -> impl Fn(Error) + Send + Sync + 'static {
        let warnings = Arc::clone(&self.warnings);
        move |warning| {
            let Warnings { waiting, counts } = &mut *lock(&warnings);
            let count = counts.entry(warning.kind()).or_default();
            *count += 1;
            waiting.extend((*count <= ROOM).then_some(warning));
        }
    }

    pub fn run<T: Send>(
        self,
        py: Python,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        self.run_beside(py, work, |_| Ok(()))
    }

    /// `meanwhile` is called at each tick, and when the work has ended.
    pub fn run_beside<T: Send>(
        mut self,
        py: Python,
        work: impl FnOnce() -> Result<T, Error> + Send,
        mut meanwhile: impl FnMut(&mut Self) -> PyResult<()>,
    ) -> PyResult<T> {
        let outcome = thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _running = running;
                work()
            })?;
            let has_ended = move |time| ended.recv_timeout(time) != Err(RecvTimeoutError::Timeout);
            let waited = self.until(py, has_ended, &mut meanwhile);
            let outcome = py.detach(|| worker.join());
            waited.map(|()| outcome.unwrap_or_else(|_| Err(defect())))
        })?;
        meanwhile(&mut self)?;
        self.finish(py)?;
        outcome.or_raise()
    }

    pub fn next<T: Send + 'static>(
        &mut self,
        py: Python,
        results: &mut Results<T>,
    ) -> PyResult<Option<T>> {
        if !results.wait(Duration::ZERO) {
            self.until(py, |time| results.wait(time), &mut |_| Ok(()))?;
        }
        let item =
            catch_unwind(AssertUnwindSafe(|| results.next())).map_err(|_| raise(defect()))?;
        // `list(games)` runs no Python between items, and an item's warnings must come with it, in
        // case it is the last that is taken.
        self.listen(py).inspect_err(|_| self.interrupt.raise())?;
        if !matches!(item, Some(Ok(_))) {
            self.finish(py)?;
        }
        item.transpose().or_raise()
    }

    pub fn draw(&mut self, py: Python) -> PyResult<()> {
        let now = Instant::now();
        if now < self.next_draw {
            return Ok(());
        }
        let bar = match &mut self.bar {
            Some(bar) => bar,
            none => none.insert(py.import("tura._progress")?.call_method0("Bar")?.unbind()),
        };
        (self.next_draw, self.is_drawn) = (now + REDRAW, true);
        let seconds = (now - self.began).as_secs_f64();
        bar.call_method1(py, "draw", (self.progress.words(), self.progress.share(), seconds))?;
        Ok(())
    }

    /// Makes way for other output.
    pub fn wipe(&mut self, py: Python) -> PyResult<()> {
        match &self.bar {
            Some(bar) if mem::take(&mut self.is_drawn) => bar.call_method0(py, "wipe").map(drop),
            _ => Ok(()),
        }
    }

    /// Any exception, such as that of Ctrl-C, stops the work.
    fn until(
        &mut self,
        py: Python,
        mut is_ready: impl FnMut(Duration) -> bool + Send,
        meanwhile: &mut dyn FnMut(&mut Self) -> PyResult<()>,
    ) -> PyResult<()> {
        while !py.detach(|| is_ready(TICK)) {
            let ticked =
                self.listen(py).and_then(|()| meanwhile(self)).and_then(|()| self.draw(py));
            if let Err(exception) = ticked {
                self.interrupt.raise();
                return self.wipe(py).and(Err(exception));
            }
        }
        Ok(())
    }

    fn listen(&mut self, py: Python) -> PyResult<()> {
        py.check_signals()?;
        let waiting = mem::take(&mut lock(&self.warnings).waiting);
        waiting.iter().try_for_each(|warning| self.wipe(py).and_then(|()| warn(py, warning)))
    }

    fn finish(&mut self, py: Python) -> PyResult<()> {
        self.wipe(py)?;
        self.listen(py)?;
        let counts = mem::take(&mut lock(&self.warnings).counts);
        match counts.values().map(|count| count.saturating_sub(ROOM)).sum() {
            0 => Ok(()),
            more => {
                let message = format!("and {more} more; the command `tura check` lists them all");
                warn(py, &Error::new(ErrorKind::Value, message))
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.is_drawn {
            Python::try_attach(|py| self.wipe(py).ok());
        }
    }
}

/// What a panic becomes. Its own message has gone to standard error.
fn defect() -> Error {
    Error::new(ErrorKind::Value, "the work has failed through a fault in tura itself")
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

type Step = Box<dyn FnMut(Python, &mut Watch) -> PyResult<Option<Py<PyAny>>> + Send>;

/// An iterator over what other threads find. Dropping it stops them.
#[pyclass(module = "tura._native")]
pub struct Items {
    /// The mutex only makes it `Sync`.
    step: Mutex<Step>,
    watch: Watch,
}

impl Items {
    pub fn new(
        watch: Watch,
        step: impl FnMut(Python, &mut Watch) -> PyResult<Option<Py<PyAny>>> + Send + 'static,
    ) -> Self {
        Self { step: Mutex::new(Box::new(step)), watch }
    }
}

#[pymethods]
impl Items {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        let item = lock(&self.step)(py, &mut self.watch);
        self.watch.wipe(py).and(item)
    }
}
