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
pub(super) fn check_target(limits: Limits<'_>) -> PyResult<()> {
    limits.target().map(drop)
}

#[pyfunction]
pub(super) fn normal_probability<'py>(
    log: bool,
    location: &Object<'py>,
    sd: &Object<'py>,
    limits: Limits<'py>,
) -> PyResult<Object<'py>> {
    let (py, target) = (sd.py(), limits.target()?);
    let family = if log {
        Family::LogNormal
    } else {
        Family::Normal
    };
    let (location, sd) = (numbers(location)?, numbers(sd)?);
    let task = || crate::normal_probability(family, location, sd, &target);
    number_or_array(py, run(py, target.cells().saturating_mul(16), task)?)
}

#[pyfunction]
pub(super) fn mass_tree<'py>(masses: &Array<'py>) -> PyResult<Object<'py>> {
    Ok(array(masses.py(), crate::mass_tree(flat(masses)?)?))
}

#[pyfunction]
pub(super) fn atom_probability<'py>(
    values: &Array<'py>,
    tree: &Array<'py>,
    limits: Limits<'py>,
) -> PyResult<Object<'py>> {
    let (py, target, tree) = (values.py(), limits.target()?, flat(tree)?);
    let work = target.cells().saturating_mul(16);
    let probabilities = with_element!(values, T => {
        let values = flat::<T>(values)?;
        run(py, work, || crate::atom_probability(values, tree, &target))?
    });
    number_or_array(py, probabilities)
}
