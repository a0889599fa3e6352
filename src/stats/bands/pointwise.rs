//! Bands that hold at each time separately.

use crate::runtime::memory;
use crate::stats::columns::method::Arithmetic;
use crate::stats::columns::quantile::{Request, answer};
use crate::stats::columns::weighted::weighted_quantiles;
use crate::{BandOptions, Center, Draws, Element, Method, NanPolicy, Result, Values};

/// Quantile limits for each level and column.
#[derive(Clone, Debug)]
pub struct PointwiseBand<T> {
    /// The limits, in the order that [`BandOptions`] gives.
    pub limits: Values<T>,
    /// Where the limits are among the sorted draws, counted from 1; none if there are weights.
    /// Under [`NanPolicy::Raise`] the columns agree, and there is one rank for all of them.
    pub ranks: Vec<f64>,
    /// The reference curve, if one was asked for.
    pub center: Option<Vec<f64>>,
    /// How many draws each column has that are not NaN.
    pub n: Vec<usize>,
    /// The highest level whose tail holds less than one draw, and the number of draws.
    pub unresolved: Option<(f64, usize)>,
}

/// The central part of each column, at every level from one read of the draws.
pub fn pointwise_band<T: Element>(
    draws: &Draws<'_, T>,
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
    let sizes = if options.nan_policy == NanPolicy::Raise {
        &n[..1]
    } else {
        &n
    };
    let mut ranks = memory::with_capacity(probabilities.len() * sizes.len())?;
    for &p in probabilities.iter().filter(|_| options.weights.is_none()) {
        ranks.extend(sizes.iter().map(|&n| method.position(p, n) + 1.0));
    }
    Ok(PointwiseBand {
        limits,
        ranks,
        center: match with_median {
            true => Some(median),
            false => center
                .map(|center| options.center(draws, center, false))
                .transpose()?,
        },
        unresolved: options.unresolved(
            options.side.tails(),
            sizes.iter().copied().min().unwrap_or(0),
        ),
        n,
    })
}
