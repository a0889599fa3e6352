//! The difference between two probabilities that were estimated from the same draws.
//!
//! Only the draws on which the two disagree count, and those may be few. So tests and intervals
//! use the variance that a hypothesis implies, as Wilson's interval does for one probability: that
//! is McNemar's test, and Tango's (1998) interval. Dependence and weights enter as the effective
//! number of draws, and as Student's t.

use super::outcomes::Outcome;
use crate::stats::precision::assessment::Assessment;
use crate::stats::precision::design::Design;
use crate::{Average, Doubt, Estimate, Result};

/// The probability of `first` less that of `second`, on the draws that both have.
pub(super) fn difference(
    first: &Outcome,
    second: &Outcome,
    design: &Design<'_>,
) -> Result<Average> {
    let assess = |design: &Design<'_>| {
        let mut found = Assessment::of_difference(&first.within, &second.within, design)?;
        if found.plain.doubt == Some(Doubt::SkewedTerms) {
            found.plain.doubt = None;
        }
        if design.weights.is_none() && !found.geyer && found.count > 0 {
            // The variance has divisor n and is known, as that of a single count is.
            let share = 1.0 - (found.count as f64).recip();
            found.plain.se = if share > 0.0 {
                found.plain.se * share.sqrt()
            } else {
                0.0
            };
            found.plain.df = f64::INFINITY;
        }
        Ok(found)
    };
    let found = first.evidence.and(second.evidence).assess(design, assess)?;
    let mut estimate = found.estimate();
    // The trials must be such that some share of disagreements gives this error.
    let (size, variance) = (estimate.value.abs(), estimate.se * estimate.se);
    if design.weights.is_some() && variance > 0.0 {
        if found.plain.doubt.is_none() {
            estimate.trials = estimate.trials.max(size * (1.0 - size) / variance);
        }
        estimate.trials = estimate.trials.min((1.0 - size * size) / variance);
    }
    // The interval allows for disagreements being few.
    estimate.doubt = estimate.doubt.filter(|&doubt| doubt != Doubt::FewEvents);
    Ok(Average {
        estimate,
        n: found.count,
        omitted: first.within.len - found.count,
    })
}

/// A probability less itself.
pub(super) fn none(outcome: &Outcome) -> Average {
    let n = outcome.within.count;
    Average {
        estimate: Estimate {
            trials: f64::INFINITY,
            ..Estimate::binomial(0, n)
        },
        n,
        omitted: outcome.within.len - n,
    }
}

/// A difference as a table of paired trials.
#[derive(Clone, Copy)]
pub(crate) struct Pairs {
    difference: f64,
    /// The share of the trials in which the two disagree.
    disagreement: f64,
    trials: f64,
}

impl Pairs {
    pub fn new(difference: f64, se: f64, trials: f64) -> Self {
        // An error that is NaN, where no draws disagree, drops out.
        let disagreement = (trials * se * se + difference * difference).max(difference.abs());
        Self {
            difference,
            disagreement: disagreement.min(1.0),
            trials,
        }
    }

    /// Whether the difference is over `critical` standard errors from `truth`.
    pub fn rejects(&self, truth: f64, critical: f64) -> bool {
        let losses = (self.disagreement - self.difference) / 2.0;
        // The likeliest share of losses, given the truth, is a root of a quadratic.
        let linear = (2.0 - self.difference) * truth - self.disagreement;
        let root = (linear * linear + 8.0 * losses * truth * (1.0 - truth))
            .max(0.0)
            .sqrt();
        let variance = (root - linear) / 2.0 + truth * (1.0 - truth);
        (self.difference - truth).powi(2) * self.trials > critical * critical * variance
    }

    /// The differences that are not rejected.
    #[cfg(feature = "python")]
    pub fn interval(&self, critical: f64) -> [f64; 2] {
        if self.difference.is_nan() || self.trials.is_infinite() {
            return [self.difference; 2];
        }
        [-1.0, 1.0].map(|mut outside: f64| {
            let mut inside = self.difference;
            for _ in 0..60 {
                let middle = inside.midpoint(outside);
                *if self.rejects(middle, critical) {
                    &mut outside
                } else {
                    &mut inside
                } = middle;
            }
            outside
        })
    }
}
