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
