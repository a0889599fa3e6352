//! Bindings for one number from each curve, of an array or of a table.

use numpy::prelude::*;
use numpy::{PyArray1, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFloat, PyList, PyString};
use smallvec::{SmallVec, smallvec};

use super::arguments::Name;
use super::arrays::{Array, Object, array, draws, flat, kind, number, numbers, with_element};
use super::run;
use crate::error::choose;
use crate::layout::PerAxis;
use crate::runtime::memory;
use crate::{Draws, Error, Exposure, Joining, Measure, Number, Numbers, Times};

fn is_log_down(method: &str) -> crate::Result<bool> {
    choose("method", method, &[("linear", false), ("log_down", true)])
}

pub(super) fn joining(method: &Name, nan_policy: &Name) -> crate::Result<Joining> {
    Ok(Joining {
        log_down: is_log_down(method)?,
        gaps: nan_policy.parse()?,
    })
}

/// What to measure: `drawband.exposure`'s request, read by the names of its fields.
#[derive(FromPyObject)]
pub(super) struct Request<'py> {
    measure: Name,
    method: Name,
    nan_policy: Name,
    start: Option<Object<'py>>,
    end: Option<Object<'py>>,
    threshold: Object<'py>,
    passes: usize,
}

impl Request<'_> {
    pub fn exposure(&self) -> PyResult<Exposure<'_>> {
        Ok(Exposure {
            measure: self.measure.parse()?,
            joining: joining(&self.method, &self.nan_policy)?,
            start: self.start.as_ref().map(numbers).transpose()?,
            end: self.end.as_ref().map(numbers).transpose()?,
            thresholds: numbers(&self.threshold)?,
            passes: self.passes,
        })
    }
}

/// Calls `task` with one grid, or with times that have the shape of the curves.
fn with_times<R>(times: &Array<'_>, task: impl FnOnce(Times<'_>) -> PyResult<R>) -> PyResult<R> {
    if times.ndim() == 1 {
        return task(Times::Shared(flat(times)?));
    }
    task(Times::Own(&along_last::<f64>(times)?))
}

fn along_last<'a, T: crate::Element + numpy::Element>(
    curves: &'a Array<'_>,
) -> PyResult<Draws<'a, T>> {
    draws(curves, &[curves.ndim().saturating_sub(1)])
}

/// Time is the last axis of `curves`.
#[pyfunction]
pub(super) fn exposure<'py>(
    curves: &Array<'py>,
    times: &Array<'py>,
    request: Request<'py>,
) -> PyResult<Object<'py>> {
    let (py, request) = (curves.py(), request.exposure()?);
    with_times(times, |times| {
        with_element!(curves, T => {
            let curves = along_last::<T>(curves)?;
            let work = curves.size().saturating_mul(request.passes);
            Ok(array(py, run(py, work, || crate::exposure(&curves, times, &request))?))
        })
    })
}

#[pyfunction]
pub(super) fn values_at<'py>(
    curves: &Array<'py>,
    times: &Array<'py>,
    wanted: &Array<'py>,
    method: Name,
    nan_policy: Name,
) -> PyResult<Object<'py>> {
    let (py, wanted, joining) = (curves.py(), flat(wanted)?, joining(&method, &nan_policy)?);
    with_times(times, |times| {
        with_element!(curves, T => {
            let curves = along_last::<T>(curves)?;
            let work = curves.size().max(curves.columns().saturating_mul(wanted.len()));
            Ok(array(py, run(py, work, || crate::values_at(&curves, times, wanted, joining))?))
        })
    })
}

/// The curves and their one grid, if they are NumPy arrays that can be read as they are.
fn plain<'a, 'py>(
    curves: &'a Object<'py>,
    times: &'a Object<'py>,
) -> Option<(&'a Array<'py>, &'a [f64])> {
    let (curves, times) = (
        curves.cast_exact::<PyUntypedArray>().ok()?,
        times.cast_exact::<PyUntypedArray>().ok()?,
    );
    (curves.ndim() > 0 && times.ndim() == 1 && kind(curves).is_ok())
        .then_some((curves, flat(times).ok()?))
}

/// `values` as a float, or as an array of this shape. An error in the arguments gives `None`.
fn shaped<'py>(
    py: Python<'py>,
    values: crate::Result<Vec<f64>>,
    shape: &[usize],
) -> PyResult<Option<Object<'py>>> {
    Ok(match (values, shape) {
        (Err(Error::Invalid(_) | Error::Column { .. }), _) => None,
        (values, []) => Some(PyFloat::new(py, values?[0]).into_any()),
        (values, [_]) => Some(array(py, values?)),
        (values, _) => Some(PyArray1::from_vec(py, values?).reshape(shape)?.into_any()),
    })
}

/// The request that `options` make of `measure`, if they are all plain and valid for it.
fn plain_request(
    measure: Measure,
    threshold: Number,
    options: &Bound<'_, PyDict>,
) -> Option<Exposure<'static>> {
    let mut request = Exposure {
        measure,
        joining: Joining::default(),
        start: None,
        end: None,
        thresholds: Numbers::One(threshold),
        passes: 1,
    };
    for (name, value) in options {
        let (text, time) = (
            || value.cast::<PyString>().ok()?.to_str().ok(),
            || number(&value).ok()?.map(Numbers::One),
        );
        match (name.cast::<PyString>().ok()?.to_str().ok()?, measure) {
            ("start", _) => request.start = Some(time()?),
            ("end", _) => request.end = Some(time()?),
            ("method", _) => request.joining.log_down = is_log_down(text()?).ok()?,
            ("nan_policy", _) => request.joining.gaps = text()?.parse().ok()?,
            ("fraction", Measure::TimeAbove) if value.extract().ok()? => {
                request.measure = Measure::ShareAbove
            }
            ("direction", Measure::FirstReach) if text()? == "down" => {
                request.measure = Measure::FirstFall
            }
            _ => return None,
        }
    }
    Some(request)
}

/// The whole of a call on plain arrays and numbers, which for a small array costs less than Python
/// takes to look at its arguments. Any other call gives `None`, and is left to Python.
#[pyfunction]
pub(super) fn plain_exposure<'py>(
    measure: &str,
    curves: &Object<'py>,
    times: &Object<'py>,
    threshold: &Object<'py>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Option<Object<'py>>> {
    let (py, measure, threshold) = (
        curves.py(),
        measure.parse()?,
        number(threshold).ok().flatten(),
    );
    let request = threshold.and_then(|threshold| plain_request(measure, threshold, options));
    let (Some((array, times)), Some(request)) = (plain(curves, times), request) else {
        return Ok(None);
    };
    with_element!(array, T => {
        let Ok(curves) = along_last::<T>(array) else { return Ok(None) };
        let found = run(py, curves.size(), || crate::exposure(&curves, Times::Shared(times), &request));
        shaped(py, found, &array.shape()[..array.ndim() - 1])
    })
}

/// As [`plain_exposure`], for the values at one time or at a list of them.
#[pyfunction]
pub(super) fn plain_values_at<'py>(
    curves: &Object<'py>,
    times: &Object<'py>,
    time: &Object<'py>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Option<Object<'py>>> {
    let (py, request) = (
        curves.py(),
        plain_request(Measure::Area, Number::Float(0.0), options),
    );
    let (
        Some((array, times)),
        Some(Exposure {
            joining,
            start: None,
            end: None,
            ..
        }),
    ) = (plain(curves, times), request)
    else {
        return Ok(None);
    };
    let one = |object: &Object<'_>| Some(number(object).ok()??.to_f64());
    let mut shape = PerAxis::from_slice(&array.shape()[..array.ndim() - 1]);
    let wanted: Option<SmallVec<[f64; 8]>> = if let Ok(list) = time.cast_exact::<PyList>() {
        shape.push(list.len());
        list.iter().map(|time| one(&time)).collect()
    } else if let Some((_, wanted)) = plain(curves, time) {
        shape.push(wanted.len());
        Some(memory::copy(wanted)?.into())
    } else {
        one(time).map(|time| smallvec![time])
    };
    with_element!(array, T => {
        let (Ok(curves), Some(wanted)) = (along_last::<T>(array), wanted) else { return Ok(None) };
        let work = curves.columns().saturating_mul(wanted.len());
        shaped(py, run(py, work, || crate::values_at(&curves, Times::Shared(times), &wanted, joining)), &shape)
    })
}
