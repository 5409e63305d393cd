//! The library's errors as `tura.Error` and `tura.Warning`.

use std::num::NonZeroUsize;
use std::time::Duration;

use pyo3::prelude::*;
use tura::{Error, ErrorKind};

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for Result<T, Error> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(raise)
    }
}

pub fn raise(error: Error) -> PyErr {
    Python::attach(|py| instance(py, "Error", &error).map_or_else(|why| why, PyErr::from_value))
}

/// For an argument that is of the right type, but cannot be meant.
pub fn refusal(message: impl std::fmt::Display) -> PyErr {
    raise(Error::new(ErrorKind::Value, message))
}

/// Fails if a filter of Python's makes an error of it.
pub fn warn(py: Python, warning: &Error) -> PyResult<()> {
    py.import("tura._errors")?.call_method1("warn", (instance(py, "Warning", warning)?,)).map(drop)
}

pub fn instance<'py>(py: Python<'py>, class: &str, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let instance = py.import("tura._errors")?.call_method1(class, (error.report(),))?;
    let (line, column) = error.location().unzip();
    instance.setattr("kind", format!("{:?}", error.kind()))?;
    instance.setattr("message", error.message())?;
    instance.setattr("help", error.help())?;
    instance.setattr("retry", error.retry())?;
    instance.setattr("source", error.source_name())?;
    instance.setattr("line", line)?;
    instance.setattr("column", column)?;
    Ok(instance)
}

pub fn count(name: &str, number: i64) -> PyResult<usize> {
    number.try_into().map_err(|_| refusal(format!("`{name}` cannot be negative")))
}

pub fn thread_count(threads: i64) -> PyResult<NonZeroUsize> {
    let threads = usize::try_from(threads).ok().and_then(NonZeroUsize::new);
    threads.ok_or_else(|| refusal("`threads` must be at least 1"))
}

pub fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| refusal("`time_limit` must be a number of seconds, and not negative"))
}
