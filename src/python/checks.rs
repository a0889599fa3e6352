//! Bindings for the checks on a band.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arrays::{Array, Object, flat};
use super::columns::statistic;
use super::errors::with_time;
use super::fields::set;
use super::run;
use super::sample::{Sample, with_source};
use crate::{Fault, Finding, Measures, SubjectSpread};

/// The `findings` and the `measures`. The draws of `subjects` are its subjects.
#[pyfunction]
pub(super) fn check_band<'py>(
    curves: &Object<'py>,
    level: f64,
    times: &Array<'py>,
    subjects: Option<&Object<'py>>,
    summary: &Object<'py>,
) -> PyResult<Bound<'py, PyDict>> {
    let (sample, times, summary) = (Sample::of(curves)?, flat(times)?, statistic(summary)?);
    let (py, mut spread) = (sample.py, None);
    if let Some(subjects) = subjects.map(Sample::of).transpose()? {
        spread = Some(with_source!(subjects, draws => {
            run(py, draws.size(), || SubjectSpread::new(draws, times.len(), summary))?
        }));
    }
    let check = with_source!(sample, draws => {
        run(py, draws.size(), || crate::check_band(draws, level, times, spread.as_ref()))
    });
    let (check, fields) = (
        check.map_err(|error| with_time(error, Some(times)))?,
        PyDict::new(py),
    );
    let findings = check.findings.into_iter().map(|it| finding(py, it));
    set!(
        fields,
        findings = findings.collect::<PyResult<Vec<_>>>()?,
        measures = measures(py, &check.measures)?
    );
    Ok(fields)
}

fn finding(py: Python<'_>, Finding { fault, columns }: Finding) -> PyResult<Bound<'_, PyDict>> {
    let fields = PyDict::new(py);
    set!(fields, columns = columns);
    match fault {
        Fault::FewDraws { needed } => set!(fields, check = "few_draws", needed = needed),
        Fault::LimitError => set!(fields, check = "limit_error"),
        Fault::CriticalValueError { value, se, ess } => {
            set!(
                fields,
                check = "critical_value_error",
                value = value,
                se = se,
                ess = ess
            );
        }
        Fault::CoarseGrid => set!(fields, check = "coarse_grid"),
        Fault::WidthSpike => set!(fields, check = "width_spike"),
        Fault::BelowZero => set!(fields, check = "below_zero"),
        Fault::ExtremeDraws { fence, draws } => set!(
            fields,
            check = "extreme_draws",
            fence = fence,
            draws = draws
        ),
        Fault::SubjectMismatch { distance } => {
            set!(fields, check = "subject_mismatch", distance = distance)
        }
        Fault::SubjectNoise { subjects } => {
            set!(fields, check = "subject_noise", subjects = subjects)
        }
    }
    Ok(fields)
}

fn measures<'py>(py: Python<'py>, measures: &Measures) -> PyResult<Bound<'py, PyDict>> {
    let all = [
        ("tail_draws", Some(measures.tail_draws)),
        ("limit_error", Some(measures.limit_error)),
        ("ess", Some(measures.ess)),
        ("critical_value_error", Some(measures.critical_value_error)),
        ("grid_critical_change", measures.grid_critical_change),
        ("grid_shift", measures.grid_shift),
        ("width_spike", measures.width_spike),
        ("extreme_deviation", Some(measures.extreme_deviation)),
        ("subject_noise", measures.subject_noise),
    ];
    let measured = all
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)));
    pyo3::types::IntoPyDict::into_py_dict(measured, py)
}
