//! Probabilities that are a mean over draws of something smoother than a count.

use crate::error::ensure;
use crate::kernels::compare::has_missing;
use crate::kernels::normal::{Intervals, probabilities};
use crate::kernels::with_best_instructions;
use crate::layout::{Matrix, transposed};
use crate::runtime::{memory, threads};
use crate::stats::flaws::Flaw;
use crate::stats::nan::require_some;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::design::Design;
use crate::stats::precision::marks::Marks;
use crate::stats::probability::normal::WORK;
use crate::stats::student::Confidence;
use crate::{
    Closed, Dependence, Doubt, Draws, Element, Estimate, Numbers, Result, Sampling, Target, Weights,
};

/// Far from a limit every mean rests on a few draws. One this small beside 1 / n is 0 to any user,
/// so it gets a wide interval but no warning.
const NEGLIGIBLE_EVENTS: f64 = 0.01;

/// A probability that is a mean over draws.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Average {
    /// The mean, with its error.
    pub estimate: Estimate,
    /// How many draws were used.
    pub n: usize,
    /// How many were NaN.
    pub omitted: usize,
}

impl Average {
    /// A mean of probabilities over the draws of this design.
    pub(crate) fn of(found: &Assessment, design: &Design<'_>) -> Self {
        let mut estimate = found.estimate();
        let (p, n, draws) = (
            estimate.value.clamp(0.0, 1.0),
            found.count as f64,
            estimate.trials,
        );
        // No spread at all proves no more than a count of 0 does.
        if found.events > 0.0 || found.count < 2 {
            estimate.trials = (p * (1.0 - p) / (estimate.se * estimate.se)).max(0.0);
        }
        // Terms that rest on one or two draws say nothing of those that were not drawn, which may
        // be as large as 1. So the interval is at least that of a count.
        if estimate.doubt == Some(Doubt::SkewedTerms) && found.events < 3.0 {
            estimate.trials = estimate
                .trials
                .min(draws / Confidence::USUAL.discount(estimate.df));
        }
        if estimate.doubt == Some(Doubt::SkewedTerms) && n * p.min(1.0 - p) < NEGLIGIBLE_EVENTS {
            estimate.doubt = None;
        }
        if design.tail.has_collapsed(found.plain.ess) {
            estimate.trials = estimate.trials.min(draws);
        }
        estimate.value = p;
        Self {
            estimate,
            n: found.count,
            omitted: design.chains.last().map_or(0, |chain| chain.end) - found.count,
        }
    }
}

/// The variability that is left given a prediction `f`. Each SD has the shape of the predictions.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a call has only one")]
pub enum Residual<'a> {
    /// Normal, with SD `hypot(additive, proportional * f)`.
    Combined {
        /// In the units of `f`.
        additive: Draws<'a, f64>,
        /// As a share of `f`.
        proportional: Draws<'a, f64>,
    },
    /// Log-normal with median `f` and this SD of the logarithm.
    Log(Draws<'a, f64>),
}

/// Averages, for each of `passes` passes over each column, the series that `series` makes from
/// that column and the same column of `beside`.
fn expect<T: Element>(
    draws: &Draws<'_, T>,
    beside: &[&Draws<'_, f64>],
    (passes, cost): (usize, usize),
    sampling: &Sampling<'_>,
    series: impl Fn(usize, &[T], &[&[f64]]) -> Result<Vec<f64>> + Sync,
) -> Result<Vec<Average>> {
    let design = sampling.check(draws)?;
    memory::require_room::<Assessment>(passes.saturating_mul(3 * draws.columns()))?;
    let work = (draws.size().saturating_mul(passes)).saturating_mul(cost);
    let size = (draws.columns() / threads::tasks_for(work)).clamp(1, Matrix::<T>::LINE);
    let strips = threads::pieces(0..draws.columns(), size);
    let parts = threads::map(strips, work, |(scratch, more), strip| {
        let lists = draws.by_column().read(strip.clone(), scratch)?;
        let beside = beside
            .iter()
            .map(|other| other.by_column().read(strip.clone(), more));
        let beside = beside.collect::<Result<Vec<_>>>()?;
        let mut results = memory::with_capacity(strip.len() * passes)?;
        for (index, (column, values)) in strip.zip(&lists).enumerate() {
            sampling.nan_policy.permit(draws, has_missing(values))?;
            let beside: Vec<&[f64]> = beside.iter().map(|lists| &lists[index][..]).collect();
            for pass in 0..passes {
                let series = series(pass * draws.columns() + column, values, &beside)?;
                results.push(assess(series, values, &design)?);
            }
        }
        Ok(results)
    })?;
    let mut results = memory::concat(parts)?;
    require_some(results.iter().any(|result| result.count > 0))?;
    Assessment::stand_in_for_constants(&mut results, design.chains.len());
    let averages = results.iter().map(|found| Average::of(found, &design));
    transposed(&memory::collect(averages)?, passes)
}

/// The mean of a series that was made from these draws.
fn assess<T: Element>(series: Vec<f64>, draws: &[T], design: &Design<'_>) -> Result<Assessment> {
    let present = || draws.iter().filter(|value| !value.is_missing());
    if design.is_unknown() && (present().is_sorted() || present().rev().is_sorted()) {
        return Assessment::of_mean(series, &design.assuming(Dependence::Independent));
    }
    let mut found = Assessment::of_mean(series, design)?;
    if found.dependent && found.events == 0.0 && found.count > 0 {
        // A constant shows nothing of how the chains mix, but the draws behind it may.
        let values = memory::collect(draws.iter().map(|value| value.to_f64()))?;
        let middle = present().map(|value| value.to_f64()).sum::<f64>() / found.count as f64;
        found.borrow(
            Assessment::of_share(Marks::over(&values, middle)?, &design.unweighted())?.inflation,
        );
    }
    Ok(found)
}

/// The mean over draws of the exact probability of `target` given each draw of the prediction.
/// Cells belong to columns as in [`crate::target_probability`].
pub fn integrated_probability<T: Element>(
    predictions: &Draws<'_, T>,
    residual: &Residual<'_>,
    target: &Target<'_>,
    sampling: &Sampling<'_>,
) -> Result<Vec<Average>> {
    let (log, sds) = match residual {
        Residual::Combined {
            additive,
            proportional,
        } => (false, vec![additive, proportional]),
        Residual::Log(sd) => (true, vec![sd]),
    };
    let shape = (predictions.rows(), predictions.columns());
    ensure!(
        sds.iter().all(|sd| (sd.rows(), sd.columns()) == shape)
            && target.cells().is_multiple_of(shape.1),
        "the SDs and limits do not fit the predictions"
    );
    let passes = target.cells() / shape.1.max(1);
    expect(
        predictions,
        &sds,
        (passes, WORK),
        sampling,
        |cell, values, sds| {
            let interval = target.interval(cell);
            let (first, last) = interval.bounds::<T>().within();
            let results = memory::filled(0.0, values.len())?;
            threads::fill(
                results,
                WORK,
                |scratch: &mut [Vec<f64>; 4], start, results| {
                    let (rows, [location, sd, lower, upper]) =
                        (start..start + results.len(), scratch);
                    let values = &values[rows.clone()];
                    location.clear();
                    location.extend(values.iter().map(|value| value.to_f64()));
                    sd.clear();
                    sd.extend(&sds[0][rows.clone()]);
                    if let Some(shares) = sds.get(1) {
                        with_best_instructions!(combine(sd, &shares[rows], location));
                    }
                    lower.resize(results.len(), interval.lower.to_f64());
                    upper.resize(results.len(), interval.upper.to_f64());
                    probabilities(
                        log,
                        Intervals {
                            location,
                            sd,
                            lower,
                            upper,
                        },
                        results,
                    );
                    for ((result, &value), (&f, &sd)) in results
                        .iter_mut()
                        .zip(values)
                        .zip(location.iter().zip(&*sd))
                    {
                        if f.is_finite() & (sd > 0.0) & (!log | (f > 0.0)) {
                            continue;
                        }
                        if f.is_infinite() {
                            return Err(
                                Flaw::Infinite.error(predictions, "a prediction must be finite")
                            );
                        }
                        if log && f < 0.0 {
                            let advice = "log_sd needs predictions of at least 0";
                            return Err(Flaw::Negative.error(predictions, advice));
                        }
                        *result = if f.is_nan() {
                            f
                        } else {
                            (first <= value && value <= last).into()
                        };
                    }
                    Ok(())
                },
            )
        },
    )
}

/// Sets each additive SD to `hypot(additive, share * f)`, without overflow.
#[inline(always)]
fn combine(sds: &mut [f64], shares: &[f64], predictions: &[f64]) {
    for (sd, (share, f)) in sds.iter_mut().zip(shares.iter().zip(predictions)) {
        let part = (share * f).abs();
        let (large, small) = if part > *sd { (part, *sd) } else { (*sd, part) };
        let ratio = small / (large + f64::MIN_POSITIVE * f64::EPSILON);
        *sd = large * (1.0 + ratio * ratio).sqrt();
    }
}

/// The probability that a draw reaches a threshold picked with the given `frequencies`: at or
/// `above` it, or else at or under it.
pub fn cumulative_response<T: Element>(
    draws: &Draws<'_, T>,
    thresholds: Numbers<'_>,
    frequencies: &[f64],
    above: bool,
    sampling: &Sampling<'_>,
) -> Result<Vec<Average>> {
    let (lower, upper) = (above.then_some(thresholds), (!above).then_some(thresholds));
    let bounds = Target::new(lower, upper, Closed::BOTH, frequencies.len())?.bounds::<T>()?;
    Weights::new(frequencies)?;
    let total: f64 = frequencies.iter().sum();
    expect(
        draws,
        &[],
        (1, 8 + bounds.len()),
        sampling,
        |_, values, _| {
            let shares = memory::filled(0.0, values.len())?;
            threads::fill(shares, 8 + bounds.len(), |(): &mut (), start, shares| {
                let values = &values[start..start + shares.len()];
                with_best_instructions!({
                    for (bounds, &frequency) in bounds.iter().zip(frequencies) {
                        let (first, last) = bounds.within();
                        for (share, &value) in shares.iter_mut().zip(values) {
                            *share += if (first <= value) & (value <= last) {
                                frequency
                            } else {
                                0.0
                            };
                        }
                    }
                    for (share, value) in shares.iter_mut().zip(values) {
                        *share = if value.is_missing() {
                            f64::NAN
                        } else {
                            *share / total
                        };
                    }
                });
                Ok(())
            })
        },
    )
}
