//! Bindings for summaries and diagnostics of chains.

use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use super::arrays::{Array, array, draws, flat, with_element};
use super::fields::set;
use super::run;
use crate::error::choose;
use crate::runtime::memory;
use crate::{Convention, Diagnostic, Error, Grouping, Reason, Series, Smoothing};

/// The fields of `Wanted` in the Python layer.
#[derive(FromPyObject)]
struct Wanted {
    statistic: PyBackedStr,
    of: PyBackedStr,
    at: Vec<f64>,
}

impl Wanted {
    fn parse(&self) -> crate::Result<Diagnostic> {
        let at = |index: usize| self.at.get(index).copied().unwrap_or(f64::NAN);
        let series = || {
            let names = [
                ("plain", Series::Plain),
                ("squared", Series::Squared),
                ("ranked", Series::Ranked),
                ("folded", Series::Folded),
                ("at_most", Series::AtMost(at(0))),
                ("between", Series::Between([at(0), at(1)])),
                ("near_median", Series::NearMedian),
            ];
            choose("series", &self.of, &names)
        };
        Ok(match &*self.statistic {
            "mean" => Diagnostic::Mean,
            "sd" => Diagnostic::Sd,
            "median" => Diagnostic::Quantile(0.5, crate::Method::Median),
            "quantile" => Diagnostic::Quantile(at(0), self.of.parse()?),
            "shortest_lower" => Diagnostic::ShortestLower(at(0)),
            "shortest_upper" => Diagnostic::ShortestUpper(at(0)),
            "ess" => Diagnostic::Ess(series()?),
            "tail_ess" => Diagnostic::TailEss([at(0), at(1)]),
            "rhat" => Diagnostic::Rhat(series()?),
            "rank_rhat" => Diagnostic::RankRhat,
            "mcse_mean" => Diagnostic::McseMean,
            "mcse_sd" => Diagnostic::McseSd,
            "mcse_quantile" => Diagnostic::McseQuantile(at(0)),
            name => return Err(Error::Invalid(format!("there is no diagnostic {name:?}"))),
        })
    }
}

fn convention(name: &str) -> crate::Result<Convention> {
    let names = [
        ("posterior", Convention::Posterior),
        ("arviz", Convention::Arviz),
    ];
    choose("convention", name, &names)
}

fn codes(reasons: impl Iterator<Item = Option<Reason>>) -> crate::Result<Vec<u8>> {
    memory::collect(reasons.map(|reason| reason.map_or(0, |reason| reason as u8)))
}

fn counts(values: &Array<'_>) -> PyResult<Vec<usize>> {
    let values = flat::<u64>(values)?.iter();
    Ok(memory::collect(values.map(|&count| count as usize))?)
}

#[pyfunction]
#[pyo3(signature = (values, axes, wanted, *, lengths, split, superchains, convention))]
pub(super) fn diagnose<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    wanted: &Bound<'py, PyAny>,
    lengths: &Array<'py>,
    split: bool,
    superchains: Option<&Array<'py>>,
    convention: &str,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, convention) = (values.py(), self::convention(convention)?);
    let mut diagnostics = Vec::new();
    for wanted in wanted.try_iter()? {
        memory::push(&mut diagnostics, wanted?.extract::<Wanted>()?.parse()?)?;
    }
    let (lengths, superchains) = (counts(lengths)?, superchains.map(counts).transpose()?);
    let grouping = Grouping {
        lengths: &lengths,
        split,
        superchains: superchains.as_deref(),
    };
    let found = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        run(py, draws.size(), || crate::diagnose(&draws, &grouping, &diagnostics, convention))?
    });
    let (fields, reasons) = (PyDict::new(py), codes(found.reasons.into_iter())?);
    set!(
        fields,
        values = array(py, found.values),
        reason = array(py, reasons)
    );
    Ok(fields)
}

/// Runs `task` on room for `size` values, which it sets as the field `values`. The room is from
/// NumPy, whose large arrays get huge pages and so fill several times faster.
fn filling<R: Send>(
    fields: &Bound<'_, PyDict>,
    size: usize,
    task: impl FnOnce(&mut [f64]) -> crate::Result<R> + Send,
) -> PyResult<R> {
    let room = fields
        .py()
        .import("numpy")?
        .call_method1("zeros", (size,))?;
    let mut borrowed = room.cast::<PyArray1<f64>>()?.try_readwrite()?;
    let values = borrowed.as_slice_mut()?;
    set!(fields, values = &room);
    Ok(run(fields.py(), size, || task(values))?)
}

#[pyfunction]
pub(super) fn ranks<'py>(values: &Array<'py>, axes: Vec<usize>) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(values.py());
    let distinct = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        filling(&fields, draws.size(), |ranks| crate::ranks(&draws, ranks))?
    });
    set!(fields, distinct = array(values.py(), distinct));
    Ok(fields)
}

#[pyfunction]
pub(super) fn smooth_log_weights<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    relative_ess: &Array<'py>,
    convention: &str,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, fields) = (values.py(), PyDict::new(values.py()));
    let smoothing = Smoothing {
        relative_ess: flat(relative_ess)?,
        convention: self::convention(convention)?,
    };
    let found = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        filling(&fields, draws.size(), |to| crate::smooth_log_weights(&draws, &smoothing, to))?
    });
    let each = || found.iter();
    set!(
        fields,
        k = array(py, memory::collect(each().map(|it| it.k))?),
        ess = array(py, memory::collect(each().map(|it| it.ess))?),
        broke_ties = array(py, memory::collect(each().map(|it| it.broke_ties))?),
        reason = array(py, codes(each().map(|it| it.reason))?),
    );
    Ok(fields)
}
