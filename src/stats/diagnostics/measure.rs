//! What can be asked of a column of chains.

use crate::error::ensure;
use crate::stats::columns::quantile::require_probabilities;
use crate::{Method, Result};

/// One number for each draw, whose mixing says how well some feature has been explored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Series {
    /// The draws, for the mean.
    Plain,
    /// Their squared distances from the mean, for the SD.
    Squared,
    /// The normal scores of their ranks, for the bulk of any distribution.
    Ranked,
    /// The normal scores of the ranks of their distances from the median, for the spread.
    Folded,
    /// Whether each is at most this quantile.
    AtMost(f64),
    /// Whether each is between these two quantiles.
    Between([f64; 2]),
    /// Whether each is within the median absolute deviation of the median.
    NearMedian,
}

/// One number for each column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Diagnostic {
    /// The mean.
    Mean,
    /// The standard deviation, with divisor n - 1.
    Sd,
    /// The quantile at a probability, by a method.
    Quantile(f64, Method),
    /// The lower end of the shortest interval that holds this share of the draws.
    ShortestLower(f64),
    /// Its upper end.
    ShortestUpper(f64),
    /// The effective sample size of a series.
    Ess(Series),
    /// The lesser ESS of these two quantiles.
    TailEss([f64; 2]),
    /// The R-hat of a series; nested R-hat if there are superchains.
    Rhat(Series),
    /// The greater R-hat of the ranked and the folded series.
    RankRhat,
    /// The Monte Carlo standard error of the mean.
    McseMean,
    /// That of the SD.
    McseSd,
    /// That of a quantile.
    McseQuantile(f64),
}

impl Diagnostic {
    pub(super) fn needs_ranks(self) -> bool {
        use Series::{Folded, Ranked};
        matches!(
            self,
            Self::RankRhat | Self::Ess(Ranked | Folded) | Self::Rhat(Ranked | Folded)
        )
    }

    /// Whether it has a value whatever the draws are, short of NaN.
    pub(super) fn is_location(self) -> bool {
        matches!(
            self,
            Self::Mean | Self::Quantile(..) | Self::ShortestLower(_) | Self::ShortestUpper(_)
        )
    }

    /// Its rough cost for each draw, in comparisons.
    pub(super) fn work(self) -> usize {
        if self.needs_ranks() { 40 } else { 10 }
    }
}

pub(super) fn check(wanted: &[Diagnostic]) -> Result<()> {
    use Diagnostic::*;
    use Series::{AtMost, Between};
    ensure!(!wanted.is_empty(), "no diagnostic was asked for");
    for &diagnostic in wanted {
        match diagnostic {
            Quantile(p, _) | McseQuantile(p) | Ess(AtMost(p)) | Rhat(AtMost(p)) => {
                require_probabilities(&[p])?;
            }
            TailEss(ends) | Ess(Between(ends)) | Rhat(Between(ends)) => {
                require_probabilities(&ends)?;
            }
            ShortestLower(level) | ShortestUpper(level) => {
                ensure!(
                    level > 0.0 && level <= 1.0,
                    "level must be above 0 and at most 1, not {level}; for 95% pass 0.95"
                );
            }
            _ => {}
        }
    }
    Ok(())
}
