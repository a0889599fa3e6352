//! The mean of one number for each draw, with its Monte Carlo error.

use std::ops::Range;

use super::geyer::{self, Mixing};
use super::lagged::lagged_products;
use super::screen::{CRITICAL_Z, Dispersion};
use super::{Dependence, Estimate, Sampling};
use crate::Result;
use crate::kernels::compare::{WORD, has_missing};
use crate::kernels::sums::{dot, sum};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;

/// Past this lag, one Fourier transform is quicker than going on lag by lag.
const DIRECT_LAGS: usize = 256;

/// The mean of probabilities, one for each draw, and how many are not NaN. `sorted` says whether
/// the draws behind them are.
pub(crate) fn mean_probability(
    mut values: Vec<f64>,
    sampling: &Sampling<'_>,
    weights: Option<&[f64]>,
    sorted: impl FnOnce() -> Result<bool>,
) -> Result<(Estimate, usize)> {
    let mut chains = sampling.chains.ranges(values.len())?;
    let mut kept_weights = None;
    if has_missing(&values) {
        let mut end = 0;
        for chain in &mut chains {
            let valid = values[chain.clone()].iter().filter(|value| !value.is_nan());
            *chain = end..end + valid.count();
            end = chain.end;
        }
        let kept = |weights: &[f64]| {
            let pairs = weights.iter().zip(&values).filter(|pair| !pair.1.is_nan());
            memory::collect(pairs.map(|(&weight, _)| weight))
        };
        kept_weights = weights.map(kept).transpose()?;
        values.retain(|value| !value.is_nan());
    }
    let (count, n) = (values.len(), values.len() as f64);
    // Shifting by a draw first keeps a constant series exactly constant.
    let first = values.first().copied().unwrap_or(f64::NAN);
    values.iter_mut().for_each(|value| *value -= first);
    let offset = sum(&values) / n;
    values.iter_mut().for_each(|value| *value -= offset);
    let squares = dot(&values, &values);
    let (mut value, mut variance, mut size) = (first + offset, squares / (n * (n - 1.0)), n);
    if let Some(weights) = kept_weights.as_deref().or(weights) {
        let (total, shift) = (sum(weights), dot(weights, &values) / sum(weights));
        let terms = weights
            .iter()
            .zip(&values)
            .map(|(w, v)| w * (v - shift) / total);
        let terms = memory::collect(terms)?;
        (value, variance) = (value + shift, dot(&terms, &terms));
        size = total * total / dot(weights, weights);
    }
    let mut estimate = Estimate {
        value: value.clamp(0.0, 1.0),
        se: variance.sqrt(),
        ess: size,
        rhat: f64::NAN,
        trials: size,
        dependent: match sampling.dependence {
            Dependence::Auto => shows_dependence(&values, squares) && !sorted()?,
            dependence => dependence == Dependence::Mcmc,
        },
    };
    if estimate.dependent {
        let mixing = mixing(&mut values, squares, &chains)?;
        estimate.se *= (n / mixing.ess).sqrt();
        (estimate.ess, estimate.rhat) = (size * mixing.ess / n, mixing.rhat);
    }
    let trials = estimate.value * (1.0 - estimate.value) / (estimate.se * estimate.se);
    // No spread at all proves no more than a count of 0 does.
    estimate.trials = if squares == 0.0 && count > 1 {
        size
    } else {
        trials.max(0.0)
    };
    Ok((estimate, count))
}

/// The two tests of `screen`, on values with mean 0.
fn shows_dependence(values: &[f64], squares: f64) -> bool {
    let n = values.len() as f64;
    let blocks = values.chunks(WORD).map(|block| sum(block).powi(2));
    let freedom = n / WORD as f64 - 1.0;
    let dispersion = Dispersion {
        ratio: blocks.sum::<f64>() / squares * (freedom + 1.0) / freedom,
        freedom,
        credible: true,
    };
    let next = values.get(1..).unwrap_or_default();
    dot(values, next) / squares * n.sqrt() > CRITICAL_Z || dispersion.exceeds(1.0)
}

/// Centres each half chain in place.
fn mixing(values: &mut [f64], squares: f64, chains: &[Range<usize>]) -> Result<Mixing> {
    let (starts, len) = geyer::halves(chains)?;
    if squares == 0.0 {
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
