//! Bindings for summaries of each column.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arguments::{Design, MaybeWeights, Name};
use super::arrays::{Object, array, quantile_array};
use super::run;
use super::sample::{Sample, with_source};
use crate::error::choose;
use crate::{NanPolicy, Statistic};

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
    method: Name,
    nan_policy: Name,
) -> PyResult<Object<'py>> {
    let sample = Sample::of(draws)?;
    let (py, method, nan_policy) = (sample.py, method.parse()?, nan_policy.parse()?);
    let statistics = statistics
        .iter()
        .map(statistic)
        .collect::<PyResult<Vec<_>>>()?;
    with_source!(sample, draws => {
        let task = || crate::column_statistics(draws, &statistics, method, nan_policy);
        Ok(array(py, run(py, draws.size(), task)?))
    })
}
