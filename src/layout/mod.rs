//! Strides and tiling: any array is seen as draws x columns and handed to kernels as slices.

mod axes;
mod draws;
mod matrix;
mod scan;

pub use draws::{Draws, MAX_VALUES};
pub(crate) use matrix::{Block, Matrix};
pub(crate) use scan::{Patch, Scanner, Thresholds};

/// Kernels that go across rows take up to this many columns at a time: pages of memory, with state
/// that still fits the first-level cache.
pub(crate) const WIDE: usize = 512;

/// Turns results that came as `width` for each column into `width` rows of columns.
pub(crate) fn transposed<T: Copy>(values: &[T], width: usize) -> Vec<T> {
    let row = |first: usize| values.iter().skip(first).step_by(width).copied();
    (0..width).flat_map(row).collect()
}
