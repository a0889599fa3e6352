//! The share of draws inside a target, with its Monte Carlo error.

use crate::kernels::sums::masked_sums;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::columns::quantile::selected;
use crate::stats::indicator::target::Bounds;
use crate::stats::indicator::{Indicator, SHORT, screen_short};
use crate::stats::nan::{empty_columns, require_some};
use crate::stats::precision::bits::Bits;
use crate::stats::precision::geyer::Mixing;
use crate::stats::precision::screen::Screen;
use crate::stats::sorted::trends;
use crate::{
    Chains, Counts, Dependence, Element, Error, Estimate, Result, Sampling, Source, Target,
};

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
    #[cfg_attr(not(any(test, feature = "python")), expect(dead_code))]
    pub(crate) fn of_few<T: Element>(values: &[T], target: &Target<'_>) -> Option<Self> {
        let few = (1..=SHORT).contains(&values.len()) && target.cells() > 0;
        let screen = few.then(|| screen_short(values, &target.interval(0).bounds()))?;
        (screen.counts.omitted == 0 && !screen.shows_dependence())
            .then(|| Self::independent(&screen))
    }
}

/// The probability that a draw is inside each cell of `target`, which belongs to column
/// `cell % draws.columns()`. So a column can have several targets, for one read.
pub fn target_probability<T: Element>(
    draws: &impl Source<T>,
    target: &Target<'_>,
    sampling: &Sampling<'_>,
) -> Result<Vec<Probability>> {
    curve_probability(draws, target, 1, sampling)
}

/// As [`target_probability`], for being inside the target in each of `times` neighbouring columns
/// at once. Where NaN is omitted, a time that is NaN in every draw costs no curve.
pub fn curve_probability<T: Element>(
    draws: &impl Source<T>,
    target: &Target<'_>,
    times: usize,
    sampling: &Sampling<'_>,
) -> Result<Vec<Probability>> {
    let weights = sampling.check(draws)?;
    let mut indicator = Indicator::new(target, draws.columns(), times)?;
    let keep_bits = weights.is_some() || sampling.dependence == Dependence::Mcmc;
    let read = |indicator: &Indicator<T>| -> Result<(Vec<Screen>, Vec<Bits>)> {
        if !keep_bits {
            return Ok((draws.screens(indicator)?, Vec::new()));
        }
        let both = draws.screens_and_bits(indicator)?;
        let screens = memory::collect(both.iter().map(|both| both.0))?;
        Ok((
            screens,
            memory::collect(both.into_iter().map(|both| both.1))?,
        ))
    };
    let (mut screens, mut bits) = read(&indicator)?;
    let found = screens.iter().any(|screen| screen.counts.omitted > 0);
    sampling.nan_policy.permit(draws, found)?;
    if times > 1 && screens.iter().any(|screen| screen.counts.n() == 0) {
        indicator.ignored = empty_columns(draws)?;
        for curve in indicator.ignored.chunks_mut(times) {
            // A curve with no time at all is still missing.
            curve[0] &= curve.contains(&false);
        }
        (screens, bits) = read(&indicator)?;
    }
    require_some(screens.iter().any(|screen| screen.counts.n() > 0))?;
    let mut results = memory::collect(screens.iter().map(Probability::independent))?;

    let dependent = dependent_results(draws, &indicator, &screens, sampling.dependence)?;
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

/// The results whose error must allow for dependence.
fn dependent_results<T: Element>(
    draws: &impl Source<T>,
    indicator: &Indicator<T>,
    screens: &[Screen],
    dependence: Dependence,
) -> Result<Vec<usize>> {
    let mut results = Vec::new();
    for (result, screen) in screens.iter().enumerate() {
        checkpoint(100)?;
        let is_dependent = match dependence {
            Dependence::Auto => screen.shows_dependence(),
            dependence => dependence == Dependence::Mcmc,
        };
        if is_dependent && screen.counts.n() > 0 {
            memory::push(&mut results, result)?;
        }
    }
    if dependence == Dependence::Auto && !results.is_empty() {
        let may_be_sorted = |result: &usize| screens[*result].is_one_run();
        let suspects = results.iter().copied().filter(may_be_sorted);
        let trends = trends(draws, indicator.columns_of_all(suspects)?)?;
        let sorted = |result| {
            trends[indicator.columns_of(result)]
                .iter()
                .all(|it| it.is_sorted())
        };
        results.retain(|result| !(may_be_sorted(result) && sorted(*result)));
    }
    Ok(results)
}

fn mixings<'a>(
    bits: impl ExactSizeIterator<Item = &'a Bits> + Clone,
    chains: Chains<'_>,
) -> Result<Vec<Mixing>> {
    let work = bits.clone().map(|bits| 4 * bits.len).sum();
    threads::map(bits, work, |(): &mut (), bits| bits.mixing(chains))
}

/// The mixing of some results, from a second read of their columns alone.
fn read_again<T: Element>(
    draws: &impl Source<T>,
    indicator: &Indicator<T>,
    results: &[usize],
    chains: Chains<'_>,
) -> Result<Vec<Mixing>> {
    let all = indicator.groups();
    let mut groups = memory::collect(results.iter().map(|result| result % all))?;
    groups.sort_unstable();
    groups.dedup();
    if 4 * groups.len() > all {
        let bits = draws.bits(indicator)?;
        return mixings(results.iter().map(|&result| &bits[result]), chains);
    }
    let columns = indicator.columns_of_all(groups.iter().copied())?;
    let subset = indicator.subset(&columns, indicator.span)?;
    let bits = draws.with_columns(columns).bits(&subset)?;
    let place =
        |result: usize| result / all * groups.len() + groups.partition_point(|&g| g < result % all);
    mixings(results.iter().map(|&result| &bits[place(result)]), chains)
}

/// A constant indicator shows nothing of how the chains mix. Its interval takes the ESS of being
/// under the median instead, or over it where ties make that constant too.
fn stand_in_for_constants<T: Element>(
    draws: &impl Source<T>,
    indicator: &Indicator<T>,
    results: &mut [Probability],
    chains: Chains<'_>,
) -> Result<()> {
    let constant =
        memory::collect((0..results.len()).filter(|&r| results[r].estimate.ess.is_nan()))?;
    let columns = indicator.columns_of_all(constant.iter().copied())?;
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
    let found = mixings(draws.bits(&halves)?.iter(), chains)?;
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
    if total == 0.0 && result.counts.n() > 0 {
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
