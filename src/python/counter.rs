//! Bindings for the counter.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arguments::Limits;
use super::arrays::{Array, Object, array, draws, flat, with_element};
use super::probability::{counted, plain};
use super::run;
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

    fn count(
        &self,
        values: &Array<'_>,
        axes: &[usize],
        target: &Target<'_>,
        nan_policy: &str,
    ) -> PyResult<()> {
        let nan_policy = nan_policy.parse()?;
        let more = with_element!(values, T => {
            let draws = draws::<T>(values, axes)?;
            let work = draws.rows().saturating_mul(target.cells());
            run(values.py(), work, || crate::Counter::of(&draws, target, nan_policy))?
        });
        Ok(self.lock().merge(&more)?)
    }
}

#[pymethods]
impl Counter {
    #[new]
    #[pyo3(signature = (state = None))]
    fn new(state: Option<(Vec<usize>, Array<'_>, Array<'_>)>) -> PyResult<Self> {
        let Some((shape, counts, trends)) = state else {
            return Ok(Self(Mutex::default()));
        };
        let (counts, trends) = (memory::copy(flat(&counts)?)?, memory::copy(flat(&trends)?)?);
        let state = CounterState {
            shape,
            counts,
            trends,
        };
        Ok(Self(Mutex::new(crate::Counter::from_state(&state)?)))
    }

    fn update(
        &self,
        values: &Array<'_>,
        axes: Vec<usize>,
        limits: Limits<'_>,
        nan_policy: &str,
    ) -> PyResult<()> {
        self.count(values, &axes, &limits.target()?, nan_policy)
    }

    /// Counts more draws if the arguments are [`plain`], and returns whether they were.
    fn update_plain(
        &self,
        values: &Object<'_>,
        limits: (Object<'_>, Object<'_>, PyBackedStr),
        nan_policy: &str,
    ) -> PyResult<bool> {
        let Some((values, target)) = plain(values, &limits.0, &limits.1, &limits.2) else {
            return Ok(false);
        };
        self.count(values, &[0], &target, nan_policy).map(|()| true)
    }

    /// `other` is not this counter.
    fn merge(&self, other: &Self) -> PyResult<()> {
        Ok(self.lock().merge(&other.lock())?)
    }

    fn draws(&self) -> usize {
        self.lock().draws()
    }

    /// The shape of one draw, and the tables.
    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        dependence: &str,
    ) -> PyResult<(Vec<usize>, Object<'py>)> {
        let counter = self.lock();
        let (shape, results) = (
            counter.shape().to_vec(),
            counter.probabilities(dependence.parse()?)?,
        );
        drop(counter);
        Ok((shape, counted(py, &results)?))
    }

    fn state<'py>(&self, py: Python<'py>) -> PyResult<(Vec<usize>, Object<'py>, Object<'py>)> {
        let state = self.lock().state()?;
        Ok((
            state.shape,
            array(py, state.counts),
            array(py, state.trends),
        ))
    }
}
