//! Results as dictionaries of named, read-only fields.

use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::{IntoPyObjectExt, intern};

use super::arrays::Object;
use crate::Values;
use crate::runtime::memory;

/// A value that both NumPy and Python have a type for.
pub(super) trait Plain: numpy::Element + Copy + for<'py> IntoPyObject<'py> {}

impl<T: numpy::Element + Copy + for<'py> IntoPyObject<'py>> Plain for T {}

/// Sets items of a dictionary, as in `set!(fields, n = 3)`.
macro_rules! set {
    ($fields:expr, $($name:ident = $value:expr),+ $(,)?) => {{
        $($fields.set_item(pyo3::intern!($fields.py(), stringify!($name)), $value)?;)+
    }};
}
pub(super) use set;

/// A read-only array of `shape`, or a Python number if that has no axes.
pub(super) fn shaped<'py, T: Plain>(
    py: Python<'py>,
    values: Vec<T>,
    shape: &[usize],
) -> PyResult<Object<'py>> {
    if let ([], [value]) = (shape, &values[..]) {
        return value.into_bound_py_any(py);
    }
    let flat = PyArray1::from_vec(py, values);
    flat.call_method1(intern!(py, "setflags"), (false,))?;
    match shape.len() {
        1 => Ok(flat.into_any()),
        _ => Ok(flat.reshape(shape)?.into_any()),
    }
}

/// [`shaped`] for one field of some cells, without an allocation for a single number.
pub(super) fn column<'py, C, T: Plain>(
    py: Python<'py>,
    cells: &[C],
    shape: &[usize],
    field: impl Fn(&C) -> T,
) -> PyResult<Object<'py>> {
    match (shape, cells) {
        ([], [cell]) => field(cell).into_bound_py_any(py),
        _ => shaped(py, memory::collect(cells.iter().map(field))?, shape),
    }
}

pub(super) fn quantiles<'py, T: Plain>(
    py: Python<'py>,
    values: Values<T>,
    shape: &[usize],
) -> PyResult<Object<'py>> {
    match values {
        Values::Selected(values) => shaped(py, values, shape),
        Values::Interpolated(values) => shaped(py, values, shape),
    }
}
