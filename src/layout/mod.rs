//! Strides and tiling: any array is seen as draws x columns and handed to kernels as slices.

mod axes;
mod draws;
mod matrix;
mod outline;
mod positions;
mod scan;
#[cfg(test)]
mod tests;
mod values;

use crate::Result;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;

pub use draws::Draws;
pub(crate) use matrix::{Block, ListRoom, Matrix};
pub use outline::{MAX_VALUES, Outline};
pub(crate) use positions::{Place, Positions};
pub(crate) use scan::{Patch, Scanner, Thresholds};

/// One value for each axis, without an allocation for ordinary arrays.
pub(crate) type PerAxis<T> = smallvec::SmallVec<[T; 4]>;

/// Kernels that go across rows take up to this many columns at a time: pages of memory, with state
/// that still fits the first-level cache.
pub(crate) const WIDE: usize = 512;

/// Turns results that came as `width` for each column into `width` rows of columns.
pub(crate) fn transposed<T: Copy>(values: &[T], width: usize) -> Result<Vec<T>> {
    let mut rows = memory::with_capacity(values.len())?;
    for row in 0..width {
        checkpoint(values.len() / width)?;
        memory::extend(
            &mut rows,
            values.chunks_exact(width).map(|column| column[row]),
        )?;
    }
    Ok(rows)
}
