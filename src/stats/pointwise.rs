//! Bands that hold at each time separately.

use super::moments::means;
use super::quantile::{Request, answer};
use crate::error::ensure;
use crate::rank::resolves_tail;
use crate::runtime::memory;
use crate::{Draws, Element, Method, NanPolicy, Result, Values};

/// The reference curve of a band.
#[derive(Clone, Copy, Debug)]
pub enum Center<'a> {
    /// The mean of the draws.
    Mean,
    /// Their median, which for an even number is the mean of the middle two.
    Median,
    /// One value for each column.
    Curve(&'a [f64]),
}

/// Quantile limits for each level and column.
#[derive(Clone, Debug)]
pub struct PointwiseBand<T> {
    /// The lower limits of every level, then the upper limits.
    pub limits: Values<T>,
    /// Where the limits are among the sorted draws, counted from 1 and ordered as `limits`.
    /// Under [`NanPolicy::Raise`] the columns agree, and there is one rank for all of them.
    pub ranks: Vec<f64>,
    /// The reference curve, if one was asked for.
    pub center: Option<Vec<f64>>,
    /// How many draws each column has that are not NaN.
    pub n: Vec<usize>,
    /// The highest level whose tail holds less than one draw, if there is one.
    pub unresolved: Option<f64>,
}

pub(crate) fn require_levels(levels: &[f64]) -> Result<()> {
    ensure!(!levels.is_empty(), "no level was given");
    for level in levels {
        ensure!(
            *level > 0.0 && *level <= 1.0,
            "level must be above 0 and at most 1, not {level}; for 95% pass 0.95"
        );
    }
    Ok(())
}

/// The highest level that leaves under one draw in each of its `tails`. Level 1 asks for the
/// extremes, so it does not count.
pub(crate) fn unresolved(levels: &[f64], tails: f64, n: usize) -> Option<f64> {
    let short = |level: &f64| *level < 1.0 && !resolves_tail((1.0 - level) / tails, n);
    levels.iter().copied().filter(short).reduce(f64::max)
}

pub(crate) fn require_center<T: Element>(draws: &Draws<'_, T>, center: &[f64]) -> Result<()> {
    let (len, columns) = (center.len(), draws.columns());
    ensure!(
        len == columns,
        "center has {len} values for {columns} columns"
    );
    match center.iter().position(|value| !value.is_finite()) {
        Some(column) => Err(draws.column_error(
            column,
            "the center is not finite",
            "a band needs a finite center at every time",
        )),
        None => Ok(()),
    }
}

/// The central `levels` of each column, from one read of the draws.
pub fn pointwise_band<T: Element>(
    draws: &Draws<'_, T>,
    levels: &[f64],
    method: Method,
    center: Option<Center<'_>>,
    nan_policy: NanPolicy,
) -> Result<PointwiseBand<T>> {
    require_levels(levels)?;
    let lower = levels.iter().map(|level| (1.0 - level) / 2.0);
    let upper = levels.iter().map(|level| (1.0 + level) / 2.0);
    let probabilities = &lower.chain(upper).collect::<Vec<_>>()[..];
    let mut median = Request::MEDIAN;
    if !matches!(center, Some(Center::Median)) {
        median.probabilities = &[];
    }
    let limits = Request {
        probabilities,
        method,
    };
    let ([limits, median], n) = answer(draws, [limits, median])?;
    nan_policy.permit_counts(draws, &n)?;
    let center = match center {
        None => None,
        Some(Center::Mean) => Some(means(draws, &n)?),
        Some(Center::Median) => Some(median.into_f64()),
        Some(Center::Curve(curve)) => {
            require_center(draws, curve)?;
            Some(curve.to_vec())
        }
    };
    let sizes = if nan_policy == NanPolicy::Raise {
        &n[..1]
    } else {
        &n
    };
    let mut ranks = memory::with_capacity(probabilities.len() * sizes.len())?;
    for &p in probabilities {
        ranks.extend(sizes.iter().map(|&n| method.position(p, n) + 1.0));
    }
    Ok(PointwiseBand {
        limits,
        ranks,
        center,
        unresolved: unresolved(levels, 2.0, sizes.iter().copied().min().unwrap_or(0)),
        n,
    })
}
