//! Errors as Python exceptions.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::Error;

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
    match (&error, times) {
        (Error::Interrupted, _) => Python::attach(PyErr::fetch),
        (Error::OutOfMemory { .. }, _) => PyMemoryError::new_err(error.to_string()),
        (
            Error::Column {
                problem,
                index,
                column,
                advice,
            },
            Some(times @ [_, ..]),
        ) => {
            let time = times[column % times.len()];
            PyValueError::new_err(format!("{problem} at {index}, time {time}; {advice}"))
        }
        _ => PyValueError::new_err(error.to_string()),
    }
}
