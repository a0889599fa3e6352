//! The Monte Carlo error of a quantile, as Vehtari et al. (2021) define it.

use serde::{Deserialize, Serialize};

use super::beta;
use super::columns::quantile::{require_probabilities, selected};
use super::indicator::Indicator;
use super::indicator::target::Bounds;
use super::method::Rank;
use super::probability::shares::Shares;
use super::source::{Pass, only};
use super::student::Confidence;
use crate::error::{CHANGED, ensure};
use crate::layout::{Matrix, Place, transposed};
use crate::runtime::{memory, threads};
use crate::select::place;
use crate::{Draws, Element, Method, Result, Sampling, Source};

/// The normal probabilities one SD either side of the mean, to the digits that R's posterior has.
const ONE_SD: [f64; 2] = [0.158_655_3, 0.841_344_7];

/// For each probability and column, half the distance between the draws that bound a 68% interval
/// for the quantile. With Geyer's ESS it is NaN where chains show nothing of their mixing.
/// Weights are not used.
pub fn quantile_se<T: Element>(
    draws: &impl Source<T>,
    probabilities: &[f64],
    sampling: &Sampling<'_>,
) -> Result<Vec<f64>> {
    let design = sampling.check(draws)?;
    let design = design.unweighted();
    require_probabilities(probabilities)?;
    let (rows, columns) = (draws.rows(), draws.columns());
    // Nothing is over the maximum, so the indicator for 1 is taken just under it.
    let inner = probabilities.iter().map(|p| p.min(1.0 - 0.5 / rows as f64));
    let cuts = selected(draws, &inner.collect::<Vec<_>>(), Method::Lower)?;
    let under = memory::collect(cuts.iter().map(|&cut| Bounds::between(T::LOWEST, cut)))?;
    let under = Indicator::from_bounds(under, columns, 1)?;
    let shares = Shares::read(draws, &under, &design)?;
    let valid = memory::collect(
        shares.screens[..columns]
            .iter()
            .map(|screen| screen.counts.n()),
    )?;
    sampling.nan_policy.permit_counts(draws, &valid)?;

    let found = shares.assess(draws, &under, &design)?;
    let plain = memory::collect(
        probabilities
            .iter()
            .map(|&p| ranks_around(p, rows, rows as f64)),
    )?;
    let ranks = threads::map(
        0..found.len(),
        draws.size() * probabilities.len(),
        |(): &mut (), cell| {
            let (at, column) = (cell % probabilities.len(), cell / probabilities.len());
            let (estimate, n) = (found[at * columns + column].estimate(), valid[column]);
            Ok(match (estimate.dependent && n > 0, n == rows) {
                // One number must carry the uncertainty of the ESS too.
                (true, _) => {
                    let ess = estimate.ess * Confidence::USUAL.discount(estimate.df);
                    ranks_around(probabilities[at], n, ess)
                }
                (false, true) => plain[at],
                (false, false) => ranks_around(probabilities[at], n, n as f64),
            })
        },
    )?;

    // Columns of independent draws share their ranks, which is much the quickest to select.
    let ranks_of = |column: usize| &ranks[column * plain.len()..][..plain.len()];
    let odd = memory::collect((0..columns).filter(|&column| ranks_of(column) != plain))?;
    let mut errors = memory::filled(f64::NAN, ranks.len())?;
    if odd.len() < columns {
        let shared = plain
            .iter()
            .flatten()
            .flatten()
            .map(|&rank| Rank::FromBottom(rank));
        let found = draws.select(&memory::collect(shared)?)?.values;
        errors = memory::collect(found.as_chunks().0.iter().copied().map(half_distance))?;
    }
    if !odd.is_empty() {
        let found = draws.with_columns(memory::copy(&odd)?).run(HalfDistances {
            each: plain.len(),
            ranks: memory::collect(odd.iter().flat_map(|&column| ranks_of(column)).copied())?,
        })?;
        for (column, found) in odd.into_iter().zip(found.chunks(plain.len())) {
            errors[column * found.len()..][..found.len()].copy_from_slice(found);
        }
    }
    transposed(&errors, probabilities.len())
}

/// The places among `n` sorted draws that bound a 68% interval for the quantile at `p`.
pub(crate) fn one_sd_places(p: f64, ess: f64, n: usize) -> [usize; 2] {
    let [low, high] =
        ONE_SD.map(|z| n as f64 * beta::quantile(z, ess * p + 1.0, ess * (1.0 - p) + 1.0));
    [low.floor(), high.ceil()].map(|rank| (rank as usize).clamp(1, n) - 1)
}

/// Those places, unless the draws are worth nothing.
fn ranks_around(p: f64, n: usize, ess: f64) -> Option<[usize; 2]> {
    (ess > 0.0).then(|| one_sd_places(p, ess, n))
}

/// Half the distance between pairs of ranks, of which every column has `each` of its own.
#[derive(Deserialize, Serialize)]
pub(crate) struct HalfDistances {
    each: usize,
    ranks: Vec<Option<[usize; 2]>>,
}

impl<T: Element> Pass<T> for HalfDistances {
    const NAME: &'static str = "half distances";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<f64>;
    type Output = f64;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        let ranks = place.columns.pick(&self.ranks, self.each)?;
        Ok(Self { ranks, ..*self })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<f64>> {
        let strips = threads::pieces(0..chunk.columns(), Matrix::<T>::LINE);
        let parts = threads::map(strips, 20 * chunk.size(), |scratch, strip| {
            let mut errors = memory::with_capacity(strip.len() * self.each)?;
            let pairs = self.ranks[strip.start * self.each..].chunks(self.each);
            for (mut list, pairs) in chunk
                .by_column()
                .read_valid(strip, scratch)?
                .into_iter()
                .zip(pairs)
            {
                let ranks = pairs.iter().flatten().flatten().copied();
                ensure!(ranks.clone().all(|rank| rank < list.len()), "{CHANGED}");
                place(&mut list, ranks)?;
                let error = |pair: [usize; 2]| half_distance(pair.map(|rank| list[rank]));
                errors.extend(pairs.iter().map(|pair| pair.map_or(f64::NAN, error)));
            }
            Ok(errors)
        })?;
        memory::concat(parts)
    }

    fn merge(&self, parts: Vec<Vec<f64>>) -> Result<Vec<f64>> {
        only(parts)
    }
}

pub(crate) fn half_distance<T: Element>([low, high]: [T; 2]) -> f64 {
    match high.minus(low) {
        _ if low == high => 0.0,
        f64::INFINITY => high.to_f64() / 2.0 - low.to_f64() / 2.0,
        distance => distance / 2.0,
    }
}
