//! The Monte Carlo error of a quantile, as Vehtari et al. (2021) define it.

use super::beta;
use super::quantile::{require_probabilities, selected};
use crate::error::{CHANGED, ensure};
use crate::layout::{Matrix, transposed};
use crate::runtime::{memory, threads};
use crate::select::place;
use crate::stats::precision::trend::Trend;
use crate::stats::probability::indicator::Indicator;
use crate::stats::probability::target::Bounds;
use crate::{Dependence, Draws, Element, Method, Result, Sampling};

/// The normal probabilities one SD either side of the mean, to the digits that R's posterior has.
const ONE_SD: [f64; 2] = [0.158_655_3, 0.841_344_7];

/// For each probability and column, half the distance between the draws that bound a 68% interval
/// for the quantile. It is NaN where chains show nothing of their mixing. Weights are not used.
pub fn quantile_se<T: Element>(
    draws: &Draws<'_, T>,
    probabilities: &[f64],
    sampling: &Sampling<'_>,
) -> Result<Vec<f64>> {
    sampling.check(draws)?;
    require_probabilities(probabilities)?;
    let (rows, columns) = (draws.rows(), draws.columns());
    // Nothing is over the maximum, so the indicator for 1 is taken just under it.
    let inner = probabilities.iter().map(|p| p.min(1.0 - 0.5 / rows as f64));
    let cuts = selected(draws, &inner.collect::<Vec<_>>(), Method::Lower)?;
    let under = memory::collect(cuts.iter().map(|&cut| Bounds::between(T::LOWEST, cut)))?;
    let under = Indicator::from_bounds(under, columns, 1)?.screens_and_bits(draws)?;
    let valid = memory::collect(under[..columns].iter().map(|(screen, _)| screen.counts.n()))?;
    sampling.nan_policy.permit_counts(draws, &valid)?;

    let strips = threads::pieces(0..columns, Matrix::<T>::LINE);
    let parts = threads::map(strips, 20 * draws.size(), |scratch, strip| {
        let mut errors = memory::with_capacity(strip.len() * probabilities.len())?;
        for (column, mut list) in strip
            .clone()
            .zip(draws.by_column().read_valid(strip, scratch)?)
        {
            ensure!(list.len() == valid[column], "{CHANGED}");
            let (n, mut bounds) = (
                list.len() as f64,
                memory::with_capacity(probabilities.len())?,
            );
            for (&p, (screen, bits)) in probabilities
                .iter()
                .zip(under[column..].iter().step_by(columns))
            {
                let dependent = match sampling.dependence {
                    Dependence::Auto => {
                        screen.shows_dependence() && !Trend::of(draws, column)?.is_sorted()
                    }
                    dependence => dependence == Dependence::Mcmc,
                };
                let ess = if dependent {
                    bits.mixing(sampling.chains)?.ess
                } else {
                    n
                };
                bounds.push((ess > 0.0).then(|| one_sd_places(p, ess, list.len())));
            }
            place(&mut list, bounds.iter().flatten().flatten().copied())?;
            let half = |[low, high]: [usize; 2]| {
                if list[low] == list[high] {
                    0.0
                } else {
                    half_distance(list[low], list[high])
                }
            };
            errors.extend(
                bounds
                    .into_iter()
                    .map(|bounds| bounds.map_or(f64::NAN, half)),
            );
        }
        Ok(errors)
    })?;
    transposed(&memory::concat(parts)?, probabilities.len())
}

/// The places among `n` sorted draws that bound a 68% interval for the quantile at `p`.
pub(crate) fn one_sd_places(p: f64, ess: f64, n: usize) -> [usize; 2] {
    let [low, high] =
        ONE_SD.map(|z| n as f64 * beta::quantile(z, ess * p + 1.0, ess * (1.0 - p) + 1.0));
    [low.floor(), high.ceil()].map(|rank| (rank as usize).clamp(1, n) - 1)
}

pub(crate) fn half_distance<T: Element>(low: T, high: T) -> f64 {
    match high.minus(low) {
        f64::INFINITY => high.to_f64() / 2.0 - low.to_f64() / 2.0,
        distance => distance / 2.0,
    }
}
