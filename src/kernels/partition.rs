//! Splits values around a pivot without a branch on the data.

use fearless_simd::{dispatch, prelude::*};

use super::{MAX_LANES, Vector};
use crate::Element;
use crate::runtime::simd::level;

/// Values are taken this many at a time, so that the spill buffer fits on the stack.
const BLOCK: usize = 256;

/// Moves the values that are at most `pivot` to the front and returns how many there are.
/// NaN goes to the back.
///
/// At any moment the slice is front values, back values, then unread values. Each block's front
/// values take the place of the first back values, which move into the space the block left.
pub(crate) fn partition<T: Element>(values: &mut [T], pivot: T, spill: &mut Spill<T>) -> usize {
    let mut front = 0;
    for start in (0..values.len()).step_by(BLOCK) {
        let end = values.len().min(start + BLOCK);
        let block = &values[start..end];
        let low = dispatch!(level(), simd => split(simd, block, pivot, spill));
        let high = block.len() - low;
        let moved = low.min(start - front);
        values.copy_within(front..front + moved, start + low - moved);
        values[front..front + low].copy_from_slice(&spill.low[..low]);
        values[end - high..end].copy_from_slice(&spill.high[..high]);
        front += low;
    }
    front
}

/// Working space for [`partition`].
pub(crate) struct Spill<T> {
    low: [T; BLOCK + MAX_LANES],
    high: [T; BLOCK + MAX_LANES],
}

impl<T: Element> Default for Spill<T> {
    fn default() -> Self {
        let (low, high) = (
            [T::default(); BLOCK + MAX_LANES],
            [T::default(); BLOCK + MAX_LANES],
        );
        Self { low, high }
    }
}

#[inline(always)]
fn split<T: Element, S: Simd>(simd: S, block: &[T], pivot: T, spill: &mut Spill<T>) -> usize {
    let lanes = Vector::<T, S>::LEN;
    let (mut low, mut high) = (0, 0);
    let vectors = block.chunks_exact(lanes);
    let rest = vectors.remainder();
    for vector in vectors {
        let vector = Vector::<T, S>::from_slice(simd, vector);
        let is_low = vector.simd_le(pivot);
        // The remainders change nothing, but they spare the bounds checks.
        (vector.compress(is_low)).store_slice(&mut spill.low[low % BLOCK..][..lanes]);
        (vector.compress(!is_low)).store_slice(&mut spill.high[high % BLOCK..][..lanes]);
        let count = is_low.to_bitmask().count_ones() as usize;
        low += count;
        high += lanes - count;
    }
    for &value in rest {
        (spill.low[low], spill.high[high]) = (value, value);
        let is_low = usize::from(value <= pivot);
        low += is_low;
        high += 1 - is_low;
    }
    low
}
