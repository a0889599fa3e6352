//! The largest scaled distance of each draw from a centre.

use fearless_simd::{dispatch, prelude::*};

use super::tile::{Tile, covering, load};
use super::{ahead, prefetch};
use crate::Element;
use crate::runtime::simd::level;

/// Rows that share each load of the centre and scale.
const ROWS: usize = 4;

/// The centre and the scale of each column. A scale is not 0.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub center: &'a [f64],
    pub scale: &'a [f64],
    /// 1 / `scale`, if no scale is so extreme that this or a product with it is unsafe.
    pub inverse: Option<&'a [f64]>,
    /// Whether the distance from the centre keeps its sign.
    pub signed: bool,
}

/// Raises each draw's maximum to `|value - center| / scale`, or to infinity if that is NaN.
pub(crate) fn raise_maxima<T: Element>(
    tile: Tile<'_, T>,
    lines_are_rows: bool,
    reference: Reference<'_>,
    maxima: &mut [f64],
) {
    dispatch!(level(), simd => raise(simd, tile, lines_are_rows, reference, maxima));
}

#[inline(always)]
fn raise<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    lines_are_rows: bool,
    reference: Reference<'_>,
    maxima: &mut [f64],
) {
    let fused = S::f64s::LEN > 2 || cfg!(target_arch = "aarch64");
    let fused = fused && reference.inverse.is_some();
    match (lines_are_rows, tile.width() < S::f64s::LEN, fused) {
        (true, true, _) => across::<T, S, true, false>(simd, tile, reference, maxima),
        (true, false, true) => across::<T, S, false, true>(simd, tile, reference, maxima),
        (true, false, false) => across::<T, S, false, false>(simd, tile, reference, maxima),
        (false, true, _) => down::<T, S, true, false>(simd, tile, reference, maxima),
        (false, false, true) => down::<T, S, false, true>(simd, tile, reference, maxima),
        (false, false, false) => down::<T, S, false, false>(simd, tile, reference, maxima),
    }
}

/// The correctly rounded quotient. A plain product with the inverse would put 49 / 49 just under
/// 1; Markstein's correction by two `FUSED` operations mends that at half the cost of a division.
#[inline(always)]
fn deviation<S: Simd, const FUSED: bool>(
    value: S::f64s,
    reference: [S::f64s; 3],
    signed: bool,
) -> S::f64s {
    let [center, scale, inverse] = reference;
    let distance =
        S::f64s::from_bits((value - center).to_bits() & (u64::MAX >> u32::from(!signed)));
    if !FUSED {
        return distance / scale;
    }
    let estimate = distance * inverse;
    let remainder = (-estimate).mul_add_precise(scale, distance);
    remainder.mul_add_precise(inverse, estimate)
}

#[inline(always)]
fn across<T: Element, S: Simd, const SHORT: bool, const FUSED: bool>(
    simd: S,
    tile: Tile<'_, T>,
    reference: Reference<'_>,
    maxima: &mut [f64],
) {
    let (width, signed) = (tile.width(), reference.signed);
    let (center, scale) = (&reference.center[..width], &reference.scale[..width]);
    let inverse = &reference.inverse.unwrap_or(scale)[..width];
    let ahead = ahead(&tile, ROWS);
    for (group, maxima) in maxima.chunks_mut(ROWS).enumerate() {
        let lines = tile.group::<ROWS>(group * ROWS);
        // `max` may lose a NaN, but a sum keeps it.
        let (mut largest, mut sums) = (
            [S::f64s::splat(simd, f64::NEG_INFINITY); ROWS],
            [S::f64s::splat(simd, 0.0); ROWS],
        );
        for first in covering(width, S::f64s::LEN) {
            let reference = [
                load::<S, _, f64, SHORT>(simd, center, first, f64::to_f64),
                load::<S, _, f64, SHORT>(simd, scale, first, f64::to_f64),
                load::<S, _, f64, SHORT>(simd, inverse, first, f64::to_f64),
            ];
            for row in 0..ROWS {
                prefetch(lines[row], first as isize + ahead);
                let value = load::<S, _, T, SHORT>(simd, lines[row], first, T::to_f64);
                let deviation = deviation::<S, FUSED>(value, reference, signed);
                sums[row] += deviation;
                largest[row] = largest[row].max(deviation);
            }
        }
        for row in 0..ROWS {
            if let Some(maximum) = maxima.get_mut(row) {
                let largest = or_infinity::<S>(largest[row], sums[row]).reduce_max();
                *maximum = if largest > *maximum {
                    largest
                } else {
                    *maximum
                };
            }
        }
    }
}

#[inline(always)]
fn or_infinity<S: Simd>(largest: S::f64s, sum: S::f64s) -> S::f64s {
    (sum.is_nan()).select(S::f64s::splat(sum.token(), f64::INFINITY), largest)
}

#[inline(always)]
fn down<T: Element, S: Simd, const SHORT: bool, const FUSED: bool>(
    simd: S,
    tile: Tile<'_, T>,
    reference: Reference<'_>,
    maxima: &mut [f64],
) {
    let (lanes, maxima) = (S::f64s::LEN, &mut maxima[..tile.width()]);
    let signed = reference.signed;
    for column in 0..tile.height() {
        let values = tile.line(column);
        let reference = [
            S::f64s::splat(simd, reference.center[column]),
            S::f64s::splat(simd, reference.scale[column]),
            S::f64s::splat(simd, reference.inverse.unwrap_or(reference.scale)[column]),
        ];
        for first in covering(values.len(), lanes) {
            prefetch(values, first as isize + tile.stride());
            let value = load::<S, _, T, SHORT>(simd, values, first, T::to_f64);
            let deviation = deviation::<S, FUSED>(value, reference, signed);
            let known: S::f64s = load::<S, _, f64, SHORT>(simd, maxima, first, f64::to_f64);
            let largest = known.max(or_infinity::<S>(deviation, deviation));
            let len = if SHORT { values.len() } else { lanes };
            maxima[first..first + len].copy_from_slice(&largest.as_slice()[..len]);
        }
    }
}
