//! Moments and lagged products of chains. Eight running totals, whatever the vector width, give
//! the same bits at every level.

use fearless_simd::{dispatch, f64x8, mask64x8, prelude::*};

use crate::runtime::simd::level;

const LANES: usize = 8;
/// Lags whose products come from one pass over the chains.
pub(crate) const LAGS: usize = 8;

/// The least and the greatest of some values, or `None` if one is NaN.
pub(crate) fn extent(values: &[f64]) -> Option<[f64; 2]> {
    let (whole, rest) = values.as_chunks::<LANES>();
    dispatch!(level(), simd => {
        let last = f64x8::from_fn(simd, |lane| *rest.get(lane).unwrap_or(&values[0]));
        let (mut least, mut most, mut valid) = (last, last, last.simd_eq(last));
        for values in whole {
            let values = f64x8::from_slice(simd, values);
            (least, most) = (least.min(values), most.max(values));
            valid &= values.simd_eq(values);
        }
        valid.all_true().then(|| [least.reduce_min(), most.reduce_max()])
    })
}

/// The room that [`centre`] gives a chain of `len` values: enough zeros follow it for
/// [`lagged_sums`] to read whole vectors.
pub(crate) fn stride(len: usize) -> usize {
    len.next_multiple_of(LANES) + LAGS + LANES
}

/// Copies the chains of `len` values at `starts` to `to`, a [`stride`] apart and each less its
/// mean. Sets `means`, measured from the first of `values` so that a large offset costs them no
/// digits, and returns the sum of the squares.
pub(crate) fn centre(
    values: &[f64],
    starts: &[usize],
    len: usize,
    to: &mut [f64],
    means: &mut [f64],
) -> f64 {
    let (whole, odd) = (len / LANES * LANES, len % LANES);
    dispatch!(level(), simd => {
        let zero = f64x8::splat(simd, 0.0);
        let (in_chain, mut squares) = (mask64x8::from_bitmask(simd, (1 << odd) - 1), zero);
        for ((&start, to), mean) in starts.iter().zip(to.chunks_exact_mut(stride(len))).zip(means) {
            let (body, after) = values[start..].split_at(whole);
            let (body, to) = (body.as_chunks::<LANES>().0, to.as_chunks_mut::<LANES>().0);
            let last = match after.first_chunk::<LANES>() {
                Some(last) => f64x8::from_slice(simd, last),
                None => f64x8::from_fn(simd, |lane| after.get(lane).copied().unwrap_or(0.0)),
            };
            // Shifting by a draw first keeps a constant chain exactly constant.
            let first = values[start];
            let mut total = in_chain.select(last - first, zero);
            for values in body {
                total += f64x8::from_slice(simd, values) - first;
            }
            let offset = total.reduce_sum() / len as f64;
            *mean = (first - values[0]) + offset;
            let (to, padding) = to.split_at_mut(body.len());
            for (values, to) in body.iter().zip(to) {
                let deviations = (f64x8::from_slice(simd, values) - first) - offset;
                squares += deviations * deviations;
                deviations.store_slice(to);
            }
            let last = in_chain.select((last - first) - offset, zero);
            squares += last * last;
            last.store_slice(&mut padding[0]);
            zero.store_slice(&mut padding[1]);
            zero.store_slice(&mut padding[padding.len() - 1]);
        }
        squares.reduce_sum()
    })
}

/// For [`LAGS`] lags from `first` on, the sum over the chains that [`centre`] wrote of the
/// products of values that far apart.
pub(crate) fn lagged_sums(chains: &[f64], len: usize, first: usize) -> [f64; LAGS] {
    let paired = len.saturating_sub(first).next_multiple_of(LANES);
    dispatch!(level(), simd => {
        let mut totals = [f64x8::splat(simd, 0.0); LAGS];
        for chain in chains.chunks_exact(stride(len)) {
            let earlier = chain[..paired].as_chunks::<LANES>().0;
            let later = chain[first..].windows(LAGS + LANES).step_by(LANES);
            for (earlier, later) in earlier.iter().zip(later) {
                let earlier = f64x8::from_slice(simd, earlier);
                for (lag, total) in totals.iter_mut().enumerate() {
                    *total += earlier * f64x8::from_slice(simd, &later[lag..lag + LANES]);
                }
            }
        }
        let mut sums = [0.0; LAGS];
        for (sum, total) in sums.iter_mut().zip(totals) {
            *sum = total.reduce_sum();
        }
        sums
    })
}
