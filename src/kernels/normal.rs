//! Interval probabilities of normal and log-normal distributions, to a relative error of 1e-12.
//!
//! F(U) - F(L) cancels in two places. In a tail both terms are near 1, so the tail beyond each
//! limit is used instead. On a narrow interval they are near each other, so the density is
//! integrated instead, over a width taken straight from the limits.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use fearless_simd::{dispatch, f64x8, prelude::*};

use super::math::{exp, ln_ratio, polynomial};
use super::tile::covering;
use crate::runtime::simd::level;

/// Intervals under this many SDs wide are integrated. On wider ones the two tails differ enough,
/// and even 38 SDs out the series below converges in 13 terms.
const NARROW: f64 = 0.1;
/// The tail beyond this many SDs is under the smallest `f64`.
const FAR: f64 = 40.0;

/// With u = z / (z + 5), the tail above z is exp(-z^2 / 2) (1 - u) (1/2 + u P(2u - 1)). This is P,
/// from mpmath's `chebyfit` with 20 terms over z from 0 to 40.
const TAIL: [f64; 20] = [
    -0.6923227800999747,
    0.42616977894395425,
    -0.228047532555995,
    0.10263426988725421,
    -0.036626123417901335,
    0.00897866794168534,
    -0.0006606412385766357,
    -0.0005367095525901804,
    0.0002175619003955311,
    3.9831604997168554e-07,
    -2.414889607088972e-05,
    4.241316332215614e-06,
    2.4310907327055265e-06,
    -8.326525576220376e-07,
    -2.7258810166445476e-07,
    1.2927688288552818e-07,
    3.7753612180136694e-08,
    -1.4677282075763393e-08,
    -4.948393263779492e-09,
    2.0716146443524287e-10,
];

/// One distribution and one interval in each position. The location is finite, and positive if
/// the scale is logarithmic. Where the SD is 0 the result is unspecified.
#[derive(Clone, Copy)]
pub(crate) struct Intervals<'a> {
    pub location: &'a [f64],
    pub sd: &'a [f64],
    pub lower: &'a [f64],
    pub upper: &'a [f64],
}

/// Sets each result to the probability of its interval.
pub(crate) fn probabilities(log: bool, intervals: Intervals<'_>, results: &mut [f64]) {
    dispatch!(level(), simd => match log {
        true => fill::<_, true>(simd, intervals, results),
        false => fill::<_, false>(simd, intervals, results),
    });
}

#[inline(always)]
fn fill<S: Simd, const LOG: bool>(simd: S, intervals: Intervals<'_>, results: &mut [f64]) {
    let (len, lanes) = (results.len(), f64x8::<S>::LEN);
    let inputs = [
        intervals.location,
        intervals.sd,
        intervals.lower,
        intervals.upper,
    ];
    // Too few intervals for a vector are padded, so that the loop has no choices to make.
    let (mut padded, mut spare) = ([[1.0; 8]; 4], [0.0; 8]);
    for (padded, values) in padded.iter_mut().zip(inputs).filter(|_| len < lanes) {
        padded[..len].copy_from_slice(&values[..len]);
    }
    let (inputs, to) = match len < lanes {
        true => (padded.each_ref().map(|values| &values[..]), &mut spare[..]),
        false => (inputs, &mut *results),
    };
    for first in covering(to.len(), lanes) {
        let mut vectors = [f64x8::splat(simd, 0.0); 4];
        for (vector, values) in vectors.iter_mut().zip(inputs) {
            *vector = f64x8::from_slice(simd, &values[first..first + lanes]);
        }
        probability::<S, LOG>(vectors).store_slice(&mut to[first..first + lanes]);
    }
    if len < lanes {
        results.copy_from_slice(&spare[..len]);
    }
}

#[inline(always)]
fn probability<S: Simd, const LOG: bool>([location, sd, lower, upper]: [f64x8<S>; 4]) -> f64x8<S> {
    let (from, to) = (
        distance::<S, LOG>(location, lower, sd),
        distance::<S, LOG>(location, upper, sd),
    );
    let (left, right) = (tail::<S>(from.abs()), tail::<S>(to.abs()));
    let central = (-left + 0.5) + (-right + 0.5);
    let one_sided = from.simd_gt(0.0) | to.simd_lt(0.0);
    let wide = one_sided.select((left - right).abs(), central);
    let narrow = (to - from).simd_lt(NARROW) & from.abs().simd_lt(FAR);
    if !narrow.any_true() {
        return wide;
    }
    let half = distance::<S, LOG>(lower, upper, sd) * 0.5;
    narrow.select(integrate::<S>(from + half, half), wide)
}

/// How many SDs `to` is above `from`, to a few units in the last place.
#[inline(always)]
fn distance<S: Simd, const LOG: bool>(from: f64x8<S>, to: f64x8<S>, sd: f64x8<S>) -> f64x8<S> {
    if LOG {
        let infinity = f64x8::<S>::splat(to.token(), f64::INFINITY);
        let finite = to.simd_lt(infinity).select(ln_ratio(to, from), infinity);
        return to.simd_gt(0.0).select(finite, -infinity) / sd;
    }
    let fits = (to - from).abs().simd_le(f64::MAX);
    fits.select(to - from, to * 0.5 - from * 0.5) / fits.select(sd, sd * 0.5)
}

/// The standard normal probability above `z`, which is not negative.
#[inline(always)]
fn tail<S: Simd>(z: f64x8<S>) -> f64x8<S> {
    // One-sided targets are common, and their other tail is plainly 0.
    if z.simd_ge(FAR).all_true() {
        return f64x8::splat(z.token(), 0.0);
    }
    let z = z.min(FAR);
    let inverse = (z + 5.0).recip();
    let u = z * inverse;
    let factor = u * polynomial(u + u - 1.0, &TAIL) + 0.5;
    inverse * 5.0 * factor * exp(z * z * -0.5)
}

/// The standard normal probability within `half` of `middle`, from the Taylor series of the
/// density, whose terms are Hermite polynomials.
#[inline(always)]
fn integrate<S: Simd>(middle: f64x8<S>, half: f64x8<S>) -> f64x8<S> {
    // Term n is He_n(middle) half^n / n!. The odd ones integrate to 0.
    let (slope, curve, one) = (
        middle * half,
        half * half,
        f64x8::<S>::splat(half.token(), 1.0),
    );
    let (mut even, mut odd, mut sum) = (one, slope, one);
    for term in 1..=13 {
        let n = f64::from(2 * term);
        even = (slope * odd - curve * even) * n.recip();
        odd = (slope * even - curve * odd) * (n + 1.0).recip();
        sum += even * (n + 1.0).recip();
    }
    half * sum * (FRAC_2_SQRT_PI * FRAC_1_SQRT_2) * exp(middle * middle * -0.5)
}
