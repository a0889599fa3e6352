//! Bindings for long tables.

use std::sync::atomic::AtomicU64;

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use super::arguments::Name;
use super::arrays::{Array, Object, array, flat};
use super::columns::statistic;
use super::exposure::{Request, joining};
use super::run;
use super::table_columns::{Chunks, KeyColumn, keys, slice, with_row};
use crate::runtime::memory;
use crate::table::{self, Binning, Curves, Inner, Likeness, Population, Shuffled, Tally};

/// One key of a table in nested order.
#[pyclass(module = "drawband._core", frozen, get_all)]
pub(super) struct Nested {
    len: usize,
    stride: usize,
    order: Option<Py<PyAny>>,
}

#[pyfunction]
pub(super) fn nesting(
    py: Python<'_>,
    columns: Vec<KeyColumn<'_>>,
) -> PyResult<Option<Vec<Nested>>> {
    let keys = keys(&columns)?;
    let rows = keys.first().map_or(0, |key| key.column.rows());
    let nested = |axis: table::Axis| Nested {
        len: axis.len,
        stride: axis.stride,
        order: axis.order.map(|order| array(py, order).unbind()),
    };
    Ok(run(py, rows, || table::nesting(&keys))?.map(|axes| axes.into_iter().map(nested).collect()))
}

#[pyfunction]
pub(super) fn repeats_every(py: Python<'_>, chunks: Chunks<'_>, period: usize) -> PyResult<bool> {
    let column = chunks.column()?;
    Ok(run(py, column.rows(), || {
        table::repeats_every(&column, period)
    })?)
}

/// A new array of `len` floats that `fill` has written. NumPy asks for large pages, which makes
/// fresh memory several times cheaper.
fn filled_by<'py, R: Send>(
    py: Python<'py>,
    len: usize,
    fill: impl FnOnce(&mut [f64]) -> crate::Result<R> + Send,
) -> PyResult<(Object<'py>, R)> {
    let array = py.import("numpy")?.call_method1("zeros", (len,))?;
    let mut writer = array.cast::<PyArray1<f64>>()?.try_readwrite()?;
    let values = writer.as_slice_mut()?;
    let outcome = run(py, len, || fill(values))?;
    drop(writer);
    Ok((array, outcome))
}

/// If the rows are a full grid: the values as a flat array, and for each key a row of each level.
#[pyfunction]
pub(super) fn scatter<'py>(
    py: Python<'py>,
    columns: Vec<KeyColumn<'py>>,
    values: Chunks<'py>,
) -> PyResult<Option<(Object<'py>, Vec<Object<'py>>)>> {
    let (keys, values) = (keys(&columns)?, values.column()?);
    let Some(grid) = run(py, values.rows(), || Shuffled::new(&keys))? else {
        return Ok(None);
    };
    let (scattered, is_full) = filled_by(py, values.rows(), |cells| {
        let start = cells.as_mut_ptr().cast::<AtomicU64>();
        crate::error::ensure!(start.is_aligned(), "NumPy gave memory that is not aligned");
        // SAFETY: the two types have one size and take any bits, the alignment was just checked,
        // and the exclusive borrow keeps every other access away.
        grid.scatter(&values, unsafe {
            std::slice::from_raw_parts(start, cells.len())
        })
    })?;
    let rows = grid
        .level_rows()
        .map(|rows| Ok(array(py, memory::collect(rows)?)));
    Ok(is_full.then_some((scattered, rows.collect::<PyResult<_>>()?)))
}

/// The distinct times of a column, and the lowest form of each.
#[pyfunction]
pub(super) fn distinct_times<'py>(
    py: Python<'py>,
    times: Chunks<'py>,
) -> PyResult<(Object<'py>, Object<'py>)> {
    let times = times.column()?;
    let tally = run(py, times.rows(), || Tally::new(&times))?;
    Ok((array(py, tally.times), array(py, tally.lowest)))
}

/// Edges, a number of bins, or `None` for automatic bins.
pub(super) fn binning<'a>(bins: Option<&'a Object<'_>>) -> PyResult<Binning<'a>> {
    Ok(match bins.map(|bins| (bins, bins.cast())) {
        None => Binning::Automatic,
        Some((_, Ok(edges))) => Binning::Edges(flat(edges)?),
        Some((count, Err(_))) => Binning::Count(count.extract()?),
    })
}

#[pyclass(module = "drawband._core", frozen)]
pub(super) struct Bins(table::Bins);

#[pymethods]
impl Bins {
    #[new]
    fn new(py: Python<'_>, times: Chunks<'_>, bins: Option<Object<'_>>) -> PyResult<Self> {
        let (times, binning) = (times.column()?, binning(bins.as_ref())?);
        Ok(Self(run(py, times.rows(), || {
            table::Bins::new(&Tally::new(&times)?, binning)
        })?))
    }

    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        Ok(array(py, memory::copy(self.0.edges())?))
    }

    fn medians<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        Ok(array(py, memory::copy(self.0.medians())?))
    }

    /// The bin of each time.
    fn of<'py>(&self, times: &Array<'py>) -> PyResult<Object<'py>> {
        let (py, times) = (times.py(), slice::<f64>(times)?);
        let task = || memory::collect(times.iter().map(|&time| self.0.of(time) as u32));
        Ok(array(py, run(py, times.len(), task)?))
    }
}

#[pyclass(module = "drawband._core", frozen)]
pub(super) struct Lines(table::Lines);

#[pymethods]
impl Lines {
    #[new]
    fn new(
        py: Python<'_>,
        outer: Vec<KeyColumn<'_>>,
        inner: Option<KeyColumn<'_>>,
        is_time: bool,
    ) -> PyResult<Self> {
        let (outer, inner) = (
            keys(&outer)?,
            inner.as_ref().map(KeyColumn::key).transpose()?,
        );
        let rows = outer
            .iter()
            .chain(&inner)
            .next()
            .map_or(0, |key| key.column.rows());
        let inner = match &inner {
            Some(key) if is_time => Inner::Time(key),
            Some(key) => Inner::Id(key),
            None => Inner::Row,
        };
        Ok(Self(run(py, rows, || table::Lines::new(&outer, inner))?))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn is_in_place(&self) -> bool {
        self.0.is_in_place()
    }

    fn is_in_runs(&self) -> bool {
        self.0.is_in_runs()
    }

    fn lens<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        Ok(array(py, memory::copy(self.0.lens())?))
    }

    fn depths<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        Ok(array(py, memory::copy(self.0.depths())?))
    }

    /// The first row of each line.
    fn first_rows<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let rows = (0..self.0.len()).map(|line| self.0.row(line, 0) as u32);
        Ok(array(py, memory::collect(rows)?))
    }

    /// All the rows of some lines.
    fn rows_of<'py>(&self, lines: &Array<'py>) -> PyResult<Object<'py>> {
        let (py, lines) = (lines.py(), slice::<i64>(lines)?);
        let lines = lines.iter().map(|&line| line as usize % self.0.len());
        Ok(array(py, run(py, usize::MAX, || self.0.rows_of(lines))?))
    }

    fn gather<'py>(&self, py: Python<'py>, chunks: Chunks<'py>) -> PyResult<Object<'py>> {
        let column = chunks.column()?;
        Ok(filled_by(py, column.rows(), |values| self.0.gather(&column, values))?.0)
    }

    /// For each line whether its times differ from those of the line before, and whether any
    /// differ by rounding alone.
    fn differences<'py>(
        &self,
        py: Python<'py>,
        times: Chunks<'py>,
    ) -> PyResult<(Object<'py>, bool)> {
        let times = times.column()?;
        let found = run(py, times.rows(), || self.0.likeness(&times))?;
        let differs = memory::collect(found.iter().map(|&it| it == Likeness::Different))?;
        Ok((array(py, differs), found.contains(&Likeness::Rounded)))
    }

    fn first_repeat(&self, py: Python<'_>, inner: KeyColumn<'_>) -> PyResult<Option<usize>> {
        let inner = inner.key()?;
        Ok(run(py, inner.column.rows(), || {
            self.0.first_repeat(&inner)
        })?)
    }

    fn exposure<'py>(
        &self,
        py: Python<'py>,
        times: Chunks<'py>,
        values: Chunks<'py>,
        request: Request<'py>,
    ) -> PyResult<Object<'py>> {
        let (times, values, request) = (times.column()?, values.column()?, request.exposure()?);
        let curves = Curves::new(&self.0, &times, &values)?;
        let work = values.rows().saturating_mul(request.passes);
        Ok(array(
            py,
            run(py, work, || curves.exposure(&request)).map_err(with_row)?,
        ))
    }

    fn values_at<'py>(
        &self,
        times: Chunks<'py>,
        values: Chunks<'py>,
        wanted: &Array<'py>,
        method: Name,
        nan_policy: Name,
    ) -> PyResult<Object<'py>> {
        let (py, times, values) = (wanted.py(), times.column()?, values.column()?);
        let (wanted, joining) = (flat(wanted)?, joining(&method, &nan_policy)?);
        let curves = Curves::new(&self.0, &times, &values)?;
        let work = values.rows().saturating_mul(wanted.len());
        Ok(array(
            py,
            run(py, work, || curves.values_at(wanted, joining)).map_err(with_row)?,
        ))
    }

    /// The statistics of each draw's subjects, where `depth` of the outer keys name a draw.
    #[expect(clippy::too_many_arguments, reason = "Python passes them by name")]
    fn population(
        &self,
        py: Python<'_>,
        depth: usize,
        times: Option<Chunks<'_>>,
        bins: Option<&Bins>,
        values: Chunks<'_>,
        statistics: Vec<Object<'_>>,
        method: Name,
        nan_policy: Name,
    ) -> PyResult<Summaries> {
        let (times, values) = (
            times.as_ref().map(Chunks::column).transpose()?,
            values.column()?,
        );
        let statistics: Vec<_> = statistics.iter().map(statistic).collect::<PyResult<_>>()?;
        let (method, nan_policy) = (method.parse()?, nan_policy.parse()?);
        let population = Population {
            lines: &self.0,
            depth,
            times: times.as_ref(),
            bins: bins.map(|bins| &bins.0),
            values: &values,
        };
        let task = || population.statistics(&statistics, method, nan_policy);
        let found = run(py, values.rows(), task).map_err(with_row)?;
        Ok(Summaries {
            lens: array(py, found.lens).unbind(),
            times: array(py, found.times).unbind(),
            values: array(py, found.values).unbind(),
        })
    }
}

/// The arrays of [`table::Summaries`].
#[pyclass(module = "drawband._core", frozen, get_all)]
pub(super) struct Summaries {
    lens: Py<PyAny>,
    times: Py<PyAny>,
    values: Py<PyAny>,
}
