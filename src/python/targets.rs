//! Bindings for everything that takes a target range.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arrays::{Array, array, draws, flat, numbers, with_element};
use super::run;
use crate::runtime::memory;
use crate::{Counts, Family, Target};

type Object<'py> = Bound<'py, PyAny>;

/// The lower and upper limits, the name of the boundary rule, and the number of cells.
#[derive(FromPyObject)]
pub(super) struct Limits<'py>(Option<Object<'py>>, Option<Object<'py>>, PyBackedStr, usize);

impl Limits<'_> {
    pub fn target(&self) -> PyResult<Target<'_>> {
        let lower = self.0.as_ref().map(numbers).transpose()?;
        let upper = self.1.as_ref().map(numbers).transpose()?;
        Ok(Target::new(lower, upper, self.2.parse()?, self.3)?)
    }
}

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
pub(super) fn count<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    limits: Limits<'py>,
    nan_policy: &str,
) -> PyResult<Object<'py>> {
    let (py, target, nan_policy) = (values.py(), limits.target()?, nan_policy.parse()?);
    let counts = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let work = draws.rows().saturating_mul(target.cells());
        run(py, work, || crate::count(&draws, &target, nan_policy))?
    });
    let fields = |c: &Counts| [c.below, c.within, c.above, c.omitted];
    if let [only] = &counts[..] {
        return <(_, _, _, _)>::from(fields(only)).into_bound_py_any(py);
    }
    let mut table = memory::with_capacity(4 * counts.len())?;
    for field in 0..4 {
        table.extend(counts.iter().map(|counts| fields(counts)[field] as i64));
    }
    Ok(array(py, table))
}

#[pyfunction]
pub(super) fn curves_within(
    values: &Array<'_>,
    axes: Vec<usize>,
    limits: Limits<'_>,
    nan_policy: &str,
) -> PyResult<(usize, usize)> {
    let (target, nan_policy) = (limits.target()?, nan_policy.parse()?);
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        Ok(run(values.py(), draws.size(), || crate::curves_within(&draws, &target, nan_policy))?)
    })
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
