//! NumPy arrays, borrowed in place.

use numpy::prelude::*;
use numpy::{PyArray1, PyArrayDescr, PyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt};

use crate::layout::PerAxis;
use crate::{Draws, Element, Number, Numbers, Values};

pub(super) type Object<'py> = Bound<'py, PyAny>;
pub(super) type Array<'py> = Bound<'py, PyUntypedArray>;

/// Evaluates `$body` with `$T` as the element type of `$array`.
macro_rules! with_element {
    ($array:expr, $T:ident => $body:expr) => {
        $crate::python::arrays::with_kind!($crate::python::arrays::kind($array)?, $T => $body)
    };
}
pub(super) use with_element;

/// Evaluates `$body` with `$T` as the element type of a [`Kind`].
macro_rules! with_kind {
    ($kind:expr, $T:ident => $body:expr) => {{
        use $crate::python::arrays::Kind;
        match $kind {
            Kind::F64 => {
                type $T = f64;
                $body
            }
            Kind::F32 => {
                type $T = f32;
                $body
            }
            Kind::I64 => {
                type $T = i64;
                $body
            }
            Kind::U64 => {
                type $T = u64;
                $body
            }
        }
    }};
}
pub(super) use with_kind;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    F64,
    F32,
    I64,
    U64,
}

pub(super) fn kind(array: &Array<'_>) -> PyResult<Kind> {
    kind_of(&array.dtype())
}

pub(super) fn kind_of(dtype: &Bound<'_, PyArrayDescr>) -> PyResult<Kind> {
    match (dtype.kind(), dtype.itemsize()) {
        (b'f', 8) => Ok(Kind::F64),
        (b'f', 4) => Ok(Kind::F32),
        (b'i' | b'b', _) | (b'u', ..8) => Ok(Kind::I64),
        (b'u', 8) => Ok(Kind::U64),
        _ => Err(PyTypeError::new_err(format!(
            "cannot read {dtype} in place"
        ))),
    }
}

/// All the memory that `array` reaches, and its strides in elements.
///
/// rust-numpy's own views stop at 32 axes and take a global lock for each borrow.
pub(super) fn span<'a, T: bytemuck::Pod + numpy::Element>(
    array: &'a Array<'_>,
) -> PyResult<(&'a [T], PerAxis<isize>)> {
    let (size, shape) = (size_of::<T>() as isize, array.shape());
    let strides: PerAxis<isize> = array.strides().iter().map(|bytes| bytes / size).collect();
    let (before, len) = Draws::<f64>::extent(shape, &strides);
    if len == 0 {
        return Ok((&[], strides));
    }
    // Booleans are read as the bytes that they are, since not every byte is a valid `bool`.
    let first = match array.cast::<PyArrayDyn<bool>>() {
        Ok(booleans) if size == 1 => booleans.data().cast(),
        _ => array.cast::<PyArrayDyn<T>>()?.data(),
    };
    let whole = |(len, bytes): (&usize, &isize)| *len == 1 || bytes % size == 0;
    if !first.is_aligned() || !shape.iter().zip(array.strides()).all(whole) {
        return Err(PyTypeError::new_err("expected an aligned native array"));
    }
    // SAFETY: the type and alignment were just checked. The range runs from the array's lowest
    // element to its highest, so it lies in the one buffer that `array` keeps alive for `'a`.
    // Python cannot promise that no other thread writes there. Such a write is a data race, and so
    // undefined behaviour by Rust's rules: an accepted risk, as in NumPy itself, since the only
    // cure is a copy. To limit the harm, every bit pattern is a valid `T` and indexing is checked.
    let data = unsafe { std::slice::from_raw_parts(first.sub(before), len) };
    Ok((data, strides))
}

pub(super) fn draws<'a, T: Element + numpy::Element>(
    array: &'a Array<'_>,
    axes: &[usize],
) -> PyResult<Draws<'a, T>> {
    fn narrow<'a, T: Element, N: bytemuck::Pod + numpy::Element + Into<i64>>(
        array: &'a Array<'_>,
        axes: &[usize],
    ) -> PyResult<Draws<'a, T>> {
        let (data, strides) = span::<N>(array)?;
        Ok(Draws::narrow(data, array.shape(), &strides, axes)?)
    }
    let dtype = array.dtype();
    match (T::NAN, dtype.kind(), dtype.itemsize()) {
        (None, b'b' | b'u', 1) => narrow::<T, u8>(array, axes),
        (None, b'u', 2) => narrow::<T, u16>(array, axes),
        (None, b'u', 4) => narrow::<T, u32>(array, axes),
        (None, b'i', 1) => narrow::<T, i8>(array, axes),
        (None, b'i', 2) => narrow::<T, i16>(array, axes),
        (None, b'i', 4) => narrow::<T, i32>(array, axes),
        _ => {
            let (data, strides) = span(array)?;
            Ok(Draws::strided(data, array.shape(), &strides, axes)?)
        }
    }
}

/// The object as an array that needs nothing from the Python layer, if it is one.
pub(super) fn in_place<'a, 'py>(object: &'a Object<'py>) -> Option<&'a Array<'py>> {
    let array = object.cast_exact::<PyUntypedArray>().ok()?;
    let dtype = array.dtype();
    let is_wide = dtype.itemsize() == 8 || dtype.kind() == b'f';
    let native = is_wide && dtype.is_native_byteorder() == Some(true) && array.is_aligned();
    (native && array.ndim() > 0 && !array.is_empty() && kind(array).is_ok()).then_some(array)
}

/// As [`in_place`], for an array so small that a call on it keeps the GIL.
pub(super) fn small_in_place<'a, 'py>(object: &'a Object<'py>) -> Option<&'a Array<'py>> {
    in_place(object).filter(|array| array.len() < super::BRIEF)
}

/// The values of a C-contiguous array.
pub(super) fn flat<'a, T: Element + numpy::Element>(array: &'a Array<'_>) -> PyResult<&'a [T]> {
    if !array.is_c_contiguous() {
        return Err(PyTypeError::new_err("expected a contiguous array"));
    }
    Ok(span(array)?.0)
}

/// The value of a Python float or integer.
pub(super) fn number(object: &Object<'_>) -> PyResult<Option<Number>> {
    if let Ok(float) = object.cast_exact::<PyFloat>() {
        return Ok(Some(Number::Float(float.value())));
    }
    (object
        .is_instance_of::<PyInt>()
        .then(|| object.extract().map(Number::Integer)))
    .transpose()
}

/// A Python number, or a C-contiguous array.
pub(super) fn numbers<'a>(object: &'a Object<'_>) -> PyResult<Numbers<'a>> {
    if let Some(number) = number(object)? {
        return Ok(Numbers::One(number));
    }
    let array = object.cast::<PyUntypedArray>()?;
    Ok(match kind(array)? {
        Kind::I64 => Numbers::Signed(flat(array)?),
        Kind::U64 => Numbers::Unsigned(flat(array)?),
        Kind::F64 | Kind::F32 => Numbers::Floats(flat(array)?),
    })
}

pub(super) fn array<T: numpy::Element>(py: Python<'_>, values: Vec<T>) -> Bound<'_, PyAny> {
    PyArray1::from_vec(py, values).into_any()
}

pub(super) fn quantile_array<T: numpy::Element>(
    py: Python<'_>,
    values: Values<T>,
) -> Bound<'_, PyAny> {
    match values {
        Values::Selected(values) => array(py, values),
        Values::Interpolated(values) => array(py, values),
    }
}
