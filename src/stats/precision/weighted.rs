//! The error that weights give independent draws.

use super::marks::Marks;
use super::terms::Powers;
use super::{Doubt, Estimate};
use crate::Result;
use crate::error::ensure;
use crate::kernels::sums::{Sums, dot, sum, weight_sums};
use crate::runtime::memory;
use crate::select::place;

/// Weights whose tail has a Pareto shape over this have no variance.
const NO_VARIANCE: f64 = 0.5;
/// Past this, Vehtari et al. (2024) find that no practical number of draws is enough.
const HOPELESS: f64 = 0.7;
/// Weights have collapsed if Kish's effective number of draws is under this.
const COLLAPSED: f64 = 5.0;

/// How heavy the tail of some weights is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tail {
    /// Hill's estimate of its Pareto shape, or 0 if it is plainly light.
    shape: f64,
    /// Whether the weights are uneven enough to be blamed for anything.
    is_uneven: bool,
    /// Kish's effective number of draws under which they have collapsed.
    least_worth: f64,
}

impl Tail {
    pub fn of(weights: &[f64]) -> Result<Self> {
        let (n, total) = (weights.len() as f64, sum(weights));
        let worth = total * total / dot(weights, weights) / n;
        // A shape of 0.5 leaves weights worth well under this share of the draws.
        if worth > 0.8 {
            return Ok(Self::default());
        }
        let mut positive = memory::collect(weights.iter().copied().filter(|&weight| weight > 0.0))?;
        let count = positive.len();
        let tail = Self {
            shape: 0.0,
            is_uneven: worth < 2.0 / 3.0,
            // Weights of 0 may only pick some of a few draws, but nearly all of many have underflowed.
            least_worth: COLLAPSED.min((count as f64).max(n / 10.0) / 3.0),
        };
        let length = (count / 5).min(3 * count.isqrt());
        if length < 20 {
            return Ok(tail);
        }
        let edge = count - length - 1;
        place(&mut positive, [edge].into_iter())?;
        // Sorting keeps the sum's rounding from depending on how the weights were selected.
        positive[edge..].sort_unstable_by(f64::total_cmp);
        let logs = positive[edge + 1..]
            .iter()
            .map(|weight| libm::log(weight / positive[edge]));
        Ok(Self {
            shape: logs.sum::<f64>() / length as f64,
            ..tail
        })
    }

    /// The degrees of freedom of terms with this concentration.
    ///
    /// A sample that has missed the largest weights looks well behaved just when it is furthest
    /// off, but its tail still has their shape. The slope brings shapes of 0.6 to 0.8 to about 95%
    /// coverage, and the cap limits the cost where large weights fall on both sides of the limit.
    pub fn df(self, concentration: f64) -> f64 {
        let inverse = concentration + (1.5 * (self.shape - NO_VARIANCE)).clamp(0.0, 0.35);
        if inverse > 1e-9 {
            inverse.recip().max(1.0)
        } else {
            f64::INFINITY
        }
    }

    /// Whether the few draws that weights worth `kish` rest on hold all the weight. They could as
    /// well have fallen on the other side of a limit, which their terms do not show if they agree.
    pub fn has_collapsed(self, kish: f64) -> bool {
        kish < self.least_worth
    }

    /// Whether a few weights dominate terms of this concentration, where `usual` is that of the
    /// same draws without weights.
    pub fn dominates(self, concentration: f64, usual: f64) -> bool {
        self.is_uneven && (self.shape > HOPELESS || concentration - usual > (5.0 * usual).max(0.1))
    }
}

pub(super) const NO_WEIGHT: &str = "every draw that is not NaN has weight 0";

/// Self-normalised importance sampling, with the delta-method error.
pub(super) fn weighted_share(marks: &Marks<'_>, weights: &[f64], tail: Tail) -> Result<Estimate> {
    let [inside, outside] = weight_sums(&marks.set, marks.valid.as_deref(), weights);
    let total = inside.sum + outside.sum;
    ensure!(total > 0.0, "{NO_WEIGHT}");
    let (p, q) = (inside.sum / total, outside.sum / total);
    let squares = inside.squares * q * q + outside.squares * p * p;
    let kish = total * total / (inside.squares + outside.squares);
    let (mut ess, concentration, usual) = if squares > 0.0 {
        let part = |of: Sums, factor: f64| {
            let own = (of.fourths / of.squares / of.squares).min(1.0);
            (of.squares * factor * factor / squares).powi(2) * own
        };
        let usual = Powers::of_share(marks.share(), marks.count).concentration;
        (
            p * q * total * total / squares,
            part(inside, q) + part(outside, p),
            usual,
        )
    } else {
        (kish, 0.0, 0.0)
    };
    let collapsed = tail.has_collapsed(kish);
    if collapsed {
        ess = ess.min(kish);
    }
    Ok(Estimate {
        value: p,
        se: squares.sqrt() / total,
        ess,
        trials: ess,
        // Equal weights must give what no weights give, so only what they add to that counts.
        df: tail.df((concentration - usual).max(0.0)),
        doubt: (collapsed || tail.dominates(concentration, usual)).then_some(Doubt::HeavyWeights),
        ..Estimate::binomial(marks.marked, marks.count)
    })
}
