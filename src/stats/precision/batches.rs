//! Batch means: the error of a stream that is too long to keep.

use super::screen::{Counts, Dispersion};
use super::word::{Sink, Word};
use crate::Result;
use crate::kernels::compare::WORD;
use crate::runtime::memory;

/// A stream is held as about this many batches, and never more than twice as many.
pub(crate) const BATCHES: usize = 48;

/// Consecutive draws: how many are within, and how many are not NaN.
pub(crate) type Batch = [usize; 2];

/// The draws of one batch when a stream has `draws` in all: a whole number of words.
pub(crate) fn batch_size(draws: usize) -> usize {
    (draws / BATCHES).next_multiple_of(WORD).max(WORD)
}

/// Adds `more` to the batches of a stream that has `draws` in all, joining those now too small.
/// It allocates only if `batches` has no room for `more`.
pub(crate) fn extend(batches: &mut Vec<Batch>, more: &[Batch], draws: usize) {
    let size = batch_size(draws);
    let absorb = |last: &mut Batch, batch: Batch| {
        let open = last[1] < size;
        if open {
            *last = [last[0] + batch[0], last[1] + batch[1]];
        }
        open
    };
    for &batch in more {
        if !batches.last_mut().is_some_and(|last| absorb(last, batch)) {
            batches.push(batch);
        }
    }
    if batches.len() > 2 * BATCHES {
        batches.dedup_by(|batch, last| absorb(last, *batch));
    }
}

/// Cuts one chunk into batches of `size` draws.
pub(crate) struct Batcher {
    size: usize,
    open: usize,
    pub batches: Vec<Batch>,
}

impl Batcher {
    /// Room for `rows` draws.
    pub fn new(size: usize, rows: usize) -> Result<Self> {
        let batches = memory::with_capacity(rows.div_ceil(size))?;
        Ok(Self {
            size,
            open: 0,
            batches,
        })
    }
}

impl Sink for Batcher {
    #[inline(always)]
    fn push(&mut self, word: Word) {
        let batch = [word.within, word.valid()].map(|bits| bits.count_ones() as usize);
        match self.batches.last_mut() {
            Some(last) if self.open < self.size => {
                *last = [last[0] + batch[0], last[1] + batch[1]];
                self.open += word.len;
            }
            _ => {
                self.batches.push(batch);
                self.open = word.len;
            }
        }
    }

    fn append(&mut self, next: Self) {
        self.batches.extend(next.batches);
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
