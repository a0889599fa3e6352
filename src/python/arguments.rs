//! Groups of arguments that several functions take, each passed as one tuple.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arrays::{Array, Object, flat, numbers};
use crate::{BandOptions, Sampling, Target, Weights};

/// The name of an option. Anything but text is kept as its `repr`, so that it is refused like any
/// other unknown name, with the option and its choices.
pub(super) struct Name(PyBackedStr);

impl FromPyObject<'_, '_> for Name {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        (object.extract().or_else(|_| object.repr()?.extract())).map(Self)
    }
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// The lower and upper limits, the name of the boundary rule, and the number of cells.
#[derive(FromPyObject)]
pub(super) struct Limits<'py>(Option<Object<'py>>, Option<Object<'py>>, Name, usize);

impl Limits<'_> {
    pub fn target(&self) -> PyResult<Target<'_>> {
        let lower = self.0.as_ref().map(numbers).transpose()?;
        let upper = self.1.as_ref().map(numbers).transpose()?;
        Ok(Target::new(lower, upper, self.2.parse()?, self.3)?)
    }
}

/// Weights, none, or what is wrong with them. PyO3 would bury that if it came while extracting.
pub(super) struct MaybeWeights(crate::Result<Option<Weights>>);

impl FromPyObject<'_, '_> for MaybeWeights {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let given: Option<Array<'_>> = object.extract()?;
        let values = given.as_ref().map(flat).transpose()?;
        Ok(Self(values.map(Weights::new).transpose()))
    }
}

impl MaybeWeights {
    pub fn get(&self) -> crate::Result<Option<&Weights>> {
        self.0.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }
}

/// The dependence, the number of chains, the weights and the NaN policy.
#[derive(FromPyObject)]
pub(super) struct Design(Name, usize, MaybeWeights, Name);

impl Design {
    pub fn sampling(&self) -> PyResult<Sampling<'_>> {
        Ok(Sampling {
            dependence: self.0.parse()?,
            chains: self.1,
            weights: self.2.get()?,
            nan_policy: self.3.parse()?,
        })
    }
}

/// The levels, the side, the weights, the NaN policy, and the times that errors name.
#[derive(FromPyObject)]
pub(super) struct BandArguments<'py>(Vec<f64>, Name, MaybeWeights, Name, Option<Array<'py>>);

impl BandArguments<'_> {
    pub fn options(&self) -> PyResult<BandOptions<'_>> {
        Ok(BandOptions {
            levels: &self.0,
            side: self.1.parse()?,
            weights: self.2.get()?,
            nan_policy: self.3.parse()?,
        })
    }

    pub fn times(&self) -> PyResult<Option<&[f64]>> {
        self.4.as_ref().map(flat).transpose()
    }
}
