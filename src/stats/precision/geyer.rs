//! Effective sample size and R-hat of split chains.
//!
//! This is the estimator of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021) without rank
//! normalisation: Geyer's initial monotone sequence on autocorrelations pooled over the chains.

use std::ops::Range;

use crate::Result;
use crate::runtime::memory;

/// What some chains are worth. Both are NaN if the values are constant or the chains too short.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mixing {
    pub ess: f64,
    pub rhat: f64,
}

impl Mixing {
    pub const UNKNOWN: Self = Self {
        ess: f64::NAN,
        rhat: f64::NAN,
    };
}

/// Whose details to follow, where the two standard implementations differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// R's posterior.
    #[default]
    Posterior,
    /// ArviZ. A result that would hang on its rounding errors is NaN, for ArviZ itself to give.
    Arviz,
}

/// Geyer's sum ends at the first pair of correlations that is not positive. One this near 0 may
/// have either sign after ArviZ's Fourier transform.
const UNSURE_SIGN: f64 = 1e-12;

/// Where the two halves of each chain start, given where the chains lie, and their one length.
/// Omitted draws can leave chains unequal; then the halves are as long as the shortest allows.
pub(crate) fn halves(chains: &[Range<usize>]) -> Result<(Vec<usize>, usize)> {
    let chains = chains.iter().filter(|chain| !chain.is_empty());
    let len = chains
        .clone()
        .map(|chain| chain.len() / 2)
        .min()
        .unwrap_or(0);
    let starts = chains.flat_map(|chain| [chain.start, chain.end - len]);
    Ok((memory::collect(starts)?, len))
}

/// The share of the draws, other than odd middle ones, that [`halves`] covers.
pub(crate) fn share_covered(chains: &[Range<usize>], halves: usize, len: usize) -> f64 {
    (halves * len) as f64
        / chains
            .iter()
            .map(|chain| chain.len() / 2 * 2)
            .sum::<usize>() as f64
}

/// `autocovariance(lag)` is the mean over half chains of `len` draws, with divisor `len`. It is
/// asked for lags 0, 1, 2 and so on in turn.
#[inline(always)]
pub(crate) fn mixing(
    means: &[f64],
    len: usize,
    autocovariance: impl FnMut(usize) -> Result<f64>,
) -> Result<Mixing> {
    mixing_by(Convention::Posterior, means, len, autocovariance)
}

/// [`mixing`] under either convention.
#[inline(always)]
pub(crate) fn mixing_by(
    convention: Convention,
    means: &[f64],
    len: usize,
    mut autocovariance: impl FnMut(usize) -> Result<f64>,
) -> Result<Mixing> {
    // ArviZ goes one lag nearer to the end of the chain, and so takes chains one draw shorter.
    let (unread_lags, time_without_pairs, unsure) = match convention {
        Convention::Posterior => (5, 2.0, 0.0),
        Convention::Arviz => (4, 0.0, UNSURE_SIGN),
    };
    if len + 2 < unread_lags {
        return Ok(Mixing::UNKNOWN);
    }
    let (chains, n) = (means.len() as f64, len as f64);
    let mean = means.iter().sum::<f64>() / chains;
    let between = means.iter().map(|m| (m - mean) * (m - mean)).sum::<f64>();
    let between = between / (chains - 1.0).max(1.0);
    let spread = autocovariance(0)?;
    let (within, pooled) = (spread * n / (n - 1.0), spread + between);
    if pooled <= 0.0 {
        return Ok(Mixing::UNKNOWN);
    }
    let mut correlation = |lag| Ok(1.0 - (within - autocovariance(lag)?) / pooled);
    let (mut lag, mut even, mut pair) = (0, 1.0, 1.0 + correlation(1)?);
    let (mut sum, mut ceiling) = (0.0, f64::INFINITY);
    while lag + unread_lags < len && pair > unsure {
        ceiling = ceiling.min(pair);
        sum += ceiling;
        lag += 2;
        even = correlation(lag)?;
        pair = even + correlation(lag + 1)?;
    }
    if pair.abs() < unsure {
        return Ok(Mixing::UNKNOWN);
    }
    // The first term past the end lowers the variance for antithetic chains.
    let last = if pair >= 0.0 { even } else { even.max(0.0) };
    let time = if lag == 0 {
        time_without_pairs
    } else {
        2.0 * sum - 1.0 + last
    };
    Ok(Mixing {
        ess: chains * n / time.max(libm::log10(chains * n).recip()),
        rhat: (pooled / within).sqrt(),
    })
}
