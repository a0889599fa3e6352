//! Both ends of a chunked call: the Python object that schedules, and what its tasks call.

use numpy::PyArrayDescr;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

use super::arrays::{Array, Object, kind_of, span, with_element, with_kind};
use crate::chunks::{Cut, Job, Scheduler};
use crate::runtime::threads;
use crate::{Draws, Error, Result};

/// The Python layer's `Chunks`.
pub(super) struct Chunks(pub Py<PyAny>);

impl Chunks {
    /// An exception is left set, for [`Error::Interrupted`] to pick up.
    fn ask<R>(&self, question: impl FnOnce(&Object<'_>) -> PyResult<R>) -> Result<R> {
        Python::attach(|py| question(self.0.bind(py)).map_err(|error| error.restore(py)))
            .map_err(|()| Error::Interrupted)
    }
}

impl Scheduler for Chunks {
    fn chunks(&self, cut: Cut) -> Result<Vec<Vec<usize>>> {
        self.ask(|own| {
            own.call_method1("sizes", (cut == Cut::WholeColumns,))?
                .extract()
        })
    }

    fn run(&self, cut: Cut, jobs: Vec<Job>) -> Result<Vec<Vec<u8>>> {
        let plain = |job: Job| {
            let steps = job.steps.into_iter().map(|step| (step.chunk, step.task));
            (job.task, Vec::from_iter(steps))
        };
        let arguments = (
            cut == Cut::WholeColumns,
            Vec::from_iter(jobs.into_iter().map(plain)),
        );
        self.ask(|own| own.call_method1("run", arguments)?.extract())
    }
}

/// The scheduler already runs one task on each core, so the pool stays idle.
#[pyfunction]
pub(super) fn partial<'py>(task: &[u8], chunk: &Array<'py>) -> PyResult<Bound<'py, PyBytes>> {
    use numpy::prelude::*;
    let (py, shape) = (chunk.py(), chunk.shape());
    let part = with_element!(chunk, T => {
        let (data, strides) = span::<T>(chunk)?;
        let view = |axes: &[usize]| Draws::strided(data, shape, &strides, axes);
        py.detach(|| threads::alone(|| crate::chunks::partial(task, &view)))?
    });
    Ok(PyBytes::new(py, &part))
}

#[pyfunction]
pub(super) fn merge<'py>(
    task: &[u8],
    dtype: &Bound<'py, PyArrayDescr>,
    parts: Vec<PyBackedBytes>,
) -> PyResult<Bound<'py, PyBytes>> {
    let (py, parts) = (
        dtype.py(),
        Vec::from_iter(parts.iter().map(|part| &part[..])),
    );
    let merged = with_kind!(kind_of(dtype)?, T => {
        py.detach(|| threads::alone(|| crate::chunks::merge::<T>(task, &parts)))?
    });
    Ok(PyBytes::new(py, &merged))
}

/// Calls `task` with the pool switched off for this thread.
#[pyfunction]
pub(super) fn alone<'py>(task: &Object<'py>) -> PyResult<Object<'py>> {
    threads::alone(|| task.call0())
}
