//! Bindings for quantiles, deviations and bands.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arrays::{Array, array, draws, flat, quantile_array, with_element};
use super::errors::with_time;
use super::run;
use crate::error::choose;
use crate::{Center, NanPolicy, Scale};

type Object<'py> = Bound<'py, PyAny>;

/// The name of a statistic or, failing that, a curve.
fn name_or_curve<'a, T: Copy>(
    object: &'a Object<'_>,
    option: &str,
    names: &[(&str, T)],
    curve: fn(&'a [f64]) -> T,
) -> PyResult<T> {
    match object.cast() {
        Ok(values) => Ok(curve(flat(values)?)),
        Err(_) => Ok(choose(option, &object.extract::<PyBackedStr>()?, names)?),
    }
}

fn center<'a>(object: &'a Object<'_>) -> PyResult<Center<'a>> {
    let names = [("mean", Center::Mean), ("median", Center::Median)];
    name_or_curve(object, "center", &names, Center::Curve)
}

fn scale<'a>(object: &'a Object<'_>) -> PyResult<Scale<'a>> {
    name_or_curve(
        object,
        "scale",
        &[("sd", Scale::Sd), ("mad", Scale::Mad)],
        Scale::Curve,
    )
}

#[pyfunction]
pub(super) fn quantiles<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    q: Vec<f64>,
    method: &str,
    nan_policy: &str,
) -> PyResult<Object<'py>> {
    let (py, method) = (values.py(), method.parse()?);
    let policies = [
        ("raise", Some(NanPolicy::Raise)),
        ("omit", Some(NanPolicy::Omit)),
        ("propagate", None),
    ];
    let nan_policy = choose("nan_policy", nan_policy, &policies)?;
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let found = run(py, draws.size(), || crate::quantiles(&draws, &q, method, nan_policy))?;
        Ok(quantile_array(py, found))
    })
}

#[pyfunction]
pub(super) fn max_deviation<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    center: &Array<'py>,
    scale: &Array<'py>,
) -> PyResult<Object<'py>> {
    let (py, center, scale) = (values.py(), flat(center)?, flat(scale)?);
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        Ok(array(py, run(py, draws.size(), || crate::max_deviation(&draws, center, scale))?))
    })
}

#[pyfunction]
pub(super) fn pointwise_band<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    levels: Vec<f64>,
    times: Option<&Array<'py>>,
    nan_policy: &str,
    center: Option<&Object<'py>>,
    method: &str,
) -> PyResult<Object<'py>> {
    let (py, times) = (values.py(), times.map(flat).transpose()?);
    let (method, nan_policy) = (method.parse()?, nan_policy.parse()?);
    let center = center.map(self::center).transpose()?;
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let task = || crate::pointwise_band(&draws, &levels, method, center, nan_policy);
        let band = run(py, draws.size(), task).map_err(|error| with_time(error, times))?;
        let n = (nan_policy == NanPolicy::Omit)
            .then(|| array(py, band.n.iter().map(|&n| n as i64).collect()));
        let ranks = match method.interpolates() {
            true => array(py, band.ranks),
            false => array(py, band.ranks.iter().map(|&rank| rank as i64).collect()),
        };
        let center = band.center.map(|center| array(py, center));
        (quantile_array(py, band.limits), ranks, center, n, band.unresolved).into_bound_py_any(py)
    })
}

#[pyfunction]
pub(super) fn simultaneous_band<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    levels: Vec<f64>,
    times: Option<&Array<'py>>,
    nan_policy: &str,
    center: &Object<'py>,
    scale: &Object<'py>,
) -> PyResult<Object<'py>> {
    let (py, times) = (values.py(), times.map(flat).transpose()?);
    let (center, scale) = (self::center(center)?, self::scale(scale)?);
    let nan_policy = nan_policy.parse()?;
    let band = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let task = || crate::simultaneous_band(&draws, &levels, center, scale, nan_policy);
        run(py, draws.size(), task).map_err(|error| with_time(error, times))?
    });
    let arrays = [
        band.limits,
        band.center,
        band.scale,
        band.critical_values,
        band.max_deviations,
    ];
    (arrays.map(|values| array(py, values)), band.unresolved).into_bound_py_any(py)
}
