//! The shape of an array of draws, without its values.

use super::PerAxis;
use super::axes::Axes;
use crate::error::{Index, Problem, Tuple, ensure};
use crate::{Error, Result};

/// The most values that one call takes. Only a broadcast view, a memory map or chunks get this
/// large.
pub const MAX_VALUES: u64 = 1 << 38;

/// An array seen as rows (the draws) by columns (everything else). Columns are counted in C order,
/// and so are rows, with the draw axes in the order given.
#[derive(Clone, Debug)]
pub struct Outline {
    shape: PerAxis<usize>,
    draw_axes: PerAxis<usize>,
    pub(super) rows: Axes,
    pub(super) columns: Axes,
}

impl Outline {
    pub(crate) fn new(shape: &[usize], strides: &[isize], draw_axes: &[usize]) -> Result<Self> {
        let dimensions = shape.len();
        ensure!(
            dimensions == strides.len() && dimensions <= 64,
            "an array needs one stride for each of at most 64 axes"
        );
        ensure!(
            draw_axes.iter().all(|&axis| axis < dimensions),
            "draw axes {draw_axes:?} do not fit an array with {dimensions} axes"
        );
        let size = (shape.iter()).fold(1, |size: u64, &len| size.saturating_mul(len.max(1) as u64));
        ensure!(
            size <= MAX_VALUES,
            "an array of shape {} is over the limit of 2^38 values for one call; pass it in parts",
            Tuple(shape)
        );
        let others = (0..dimensions).filter(|axis| !draw_axes.contains(axis));
        ensure!(
            others.clone().count() + draw_axes.len() == dimensions,
            "a draw axis is named twice"
        );
        let step = |axis: usize| (shape[axis], strides[axis]);
        Ok(Self {
            shape: PerAxis::from_slice(shape),
            draw_axes: PerAxis::from_slice(draw_axes),
            rows: Axes::new(draw_axes.iter().copied().map(step)),
            columns: Axes::new(others.map(step)),
        })
    }

    /// The number of draws.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The number of values in each draw.
    pub fn columns(&self) -> usize {
        self.columns.len()
    }

    /// The number of values in all.
    pub fn size(&self) -> usize {
        self.rows() * self.columns()
    }

    pub(crate) fn draw_axes(&self) -> &[usize] {
        &self.draw_axes
    }

    /// The lengths of the axes that hold draws, in the order that rows are counted in.
    pub(crate) fn draw_shape(&self) -> impl Iterator<Item = usize> + Clone {
        self.draw_axes.iter().map(|&axis| self.shape[axis])
    }

    pub(crate) fn kept_axes(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.shape.len()).filter(|axis| !self.draw_axes.contains(axis))
    }

    /// The shape of one draw.
    pub(crate) fn kept_shape(&self) -> PerAxis<usize> {
        self.kept_axes().map(|axis| self.shape[axis]).collect()
    }

    /// Keeps only these rows, which ascend.
    pub(crate) fn keep_rows(&mut self, rows: Vec<usize>) {
        self.rows.keep(rows);
    }

    /// Keeps only these columns, which ascend.
    pub(crate) fn keep_columns(&mut self, columns: Vec<usize>) {
        self.columns.keep(columns);
    }

    /// Which rows of the whole array are kept, unless all are.
    pub(crate) fn kept_rows(&self) -> Option<&[usize]> {
        self.rows.kept()
    }

    /// Which columns of the whole array are kept, unless all are.
    pub(crate) fn kept_columns(&self) -> Option<&[usize]> {
        self.columns.kept()
    }

    pub(crate) fn require_values(&self) -> Result<()> {
        ensure!(
            self.size() > 0,
            "there are no draws: the array is empty, with shape {}",
            Tuple(&self.shape)
        );
        Ok(())
    }

    /// The index of a value in the caller's array, or of a whole column among the other axes.
    fn index(&self, row: Option<usize>, column: usize) -> Index {
        let mut index = vec![None; self.shape.len()];
        let mut unravel = |axes: &mut dyn Iterator<Item = usize>, mut rest: usize| {
            for axis in axes {
                index[axis] = Some(rest % self.shape[axis]);
                rest /= self.shape[axis];
            }
        };
        unravel(&mut self.kept_axes().rev(), self.columns.original(column));
        if let Some(row) = row {
            unravel(
                &mut self.draw_axes.iter().copied().rev(),
                self.rows.original(row),
            );
        }
        Index(index.into_iter().flatten().collect())
    }

    /// An error about a whole column.
    pub(crate) fn column_error(&self, column: usize, problem: &str, advice: &'static str) -> Error {
        self.error(None, column, Problem::Column(problem.into()), advice)
    }

    /// An error about one value, or with no `row` about a whole column.
    pub(crate) fn error(
        &self,
        row: Option<usize>,
        column: usize,
        problem: Problem,
        advice: &'static str,
    ) -> Error {
        Error::Column {
            problem,
            index: self.index(row, column),
            column: self.columns.original(column),
            advice,
        }
    }
}
