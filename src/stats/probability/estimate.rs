//! The share of draws inside a target, with its Monte Carlo error.

use super::indicator::{Indicator, SHORT, screen_short};
use super::target::Bounds;
use crate::kernels::sums::masked_sums;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::columns::quantile::selected;
use crate::stats::precision::bits::Bits;
use crate::stats::precision::geyer::Mixing;
use crate::stats::precision::screen::Screen;
use crate::stats::precision::trend::Trend;
use crate::{Counts, Dependence, Draws, Element, Error, Estimate, Result, Sampling, Target};

/// Counts and an estimate, for one target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability {
    /// Where the draws fall, whatever their weights.
    pub counts: Counts,
    /// The probability of being within.
    pub estimate: Estimate,
}

impl Probability {
    pub(super) fn independent(screen: &Screen) -> Self {
        Self {
            counts: screen.counts,
            estimate: Estimate::binomial(screen.counts.within, screen.counts.n()),
        }
    }

    /// What [`target_probability`] gives by default for the first cell, but sooner, if the draws
    /// are few and have neither NaN nor dependence.
    pub fn of_few<T: Element>(values: &[T], target: &Target<'_>) -> Option<Self> {
        let few = (1..=SHORT).contains(&values.len()) && target.cells() > 0;
        let screen = few.then(|| screen_short(values, &target.interval(0).bounds()))?;
        (screen.counts.omitted == 0 && !screen.shows_dependence())
            .then(|| Self::independent(&screen))
    }
}

/// The probability that a draw is inside each cell of `target`, which belongs to column
/// `cell % draws.columns()`. So a column can have several targets, for one read.
pub fn target_probability<T: Element>(
    draws: &Draws<'_, T>,
    target: &Target<'_>,
    sampling: &Sampling<'_>,
) -> Result<Vec<Probability>> {
    curve_probability(draws, target, 1, sampling)
}

/// As [`target_probability`], for being inside the target in each of `times` neighbouring columns
/// at once.
pub fn curve_probability<T: Element>(
    draws: &Draws<'_, T>,
    target: &Target<'_>,
    times: usize,
    sampling: &Sampling<'_>,
) -> Result<Vec<Probability>> {
    let weights = sampling.check(draws)?;
    let indicator = Indicator::new(target, draws.columns(), times)?;
    let keep_bits = weights.is_some() || sampling.dependence == Dependence::Mcmc;
    let (screens, bits) = if keep_bits {
        let both = indicator.screens_and_bits(draws)?;
        let screens = memory::collect(both.iter().map(|both| both.0))?;
        (
            screens,
            memory::collect(both.into_iter().map(|both| both.1))?,
        )
    } else {
        (indicator.screens(draws)?, Vec::new())
    };
    let found = screens.iter().any(|screen| screen.counts.omitted > 0);
    sampling.nan_policy.permit(draws, found)?;
    if let Some(result) = screens.iter().position(|screen| screen.counts.n() == 0) {
        return Err(draws.all_missing_error(indicator.columns_of(result).start));
    }
    let mut results = memory::collect(screens.iter().map(Probability::independent))?;

    let mut dependent = Vec::new();
    for (result, screen) in screens.iter().enumerate() {
        checkpoint(100)?;
        let is_dependent = match sampling.dependence {
            Dependence::Auto if screen.shows_dependence() => {
                !(screen.is_one_run() && Trend::all_sorted(draws, indicator.columns_of(result))?)
            }
            dependence => dependence == Dependence::Mcmc,
        };
        if is_dependent {
            memory::push(&mut dependent, result)?;
        }
    }
    if !dependent.is_empty() {
        let mixings = match keep_bits {
            true => mixings(
                dependent.iter().map(|&result| &bits[result]),
                sampling.chains,
            )?,
            false => read_again(draws, &indicator, &dependent, sampling.chains)?,
        };
        for (&result, mut mixing) in dependent.iter().zip(mixings) {
            let (Probability { counts, estimate }, screen) =
                (&mut results[result], &screens[result]);
            // Chains that were flattened draw by draw hide their memory from the first lags.
            let blocks = screen.dispersion();
            if sampling.dependence == Dependence::Auto
                && blocks.exceeds(counts.n() as f64 / mixing.ess)
            {
                mixing.ess = counts.n() as f64 / blocks.ratio;
            }
            *estimate = estimate.with_mixing(counts.n(), mixing);
        }
        stand_in_for_constants(draws, &indicator, &mut results, sampling.chains)?;
    }
    if let Some(weights) = weights {
        let pairs = results.iter_mut().zip(&bits);
        threads::map(
            pairs,
            4 * bits.len() * draws.rows(),
            |(): &mut (), (result, bits)| weigh(result, bits, weights),
        )?;
    }
    Ok(results)
}

fn mixings<'a>(
    bits: impl ExactSizeIterator<Item = &'a Bits> + Clone,
    chains: usize,
) -> Result<Vec<Mixing>> {
    let work = bits.clone().map(|bits| 4 * bits.len).sum();
    threads::map(bits, work, |(): &mut (), bits| bits.mixing(chains))
}

/// The mixing of some results, from a second read of their columns alone.
fn read_again<T: Element>(
    draws: &Draws<'_, T>,
    indicator: &Indicator<T>,
    results: &[usize],
    chains: usize,
) -> Result<Vec<Mixing>> {
    let all = indicator.groups();
    let mut groups = memory::collect(results.iter().map(|result| result % all))?;
    groups.sort_unstable();
    groups.dedup();
    if 4 * groups.len() > all {
        let bits = indicator.bits(draws)?;
        return mixings(results.iter().map(|&result| &bits[result]), chains);
    }
    let (indicator, draws) = indicator.subset(draws, &groups)?;
    let bits = indicator.bits(&draws)?;
    let place =
        |result: usize| result / all * groups.len() + groups.partition_point(|&g| g < result % all);
    mixings(results.iter().map(|&result| &bits[place(result)]), chains)
}

/// A constant indicator shows nothing of how the chains mix. Its interval takes the ESS of being
/// under the median instead, or over it where ties make that constant too.
fn stand_in_for_constants<T: Element>(
    draws: &Draws<'_, T>,
    indicator: &Indicator<T>,
    results: &mut [Probability],
    chains: usize,
) -> Result<()> {
    let constant =
        memory::collect((0..results.len()).filter(|&r| results[r].estimate.ess.is_nan()))?;
    let mut columns = memory::collect(constant.iter().flat_map(|&r| indicator.columns_of(r)))?;
    columns.sort_unstable();
    columns.dedup();
    if columns.is_empty() {
        return Ok(());
    }
    let draws = draws.with_columns(memory::copy(&columns)?);
    let medians = selected(&draws, &[0.5], crate::Method::Lower)?;
    let under = medians
        .iter()
        .map(|&median| Bounds::between(T::LOWEST, median));
    let over = medians
        .iter()
        .map(|&median| Bounds::between(median, T::HIGHEST));
    let halves = Indicator::from_bounds(memory::collect(under.chain(over))?, columns.len(), 1)?;
    let found = mixings(halves.bits(&draws)?.iter(), chains)?;
    for result in constant {
        let sizes = indicator.columns_of(result).map(|column| {
            let at = columns.partition_point(|&other| other < column);
            if found[at].ess.is_nan() {
                found[columns.len() + at].ess
            } else {
                found[at].ess
            }
        });
        results[result].estimate.trials = sizes.fold(f64::NAN, f64::min).max(0.0);
    }
    Ok(())
}

/// Self-normalised importance sampling, with the delta-method error. Dependence scales its
/// variance as it does that of the unweighted indicator.
fn weigh(result: &mut Probability, bits: &Bits, weights: &[f64]) -> Result<()> {
    let [inside, outside] = masked_sums(&bits.within, &bits.valid, weights);
    let total = inside.0 + outside.0;
    if total == 0.0 {
        return Err(Error::Invalid(
            "every draw that is not NaN has weight 0".into(),
        ));
    }
    let (p, q) = (inside.0 / total, outside.0 / total);
    let variance = (inside.1 * q * q + outside.1 * p * p) / (total * total);
    let size = if variance > 0.0 {
        p * q / variance
    } else {
        total * total / (inside.1 + outside.1)
    };
    let (estimate, n) = (&mut result.estimate, result.counts.n() as f64);
    estimate.value = p;
    estimate.se = (variance * n / estimate.ess).sqrt();
    estimate.ess *= size / n;
    estimate.trials *= size / n;
    Ok(())
}
