//! Elementary functions on vectors, good to a few units in the last place.
//!
//! They use no fused operations, so they give the same bits at every vector level.

use std::f64::consts::{LOG2_E, SQRT_2};

use fearless_simd::{dispatch, f64x8, prelude::*};

use super::tile::{Tile, covering, load};
use super::{ahead, prefetch};
use crate::Element;
use crate::runtime::memory::Scratch;
use crate::runtime::simd::level;

/// A vector of `f64`. These functions are long chains of dependent steps, so their callers use
/// [`f64x8`]: on narrower registers that is several chains side by side.
pub(super) trait Doubles<S: Simd>: SimdFloat<S, Element = f64> {}

impl<S: Simd, V: SimdFloat<S, Element = f64>> Doubles<S> for V {}

/// ln 2 in two parts. The first ends in zeros, so its product with an exponent is exact.
const LN_2: (f64, f64) = (0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10);
/// Adding this rounds a small number to an integer and leaves that in the low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// The polynomial with these coefficients, lowest first, as four interleaved Horner chains.
#[inline(always)]
pub(super) fn polynomial<S: Simd, V: Doubles<S>, const N: usize>(
    x: V,
    coefficients: &[f64; N],
) -> V {
    const { assert!(N.is_multiple_of(4)) };
    let (square, mut chains) = (x * x, [x; 4]);
    let fourth = square * square;
    for (i, chain) in chains.iter_mut().enumerate() {
        *chain = V::splat(x.token(), coefficients[N - 4 + i]);
        for group in (0..N / 4 - 1).rev() {
            *chain = *chain * fourth + coefficients[4 * group + i];
        }
    }
    (chains[3] * x + chains[2]) * square + chains[1] * x + chains[0]
}

/// e^x. NaN gives an unspecified value.
#[inline(always)]
pub(super) fn exp<S: Simd, V: Doubles<S>>(x: V) -> V {
    /// 1 / (n + 2)!
    const SERIES: [f64; 12] = {
        let (mut terms, mut n) = ([0.5; 12], 1);
        while n < terms.len() {
            terms[n] = terms[n - 1] / (n + 2) as f64;
            n += 1;
        }
        terms
    };
    let x = x.max(-750.0).min(750.0);
    let exponent = (x * LOG2_E + ROUNDER) - ROUNDER;
    let rest = (x - exponent * LN_2.0) - exponent * LN_2.1;
    let power = rest * rest * polynomial(rest, &SERIES) + rest + 1.0;
    // Scaling in two halves reaches the subnormal numbers and infinity.
    let half = (exponent * 0.5 + ROUNDER) - ROUNDER;
    power * power_of_two(half) * power_of_two(exponent - half)
}

#[inline(always)]
fn power_of_two<S: Simd, V: Doubles<S>>(exponent: V) -> V {
    V::from_bits((exponent + (ROUNDER + 1023.0)).to_bits() << 52)
}

/// A positive finite number as an exponent and a mantissa from `least`, at most 1, up to twice that.
#[inline(always)]
fn decompose<S: Simd, V: Doubles<S>>(mut x: V, least: f64) -> (V, V) {
    let (tiny, mut bias) = (
        x.simd_lt(f64::MIN_POSITIVE),
        V::splat(x.token(), ROUNDER + 1023.0),
    );
    if tiny.any_true() {
        (x, bias) = (
            tiny.select(x * (1u64 << 54) as f64, x),
            tiny.select(bias + 54.0, bias),
        );
    }
    let bits = x.to_bits() + (1f64.to_bits() - least.to_bits());
    let mantissa = V::from_bits((bits & ((1 << 52) - 1)) + least.to_bits());
    (
        mantissa,
        V::from_bits((bits >> 52) | ROUNDER.to_bits()) - bias,
    )
}

/// ln(a / b) for positive finite numbers. The quotient is never formed, so it cannot overflow,
/// and its rounding cannot swamp a result near 0.
#[inline(always)]
pub(super) fn ln_ratio<S: Simd, V: Doubles<S>>(a: V, b: V) -> V {
    let ((a, above), (b, below)) = (decompose(a, 1.0), decompose(b, 1.0));
    let (large, small) = (a.simd_gt(b * SQRT_2), b.simd_gt(a * SQRT_2));
    let exponent = small.select(above - 1.0, above) - large.select(below - 1.0, below);
    ln_of_parts(small.select(a + a, a), large.select(b + b, b), exponent)
}

/// ln(2^`exponent` a / b), where a and b are within a factor of the root of 2.
#[inline(always)]
fn ln_of_parts<S: Simd, V: Doubles<S>>(a: V, b: V, exponent: V) -> V {
    /// 2 / (2n + 3)
    const SERIES: [f64; 12] = {
        let (mut terms, mut n) = ([0.0; 12], 0);
        while n < terms.len() {
            terms[n] = 2.0 / (2 * n + 3) as f64;
            n += 1;
        }
        terms
    };
    // ln(a / b) = 2 atanh(s), and the difference is exact.
    let s = (a - b) / (a + b);
    let small_terms = s * (s * s) * polynomial(s * s, &SERIES) + exponent * LN_2.1;
    exponent * LN_2.0 + (s + s + small_terms)
}

/// The natural logarithm, except that 0 gives 0: callers treat zeros apart, and this keeps them
/// from spoiling a sum. Infinity and NaN stay as they are, and no value may be negative.
#[inline(always)]
pub(super) fn ln<S: Simd, V: Doubles<S>>(x: V) -> V {
    let one = V::splat(x.token(), 1.0);
    let (mantissa, exponent) = decompose(x, SQRT_2 / 2.0);
    (x.simd_gt(0.0) & x.simd_lt(f64::INFINITY)).select(ln_of_parts(mantissa, one, exponent), x)
}

/// [`ln`] of one value.
pub(crate) fn logarithm(x: f64) -> f64 {
    #[inline(always)]
    fn one<S: Simd>(simd: S, x: f64) -> f64 {
        ln(S::f64s::splat(simd, x))[0]
    }
    dispatch!(level(), simd => one(simd, x))
}

/// [`ln`] of each value of a tile.
pub(crate) fn logarithms<'a, T: Element>(
    tile: Tile<'_, T>,
    scratch: &'a mut Scratch<f64>,
) -> Tile<'a, f64> {
    #[inline(always)]
    fn all<T: Element, S: Simd>(simd: S, tile: Tile<'_, T>, to: &mut [f64], stride: usize) {
        let ahead = ahead(&tile, 1);
        for (line, to) in to.chunks_exact_mut(stride).enumerate() {
            let values = tile.line(line);
            if values.len() < 8 {
                ln(load::<S, f64x8<S>, T, true>(simd, values, 0, T::to_f64)).store_slice(to);
                continue;
            }
            for first in covering(values.len(), 8) {
                prefetch(values, first as isize + ahead);
                let values = load::<S, f64x8<S>, T, false>(simd, values, first, T::to_f64);
                ln(values).store_slice(&mut to[first..first + 8]);
            }
        }
    }
    let stride = tile.width().next_multiple_of(8);
    let to = scratch.take(tile.height() * stride);
    dispatch!(level(), simd => all(simd, tile, to, stride));
    Tile::new(to, 0, stride as isize, tile.height(), tile.width())
}
