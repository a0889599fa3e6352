//! A borrowed array with some of its axes marked as draws.

use super::axes::Axes;
use super::{Block, Matrix, PerAxis, WIDE};
use crate::error::{CHANGED, Index, Tuple, ensure};
use crate::runtime::memory::Scratch;
use crate::runtime::threads;
use crate::{Element, Error, Result};

/// The most values that one call takes. Only a broadcast view or a memory map gets this large.
pub const MAX_VALUES: u64 = 1 << 38;

/// Rows that repay the state that a block keeps for each of its columns.
const MANY_ROWS: usize = 4096;

/// An array of any layout, read in place as rows (the draws) by columns (everything else).
/// Columns are counted in C order, and so are rows with the draw axes in the order given.
#[derive(Clone, Debug)]
pub struct Draws<'a, T> {
    data: &'a [T],
    origin: usize,
    shape: PerAxis<usize>,
    draw_axes: PerAxis<usize>,
    rows: Axes,
    columns: Axes,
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
        let (origin, span) = Self::extent(shape, strides);
        ensure!(
            span <= data.len(),
            "shape {shape:?} with strides {strides:?} needs {span} values, not {}",
            data.len()
        );
        let others = (0..dimensions).filter(|axis| !draw_axes.contains(axis));
        ensure!(
            others.clone().count() + draw_axes.len() == dimensions,
            "a draw axis is named twice"
        );
        let step = |axis: usize| (shape[axis], strides[axis]);
        Ok(Self {
            data,
            origin,
            shape: PerAxis::from_slice(shape),
            draw_axes: PerAxis::from_slice(draw_axes),
            rows: Axes::new(draw_axes.iter().copied().map(step)),
            columns: Axes::new(others.map(step)),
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

    /// The shape of one draw.
    pub(crate) fn kept_shape(&self) -> PerAxis<usize> {
        let kept = (0..self.shape.len()).filter(|axis| !self.draw_axes.contains(axis));
        kept.map(|axis| self.shape[axis]).collect()
    }

    /// Memory that holds every value and not many others, if there is such a stretch.
    pub(crate) fn dense(&self) -> Option<&[T]> {
        (self.data.len() <= 2 * self.size()).then_some(self.data)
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

    /// The same array with only these rows, which ascend.
    pub(crate) fn with_rows(&self, rows: Vec<usize>) -> Self {
        let mut view = self.clone();
        view.rows.keep(rows);
        view
    }

    /// The same array with only these columns, which ascend.
    pub(crate) fn with_columns(&self, columns: Vec<usize>) -> Self {
        let mut view = self.clone();
        view.columns.keep(columns);
        view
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
        let others = (0..self.shape.len()).filter(|axis| !self.draw_axes.contains(axis));
        unravel(&mut others.rev(), self.columns.original(column));
        if let Some(row) = row {
            unravel(
                &mut self.draw_axes.iter().copied().rev(),
                self.rows.original(row),
            );
        }
        Index(index.into_iter().flatten().collect())
    }

    pub(crate) fn all_missing_error(&self, column: usize) -> Error {
        self.column_error(
            column,
            "every draw is NaN or masked",
            "nothing is left to summarise",
        )
    }

    /// An error about a whole column.
    pub(crate) fn column_error(&self, column: usize, problem: &str, advice: &'static str) -> Error {
        Error::Column {
            problem: problem.into(),
            index: self.index(None, column),
            column: self.columns.original(column),
            advice,
        }
    }

    /// An error that says how many values are `bad` and where the earliest draw has one.
    pub(crate) fn value_error(
        &self,
        bad: impl Fn(T) -> bool,
        kind: &str,
        advice: &'static str,
    ) -> Error {
        let (mut count, mut first) = (0, (usize::MAX, usize::MAX));
        let (matrix, scratch) = (self.by_column(), &mut Scratch::default());
        let all = Block {
            lines: 0..self.columns(),
            items: 0..self.rows(),
        };
        let read = matrix.visit(&all, matrix.long_tiles(), scratch, |at, tile| {
            for (column, run) in at.lines.zip(tile.lines()) {
                // Each value is read once, since another thread may be changing it.
                if let Some(row) = run.iter().position(|&value| bad(value)) {
                    count += 1 + run[row + 1..].iter().filter(|&&value| bad(value)).count();
                    first = first.min((at.items.start + row, column));
                }
            }
            Ok(())
        });
        if let Err(error) = read {
            return error;
        }
        let problem = match count {
            0 => return Error::Invalid(CHANGED.into()),
            1 => format!("1 value is {kind},"),
            _ => format!("{count} values are {kind}, the first"),
        };
        Error::Column {
            problem,
            index: self.index(Some(first.0), first.1),
            column: self.columns.original(first.1),
            advice,
        }
    }
}
