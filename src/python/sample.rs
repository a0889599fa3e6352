//! The Python layer's `Draws`: an array, or chunks, with some axes marked as draws.

use numpy::PyArrayDescr;
use numpy::prelude::*;
use pyo3::intern;
use pyo3::prelude::*;

use super::arrays::{Array, Kind, Object, kind_of};
use super::chunks::Chunks;
use crate::layout::PerAxis;

pub(super) enum Held<'py> {
    InMemory(Array<'py>),
    InChunks(Chunks),
}

pub(super) struct Sample<'py> {
    pub py: Python<'py>,
    pub held: Held<'py>,
    pub kind: Kind,
    pub axes: PerAxis<usize>,
}

impl<'py> Sample<'py> {
    /// Reads the attributes `values` and `axes`.
    pub fn of(draws: &Object<'py>) -> PyResult<Self> {
        let py = draws.py();
        let axes = draws.getattr(intern!(py, "axes"))?;
        let axes = axes.cast::<pyo3::types::PyTuple>()?.iter_borrowed();
        let axes = axes.map(|axis| axis.extract()).collect::<PyResult<_>>()?;
        let values = draws.getattr(intern!(py, "values"))?;
        let (kind, held) = match values.cast::<numpy::PyUntypedArray>() {
            Ok(array) => (kind_of(&array.dtype())?, Held::InMemory(array.clone())),
            Err(_) => (
                kind_of(values.getattr("dtype")?.cast::<PyArrayDescr>()?)?,
                Held::InChunks(Chunks(values.unbind())),
            ),
        };
        Ok(Self {
            py,
            held,
            kind,
            axes,
        })
    }

    /// The array, for a statistic that is only ever given whole columns in memory.
    pub fn array(&self) -> PyResult<&Array<'py>> {
        match &self.held {
            Held::InMemory(array) => Ok(array),
            Held::InChunks(_) => Err(pyo3::exceptions::PyTypeError::new_err(
                "this needs an array in memory; call .compute() on it first",
            )),
        }
    }
}

/// Evaluates `$body` with `$draws` as a reference to the [`crate::Source`] of a [`Sample`].
macro_rules! with_source {
    ($sample:expr, $draws:ident => $body:expr) => {
        $crate::python::arrays::with_kind!($sample.kind, T => match &$sample.held {
            $crate::python::sample::Held::InMemory(array) => {
                let $draws = &$crate::python::arrays::draws::<T>(array, &$sample.axes)?;
                $body
            }
            $crate::python::sample::Held::InChunks(chunks) => {
                let $draws = &$crate::chunks::Chunked::<T>::new(chunks, &$sample.axes)?;
                $body
            }
        })
    };
}
pub(super) use with_source;
