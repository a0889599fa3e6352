//! Bindings for probabilities that are estimated from draws.

use numpy::PyUntypedArray;
use numpy::prelude::*;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::arguments::{Design, Limits, Name};
use super::arrays::{Array, Object, array, draws, flat, kind, number, numbers, with_element};
use super::run;
use crate::runtime::memory;
use crate::{Estimate, Numbers, Probability, Residual, Sampling, Target};

/// A table of counts, a table of estimates, and a cell whose chains mix poorly, if there is one.
/// One cell gives two tuples, and any other number gives arrays with the fields as rows.
fn tables<'py, const N: usize>(
    py: Python<'py>,
    cells: impl ExactSizeIterator<Item = (Estimate, [usize; N])> + Clone,
) -> PyResult<Object<'py>> {
    let poor = cells
        .clone()
        .position(|(estimate, counts)| estimate.mixes_poorly(counts[0]));
    let numbers = |e: &Estimate| [e.value, e.se, e.ess, e.rhat, e.trials, e.dependent.into()];
    if let (1, Some((estimate, counts))) = (cells.len(), cells.clone().next()) {
        let counts = pyo3::types::PyTuple::new(py, counts)?;
        return (counts, <(_, _, _, _, _, _)>::from(numbers(&estimate)), poor)
            .into_bound_py_any(py);
    }
    let len = cells.len();
    let (mut all_counts, mut estimates) =
        (memory::filled(0, N * len)?, memory::filled(0.0, 6 * len)?);
    for (cell, (estimate, counts)) in cells.enumerate() {
        (0..N).for_each(|field| all_counts[field * len + cell] = counts[field] as i64);
        (0..)
            .zip(numbers(&estimate))
            .for_each(|(field, value)| estimates[field * len + cell] = value);
    }
    (array(py, all_counts), array(py, estimates), poor).into_bound_py_any(py)
}

pub(super) fn counted<'py>(py: Python<'py>, results: &[Probability]) -> PyResult<Object<'py>> {
    let cell =
        |&Probability {
             counts: c,
             estimate,
         }: &Probability| { (estimate, [c.n(), c.omitted, c.below, c.within, c.above]) };
    tables(py, results.iter().map(cell))
}

fn averaged<'py>(
    py: Python<'py>,
    results: &[(Estimate, usize)],
    rows: usize,
) -> PyResult<Object<'py>> {
    tables(
        py,
        results
            .iter()
            .map(|&(estimate, n)| (estimate, [n, rows - n])),
    )
}

#[pyfunction]
pub(super) fn curve_probability<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    limits: Limits<'py>,
    times: usize,
    design: Design,
) -> PyResult<Object<'py>> {
    let (py, target, sampling) = (values.py(), limits.target()?, design.sampling()?);
    let results = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let work = draws.rows().saturating_mul(target.cells());
        run(py, work, || crate::curve_probability(&draws, &target, times, &sampling))?
    });
    counted(py, &results)
}

/// A flat array that is read in place and limits that are plain numbers, or else `None`. Such
/// arguments need nothing from the Python layer, and skipping it halves the time of a small call.
pub(super) fn plain<'a, 'py>(
    values: &'a Object<'py>,
    lower: &Object<'py>,
    upper: &Object<'py>,
    closed: &str,
) -> Option<(&'a Array<'py>, Target<'static>)> {
    let limit = |limit: &Object<'_>| match limit.is_none() {
        true => Some(None),
        false => number(limit).ok()?.map(|number| Some(Numbers::One(number))),
    };
    let values = values.cast_exact::<PyUntypedArray>().ok()?;
    let native = values.dtype().is_native_byteorder() == Some(true) && values.is_aligned();
    let target = Target::new(limit(lower)?, limit(upper)?, closed.parse().ok()?, 1).ok()?;
    (native && values.ndim() == 1 && !values.is_empty() && kind(values).is_ok())
        .then_some((values, target))
}

/// [`curve_probability`] under the defaults, if the arguments are [`plain`].
#[pyfunction]
pub(super) fn plain_probability<'py>(
    values: &Object<'py>,
    lower: &Object<'py>,
    upper: &Object<'py>,
    closed: Name,
) -> PyResult<Option<Object<'py>>> {
    let Some((values, target)) = plain(values, lower, upper, &closed) else {
        return Ok(None);
    };
    let results = with_element!(values, T => {
        let flat = values.is_c_contiguous().then(|| flat::<T>(values)).transpose()?;
        if let Some(result) = flat.and_then(|flat| Probability::of_few(flat, &target)) {
            return counted(values.py(), &[result]).map(Some);
        }
        let draws = draws::<T>(values, &[0])?;
        run(values.py(), draws.rows(), || crate::target_probability(&draws, &target, &Sampling::default()))?
    });
    counted(values.py(), &results).map(Some)
}

/// `sds` is the log SD alone, or the additive and the proportional SD.
#[pyfunction]
pub(super) fn integrated_probability<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    sds: (Array<'py>, Option<Array<'py>>),
    limits: Limits<'py>,
    design: Design,
) -> PyResult<Object<'py>> {
    let (py, target, sampling) = (values.py(), limits.target()?, design.sampling()?);
    let residual = match (draws(&sds.0, &axes)?, &sds.1) {
        (sd, None) => Residual::Log(sd),
        (additive, Some(shares)) => Residual::Combined {
            additive,
            proportional: draws(shares, &axes)?,
        },
    };
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let work = draws.rows().saturating_mul(target.cells()).saturating_mul(16);
        let task = || crate::integrated_probability(&draws, &residual, &target, &sampling);
        averaged(py, &run(py, work, task)?, draws.rows())
    })
}

#[pyfunction]
pub(super) fn cumulative_response<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    thresholds: &Object<'py>,
    frequencies: &Array<'py>,
    above: bool,
    design: Design,
) -> PyResult<Object<'py>> {
    let (py, sampling) = (values.py(), design.sampling()?);
    let (thresholds, frequencies) = (numbers(thresholds)?, flat(frequencies)?);
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let task = || crate::cumulative_response(&draws, thresholds, frequencies, above, &sampling);
        averaged(py, &run(py, draws.size(), task)?, draws.rows())
    })
}
