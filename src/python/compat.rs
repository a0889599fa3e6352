//! The binding behind `drawband.compat`.

use pyo3::prelude::*;

use super::arrays::{Array, Kind, Object, array, draws, flat, kind, quantile_array, with_element};
use super::run;
use crate::stats::columns::quantile::{Request, answer};
use crate::stats::columns::weighted::{Reach, weighted_quantiles};
use crate::stats::method::Arithmetic;
use crate::{Method, Weights};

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
    let arithmetic = match (kind(values)?, scalar) {
        (Kind::F32, true) => Arithmetic::Single,
        (Kind::F32, false) => Arithmetic::SingleDifference,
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

/// NumPy's weighted quantiles, or `None` where its answer hangs on NaN or on how its running total
/// of the weights rounds. That total is within `margin` of the exact one, as a share.
#[pyfunction]
pub(super) fn numpy_weighted_quantiles<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    q: Vec<f64>,
    weights: &Array<'py>,
    margin: f64,
    omit: bool,
) -> PyResult<Option<Object<'py>>> {
    let (py, Ok(weights)) = (values.py(), Weights::new(flat(weights)?)) else {
        return Ok(None);
    };
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let found = match run(py, draws.size(), || weighted_quantiles(&draws, &q, &weights)) {
            Err(crate::Error::Column { .. }) => return Ok(None),
            found => found?,
        };
        let is_clear = |(at, it): (usize, &Reach)| {
            let p = q[at / draws.columns()];
            (p == 0.0 || it.before + margin < p) && (it.after == 1.0 || p <= it.after - margin)
        };
        let fewest = if omit { 1 } else { draws.rows() };
        let is_sure = found.valid.iter().all(|&valid| valid >= fewest) && found.reaches.iter().enumerate().all(is_clear);
        Ok(is_sure.then(|| array(py, found.values)))
    })
}
