//! Sums over a slice. Eight running totals, whatever the vector width, give the same bits at every
//! level.

use fearless_simd::{dispatch, f64x8, mask64x8, prelude::*};

use super::compare::WORD;
use crate::runtime::simd::level;

const LANES: usize = 8;

#[inline(always)]
pub(super) fn padded<S: Simd>(simd: S, values: &[f64]) -> f64x8<S> {
    match values.first_chunk::<LANES>() {
        Some(values) => f64x8::from_slice(simd, values),
        None => f64x8::from_fn(simd, |lane| values.get(lane).copied().unwrap_or(0.0)),
    }
}

#[inline]
pub(crate) fn sum(values: &[f64]) -> f64 {
    dispatch!(level(), simd => {
        let mut total = f64x8::splat(simd, 0.0);
        for values in values.chunks(LANES) {
            total += padded(simd, values);
        }
        total.reduce_sum()
    })
}

/// The sum of products, as far as the shorter slice goes.
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let len = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..len].as_chunks::<LANES>(), b[..len].as_chunks::<LANES>());
    dispatch!(level(), simd => {
        let mut total = padded(simd, a_rest) * padded(simd, b_rest);
        for (a, b) in a.iter().zip(b) {
            total += f64x8::from_slice(simd, a) * f64x8::from_slice(simd, b);
        }
        total.reduce_sum()
    })
}

/// Sums of powers of some weights.
#[derive(Clone, Copy)]
pub(crate) struct Sums {
    pub sum: f64,
    pub squares: f64,
    pub fourths: f64,
}

/// The sums for the bits of `inside`, then for the other bits of `valid`, or of all the weights.
pub(crate) fn weight_sums(inside: &[u64], valid: Option<&[u64]>, weights: &[f64]) -> [Sums; 2] {
    dispatch!(level(), simd => {
        let zero = f64x8::splat(simd, 0.0);
        let mut totals = [[zero; 3]; 2];
        for (at, (inside, weights)) in inside.iter().zip(weights.chunks(WORD)).enumerate() {
            let valid = valid.map_or(u64::MAX, |valid| valid[at]);
            for (index, weights) in weights.chunks(LANES).enumerate() {
                let weights = padded(simd, weights);
                for (total, bits) in totals.iter_mut().zip([*inside, valid & !inside]) {
                    let mask = mask64x8::from_bitmask(simd, bits >> (index * LANES) & 0xff);
                    let chosen = mask.select(weights, zero);
                    let square = chosen * chosen;
                    *total = [total[0] + chosen, total[1] + square, total[2] + square * square];
                }
            }
        }
        let [inside, outside] = totals;
        [reduced(inside), reduced(outside)]
    })
}

#[inline(always)]
fn reduced<S: Simd>([sum, squares, fourths]: [f64x8<S>; 3]) -> Sums {
    Sums {
        sum: sum.reduce_sum(),
        squares: squares.reduce_sum(),
        fourths: fourths.reduce_sum(),
    }
}
