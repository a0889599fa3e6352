//! Sums over the draws that a period puts in the same place. Tiling that is too weak to show at
//! any one lag shows in these, since they pool every multiple of the period.

use std::ops::Range;

use fearless_simd::{dispatch, f64x8, mask8x64, mask64x8, prelude::*, u8x64};

use super::bits::extract;
use super::marks::Marks;
use crate::Result;
use crate::kernels::compare::{WORD, first_bits};
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::runtime::simd::level;

/// The sum of the values for each remainder of their index by `period`.
pub(super) fn of_values(values: &[f64], period: usize) -> Result<Vec<f64>> {
    let mut sums = memory::filled(0.0, period)?;
    checkpoint(values.len())?;
    with_best_instructions!(add_values(values, &mut sums));
    Ok(sums)
}

/// The same of the marks, each less the share that is marked.
pub(super) fn of_marks(marks: &Marks<'_>, period: usize) -> Result<Vec<f64>> {
    // A short period goes several at a time, to fill the vectors.
    let mut sums = memory::filled(0.0, period * (2 * WORD).div_ceil(period))?;
    checkpoint(marks.len / 8)?;
    with_best_instructions!(add_marks(marks, marks.len, &mut sums));
    if sums.len() == period {
        Ok(sums)
    } else {
        of_values(&sums, period)
    }
}

/// Folds values into `sums`, whose length is the period.
#[inline(always)]
fn add_values(values: &[f64], sums: &mut [f64]) {
    for values in values.chunks(sums.len()) {
        sums.iter_mut()
            .zip(values)
            .for_each(|(sum, value)| *sum += value);
    }
}

/// Folds the `values` at `from` by a `period` that divides their number, into the start of `sums`,
/// and returns the sum of their squares. Both slices have a vector to spare.
#[inline(always)]
pub(super) fn refold<S: Simd>(
    simd: S,
    values: &[f64],
    from: Range<usize>,
    period: usize,
    sums: &mut [f64],
) -> f64 {
    let zero = f64x8::splat(simd, 0.0);
    let (mut squares, mut first) = (zero, 0);
    while first < period {
        let (mut total, mut at) = (zero, from.start + first);
        while at < from.end {
            total += f64x8::from_slice(simd, &values[at..at + 8]);
            at += period;
        }
        total = mask64x8::from_bitmask(simd, first_bits(8.min(period - first))).select(total, zero);
        total.store_slice(&mut sums[first..first + 8]);
        (squares, first) = (squares + total * total, first + 8);
    }
    squares.reduce_sum()
}

/// Folds the first `len` marks, each less the share, into `sums`, whose length is the period.
#[inline(always)]
pub(super) fn add_marks(marks: &Marks<'_>, len: usize, sums: &mut [f64]) {
    let (share, period) = (marks.share(), sums.len());
    add_bits(&marks.set, len, 1.0, sums);
    if let Some(valid) = &marks.valid {
        return add_bits(valid, len, -share, sums);
    }
    let (rounds, (longer, rest)) = ((len / period) as f64, sums.split_at_mut(len % period));
    longer
        .iter_mut()
        .for_each(|sum| *sum -= share * (rounds + 1.0));
    rest.iter_mut().for_each(|sum| *sum -= share * rounds);
}

/// Counts in bytes, 64 places at a time, for as many rounds of the period as a byte can hold.
fn add_bits(words: &[u64], len: usize, factor: f64, sums: &mut [f64]) {
    let period = sums.len();
    let stretch = period.saturating_mul(u8::MAX.into());
    dispatch!(level(), simd => {
        let (one, mut start) = (u8x64::splat(simd, 1), 0);
        while start < len {
            let end = len.min(start + stretch);
            for (block, sums) in sums.chunks_mut(WORD).enumerate() {
                let (mut counts, mut at) = (u8x64::splat(simd, 0), start + block * WORD);
                while at < end {
                    let bits = match words[at / WORD..] {
                        [low, high, ..] if at + WORD <= len => {
                            ((u128::from(high) << WORD | u128::from(low)) >> (at % WORD)) as u64
                        }
                        _ => extract(words, at, len - at),
                    };
                    counts = mask8x64::from_bitmask(simd, bits).select(counts + one, counts);
                    at += period;
                }
                let counts: [u8; WORD] = counts.into();
                for (sum, count) in sums.iter_mut().zip(counts) {
                    *sum += factor * f64::from(count);
                }
            }
            start = end;
        }
    });
}
