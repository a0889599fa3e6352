//! Bands that hold at each time separately.

use super::new_draw::{Misses, neighbours};
use super::options::require_center;
use crate::runtime::memory;
use crate::select::Selection;
use crate::stats::columns::quantile::{Request, answer_and_select};
use crate::stats::columns::weighted::{Reach, weighted_quantiles};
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
    /// For each level, the chance that a new draw is inside at each column. If that is the same
    /// for every column, each level has just one.
    pub new_draw_coverage: Vec<f64>,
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
    let (count, columns) = (probabilities.len(), draws.columns());
    let (limits, median, n, mut misses) = match options.weights {
        Some(weights) => {
            method.require_weighted()?;
            let found = weighted_quantiles(draws, probabilities, weights)?;
            options.nan_policy.permit_counts(draws, &found.valid)?;
            // The limit's own draw would be outside a limit made without it, unless others tie.
            let beyond = |(at, it): (usize, &Reach)| match (options.is_lower(at / columns), it.tied)
            {
                (true, true) => it.before,
                (true, false) => it.after,
                (false, true) => 1.0 - it.after,
                (false, false) => 1.0 - it.before,
            };
            let misses = Misses::new(
                memory::collect(found.reaches.iter().enumerate().map(beyond))?,
                count,
            );
            (
                Values::Selected(found.values),
                Vec::new(),
                found.valid,
                misses,
            )
        }
        None => {
            let requests = [
                Request {
                    probabilities,
                    method,
                },
                Request::median_if(with_median),
            ];
            let ([limits, median], found) = answer_and_select(
                draws,
                requests,
                Arithmetic::Double,
                neighbours(options, method),
            )?;
            options.nan_policy.permit_counts(draws, &found.valid)?;
            let misses = misses(draws, options, method, &limits, &found, |_| true)?;
            (limits, median.into_f64()?, found.valid, misses)
        }
    };
    misses.allow_for_clusters(draws, options, method)?;
    let curve = match with_median {
        true => Some(median),
        false => center
            .map(|it| options.center(draws, it, false))
            .transpose()?,
    };
    if let Some(Center::Curve(given)) = center {
        require_center(draws, given, |column| n[column] > 0)?;
    }
    PointwiseBand::finish(limits, curve, n, &misses, options, method)
}

/// `found` has the number of draws in each column, and ends each with its [`neighbours`]. A limit
/// is `countable` if `draws` has all of those beyond it.
pub(super) fn misses<T: Element>(
    draws: &impl Source<T>,
    options: &BandOptions<'_>,
    method: Method,
    limits: &Values<T>,
    found: &Selection<T>,
    countable: impl Fn(usize) -> bool,
) -> Result<Misses> {
    let (mut misses, columns) = (
        Misses::by_place(options, method, &found.valid)?,
        found.valid.len(),
    );
    let (each, count) = (
        found.values.len() / columns,
        options.levels.len() * options.side.tails() as usize,
    );
    misses.allow_for_ties(draws, options, &found.valid, |limit, column| {
        let value = limits.get(limit * columns + column);
        (found.values[(column + 1) * each - count + limit].to_f64() == value && countable(limit))
            .then_some(value)
    })?;
    Ok(misses)
}

impl<T: Element> PointwiseBand<T> {
    /// The band with these quantiles at [`BandOptions::probabilities`].
    pub(super) fn finish(
        limits: Values<T>,
        center: Option<Vec<f64>>,
        n: Vec<usize>,
        misses: &Misses,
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
            new_draw_coverage: misses.coverage(options.levels.len())?,
            unresolved: options.unresolved(options.side.tails(), fewest),
            n,
        })
    }
}
