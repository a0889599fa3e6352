//! Bindings for exact probabilities.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::arguments::Limits;
use super::arrays::{Array, Object, array, flat, numbers, with_element};
use super::run;
use crate::Family;

/// One result as a Python number, and any other number of them as an array.
fn number_or_array(py: Python<'_>, values: Vec<f64>) -> PyResult<Object<'_>> {
    match values[..] {
        [value] => value.into_bound_py_any(py),
        _ => Ok(array(py, values)),
    }
}

#[pyfunction]
pub(super) fn check_target(limits: Limits<'_>, cells: usize) -> PyResult<()> {
    limits.target(cells).map(drop)
}

#[pyfunction]
pub(super) fn normal_probability<'py>(
    log: bool,
    location: &Object<'py>,
    sd: &Object<'py>,
    limits: Limits<'py>,
    cells: usize,
) -> PyResult<Object<'py>> {
    let (py, target) = (sd.py(), limits.target(cells)?);
    let family = if log {
        Family::LogNormal
    } else {
        Family::Normal
    };
    let (location, sd) = (numbers(location)?, numbers(sd)?);
    let task = || crate::normal_probability(family, location, sd, &target);
    number_or_array(py, run(py, target.cells().saturating_mul(16), task)?)
}

#[pyclass(frozen)]
pub(super) struct Masses(crate::Masses);

#[pymethods]
impl Masses {
    #[new]
    fn new(masses: &Array<'_>) -> PyResult<Self> {
        Ok(Self(crate::Masses::new(flat(masses)?)?))
    }

    fn probability<'py>(
        &self,
        values: &Array<'py>,
        limits: Limits<'py>,
        cells: usize,
    ) -> PyResult<Object<'py>> {
        let (py, target) = (values.py(), limits.target(cells)?);
        let probabilities = with_element!(values, T => {
            let values = flat::<T>(values)?;
            run(py, cells.saturating_mul(16), || self.0.probability(values, &target))?
        });
        number_or_array(py, probabilities)
    }
}
