//! The largest scaled distance of each row from a centre.

use fearless_simd::{dispatch, prelude::*};

use super::prefetch;
use super::tile::{Tile, covering, widened};
use crate::Element;
use crate::runtime::simd::level;

/// Raises each row's maximum to `|value - center| / scale`, or to infinity if that is NaN.
pub(crate) fn raise_maxima<T: Element>(
    tile: Tile<'_, T>,
    center: &[f64],
    scale: &[f64],
    maxima: &mut [f64],
) {
    dispatch!(level(), simd => raise(simd, tile, center, scale, maxima));
}

#[inline(always)]
fn raise<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    center: &[f64],
    scale: &[f64],
    maxima: &mut [f64],
) {
    let (center, scale) = (&center[..tile.width], &scale[..tile.width]);
    for (line, maximum) in maxima.iter_mut().enumerate() {
        let values = tile.line(line);
        let mut largest = S::f64s::splat(simd, *maximum);
        let mut missing = S::mask64s::splat(simd, false);
        for first in covering(tile.width, S::f64s::LEN) {
            prefetch(values, first as isize + 4 * tile.stride);
            let value: S::f64s = widened(simd, &values[first..]);
            let center: S::f64s = widened(simd, &center[first..]);
            let scale: S::f64s = widened(simd, &scale[first..]);
            // A true division: a reciprocal would put 49 / 49 just under 1.
            let deviation = (value - center).abs() / scale;
            missing |= deviation.is_nan();
            largest = largest.max(deviation);
        }
        *maximum = if missing.any_true() {
            f64::INFINITY
        } else {
            largest.reduce_max()
        };
    }
}
