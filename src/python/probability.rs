//! Bindings for probabilities that are estimated from draws.

use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{Design, Limits, Name};
use super::arrays::{Array, Object, draws, flat, in_place, number, numbers, with_element};
use super::fields::{column, set};
use super::run;
use super::sample::{Sample, with_source};
use crate::runtime::memory;
use crate::stats::probability::interval::wilson;
use crate::stats::source::Read;
use crate::stats::student::Confidence;
use crate::{Average, Dependence, Numbers, Probability, Residual, Sampling, Target};

pub(super) type Fields<'py> = Bound<'py, PyDict>;

/// The fields of a Python `ProbabilityEstimate` whose cells have this shape.
pub(super) fn averaged<'py, C>(
    py: Python<'py>,
    cells: &[C],
    shape: &[usize],
    read: impl Fn(&C) -> Average,
) -> PyResult<Fields<'py>> {
    let fields = PyDict::new(py);
    set!(
        fields,
        estimate = column(py, cells, shape, |it| read(it).estimate.value)?,
        se = column(py, cells, shape, |it| read(it).estimate.se)?,
        ess = column(py, cells, shape, |it| read(it).estimate.ess)?,
        trials = column(py, cells, shape, |it| read(it).estimate.trials)?,
        n = column(py, cells, shape, |it| read(it).n as i64)?,
    );
    // The other fields usually have their default in every cell, and are then left out.
    if cells.iter().any(|it| read(it).omitted > 0) {
        set!(
            fields,
            n_omitted = column(py, cells, shape, |it| read(it).omitted as i64)?
        );
    }
    if cells.iter().any(|it| read(it).estimate.dependent) {
        set!(
            fields,
            rhat = column(py, cells, shape, |it| read(it).estimate.rhat)?,
            dependent = column(py, cells, shape, |it| read(it).estimate.dependent)?,
        );
    }
    if cells.iter().any(|it| read(it).estimate.df.is_finite()) {
        set!(
            fields,
            df = column(py, cells, shape, |it| read(it).estimate.df)?
        );
    }
    if cells.iter().any(|it| read(it).estimate.doubt.is_some()) {
        let code = |it: &C| read(it).estimate.doubt.map_or(0, |doubt| doubt as u8);
        set!(fields, doubt_code = column(py, cells, shape, code)?);
    }
    Ok(fields)
}

/// The fields of a Python `TargetProbability`.
pub(super) fn counted<'py>(
    py: Python<'py>,
    cells: &[Probability],
    shape: &[usize],
) -> PyResult<Fields<'py>> {
    let fields = averaged(py, cells, shape, |&Probability { counts, estimate }| {
        Average {
            estimate,
            n: counts.n(),
            omitted: counts.omitted,
        }
    })?;
    set!(
        fields,
        below = column(py, cells, shape, |it| it.counts.below as i64)?,
        within = column(py, cells, shape, |it| it.counts.within as i64)?,
        above = column(py, cells, shape, |it| it.counts.above as i64)?,
    );
    Ok(fields)
}

/// `shape` is that of the result, and each of its cells has limits for `times` columns.
#[pyfunction]
pub(super) fn curve_probability<'py>(
    draws: &Object<'py>,
    limits: Limits<'py>,
    shape: Vec<usize>,
    times: usize,
    design: Design,
) -> PyResult<Fields<'py>> {
    let (sample, sampling) = (Sample::of(draws)?, design.sampling()?);
    let target = limits.target(shape.iter().product::<usize>() * times)?;
    let results = with_source!(sample, draws => {
        let work = draws.rows().saturating_mul(target.cells());
        run(sample.py, work, || crate::curve_probability(draws, &target, times, &sampling))?
    });
    counted(sample.py, &results, &shape)
}

/// The share of curves that are within the limits at each of `columns`, which ascend.
#[pyfunction]
pub(super) fn share_within(
    draws: &Object<'_>,
    limits: Limits<'_>,
    columns: &Array<'_>,
    nan_policy: Name,
) -> PyResult<f64> {
    let columns = memory::collect(flat::<i64>(columns)?.iter().map(|&column| column as usize))?;
    let (sample, target) = (Sample::of(draws)?, limits.target(columns.len())?);
    let sampling = Sampling {
        dependence: Dependence::Independent,
        nan_policy: nan_policy.parse()?,
        ..Sampling::default()
    };
    with_source!(sample, draws => {
        let draws = draws.with_columns(columns);
        let task = || crate::curve_probability(&draws, &target, target.cells(), &sampling);
        Ok(run(sample.py, draws.size(), task)?[0].estimate.value)
    })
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
    let values = in_place(values)?;
    let target = Target::new(limit(lower)?, limit(upper)?, closed.parse().ok()?, 1).ok()?;
    let limited = !(lower.is_none() && upper.is_none());
    (limited && values.ndim() == 1).then_some((values, target))
}

/// [`curve_probability`] under the defaults, with the limits among its fields, if the arguments
/// are [`plain`].
#[pyfunction]
pub(super) fn plain_probability<'py>(
    values: &Object<'py>,
    lower: &Object<'py>,
    upper: &Object<'py>,
    closed: &Object<'py>,
) -> PyResult<Option<Fields<'py>>> {
    let Some((values, target)) = plain(values, lower, upper, &closed.extract::<Name>()?) else {
        return Ok(None);
    };
    let result = with_element!(values, T => {
        let flat = values.is_c_contiguous().then(|| flat::<T>(values)).transpose()?;
        match flat.and_then(|flat| Probability::of_few(flat, &target)) {
            Some(result) => result,
            None => {
                let draws = draws::<T>(values, &[0])?;
                let task = || crate::target_probability(&draws, &target, &Sampling::default());
                run(values.py(), draws.rows(), task)?[0]
            }
        }
    });
    let fields = counted(values.py(), &[result], &[])?;
    set!(fields, lower = lower, upper = upper, closed = closed);
    Ok(Some(fields))
}

/// `sd` is that of the logarithm if there is no `proportional_sd`, and otherwise the additive one.
#[pyfunction]
pub(super) fn integrated_probability<'py>(
    predictions: &Object<'py>,
    sd: Array<'py>,
    proportional_sd: Option<Array<'py>>,
    limits: Limits<'py>,
    shape: Vec<usize>,
    design: Design,
) -> PyResult<Fields<'py>> {
    let (sample, sampling) = (Sample::of(predictions)?, design.sampling()?);
    let (values, axes, target) = (
        sample.array()?,
        &sample.axes,
        limits.target(shape.iter().product())?,
    );
    let residual = match (draws(&sd, axes)?, &proportional_sd) {
        (sd, None) => Residual::Log(sd),
        (additive, Some(shares)) => Residual::Combined {
            additive,
            proportional: draws(shares, axes)?,
        },
    };
    let results = with_element!(values, T => {
        let draws = draws::<T>(values, axes)?;
        let work = draws.rows().saturating_mul(target.cells()).saturating_mul(16);
        run(sample.py, work, || crate::integrated_probability(&draws, &residual, &target, &sampling))?
    });
    averaged(sample.py, &results, &shape, |it| *it)
}

#[pyfunction]
pub(super) fn cumulative_response<'py>(
    exposures: &Object<'py>,
    thresholds: &Object<'py>,
    frequencies: &Array<'py>,
    above: bool,
    design: Design,
) -> PyResult<Fields<'py>> {
    let (sample, sampling) = (Sample::of(exposures)?, design.sampling()?);
    let (values, thresholds, frequencies) =
        (sample.array()?, numbers(thresholds)?, flat(frequencies)?);
    with_element!(values, T => {
        let draws = draws::<T>(values, &sample.axes)?;
        let task = || crate::cumulative_response(&draws, thresholds, frequencies, above, &sampling);
        averaged(sample.py, &run(sample.py, draws.size(), task)?, &draws.kept_shape(), |it| *it)
    })
}

/// The low and the high end of the interval of each cell of `shape`.
#[pyfunction]
pub(super) fn interval<'py>(
    estimate: &Object<'py>,
    trials: &Object<'py>,
    df: &Object<'py>,
    shape: Vec<usize>,
    level: f64,
) -> PyResult<(Object<'py>, Object<'py>)> {
    let (py, confidence, cells) = (
        estimate.py(),
        Confidence::new(level)?,
        shape.iter().product(),
    );
    let (estimate, trials, df) = (numbers(estimate)?, numbers(trials)?, numbers(df)?);
    [estimate, trials, df]
        .iter()
        .try_for_each(|it| it.require_len(cells))?;
    let around = |cell| {
        let [p, trials, df] = [estimate, trials, df].map(|it| it.get(cell).to_f64());
        wilson(p, trials, confidence.t(df))
    };
    let ends = memory::collect((0..cells).map(around))?;
    Ok((
        column(py, &ends, &shape, |it| it[0])?,
        column(py, &ends, &shape, |it| it[1])?,
    ))
}
