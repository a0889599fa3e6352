//! The error of a weighted share, if its draws were independent.

use super::marks::Marks;
use super::terms::Powers;
use super::{Doubt, Estimate};
use crate::Result;
use crate::error::ensure;
use crate::kernels::sums::{Sums, weight_sums};

/// The variance of heavy-tailed terms is low just when their mean is, so they get fewer degrees of
/// freedom than Satterthwaite's. This factor brings weights of Pareto shape 0.8 to 92% coverage.
const HEAVY_TAILS: f64 = 1.5;
/// Weights have collapsed if Kish's effective number of draws is under this.
const COLLAPSED: f64 = 5.0;

pub(super) const NO_WEIGHT: &str = "every draw that is not NaN has weight 0";

/// Self-normalised importance sampling, with the delta-method error.
pub(super) fn weighted_share(marks: &Marks<'_>, weights: &[f64]) -> Result<Estimate> {
    let [inside, outside] = weight_sums(&marks.set, marks.valid.as_deref(), weights);
    let total = inside.sum + outside.sum;
    ensure!(total > 0.0, "{NO_WEIGHT}");
    let (p, q, n) = (inside.sum / total, outside.sum / total, marks.count as f64);
    let squares = inside.squares * q * q + outside.squares * p * p;
    let kish = total * total / (inside.squares + outside.squares);
    // Equal weights must give what no weights give, so only concentration beyond theirs counts.
    let (mut ess, excess) = if squares > 0.0 {
        let part = |of: Sums, factor: f64| {
            (of.squares * factor * factor / squares).powi(2)
                * (of.fourths / of.squares / of.squares).min(1.0)
        };
        let unweighted = Powers::of_share(marks.share(), marks.count).concentration;
        (
            p * q * total * total / squares,
            part(inside, q) + part(outside, p) - unweighted,
        )
    } else {
        (kish, 0.0)
    };
    let collapsed = is_collapsed(kish, n);
    if collapsed {
        ess = ess.min(kish);
    }
    Ok(Estimate {
        value: p,
        se: squares.sqrt() / total,
        ess,
        trials: ess,
        df: if excess > 1e-9 {
            (HEAVY_TAILS * excess).recip().max(1.0)
        } else {
            f64::INFINITY
        },
        doubt: (collapsed || (excess > 0.1 && n >= 20.0)).then_some(Doubt::HeavyWeights),
        ..Estimate::binomial(marks.marked, marks.count)
    })
}

/// Whether a few of `n` draws hold all the weight. They could as well have fallen on the other
/// side of a limit, which their terms do not show if they agree.
pub(crate) fn is_collapsed(kish: f64, n: f64) -> bool {
    kish < COLLAPSED.min(n / 2.0)
}
