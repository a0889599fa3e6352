//! How far the halves of some chains disagree.

use std::ops::Range;

use super::geyer;
use super::terms::Terms;
use crate::Result;
use crate::kernels::sums::{dot, sum};

/// Both are NaN if the chains are too short.
pub(super) struct Halves {
    /// Split R-hat.
    pub rhat: f64,
    /// The autocorrelation time that the variance of their means implies.
    pub time: f64,
}

impl Halves {
    /// For chains that have no missing draws.
    pub fn of(terms: &Terms<'_>, chains: &[Range<usize>]) -> Result<Self> {
        let (starts, len) = geyer::halves(chains)?;
        if len < 3 {
            return Ok(Self {
                rhat: f64::NAN,
                time: f64::NAN,
            });
        }
        let halves = starts.iter().map(|&start| start..start + len);
        let (sums, n, count) = (terms.sums(halves.clone())?, len as f64, starts.len() as f64);
        let about_mean = |(half, &sum): (_, &f64)| terms.squares(half, sum) - sum * sum / n;
        let spread = halves.zip(&sums).map(about_mean).sum::<f64>() / (n * count);
        let between = (dot(&sums, &sums) - sum(&sums).powi(2) / count) / (n * n * (count - 1.0));
        // Chains that never move leave only rounding.
        let spread = if spread > 1e-12 * between {
            spread
        } else {
            0.0
        };
        Ok(Self {
            rhat: ((spread + between) / (spread * n / (n - 1.0))).sqrt(),
            time: n * between / (spread + between),
        })
    }
}
