//! Bands that hold at each time separately.

use super::options::require_center;
use crate::runtime::memory;
use crate::stats::columns::quantile::{Request, answer};
use crate::stats::columns::weighted::weighted_quantiles;
use crate::stats::method::Arithmetic;
use crate::{
    BandOptions, Center, Element, Limits, Method, NanPolicy, Result, Source, Unresolved, Values,
};

/// Quantile limits for each level and column.
#[derive(Clone, Debug)]
pub struct PointwiseBand<T> {
    /// The limits.
    pub limits: Limits<Values<T>>,
    /// Where the limits are among the sorted draws, counted from 1; none if there are weights.
    /// Under [`NanPolicy::Raise`] the columns agree, and there is one rank for all of them.
    pub ranks: Option<Limits<Vec<f64>>>,
    /// The reference curve, if one was asked for.
    pub center: Option<Vec<f64>>,
    /// How many draws each column has that are not NaN.
    pub n: Vec<usize>,
    /// A level that the draws are too few for.
    pub unresolved: Option<Unresolved>,
}

/// The central part of each column, at every level from one read of the draws.
pub fn pointwise_band<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    method: Method,
    center: Option<Center<'_>>,
) -> Result<PointwiseBand<T>> {
    options.check(draws)?;
    let probabilities = &options.probabilities()[..];
    let with_median = matches!(center, Some(Center::Median)) && options.weights.is_none();
    let (limits, median, n) = match options.weights {
        Some(weights) => {
            method.require_weighted()?;
            let (limits, n) = weighted_quantiles(draws, probabilities, weights)?;
            (Values::Selected(limits), Vec::new(), n)
        }
        None => {
            let requests = [
                Request {
                    probabilities,
                    method,
                },
                Request::median_if(with_median),
            ];
            let ([limits, median], n) = answer(draws, requests, Arithmetic::Double)?;
            (limits, median.into_f64()?, n)
        }
    };
    options.nan_policy.permit_counts(draws, &n)?;
    let curve = match with_median {
        true => Some(median),
        false => center
            .map(|it| options.center(draws, it, false))
            .transpose()?,
    };
    if let Some(Center::Curve(given)) = center {
        require_center(draws, given, |column| n[column] > 0)?;
    }
    PointwiseBand::finish(limits, curve, n, options, method)
}

impl<T: Element> PointwiseBand<T> {
    /// The band with these quantiles at [`BandOptions::probabilities`].
    pub(super) fn finish(
        limits: Values<T>,
        center: Option<Vec<f64>>,
        n: Vec<usize>,
        options: &BandOptions<'_>,
        method: Method,
    ) -> Result<Self> {
        let sizes = match options.nan_policy {
            NanPolicy::Raise => &n[..1],
            NanPolicy::Omit => &n,
        };
        let ranks = || {
            let mut ranks = memory::with_capacity(2 * options.levels.len() * sizes.len())?;
            for p in options.probabilities() {
                let rank = |&n: &usize| {
                    if n > 0 {
                        method.position(p, n) + 1.0
                    } else {
                        0.0
                    }
                };
                ranks.extend(sizes.iter().map(rank));
            }
            Limits::split(options.side, ranks, memory::halve)
        };
        let fewest = sizes.iter().copied().filter(|&n| n > 0).min().unwrap_or(0);
        Ok(Self {
            limits: Limits::split(options.side, limits, Values::halve)?,
            ranks: options.weights.is_none().then(ranks).transpose()?,
            center,
            unresolved: options.unresolved(options.side.tails(), fewest),
            n,
        })
    }
}
