//! Groups of arguments that several functions take, each passed as one tuple.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arrays::{Array, Object, flat, numbers};
use crate::{BandOptions, Sampling, Target, Weights};

/// The lower and upper limits, the name of the boundary rule, and the number of cells.
#[derive(FromPyObject)]
pub(super) struct Limits<'py>(Option<Object<'py>>, Option<Object<'py>>, PyBackedStr, usize);

impl Limits<'_> {
    pub fn target(&self) -> PyResult<Target<'_>> {
        let lower = self.0.as_ref().map(numbers).transpose()?;
        let upper = self.1.as_ref().map(numbers).transpose()?;
        Ok(Target::new(lower, upper, self.2.parse()?, self.3)?)
    }
}

pub(super) fn weights(object: &Object<'_>) -> PyResult<Option<Weights>> {
    if object.is_none() {
        return Ok(None);
    }
    Ok(Some(Weights::new(flat(object.cast()?)?)?))
}

/// The dependence, the number of chains, the weights and the NaN policy.
pub(super) struct Design(PyBackedStr, usize, Option<Weights>, PyBackedStr);

// A derived extraction would hide what is wrong with the weights.
impl<'py> FromPyObject<'_, 'py> for Design {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (dependence, chains, given, nan_policy) = object.extract()?;
        Ok(Self(dependence, chains, weights(&given)?, nan_policy))
    }
}

impl Design {
    pub fn sampling(&self) -> PyResult<Sampling<'_>> {
        Ok(Sampling {
            dependence: self.0.parse()?,
            chains: self.1,
            weights: self.2.as_ref(),
            nan_policy: self.3.parse()?,
        })
    }
}

/// The levels, the side, the weights, the NaN policy, and the times that errors name.
pub(super) struct BandArguments<'py>(
    Vec<f64>,
    PyBackedStr,
    Option<Weights>,
    PyBackedStr,
    Option<Array<'py>>,
);

impl<'py> FromPyObject<'_, 'py> for BandArguments<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (levels, side, given, nan_policy, times) = object.extract()?;
        Ok(Self(levels, side, weights(&given)?, nan_policy, times))
    }
}

impl BandArguments<'_> {
    pub fn options(&self) -> PyResult<BandOptions<'_>> {
        Ok(BandOptions {
            levels: &self.0,
            side: self.1.parse()?,
            weights: self.2.as_ref(),
            nan_policy: self.3.parse()?,
        })
    }

    pub fn times(&self) -> PyResult<Option<&[f64]>> {
        self.4.as_ref().map(flat).transpose()
    }
}
