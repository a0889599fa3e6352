//! A borrowed array with some of its axes marked as draws.

use std::ops::Deref;

use super::values::Values;
use super::{Block, Matrix, Outline, WIDE};
use crate::error::ensure;
use crate::runtime::threads;
use crate::{Element, Result};

/// Rows that repay the state that a block keeps for each of its columns.
const MANY_ROWS: usize = 4096;

/// An array of any layout, read in place. Its [`Outline`] gives the rows and columns.
#[derive(Clone, Debug)]
pub struct Draws<'a, T> {
    data: Values<'a, T>,
    origin: usize,
    pub(crate) outline: Outline,
}

impl<T> Deref for Draws<'_, T> {
    type Target = Outline;

    fn deref(&self) -> &Outline {
        &self.outline
    }
}

impl<'a, T: Element> Draws<'a, T> {
    /// Views `data` as `rows` draws of `columns` values, one draw after another.
    pub fn from_rows(data: &'a [T], rows: usize, columns: usize) -> Result<Self> {
        Self::strided(data, &[rows, columns], &[columns as isize, 1], &[0])
    }

    /// Views `data` as draws of one quantity.
    pub fn from_slice(data: &'a [T]) -> Result<Self> {
        Self::strided(data, &[data.len()], &[1], &[0])
    }

    /// Views `data` through strides, counted in elements and of any sign. `data` starts at the
    /// lowest address that the view reaches.
    pub fn strided(
        data: &'a [T],
        shape: &[usize],
        strides: &[isize],
        draw_axes: &[usize],
    ) -> Result<Self> {
        Self::new(Values::Own(data), data.len(), shape, strides, draw_axes)
    }

    /// As [`Self::strided`], for integers that are read as `T` without a widened copy of them all.
    pub fn narrow<N: bytemuck::Pod + Into<i64>>(
        data: &'a [N],
        shape: &[usize],
        strides: &[isize],
        draw_axes: &[usize],
    ) -> Result<Self> {
        Self::new(Values::narrow(data), data.len(), shape, strides, draw_axes)
    }

    fn new(
        data: Values<'a, T>,
        len: usize,
        shape: &[usize],
        strides: &[isize],
        draw_axes: &[usize],
    ) -> Result<Self> {
        let outline = Outline::new(shape, strides, draw_axes)?;
        let (origin, span) = Self::extent(shape, strides);
        ensure!(
            span <= len,
            "shape {shape:?} with strides {strides:?} needs {span} values, not {len}"
        );
        Ok(Self {
            data,
            origin,
            outline,
        })
    }

    /// How many elements a view reaches before its first one, and how many it spans in all.
    pub(crate) fn extent(shape: &[usize], strides: &[isize]) -> (usize, usize) {
        if shape.contains(&0) {
            return (0, 0);
        }
        let (mut before, mut span) = (0usize, 1usize);
        for (len, stride) in shape.iter().zip(strides) {
            let reach = (len - 1).saturating_mul(stride.unsigned_abs());
            span = span.saturating_add(reach);
            before = before.saturating_add(if *stride < 0 { reach } else { 0 });
        }
        (before, span)
    }

    /// The memory that the values lie in, unless they are narrow.
    pub(crate) fn memory(&self) -> Option<&[T]> {
        match self.data {
            Values::Own(values) => Some(values),
            Values::Narrow { .. } => None,
        }
    }

    /// The same draws as bytes, if that is what they are held as.
    pub(crate) fn as_bytes(&self) -> Option<Draws<'a, u8>> {
        let Values::Narrow {
            bytes,
            are_values: true,
            ..
        } = self.data
        else {
            return None;
        };
        Some(Draws {
            data: Values::Own(bytes),
            origin: self.origin,
            outline: self.outline.clone(),
        })
    }

    /// The matrix whose lines are the draws.
    pub(crate) fn by_row(&self) -> Matrix<'_, T> {
        Matrix::new(self.data, self.origin, &self.rows, &self.columns)
    }

    /// The matrix whose lines are the columns.
    pub(crate) fn by_column(&self) -> Matrix<'_, T> {
        Matrix::new(self.data, self.origin, &self.columns, &self.rows)
    }

    /// Whether to walk down each column, rather than across rows with `lanes` columns at a time.
    pub(crate) fn prefers_columns(&self, columns: usize, lanes: usize) -> bool {
        columns < lanes || (self.by_column().follows_memory() && self.rows() >= 2 * lanes)
    }

    /// Cuts the array into blocks of rows by columns, enough to share this much work.
    /// Blocks start on multiples of `row_unit` rows and `column_unit` columns.
    pub(crate) fn blocks(&self, work: usize, row_unit: usize, column_unit: usize) -> Vec<Block> {
        let (rows, columns) = (self.rows(), self.columns());
        let (threads, mut tasks) = (threads::threads_for(work), threads::tasks_for(work));
        if tasks == 1 {
            return vec![Block {
                lines: 0..rows,
                items: 0..columns,
            }];
        }
        let strips = if self.by_column().follows_memory() {
            threads::split(columns, tasks, column_unit)
        } else {
            // Long rows are what memory delivers fastest, so they are cut only if they are few.
            let parts = rows / (threads * MANY_ROWS);
            tasks = tasks.min(threads * parts.max(columns / WIDE).max(1));
            let wide = columns * size_of::<T>() >= threads * 1024;
            let strips = match parts == 0 && wide {
                true => tasks,
                false => (columns / WIDE).max(tasks.div_ceil(rows.div_ceil(row_unit))),
            };
            let unit = Matrix::<T>::LINE.next_multiple_of(column_unit);
            threads::split(columns, strips.min(tasks), unit)
        };
        let rows = threads::split(rows, tasks.div_ceil(strips.len()), row_unit);
        Block::grid(&rows, &strips)
    }
}
