//! Bindings for summaries of each column, or of each curve.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arguments::{Design, MaybeWeights, Name};
use super::arrays::{Array, Object, array, draws, flat, numbers, quantile_array, with_element};
use super::run;
use super::sample::{Sample, with_source};
use crate::error::choose;
use crate::{Measure, NanPolicy, Statistic, Window};

#[pyfunction]
pub(super) fn quantiles<'py>(
    draws: &Object<'py>,
    q: Vec<f64>,
    method: Name,
    weights: MaybeWeights,
    nan_policy: Name,
) -> PyResult<Object<'py>> {
    let sample = Sample::of(draws)?;
    let (py, method, weights) = (sample.py, method.parse()?, weights.get()?);
    let policies = [
        ("raise", Some(NanPolicy::Raise)),
        ("omit", Some(NanPolicy::Omit)),
        ("propagate", None),
    ];
    let nan_policy = choose("nan_policy", &nan_policy, &policies)?;
    with_source!(sample, draws => {
        let task = || crate::quantiles(draws, &q, method, weights, nan_policy);
        Ok(quantile_array(py, run(py, draws.size(), task)?))
    })
}

#[pyfunction]
pub(super) fn quantile_se<'py>(
    draws: &Object<'py>,
    q: Vec<f64>,
    design: Design,
) -> PyResult<Object<'py>> {
    let sample = Sample::of(draws)?;
    let (py, sampling) = (sample.py, design.sampling()?);
    with_source!(sample, draws => {
        Ok(array(py, run(py, draws.size(), || crate::quantile_se(draws, &q, &sampling))?))
    })
}

pub(super) fn statistic(object: &Object<'_>) -> PyResult<Statistic> {
    let Ok(name) = object.extract::<PyBackedStr>() else {
        return Ok(Statistic::Quantile(object.extract()?));
    };
    let names = [
        ("mean", Statistic::Mean),
        ("geometric_mean", Statistic::GeometricMean),
        ("median", Statistic::Median),
        ("sd", Statistic::Sd),
    ];
    Ok(choose("summary", &name, &names)?)
}

#[pyfunction]
pub(super) fn column_statistics<'py>(
    draws: &Object<'py>,
    statistics: Vec<Object<'py>>,
    nan_policy: Name,
) -> PyResult<Object<'py>> {
    let sample = Sample::of(draws)?;
    let (py, nan_policy) = (sample.py, nan_policy.parse()?);
    let statistics = statistics
        .iter()
        .map(statistic)
        .collect::<PyResult<Vec<_>>>()?;
    with_source!(sample, draws => {
        let task = || crate::column_statistics(draws, &statistics, nan_policy);
        Ok(array(py, run(py, draws.size(), task)?))
    })
}

/// `window` is the times, the start, the end and the name of the interpolation.
#[pyfunction]
pub(super) fn exposure<'py>(
    values: &Array<'py>,
    time_axis: usize,
    window: (Array<'py>, Option<f64>, Option<f64>, Name),
    measure: &str,
    thresholds: (Object<'py>, usize),
    nan_policy: Name,
) -> PyResult<Object<'py>> {
    let measures = [
        ("area", Measure::Area),
        ("peak", Measure::Peak),
        ("trough", Measure::Trough),
        ("last", Measure::Last),
        ("time_above", Measure::TimeAbove),
        ("up", Measure::FirstReach),
        ("down", Measure::FirstFall),
    ];
    let (py, measure) = (values.py(), choose("measure", measure, &measures)?);
    let propagate = choose(
        "nan_policy",
        &nan_policy,
        &[("raise", false), ("propagate", true)],
    )?;
    let window = Window {
        times: flat(&window.0)?,
        start: window.1,
        end: window.2,
        log_down: choose(
            "method",
            &window.3,
            &[("linear", false), ("log_down", true)],
        )?,
    };
    let thresholds = (numbers(&thresholds.0)?, thresholds.1);
    with_element!(values, T => {
        let curves = draws::<T>(values, &[time_axis])?;
        let work = curves.rows().saturating_mul(thresholds.1);
        Ok(array(py, run(py, work, || crate::exposure(&curves, &window, measure, thresholds, propagate))?))
    })
}
