//! Bindings for summaries and diagnostics of chains.

use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use super::arrays::{Array, array, draws, flat, with_element};
use super::run;
use crate::error::choose;
use crate::runtime::memory;
use crate::{Convention, Diagnostic, Error, Layout, Reason, Series, Smoothed, Smoothing};

/// The fields of `Wanted` in the Python layer.
#[derive(FromPyObject)]
pub(super) struct Wanted {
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

#[pyfunction]
#[pyo3(signature = (values, axes, wanted, *, lengths, split, superchains, convention))]
pub(super) fn diagnose<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    wanted: Vec<Wanted>,
    lengths: Vec<usize>,
    split: bool,
    superchains: Option<Vec<usize>>,
    convention: &str,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, convention) = (values.py(), self::convention(convention)?);
    let wanted = memory::try_collect(wanted.iter().map(Wanted::parse))?;
    let layout = Layout {
        lengths: &lengths,
        split,
        superchains: superchains.as_deref(),
    };
    let found = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        run(py, draws.size(), || crate::diagnose(&draws, &layout, &wanted, convention))?
    });
    let fields = PyDict::new(py);
    fields.set_item("values", array(py, found.values))?;
    fields.set_item("reason", array(py, codes(found.reasons.into_iter())?))?;
    Ok(fields)
}

/// `out` is from NumPy, whose large arrays get huge pages and so fill several times faster.
#[pyfunction]
pub(super) fn ranks<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    out: &Bound<'py, PyArray1<f64>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, mut out) = (values.py(), out.try_readwrite()?);
    let out = out.as_slice_mut()?;
    with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        Ok(array(py, run(py, draws.size(), || crate::ranks(&draws, out))?))
    })
}

/// `out` is as for [`ranks`].
#[pyfunction]
pub(super) fn smooth_log_weights<'py>(
    values: &Array<'py>,
    axes: Vec<usize>,
    relative_ess: &Array<'py>,
    convention: &str,
    out: &Bound<'py, PyArray1<f64>>,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, mut out) = (values.py(), out.try_readwrite()?);
    let out = out.as_slice_mut()?;
    let smoothing = Smoothing {
        relative_ess: flat(relative_ess)?,
        convention: self::convention(convention)?,
    };
    let found: Vec<Smoothed> = with_element!(values, T => {
        let draws = draws::<T>(values, &axes)?;
        run(py, draws.size(), || crate::smooth_log_weights(&draws, &smoothing, out))?
    });
    let (fields, each) = (PyDict::new(py), || found.iter());
    fields.set_item("k", array(py, memory::collect(each().map(|it| it.k))?))?;
    fields.set_item("ess", array(py, memory::collect(each().map(|it| it.ess))?))?;
    let broke_ties = memory::collect(each().map(|it| it.broke_ties))?;
    fields.set_item("broke_ties", array(py, broke_ties))?;
    fields.set_item("reason", array(py, codes(each().map(|it| it.reason))?))?;
    Ok(fields)
}
