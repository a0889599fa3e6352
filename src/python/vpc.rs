//! The binding for the visual predictive check.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::Name;
use super::arrays::{Array, Object, draws, flat, with_element};
use super::fields::{column, set, shaped};
use super::run;
use super::table::binning;
use super::table_columns::slice;
use crate::{CheckOptions, Correction, Study};

/// A study, read by the names of its fields.
#[derive(FromPyObject)]
pub(super) struct StudyArrays<'py> {
    observed: Array<'py>,
    simulated: Array<'py>,
    time: Array<'py>,
    strata: Option<Array<'py>>,
    prediction: Option<Array<'py>>,
    lloq: Option<Array<'py>>,
    uloq: Option<Array<'py>>,
}

/// The fields of the check and of its cells, by name.
#[pyfunction]
pub(super) fn predictive_check<'py>(
    arrays: StudyArrays<'py>,
    bins: Option<Object<'py>>,
    percentiles: Vec<f64>,
    level: f64,
    log: bool,
    method: Name,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, simulated) = (arrays.observed.py(), &arrays.simulated);
    let correction = if log {
        Correction::Difference
    } else {
        Correction::Ratio
    };
    let study = Study {
        observed: flat(&arrays.observed)?,
        times: flat(&arrays.time)?,
        strata: arrays.strata.as_ref().map(slice).transpose()?,
        correction: arrays
            .prediction
            .as_ref()
            .map(flat)
            .transpose()?
            .map(correction),
        lower_limits: arrays.lloq.as_ref().map(flat).transpose()?,
        upper_limits: arrays.uloq.as_ref().map(flat).transpose()?,
    };
    let options = CheckOptions {
        binning: binning(bins.as_ref())?,
        percentiles: &percentiles,
        level,
        method: method.parse()?,
    };
    let check = with_element!(simulated, T => {
        let simulated = draws::<T>(simulated, &[0])?;
        run(py, simulated.size(), || crate::predictive_check(&study, &simulated, &options))?
    });
    let (fields, cells, flat) = (PyDict::new(py), &check.cells, [check.cells.len()]);
    let shape = [check.observed.len() / cells.len(), cells.len()];
    set!(
        fields,
        stratum = column(py, cells, &flat, |cell| i64::from(cell.stratum))?,
        members = shaped(py, check.members, &[study.times.len()])?,
        values = shaped(py, check.values, &[study.times.len()])?,
        n = column(py, cells, &flat, |cell| cell.count as i64)?,
        left = column(py, cells, &flat, |cell| cell.edges[0])?,
        right = column(py, cells, &flat, |cell| cell.edges[1])?,
        time = column(py, cells, &flat, |cell| cell.time)?,
        observed = shaped(py, check.observed, &shape)?,
        lower = shaped(py, check.lower, &shape)?,
        median = shaped(py, check.median, &shape)?,
        upper = shaped(py, check.upper, &shape)?,
        envelope_lower = shaped(py, check.envelope_lower, &shape)?,
        envelope_upper = shaped(py, check.envelope_upper, &shape)?,
        p_value = check.p_value,
    );
    Ok(fields)
}
