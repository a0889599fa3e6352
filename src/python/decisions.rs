//! Bindings for joint targets, comparisons and cumulative response along an axis.

use pyo3::prelude::*;

use super::arguments::{Design, Limits};
use super::arrays::{Array, Object, draws, flat, numbers, with_element};
use super::fields::{column, set};
use super::probability::{Fields, averaged, counted};
use super::run;
use super::sample::{Sample, with_source};
use crate::runtime::memory;
use crate::stats::decisions::difference::Pairs;
use crate::stats::student::Confidence;
use crate::{Along, Contrast, Joint};

/// The Python layer's `Criterion`.
#[derive(FromPyObject)]
pub(super) struct Criterion<'py> {
    draws: Object<'py>,
    limits: Limits<'py>,
    size: usize,
    /// Which of its own `size` cells belongs to each of the result's, unless they are the same.
    cells: Option<Array<'py>>,
}

/// The fields of the joint probability, and those of each criterion. An error that belongs to one
/// has its position as the attribute `criterion`.
#[pyfunction]
pub(super) fn joint_probability<'py>(
    py: Python<'py>,
    criteria: Vec<Criterion<'py>>,
    shape: Vec<usize>,
    design: Design,
) -> PyResult<(Fields<'py>, Vec<Fields<'py>>)> {
    let (sampling, mut work) = (design.sampling()?, 0);
    let (mut joint, mut parts) = (Joint::new(&sampling), Vec::new());
    let mut add = |criterion: &Criterion<'py>| {
        let sample = Sample::of(&criterion.draws)?;
        let target = criterion.limits.target(criterion.size)?;
        let cells = match &criterion.cells {
            Some(cells) => memory::collect(flat::<i64>(cells)?.iter().map(|&it| it as usize))?,
            None => memory::collect(0..criterion.size)?,
        };
        let own = with_source!(sample, draws => {
            work = draws.rows().saturating_mul(cells.len());
            run(py, work, || joint.add(draws, &target, &cells))?
        });
        counted(py, &own, &shape)
    };
    for (at, criterion) in criteria.iter().enumerate() {
        parts.push(add(criterion).or_else(|error: PyErr| {
            error.value(py).setattr("criterion", at)?;
            Err(error)
        })?);
    }
    Ok((
        counted(py, &run(py, work, || joint.finish())?, &shape)?,
        parts,
    ))
}

fn along(shape: &[usize], axis: usize) -> Along {
    Along {
        len: shape.get(axis).copied().unwrap_or(0),
        stride: shape.iter().skip(axis.saturating_add(1)).product(),
    }
}

/// The fields of the differences, and those of the probabilities. `axis` is one of `shape`.
#[pyfunction]
pub(super) fn compare_probabilities<'py>(
    draws: &Object<'py>,
    limits: Limits<'py>,
    shape: Vec<usize>,
    axis: usize,
    reference: Option<usize>,
    level: f64,
    design: Design,
) -> PyResult<(Fields<'py>, Fields<'py>)> {
    let (py, sample, sampling) = (draws.py(), Sample::of(draws)?, design.sampling()?);
    let target = limits.target(shape.iter().product())?;
    let contrast = Contrast {
        along: along(&shape, axis),
        reference,
        level,
    };
    let cells = with_source!(sample, draws => {
        let work = draws.rows().saturating_mul(target.cells());
        run(py, work, || crate::compare_probabilities(draws, &target, &contrast, &sampling))?
    });
    let fields = averaged(py, &cells, &shape, |it| it.difference)?;
    set!(
        fields,
        is_best = column(py, &cells, &shape, |it| it.is_best)?,
        tied = column(py, &cells, &shape, |it| it.tied)?,
    );
    let own = memory::collect(cells.iter().map(|it| it.probability))?;
    Ok((fields, counted(py, &own, &shape)?))
}

/// The low and the high end of the interval of each difference.
#[pyfunction]
pub(super) fn difference_interval<'py>(
    difference: &Object<'py>,
    se: &Object<'py>,
    trials: &Object<'py>,
    df: &Object<'py>,
    shape: Vec<usize>,
    level: f64,
) -> PyResult<(Object<'py>, Object<'py>)> {
    let (py, confidence, cells) = (se.py(), Confidence::new(level)?, shape.iter().product());
    let given = [
        numbers(difference)?,
        numbers(se)?,
        numbers(trials)?,
        numbers(df)?,
    ];
    given.iter().try_for_each(|it| it.require_len(cells))?;
    let ends = memory::collect((0..cells).map(|cell| {
        let [difference, se, trials, df] = given.map(|it| it.get(cell).to_f64());
        Pairs::new(difference, se, trials).interval(confidence.t(df))
    }))?;
    Ok((
        column(py, &ends, &shape, |it| it[0])?,
        column(py, &ends, &shape, |it| it[1])?,
    ))
}

/// `axis` is one of a single draw's.
#[pyfunction]
pub(super) fn cumulative_response_along<'py>(
    exposures: &Object<'py>,
    limits: Limits<'py>,
    axis: usize,
    frequencies: &Array<'py>,
    design: Design,
) -> PyResult<Fields<'py>> {
    let (sample, sampling) = (Sample::of(exposures)?, design.sampling()?);
    let (values, frequencies) = (sample.array()?, flat(frequencies)?);
    with_element!(values, T => {
        let draws = draws::<T>(values, &sample.axes)?;
        let (target, mut shape) = (limits.target(draws.columns())?, draws.kept_shape().to_vec());
        let along = along(&shape, axis);
        let task = || crate::cumulative_response_along(&draws, &target, along, frequencies, &sampling);
        let found = run(sample.py, draws.size(), task)?;
        shape.remove(axis);
        averaged(sample.py, &found, &shape, |it| *it)
    })
}
