//! Errors as Python exceptions.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::{Error, Problem};

pyo3::create_exception!(
    drawband._core,
    DrawsError,
    PyValueError,
    "Some of the draws cannot be used. Its attributes let the Python layer say where in its own terms."
);

/// The words for `count` values that are all of one `kind`.
#[pyfunction]
pub(super) fn describe_values(count: usize, kind: String) -> String {
    Problem::Values { count, kind }.to_string()
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        with_time(error, None)
    }
}

/// Runs any pending signal handlers. An exception from one is left set, for
/// [`Error::Interrupted`] to pick up.
pub(super) fn handler_raised() -> bool {
    let check = |py: Python<'_>| py.check_signals().map_err(|error| error.restore(py));
    Python::try_attach(check).is_some_and(|outcome| outcome.is_err())
}

/// The exception for `error`. If it concerns one column, it names that column's time.
pub(super) fn with_time(error: Error, times: Option<&[f64]>) -> PyErr {
    let (problem, index, column, advice) = match error {
        Error::Interrupted => return Python::attach(PyErr::fetch),
        Error::OutOfMemory { .. } => return PyMemoryError::new_err(error.to_string()),
        Error::Invalid(message) => return PyValueError::new_err(message),
        Error::Column {
            problem,
            index,
            column,
            advice,
        } => (problem, index, column, advice),
    };
    let time = times
        .filter(|times| !times.is_empty())
        .map(|times| times[column % times.len()]);
    let time = time
        .map(|time| format!(", time {time}"))
        .unwrap_or_default();
    let error = DrawsError::new_err(format!("{problem} at {index}{time}; {advice}"));
    let described = Python::attach(|py| {
        let error = error.value(py);
        error.setattr("problem", problem.to_string())?;
        error.setattr("index", index.0)?;
        error.setattr("advice", advice)?;
        let (count, kind) = match problem {
            Problem::Values { count, kind } => (count, kind),
            Problem::Column(_) => (0, String::new()),
        };
        error
            .setattr("count", count)
            .and_then(|()| error.setattr("kind", kind))
    });
    described.err().unwrap_or(error)
}
