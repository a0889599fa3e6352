//! The share of draws inside a target, with its Monte Carlo error.

use super::shares::Shares;
use crate::kernels::with_best_instructions;
use crate::runtime::memory;
use crate::stats::indicator::{Indicator, SHORT, screen_short};
use crate::stats::nan::{empty_columns, require_some};
use crate::stats::pilot;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::plan::{Plan, pilot_length};
use crate::stats::precision::screen::Screen;
use crate::{Counts, Element, Estimate, Result, Sampling, Source, Target};

/// Counts and an estimate, for one target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probability {
    /// Where the draws fall, whatever their weights.
    pub counts: Counts,
    /// The probability of being within.
    pub estimate: Estimate,
}

impl Probability {
    pub(super) fn all(
        screens: impl Iterator<Item = Screen>,
        found: &[Assessment],
    ) -> Result<Vec<Self>> {
        memory::collect(screens.zip(found).map(|(screen, found)| Self {
            counts: screen.counts,
            estimate: found.estimate(),
        }))
    }

    /// What [`target_probability`] gives by default for the first cell, but sooner, if the draws
    /// are few and have neither NaN nor dependence.
    #[cfg_attr(not(any(test, feature = "python")), expect(dead_code))]
    pub(crate) fn of_few<T: Element>(values: &[T], target: &Target<'_>) -> Option<Self> {
        let few = (1..=SHORT).contains(&values.len()) && target.cells() > 0;
        let plan = few.then(|| Plan::of(values.len()))?;
        let counts = screen_short(values, &target.interval(0).bounds(), &plan)?.counts;
        let (found, first) = (
            Assessment::binomial(counts.within, counts.n()),
            pilot_length(values.len()),
        );
        let is_suspect = found.is_rare()
            && first > 0
            && with_best_instructions!(pilot::shows_in(&values[..first], &plan));
        (!is_suspect).then_some(Self {
            counts,
            estimate: found.plain,
        })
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
    let design = sampling.check(draws)?;
    let mut indicator = Indicator::new(target, draws.columns(), times)?;
    let mut shares = Shares::read(draws, &indicator, &design)?;
    let found = shares
        .screens
        .iter()
        .any(|screen| screen.counts.omitted > 0);
    sampling.nan_policy.permit(draws, found)?;
    if times > 1 && shares.screens.iter().any(|screen| screen.counts.n() == 0) {
        indicator.ignored = empty_columns(draws)?;
        for curve in indicator.ignored.chunks_mut(times) {
            // A curve with no time at all is still missing.
            curve[0] &= curve.contains(&false);
        }
        shares = Shares::read(draws, &indicator, &design)?;
    }
    require_some(shares.screens.iter().any(|screen| screen.counts.n() > 0))?;
    let found = shares.assess(draws, &indicator, &design)?;
    Probability::all(shares.screens.into_iter(), &found)
}
