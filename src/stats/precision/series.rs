//! Geyer's estimator on one number for each draw.

use std::ops::Range;

use super::geyer::{self, Mixing};
use super::lagged::lagged_products;
use crate::Result;
use crate::kernels::sums::{dot, sum};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;

/// Past this lag, one Fourier transform is quicker than going on lag by lag.
const DIRECT_LAGS: usize = 256;

/// The ESS and R-hat of values with mean 0.
pub(super) fn mixing(mut values: Vec<f64>, chains: &[Range<usize>]) -> Result<Mixing> {
    let (starts, len) = geyer::halves(chains)?;
    if dot(&values, &values) == 0.0 {
        return Ok(Mixing::UNKNOWN);
    }
    let centre = |&start: &usize| {
        let half = &mut values[start..start + len];
        let mean = sum(half) / len as f64;
        half.iter_mut().for_each(|value| *value -= mean);
        mean
    };
    let means = memory::collect(starts.iter().map(centre))?;
    let half = |chain: usize| &values[starts[chain]..][..len];
    let mut transformed = Vec::new();
    let mut mixing = geyer::mixing(&means, len, |lag| {
        if lag == DIRECT_LAGS {
            transformed = lagged_products(starts.len(), len, |chain, at| half(chain)[at])?;
        }
        checkpoint(if lag < DIRECT_LAGS {
            len * starts.len()
        } else {
            1
        })?;
        let direct = || {
            (0..starts.len())
                .map(|c| dot(half(c), &half(c)[lag..]))
                .sum()
        };
        Ok(transformed.get(lag).copied().unwrap_or_else(direct) / (len * starts.len()) as f64)
    })?;
    mixing.ess /= geyer::share_covered(chains, starts.len(), len);
    Ok(mixing)
}
