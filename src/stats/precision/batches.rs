//! Batch means: the error of a stream that is too long to keep.

use super::screen::{Counts, Dispersion};
use crate::kernels::compare::WORD;

/// A stream is held as about this many batches, and never more than twice as many.
const BATCHES: usize = 48;

/// Consecutive draws: how many are within, and how many are not NaN.
pub(crate) type Batch = [usize; 2];

/// The draws of one batch when a stream has `draws` in all: a whole number of words.
pub(crate) fn batch_size(draws: usize) -> usize {
    (draws / BATCHES).next_multiple_of(WORD).max(WORD)
}

/// Adds `more` to the batches of a stream that has `draws` in all, joining those now too small.
pub(crate) fn extend(batches: &mut Vec<Batch>, more: &[Batch], draws: usize) {
    let size = batch_size(draws);
    let add = |batches: &mut Vec<Batch>, batch: Batch| match batches.last_mut() {
        Some([within, valid]) if *valid < size => {
            (*within, *valid) = (*within + batch[0], *valid + batch[1])
        }
        _ => batches.push(batch),
    };
    more.iter().for_each(|&batch| add(batches, batch));
    if batches.len() > 2 * BATCHES {
        for batch in std::mem::replace(batches, Vec::with_capacity(2 * BATCHES)) {
            add(batches, batch);
        }
    }
}

pub(crate) fn dispersion(batches: &[Batch], counts: &Counts) -> Dispersion {
    let sum = |i: usize, j: usize| batches.iter().map(|b| b[i] as f64 * b[j] as f64).sum();
    Dispersion::of_counts(counts, [sum(0, 0), sum(0, 1), sum(1, 1)])
}

/// How many times the variance of the share exceeds that from independent draws. Batches that are
/// short beside the chain's memory are correlated themselves, so positive covariances are added.
pub(crate) fn autocorrelation_time(batches: &[Batch], counts: &Counts) -> f64 {
    let p = counts.within as f64 / counts.n() as f64;
    let excess: Vec<f64> = batches
        .iter()
        .map(|b| b[0] as f64 - p * b[1] as f64)
        .collect();
    let covariance = |lag: usize| {
        excess
            .iter()
            .zip(&excess[lag..])
            .map(|(a, b)| a * b)
            .sum::<f64>()
    };
    let later: f64 = (1..excess.len())
        .map(covariance)
        .take_while(|&c| c > 0.0)
        .sum();
    dispersion(batches, counts).ratio * (1.0 + 2.0 * later / covariance(0))
}
