//! The columns of a table, borrowed from lists of NumPy arrays.

use numpy::PyArray1;
use numpy::prelude::*;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::arrays::{Array, Object, array};
use super::run;
use crate::Error;
use crate::runtime::interrupt::sort_by;
use crate::runtime::memory;
use crate::table::{Cell, Codes, Collation, Column, Key, Text};

pyo3::create_exception!(
    drawband._core,
    RowError,
    PyValueError,
    "A fault in one row of a table. Its arguments are the problem, the row and the advice."
);

/// The exception for an error of the table engine. Python names the keys of a row at fault.
pub(super) fn with_row(error: Error) -> PyErr {
    match error {
        Error::Column {
            problem,
            column,
            advice,
            ..
        } => RowError::new_err((problem.to_string(), column, advice)),
        error => error.into(),
    }
}

/// The values of a flat contiguous array.
pub(super) fn slice<'a, T: Cell + numpy::Element>(array: &'a Array<'_>) -> PyResult<&'a [T]> {
    // SAFETY: `array` keeps its buffer alive for `'a`, and the type, alignment and contiguity are
    // checked. A write by another thread is a risk that we accept, as for any array of draws.
    Ok(unsafe { array.cast::<PyArray1<T>>()?.as_slice() }?)
}

/// The chunks of a column, all of one type.
#[derive(FromPyObject)]
pub(super) struct Chunks<'py>(Vec<Array<'py>>);

impl Chunks<'_> {
    pub fn column(&self) -> PyResult<Column<'_>> {
        let Some(dtype) = self.0.first().map(|chunk| chunk.dtype()) else {
            return self.of::<f64>();
        };
        match (dtype.kind(), dtype.itemsize()) {
            (b'f', 8) => self.of::<f64>(),
            (b'f', 4) => self.of::<f32>(),
            (b'i', 8) => self.of::<i64>(),
            (b'i', 4) => self.of::<i32>(),
            (b'i', 2) => self.of::<i16>(),
            (b'i', 1) => self.of::<i8>(),
            (b'u', 8) => self.of::<u64>(),
            (b'u', 4) => self.of::<u32>(),
            (b'u', 2) => self.of::<u16>(),
            (b'u', 1) => self.of::<u8>(),
            _ => Err(PyTypeError::new_err(format!(
                "cannot read {dtype} in place"
            ))),
        }
    }

    fn of<T: Cell + numpy::Element>(&self) -> PyResult<Column<'_>> {
        let chunks: PyResult<Vec<&[T]>> = self.0.iter().map(slice).collect();
        Ok(Column::new(&chunks?)?)
    }
}

/// A key column, read by the names of its fields.
#[derive(FromPyObject)]
pub(super) struct KeyColumn<'py> {
    name: Object<'py>,
    chunks: Chunks<'py>,
    ranks: Option<Array<'py>>,
}

impl KeyColumn<'_> {
    pub fn key(&self) -> PyResult<Key<'_>> {
        Ok(Key {
            name: self.name.repr()?.to_string(),
            column: self.chunks.column()?,
            ranks: self.ranks.as_ref().map(slice).transpose()?,
        })
    }
}

pub(super) fn keys<'a>(columns: &'a [KeyColumn<'_>]) -> PyResult<Vec<Key<'a>>> {
    columns.iter().map(KeyColumn::key).collect()
}

fn collation(natural: bool) -> Collation {
    if natural {
        Collation::Natural
    } else {
        Collation::Plain
    }
}

/// Arrow's buffers of one chunk of text: offsets or the bytes of views, and then the data.
fn text<'a>(buffers: &'a [Array<'_>]) -> PyResult<Text<'a>> {
    let [index, data @ ..] = buffers else {
        return Err(PyTypeError::new_err("expected Arrow's buffers"));
    };
    let data: Vec<&[u8]> = data.iter().map(slice).collect::<PyResult<_>>()?;
    let bytes = data.first().copied().unwrap_or_default();
    Ok(match index.dtype().itemsize() {
        1 => Text::Views(slice::<u8>(index)?.as_chunks().0, data),
        4 => Text::Short(slice(index)?, bytes),
        _ => Text::Long(slice(index)?, bytes),
    })
}

/// The code of each row, and the distinct texts in order.
#[pyfunction]
pub(super) fn encode_text<'py>(
    py: Python<'py>,
    chunks: Vec<Vec<Array<'py>>>,
    natural: bool,
) -> PyResult<(Object<'py>, Vec<String>)> {
    let size = chunks.iter().flatten().map(|buffer| buffer.len()).sum();
    let chunks: Vec<Text<'_>> = chunks.iter().map(|it| text(it)).collect::<PyResult<_>>()?;
    let encoded = run(py, size, || {
        crate::table::encode(&chunks, collation(natural))
    })?;
    let codes = match encoded.codes {
        Codes::U8(codes) => array(py, codes),
        Codes::U16(codes) => array(py, codes),
        Codes::U32(codes) => array(py, codes),
    };
    Ok((codes, encoded.texts))
}

/// The positions of `texts` from the first in order to the last.
#[pyfunction]
pub(super) fn text_order(
    py: Python<'_>,
    texts: Vec<String>,
    natural: bool,
) -> PyResult<Object<'_>> {
    let mut order = memory::collect(0..texts.len())?;
    let bytes = |place: &usize| texts[*place].as_bytes();
    let task = || {
        sort_by(&mut order, |a, b| {
            collation(natural).order(bytes(a), bytes(b))
        })
    };
    run(py, texts.len(), task)?;
    Ok(array(py, order))
}
