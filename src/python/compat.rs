//! The binding behind `drawband.compat`.

use pyo3::prelude::*;

use super::arrays::{Array, Object, draws, quantile_array, with_element};
use super::run;
use crate::Method;
use crate::stats::columns::quantile::{Request, answer};
use crate::stats::method::Arithmetic;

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
