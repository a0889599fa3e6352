//! Bindings for deviations and bands.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use super::arguments::{BandRequest, Name};
use super::arrays::{Array, Object, array, flat};
use super::errors::with_time;
use super::fields::{Plain, column, quantiles, set, shaped};
use super::run;
use super::sample::{Sample, with_source};
use crate::error::choose;
use crate::layout::PerAxis;
use crate::runtime::memory;
use crate::{
    Center, Deviation, Limits, Method, NanPolicy, Outline, PointwiseBand, Ranked, Ranking, Scale,
    Tails, Unresolved,
};

type Fields<'py> = Bound<'py, PyDict>;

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
    let names = [("sd", Scale::Sd), ("mad", Scale::Mad)];
    name_or_curve(object, "scale", &names, Scale::Curve)
}

/// Builds the fields of a Python `Band`.
struct Builder<'py> {
    py: Python<'py>,
    fields: Fields<'py>,
    /// The shape of the limits: any axis of levels, then that of one curve.
    shape: PerAxis<usize>,
    level_axes: usize,
}

impl<'py> Builder<'py> {
    fn new(py: Python<'py>, draws: &Outline, request: &BandRequest<'_>) -> Self {
        let mut shape = draws.kept_shape();
        if request.has_level_axis {
            shape.insert(0, request.levels.len());
        }
        Self {
            py,
            fields: PyDict::new(py),
            shape,
            level_axes: request.has_level_axis.into(),
        }
    }

    fn levels(&self) -> &[usize] {
        &self.shape[..self.level_axes]
    }

    fn curve(&self) -> &[usize] {
        &self.shape[self.level_axes..]
    }

    /// A side that the band lacks is infinite, or 0 for a lower limit on the `log` scale.
    fn finish<V>(
        self,
        limits: Limits<V>,
        shape: fn(Python<'py>, V, &[usize]) -> PyResult<Object<'py>>,
        log: bool,
        unresolved: Option<Unresolved>,
    ) -> PyResult<Fields<'py>> {
        let side = |limits: Option<V>, unbounded: f64| match limits {
            Some(limits) => shape(self.py, limits, &self.shape),
            None => shaped(
                self.py,
                memory::filled(unbounded, self.shape.iter().product())?,
                &self.shape,
            ),
        };
        let floor = if log { 0.0 } else { f64::NEG_INFINITY };
        set!(
            self.fields,
            lower = side(limits.lower, floor)?,
            upper = side(limits.upper, f64::INFINITY)?
        );
        if let Some(Unresolved {
            level,
            draws,
            needed,
        }) = unresolved
        {
            let figures = PyDict::new(self.py);
            set!(figures, level = level, draws = draws, needed = needed);
            set!(self.fields, _unresolved = figures);
        }
        Ok(self.fields)
    }

    fn ranks<R, T: Plain>(
        &self,
        ranks: &Limits<Vec<R>>,
        shape: &[usize],
        read: fn(&R) -> T,
    ) -> PyResult<()> {
        let side = |ranks: &Option<Vec<R>>| {
            ranks
                .as_ref()
                .map(|it| column(self.py, it, shape, read))
                .transpose()
        };
        set!(
            self.fields,
            ranks = (side(&ranks.lower)?, side(&ranks.upper)?)
        );
        Ok(())
    }

    /// `omitted_from` is the number of draws, if each column may have left some out.
    fn pointwise<T: Plain>(
        self,
        band: PointwiseBand<T>,
        method: Method,
        omitted_from: Option<usize>,
    ) -> PyResult<Fields<'py>> {
        let (py, fields) = (self.py, &self.fields);
        match omitted_from {
            None => set!(fields, n = band.n[0], n_omitted = 0),
            Some(rows) => set!(
                fields,
                n = column(py, &band.n, self.curve(), |&n| n as i64)?,
                n_omitted = column(py, &band.n, self.curve(), |n| (rows - n) as i64)?,
            ),
        }
        let shape = omitted_from.map_or(self.levels(), |_| &self.shape);
        match &band.ranks {
            Some(ranks) if method.interpolates() => self.ranks(ranks, shape, |&rank| rank)?,
            Some(ranks) => self.ranks(ranks, shape, |&rank| rank as i64)?,
            None => {}
        }
        if let Some(center) = band.center {
            set!(fields, center = shaped(py, center, self.curve())?);
        }
        self.finish(band.limits, quantiles, false, band.unresolved)
    }
}

#[pyfunction]
pub(super) fn max_deviation<'py>(
    draws: &Object<'py>,
    center: &Array<'py>,
    scale: &Array<'py>,
) -> PyResult<Object<'py>> {
    let (sample, center, scale) = (Sample::of(draws)?, flat(center)?, flat(scale)?);
    let maxima = with_source!(sample, draws => {
        run(sample.py, draws.size(), || crate::max_deviation(draws, center, scale))?
    });
    Ok(array(sample.py, maxima))
}

#[pyfunction]
pub(super) fn pointwise_band<'py>(
    draws: &Object<'py>,
    request: BandRequest<'py>,
    center: Option<&Object<'py>>,
    method: Name,
) -> PyResult<Fields<'py>> {
    let (sample, times, options) = (Sample::of(draws)?, request.times()?, request.options()?);
    let is_hdi = &*method == "hdi";
    let method = if is_hdi {
        Method::default()
    } else {
        method.parse()?
    };
    let center = center.map(self::center).transpose()?;
    with_source!(sample, draws => {
        let task = || match is_hdi {
            true => crate::hdi_band(draws, &options, center),
            false => crate::pointwise_band(draws, &options, method, center),
        };
        let band = run(sample.py, draws.size(), task).map_err(|error| with_time(error, times))?;
        let rows = (options.nan_policy == NanPolicy::Omit).then(|| draws.rows());
        Builder::new(sample.py, draws, &request).pointwise(band, method, rows)
    })
}

/// The most rows that the tails of `n` curves have.
#[pyfunction]
pub(super) fn tail_rows(request: BandRequest<'_>, n: usize) -> PyResult<usize> {
    Ok(Tails::new(request.options()?, n)?.rows())
}

#[pyfunction]
pub(super) fn keep_tails<'py>(
    draws: &Object<'py>,
    request: BandRequest<'py>,
    n: usize,
) -> PyResult<Object<'py>> {
    let (sample, tails) = (Sample::of(draws)?, Tails::new(request.options()?, n)?);
    with_source!(sample, draws => Ok(array(sample.py, run(sample.py, draws.size(), || tails.keep(draws))?)))
}

#[pyfunction]
pub(super) fn band_of_tails<'py>(
    draws: &Object<'py>,
    request: BandRequest<'py>,
    n: usize,
) -> PyResult<Fields<'py>> {
    let (sample, tails) = (Sample::of(draws)?, Tails::new(request.options()?, n)?);
    with_source!(sample, draws => {
        let band = run(sample.py, draws.size(), || tails.finish(draws))?;
        Builder::new(sample.py, draws, &request).pointwise(band, Method::NearestRank, None)
    })
}

#[pyfunction]
pub(super) fn simultaneous_band<'py>(
    draws: &Object<'py>,
    request: BandRequest<'py>,
    center: &Object<'py>,
    scale: &Object<'py>,
    log: bool,
) -> PyResult<Fields<'py>> {
    let (sample, times, options) = (Sample::of(draws)?, request.times()?, request.options()?);
    let (py, center, scale) = (sample.py, self::center(center)?, self::scale(scale)?);
    let deviation = Deviation { center, scale, log };
    let (band, built, rows) = with_source!(sample, draws => {
        let band = run(py, draws.size(), || crate::simultaneous_band(draws, &options, &deviation));
        (band, Builder::new(py, draws, &request), draws.rows())
    });
    let band = band.map_err(|error| with_time(error, times))?;
    let used = [band.max_deviations.len()];
    set!(
        built.fields,
        center = shaped(py, band.center, built.curve())?,
        scale = shaped(py, band.scale, built.curve())?,
        critical_value = shaped(py, band.critical_values, built.levels())?,
        max_deviations = shaped(py, band.max_deviations, &used)?,
        n = rows - band.omitted,
        n_omitted = band.omitted,
    );
    built.finish(band.limits, shaped, log, band.unresolved)
}

#[pyfunction]
pub(super) fn ranked_band<'py>(
    draws: &Object<'py>,
    request: BandRequest<'py>,
    center: &Object<'py>,
    method: Name,
    log: bool,
) -> PyResult<Fields<'py>> {
    let (sample, times, options) = (Sample::of(draws)?, request.times()?, request.options()?);
    let rankings = [
        ("rank", Ranking::Calibrated),
        ("erl", Ranking::ExtremeRankLength),
    ];
    let (py, ranking, center) = (
        sample.py,
        choose("method", &method, &rankings)?,
        self::center(center)?,
    );
    with_source!(sample, draws => {
        let task = || crate::ranked_band(draws, &options, &Ranked { ranking, center, log });
        let band = run(py, draws.size(), task).map_err(|error| with_time(error, times))?;
        let built = Builder::new(py, draws, &request);
        let center = shaped(py, band.center, built.curve())?;
        set!(built.fields, center = center, n = band.n, n_omitted = draws.rows() - band.n);
        if let Some(ranks) = &band.ranks {
            built.ranks(ranks, built.levels(), |&rank| rank as i64)?;
        }
        built.finish(band.limits, shaped, log, band.unresolved)
    })
}
