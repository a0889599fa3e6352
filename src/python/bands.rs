//! Bindings for deviations and bands.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arguments::{BandArguments, Name};
use super::arrays::{Array, Object, array, draws, flat, integers, quantile_array, with_element};
use super::errors::with_time;
use super::run;
use crate::error::choose;
use crate::{Center, Deviation, NanPolicy, Ranking, Scale};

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

type Unresolved = Option<(f64, usize)>;

/// The ranks of the pointwise limits among `n` draws, and the level that they cannot resolve.
#[pyfunction]
pub(super) fn band_ranks(
    arguments: BandArguments<'_>,
    n: usize,
) -> PyResult<(Vec<usize>, Unresolved)> {
    let options = arguments.options()?;
    options.check_levels()?;
    let ranks = options
        .probabilities()
        .into_iter()
        .map(|p| crate::nearest_rank(p, n));
    Ok((ranks.collect(), options.unresolved(options.side.tails(), n)))
}

#[pyfunction]
pub(super) fn pointwise_band<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    arguments: BandArguments<'py>,
    center: Option<&Object<'py>>,
    method: Name,
) -> PyResult<Object<'py>> {
    let (py, times, options) = (values.py(), arguments.times()?, arguments.options()?);
    let (method, center) = (method.parse()?, center.map(self::center).transpose()?);
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let task = || crate::pointwise_band(&draws, &options, method, center);
        let band = run(py, draws.size(), task).map_err(|error| with_time(error, times))?;
        let n = (options.nan_policy == NanPolicy::Omit).then(|| integers(py, band.n.into_iter())).transpose()?;
        let ranks = match method.interpolates() {
            true => array(py, band.ranks),
            false => integers(py, band.ranks.iter().map(|&rank| rank as usize))?,
        };
        let center = band.center.map(|center| array(py, center));
        (quantile_array(py, band.limits), ranks, center, n, band.unresolved).into_bound_py_any(py)
    })
}

#[pyfunction]
pub(super) fn simultaneous_band<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    arguments: BandArguments<'py>,
    center: &Object<'py>,
    scale: &Object<'py>,
    log: bool,
) -> PyResult<Object<'py>> {
    let (py, times, options) = (values.py(), arguments.times()?, arguments.options()?);
    let deviation = Deviation {
        center: self::center(center)?,
        scale: self::scale(scale)?,
        log,
    };
    let band = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let task = || crate::simultaneous_band(&draws, &options, &deviation);
        run(py, draws.size(), task).map_err(|error| with_time(error, times))?
    });
    let arrays = [
        band.limits,
        band.center,
        band.scale,
        band.critical_values,
        band.max_deviations,
    ];
    (
        arrays.map(|values| array(py, values)),
        band.omitted,
        band.unresolved,
    )
        .into_bound_py_any(py)
}

#[pyfunction]
pub(super) fn ranked_band<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    arguments: BandArguments<'py>,
    center: &Object<'py>,
    calibrated: bool,
    log: bool,
) -> PyResult<Object<'py>> {
    let (py, times, options) = (values.py(), arguments.times()?, arguments.options()?);
    let ranking = if calibrated {
        Ranking::Calibrated
    } else {
        Ranking::ExtremeRankLength
    };
    let center = (self::center(center)?, log);
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        let task = || crate::ranked_band(&draws, &options, ranking, center);
        let band = run(py, draws.size(), task).map_err(|error| with_time(error, times))?;
        let (limits, ranks) = (array(py, band.limits), integers(py, band.ranks.into_iter())?);
        (limits, ranks, array(py, band.center), band.n, band.unresolved).into_bound_py_any(py)
    })
}
