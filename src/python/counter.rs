//! Bindings for the counter.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use super::arguments::Limits;
use super::arrays::{Array, Object, array, flat, kind};
use super::probability::{Fields, counted, plain};
use super::run;
use super::sample::{Held, Sample, with_source};
use crate::runtime::memory;
use crate::{CounterState, Target};

/// The lock is only ever held along with the GIL, so neither a fork nor another thread can leave
/// it locked.
#[pyclass(frozen)]
pub(super) struct Counter(Mutex<crate::Counter>);

impl Counter {
    fn lock(&self) -> MutexGuard<'_, crate::Counter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn count(&self, sample: &Sample<'_>, target: &Target<'_>, nan_policy: &str) -> PyResult<()> {
        let (nan_policy, needs) = (nan_policy.parse()?, self.lock().needs());
        let more = with_source!(sample, draws => {
            let work = draws.rows().saturating_mul(target.cells());
            run(sample.py, work, || crate::Counter::for_needs(draws, target, nan_policy, needs))?
        });
        Ok(self.lock().merge(&more)?)
    }
}

#[pymethods]
impl Counter {
    #[new]
    #[pyo3(signature = (state = None))]
    fn new(state: Option<(Vec<usize>, Array<'_>, Array<'_>, Array<'_>)>) -> PyResult<Self> {
        let Some((shape, counts, trends, heads)) = state else {
            return Ok(Self(Mutex::default()));
        };
        let (counts, trends) = (memory::copy(flat(&counts)?)?, memory::copy(flat(&trends)?)?);
        let state = CounterState {
            shape,
            counts,
            trends,
            heads: memory::copy(flat(&heads)?)?,
        };
        Ok(Self(Mutex::new(crate::Counter::from_state(&state)?)))
    }

    fn update(
        &self,
        draws: &Object<'_>,
        limits: Limits<'_>,
        cells: usize,
        nan_policy: &str,
    ) -> PyResult<()> {
        self.count(&Sample::of(draws)?, &limits.target(cells)?, nan_policy)
    }

    /// Counts more draws if the arguments are [`plain`], and returns whether they were.
    fn update_plain(
        &self,
        values: &Object<'_>,
        lower: &Object<'_>,
        upper: &Object<'_>,
        closed: &str,
        nan_policy: &str,
    ) -> PyResult<bool> {
        let Some((values, target)) = plain(values, lower, upper, closed) else {
            return Ok(false);
        };
        let sample = Sample {
            py: values.py(),
            kind: kind(values)?,
            held: Held::InMemory(values.clone()),
            axes: smallvec::smallvec![0],
        };
        self.count(&sample, &target, nan_policy).map(|()| true)
    }

    /// `other` is not this counter.
    fn merge(&self, other: &Self) -> PyResult<()> {
        Ok(self.lock().merge(&other.lock())?)
    }

    fn draws(&self) -> usize {
        self.lock().draws()
    }

    /// The shape of one draw.
    fn shape(&self) -> Vec<usize> {
        self.lock().shape().to_vec()
    }

    /// `shape` is that of the result.
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        dependence: &str,
        shape: Vec<usize>,
    ) -> PyResult<Fields<'py>> {
        let results = self.lock().probabilities(dependence.parse()?)?;
        counted(py, &results, &shape)
    }

    fn state<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Vec<usize>, Object<'py>, Object<'py>, Object<'py>)> {
        let state = self.lock().state()?;
        Ok((
            state.shape,
            array(py, state.counts),
            array(py, state.trends),
            array(py, state.heads),
        ))
    }
}
