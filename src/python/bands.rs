//! Bindings for deviations and bands.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyFloat};

use super::arguments::{BandRequest, Name};
use super::arrays::{Array, Object, array, draws, flat, small_in_place, with_element};
use super::errors::with_time;
use super::fields::{Plain, column, quantiles, set, shaped};
use super::run;
use super::sample::{Sample, with_source};
use crate::error::choose;
use crate::layout::PerAxis;
use crate::runtime::memory;
use crate::{
    BandOptions, Bootstrap, Bounds, Center, Deviation, Limits, Method, NanPolicy, Outline,
    PointwiseBand, Ranked, Ranking, Scale, Shortfall, SimultaneousBand, Tails, Unresolved,
};

type Fields<'py> = Bound<'py, PyDict>;
type Pair<'py> = (Option<Object<'py>>, Option<Object<'py>>);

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

fn bounds(given: Option<(f64, f64)>) -> Bounds {
    given.map_or(Bounds::NONE, |(lower, upper)| Bounds { lower, upper })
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
    fn new(py: Python<'py>, draws: &Outline, levels: Option<usize>) -> Self {
        let mut shape = draws.kept_shape();
        shape.insert_many(0, levels);
        Self {
            py,
            fields: PyDict::new(py),
            shape,
            level_axes: levels.is_some().into(),
        }
    }

    fn levels(&self) -> &[usize] {
        &self.shape[..self.level_axes]
    }

    fn curve(&self) -> &[usize] {
        &self.shape[self.level_axes..]
    }

    /// One number for each level, or for each column too. A `pointwise` band that has only the
    /// former leaves the Python layer to repeat it. With `options`, any shortfall is noted.
    fn coverage(
        &self,
        values: Vec<f64>,
        pointwise: bool,
        options: Option<&BandOptions<'_>>,
    ) -> PyResult<()> {
        if let Some(Shortfall { level, coverage }) = options.and_then(|it| it.shortfall(&values)) {
            let figures = PyDict::new(self.py);
            set!(figures, level = level, coverage = coverage);
            set!(self.fields, _shortfall = figures);
        }
        match (
            values.len() == self.levels().iter().product::<usize>(),
            pointwise,
        ) {
            (true, true) => set!(
                self.fields,
                _coverage_by_level = shaped(self.py, values, self.levels())?
            ),
            (true, false) => set!(
                self.fields,
                new_draw_coverage = shaped(self.py, values, self.levels())?
            ),
            (false, _) => set!(
                self.fields,
                new_draw_coverage = shaped(self.py, values, &self.shape)?
            ),
        }
        Ok(())
    }

    /// A side that the band lacks is at its bound, which is 0 or more on the `log` scale.
    fn finish<V>(
        self,
        limits: Limits<V>,
        shape: fn(Python<'py>, V, &[usize]) -> PyResult<Object<'py>>,
        (log, bounds): (bool, Bounds),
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
        let floor = if log {
            bounds.lower.max(0.0)
        } else {
            bounds.lower
        };
        set!(
            self.fields,
            lower = side(limits.lower, floor)?,
            upper = side(limits.upper, bounds.upper)?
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

    /// Each side's values, or None for a side that the band lacks.
    fn pair<R, T: Plain>(
        &self,
        sides: &Limits<Vec<R>>,
        shape: &[usize],
        read: fn(&R) -> T,
    ) -> PyResult<Pair<'py>> {
        let side = |values: &Option<Vec<R>>| {
            values
                .as_ref()
                .map(|it| column(self.py, it, shape, read))
                .transpose()
        };
        Ok((side(&sides.lower)?, side(&sides.upper)?))
    }

    /// `omitted_from` is the number of draws, if each column may have left some out.
    fn pointwise<T: Plain>(
        self,
        band: PointwiseBand<T>,
        options: &BandOptions<'_>,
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
            Some(ranks) if method.interpolates() => {
                set!(fields, ranks = self.pair(ranks, shape, |&rank| rank)?)
            }
            Some(ranks) => set!(
                fields,
                ranks = self.pair(ranks, shape, |&rank| rank as i64)?
            ),
            None => {}
        }
        if let Some(center) = band.center {
            set!(fields, center = shaped(py, center, self.curve())?);
        }
        self.coverage(band.new_draw_coverage, true, Some(options))?;
        self.finish(
            band.limits,
            quantiles,
            (false, Bounds::NONE),
            band.unresolved,
        )
    }

    fn simultaneous(
        self,
        band: SimultaneousBand,
        options: &BandOptions<'_>,
        deviation: &Deviation<'_>,
        rows: usize,
    ) -> PyResult<Fields<'py>> {
        let py = self.py;
        let used = [band.max_deviations.len()];
        set!(
            self.fields,
            center = shaped(py, band.center, self.curve())?,
            scale = shaped(py, band.scale, self.curve())?,
            passes_below_zero = band.passes_below_zero,
            max_deviations = shaped(py, band.max_deviations, &used)?,
            n = rows - band.omitted,
            n_omitted = band.omitted,
        );
        match &band.multiples {
            Some(multiples) => set!(
                self.fields,
                multiples = self.pair(multiples, self.levels(), |&it| it)?
            ),
            None => set!(
                self.fields,
                critical_value = shaped(py, band.critical_values, self.levels())?
            ),
        }
        self.coverage(band.new_draw_coverage, false, Some(options))?;
        self.finish(
            band.limits,
            shaped,
            (deviation.log, deviation.bounds),
            band.unresolved,
        )
    }
}

/// All the fields of a band under the defaults, if the curves are a small array that is read in
/// place and the level is one float. Skipping the Python layer saves a third of such a call.
#[pyfunction]
pub(super) fn plain_band<'py>(
    curves: &Object<'py>,
    level: &Object<'py>,
    simultaneous: bool,
) -> PyResult<Option<Fields<'py>>> {
    let (py, Some(values), Ok(level)) = (
        curves.py(),
        small_in_place(curves),
        level.cast_exact::<PyFloat>(),
    ) else {
        return Ok(None);
    };
    let (levels, deviation, method) = ([level.value()], Deviation::default(), Method::NearestRank);
    let options = BandOptions::new(&levels);
    let fields = with_element!(values, T => {
        let draws = draws::<T>(values, &[0])?;
        let built = Builder::new(py, &draws, None);
        match simultaneous {
            true => built.simultaneous(crate::simultaneous_band(&draws, &options, &deviation)?, &options, &deviation, draws.rows()),
            false => built.pointwise(crate::pointwise_band(&draws, &options, method, None)?, &options, method, None),
        }?
    });
    let (kind, method) = match simultaneous {
        true => (intern!(py, "simultaneous"), intern!(py, "max_deviation")),
        false => (intern!(py, "pointwise"), intern!(py, "nearest_rank")),
    };
    set!(
        fields,
        kind = kind,
        method = method,
        side = intern!(py, "both"),
        level = level
    );
    Ok(Some(fields))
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
        Builder::new(sample.py, draws, request.level_axis()).pointwise(band, &options, method, rows)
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
        Builder::new(sample.py, draws, request.level_axis()).pointwise(band, &request.options()?, Method::NearestRank, None)
    })
}

#[pyfunction]
pub(super) fn simultaneous_band<'py>(
    draws: &Object<'py>,
    request: BandRequest<'py>,
    center: &Object<'py>,
    scale: &Object<'py>,
    log: bool,
    bounds: Option<(f64, f64)>,
    conformal: bool,
) -> PyResult<Fields<'py>> {
    let (sample, times, options) = (Sample::of(draws)?, request.times()?, request.options()?);
    let (py, center, scale) = (sample.py, self::center(center)?, self::scale(scale)?);
    let bounds = self::bounds(bounds);
    let deviation = Deviation {
        center,
        scale,
        log,
        bounds,
    };
    let (band, built, rows) = with_source!(sample, draws => {
        let band = run(py, draws.size(), || match conformal {
            true => crate::conformal_band(draws, &options, &deviation),
            false => crate::simultaneous_band(draws, &options, &deviation),
        });
        (band, Builder::new(py, draws, request.level_axis()), draws.rows())
    });
    let band = band.map_err(|error| with_time(error, times))?;
    built.simultaneous(band, &options, &deviation, rows)
}

#[pyfunction]
pub(super) fn ranked_band<'py>(
    draws: &Object<'py>,
    request: BandRequest<'py>,
    center: &Object<'py>,
    method: Name,
    log: bool,
    bounds: Option<(f64, f64)>,
) -> PyResult<Fields<'py>> {
    let (sample, times, options) = (Sample::of(draws)?, request.times()?, request.options()?);
    let bounds = self::bounds(bounds);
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
        let task = || crate::ranked_band(draws, &options, &Ranked { ranking, center, log, bounds });
        let band = run(py, draws.size(), task).map_err(|error| with_time(error, times))?;
        let built = Builder::new(py, draws, request.level_axis());
        let center = shaped(py, band.center, built.curve())?;
        set!(built.fields, center = center, n = band.n, n_omitted = draws.rows() - band.n);
        if let Some(ranks) = &band.ranks {
            set!(built.fields, ranks = built.pair(ranks, built.levels(), |&rank| rank as i64)?);
        }
        built.coverage(band.new_draw_coverage, false, Some(&options))?;
        built.finish(band.limits, shaped, (log, bounds), band.unresolved)
    })
}

#[pyfunction]
pub(super) fn bootstrap_band<'py>(
    subjects: &Object<'py>,
    request: BandRequest<'py>,
    simultaneous: bool,
    log: Option<bool>,
    resamples: usize,
    seed: u64,
) -> PyResult<Fields<'py>> {
    let (sample, times, levels) = (Sample::of(subjects)?, request.times()?, &request.levels[..]);
    let (py, values, options) = (
        sample.py,
        sample.array()?,
        Bootstrap {
            levels,
            simultaneous,
            log,
            resamples,
            seed,
        },
    );
    let (band, built, n) = with_element!(values, T => {
        let draws = draws::<T>(values, &sample.axes)?;
        let band = run(py, draws.size().saturating_mul(resamples), || crate::bootstrap_band(&draws, &options));
        (band, Builder::new(py, &draws, request.level_axis()), draws.rows())
    });
    let band = band.map_err(|error| with_time(error, times))?;
    let multiples = if simultaneous {
        built.levels()
    } else {
        &built.shape
    };
    set!(
        built.fields,
        center = shaped(py, band.center, built.curve())?,
        scale = shaped(py, band.scale, built.curve())?,
        critical_value = shaped(py, band.critical_values, multiples)?,
        log = band.log,
        n = n,
        n_omitted = 0,
    );
    built.coverage(band.new_draw_coverage, !simultaneous, None)?;
    built.finish(band.limits, shaped, (band.log, Bounds::NONE), None)
}
