//! Bindings that only the adapters need.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::arguments::BandArguments;
use super::arrays::{Array, Object, array, draws, flat, integers, quantile_array, with_element};
use super::run;
use crate::stats::columns::method::Arithmetic;
use crate::stats::columns::quantile::{Request, answer};
use crate::{Estimate, Method};

/// Quantiles with the bits that NumPy gives, and how many columns are NaN alone. `scalar` says
/// that `q` was a Python number, which makes NumPy interpolate float32 in float32.
#[pyfunction]
pub(super) fn numpy_quantiles<'py>(
    values: &Array<'py>,
    mut axes: Vec<usize>,
    q: Vec<f64>,
    method: Option<&str>,
    omit: bool,
    scalar: bool,
) -> PyResult<(Object<'py>, usize)> {
    use numpy::prelude::*;
    let (py, method) = (values.py(), method.map_or(Ok(Method::Median), str::parse)?);
    let arithmetic = match (values.dtype().itemsize(), scalar) {
        (4, true) => Arithmetic::Single,
        (4, false) => Arithmetic::SingleDifference,
        _ => Arithmetic::Double,
    };
    // The order of the draws is free, and the order of memory is the quickest.
    axes.sort_by_key(|&axis| {
        std::cmp::Reverse(values.strides().get(axis).map(|s| s.unsigned_abs()))
    });
    let request = Request {
        probabilities: &q,
        method,
    };
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let ([mut found], valid) = run(py, draws.size(), || answer(&draws, [request], arithmetic))?;
        if !omit {
            found.propagate(&valid, draws.rows());
        }
        Ok((quantile_array(py, found), valid.iter().filter(|&&valid| valid == 0).count()))
    })
}

/// Where each probability falls among `n` sorted values, counted from 0.
#[pyfunction]
pub(super) fn positions(q: Vec<f64>, n: usize, method: &str) -> PyResult<Vec<f64>> {
    let method: Method = method.parse()?;
    Ok(q.into_iter()
        .map(|p| method.position(p, n.max(1)))
        .collect())
}

#[pyfunction]
pub(super) fn bracketed<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    ends: &Array<'py>,
) -> PyResult<Object<'py>> {
    let py = values.py();
    with_element!(values, T => {
        let (draws, ends) = (draws::<T>(values, &axes)?, flat::<T>(ends)?.as_chunks().0);
        let found = run(py, draws.size(), || crate::bracketed(&draws, ends))?;
        let counts = integers(py, found.counts.as_flattened().iter().copied())?;
        (counts, array(py, found.inside)).into_bound_py_any(py)
    })
}

/// The probabilities of the pointwise limits.
#[pyfunction]
pub(super) fn band_probabilities(arguments: BandArguments<'_>) -> PyResult<Vec<f64>> {
    let options = arguments.options()?;
    options.check_levels()?;
    Ok(options.probabilities())
}

/// The first of some results, given their sizes and estimates, whose chains mix poorly.
#[pyfunction]
pub(super) fn poorly_mixed(sizes: Vec<usize>, estimates: Vec<[f64; 6]>) -> Option<usize> {
    sizes
        .into_iter()
        .zip(estimates)
        .position(|(n, [value, se, ess, rhat, trials, dependent])| {
            Estimate {
                value,
                se,
                ess,
                rhat,
                trials,
                dependent: dependent != 0.0,
            }
            .mixes_poorly(n)
        })
}

/// Calls `task` with the pool switched off for this thread.
#[pyfunction]
pub(super) fn alone<'py>(task: &Object<'py>) -> PyResult<Object<'py>> {
    crate::runtime::threads::alone(|| task.call0())
}
