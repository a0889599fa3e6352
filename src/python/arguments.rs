//! Groups of arguments that several functions take, each read from the attributes of one object.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::arrays::{Array, Object, flat, numbers};
use crate::{BandOptions, Chains, Groups, Sampling, Target, Weights};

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

/// The Python layer's `Target`, with its limits laid out cell by cell.
#[derive(FromPyObject)]
pub(super) struct Limits<'py> {
    lower: Option<Object<'py>>,
    upper: Option<Object<'py>>,
    closed: Name,
}

impl Limits<'_> {
    pub fn target(&self, cells: usize) -> PyResult<Target<'_>> {
        let lower = self.lower.as_ref().map(numbers).transpose()?;
        let upper = self.upper.as_ref().map(numbers).transpose()?;
        Ok(Target::new(lower, upper, self.closed.parse()?, cells)?)
    }
}

/// A checked array, none, or what is wrong with it. PyO3 would bury that if it came while
/// extracting.
pub(super) struct Maybe<V>(crate::Result<Option<V>>);

pub(super) type MaybeWeights = Maybe<Weights>;
type MaybeGroups = Maybe<Groups>;

impl FromPyObject<'_, '_> for MaybeWeights {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let given: Option<Array<'_>> = object.extract()?;
        let values = given.as_ref().map(flat).transpose()?;
        Ok(Self(values.map(Weights::new).transpose()))
    }
}

impl FromPyObject<'_, '_> for MaybeGroups {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let given: Option<Array<'_>> = object.extract()?;
        let labels = given.as_ref().map(flat).transpose()?;
        Ok(Self(labels.map(Groups::new).transpose()))
    }
}

impl<V> Maybe<V> {
    pub fn get(&self) -> crate::Result<Option<&V>> {
        self.0.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }
}

/// How the draws were made: the Python layer's `Design`.
#[derive(FromPyObject)]
pub(super) struct Design {
    dependence: Name,
    chains: usize,
    chain_lengths: Option<Vec<usize>>,
    weights: MaybeWeights,
    groups: MaybeGroups,
    nan_policy: Name,
}

impl Design {
    pub fn sampling(&self) -> PyResult<Sampling<'_>> {
        Ok(Sampling {
            dependence: self.dependence.parse()?,
            chains: (self.chain_lengths.as_deref())
                .map_or(Chains::Equal(self.chains), Chains::Lengths),
            weights: self.weights.get()?,
            groups: self.groups.get()?,
            nan_policy: self.nan_policy.parse()?,
        })
    }
}

/// The Python layer's `BandRequest`.
#[derive(FromPyObject)]
pub(super) struct BandRequest<'py> {
    pub levels: Vec<f64>,
    has_level_axis: bool,
    side: Name,
    weights: MaybeWeights,
    nan_policy: Name,
    times: Option<Array<'py>>,
    cluster_size: usize,
}

impl BandRequest<'_> {
    pub fn options(&self) -> PyResult<BandOptions<'_>> {
        Ok(BandOptions {
            levels: &self.levels,
            side: self.side.parse()?,
            cluster_size: self.cluster_size,
            weights: self.weights.get()?,
            nan_policy: self.nan_policy.parse()?,
        })
    }

    /// The length of the axis of levels, if there is one.
    pub fn level_axis(&self) -> Option<usize> {
        self.has_level_axis.then_some(self.levels.len())
    }

    /// The times that errors name.
    pub fn times(&self) -> PyResult<Option<&[f64]>> {
        self.times.as_ref().map(flat).transpose()
    }
}
