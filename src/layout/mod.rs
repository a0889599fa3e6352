//! Strides and tiling: any array is seen as draws x columns and handed to kernels as slices.

mod axes;
mod draws;
mod matrix;

pub use draws::{Draws, MAX_VALUES};
pub(crate) use matrix::{Block, Matrix};
