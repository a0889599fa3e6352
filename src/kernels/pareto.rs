//! Sums of logarithms and exponentials, for fitting a tail and normalising weights.

use fearless_simd::{dispatch, f64x8, prelude::*};

use super::math::{exp, ln};
use super::sums::padded;
use crate::runtime::simd::level;

const LANES: usize = 8;

/// The sum of ln(1 + `factor` x) over the values. Every 1 + `factor` x must be positive.
pub(crate) fn sum_ln_1p(values: &[f64], factor: f64) -> f64 {
    dispatch!(level(), simd => {
        let mut total = f64x8::splat(simd, 0.0);
        for values in values.chunks(LANES) {
            let term = padded(simd, values) * factor;
            let rounded = term + 1.0;
            // The second part restores what adding 1 rounded away.
            total += ln(rounded) + (term - (rounded - 1.0)) / rounded;
        }
        total.reduce_sum()
    })
}

/// The sum of e^(x - `top`) and the sum of its squares, where `top` is the greatest of the values.
pub(crate) fn sum_exp(values: &[f64], top: f64) -> [f64; 2] {
    /// Smaller terms add nothing to a sum of at least 1, and their squares would be subnormal,
    /// which is slow on many CPUs.
    const NEGLIGIBLE: f64 = -300.0;
    dispatch!(level(), simd => {
        let (mut total, mut squares) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
        for values in values.chunks(LANES) {
            let values = match values.first_chunk::<LANES>() {
                Some(values) => f64x8::from_slice(simd, values),
                None => f64x8::from_fn(simd, |lane| *values.get(lane).unwrap_or(&f64::NEG_INFINITY)),
            };
            let terms = exp((values - top).max(NEGLIGIBLE));
            (total, squares) = (total + terms, squares + terms * terms);
        }
        [total.reduce_sum(), squares.reduce_sum()]
    })
}
