//! Pareto smoothed importance sampling, after Vehtari, Simpson, Gelman, Yao and Gabry (2024).
//!
//! The largest weights are replaced by the quantiles of a generalised Pareto distribution fitted
//! to them. Its shape k says how many moments the weights have, and so whether to trust them.

use super::Reason;
use super::copies::{each_column, require_size};
use crate::error::ensure;
use crate::kernels::lags::extent;
use crate::kernels::pareto::{sum_exp, sum_ln_1p};
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::select::sort_ends;
use crate::{Convention, Draws, Element, Result};

/// A tail with fewer draws is not fitted.
const LEAST_TAIL: usize = 5;

/// How to smooth.
#[derive(Clone, Copy, Debug)]
pub struct Smoothing<'a> {
    /// The ESS of each column over its number of draws, or one value for all.
    pub relative_ess: &'a [f64],
    /// R's is that of the loo package. ArviZ's takes log likelihoods, whose negatives are the log
    /// weights, and rounds the length of the tail down rather than up.
    pub convention: Convention,
}

/// What smoothing found in one column.
#[derive(Clone, Copy, Debug)]
pub struct Smoothed {
    /// The shape of the tail. It is infinite if no shape fits, as when a quarter of the tail ties.
    pub k: f64,
    /// The number of equal weights that the smoothed ones are worth, allowing for `relative_ess`.
    pub ess: f64,
    /// Whether equal weights got different smoothed ones, in the order in which they came.
    pub broke_ties: bool,
    /// Why `k` is not finite. The weights are then only normalised, or NaN if even that fails.
    pub reason: Option<Reason>,
}

/// Smooths each column of log weights into `smoothed`, one column after another, and normalises
/// it so that the weights add up to 1.
pub fn smooth_log_weights<T: Element>(
    log_weights: &Draws<'_, T>,
    smoothing: &Smoothing<'_>,
    smoothed: &mut [f64],
) -> Result<Vec<Smoothed>> {
    require_size(log_weights)?;
    let Smoothing {
        relative_ess,
        convention,
    } = *smoothing;
    ensure!(
        smoothed.len() == log_weights.size(),
        "each draw needs one weight"
    );
    ensure!(
        [1, log_weights.columns()].contains(&relative_ess.len()),
        "r_eff must be one number, or one for each set of weights"
    );
    for &share in relative_ess {
        ensure!(
            share > 0.0 && share.is_finite(),
            "r_eff must be positive and finite, not {share}"
        );
    }
    each_column(
        log_weights,
        40,
        smoothed,
        |space: &mut Workspace, column, values, to| {
            space.smooth(
                values,
                relative_ess[column % relative_ess.len()],
                convention,
                to,
            )
        },
    )
}

fn tail_len(n: usize, relative_ess: f64, convention: Convention) -> usize {
    let (n, root) = (n as f64, 3.0 * (n as f64 / relative_ess).sqrt());
    match convention {
        Convention::Posterior => root.min(0.2 * n).ceil() as usize,
        Convention::Arviz if n * relative_ess > 225.0 => root as usize,
        Convention::Arviz => (n / 5.0) as usize,
    }
}

#[derive(Default)]
struct Workspace {
    copy: Scratch<f64>,
    network: Scratch<f64>,
    /// The tail's excesses over its floor, and then its smoothed log weights.
    tail: Scratch<f64>,
    /// At the last place of each group of equal weights, how many of them are done.
    done: Scratch<usize>,
}

impl Workspace {
    fn smooth(
        &mut self,
        values: &[f64],
        relative_ess: f64,
        convention: Convention,
        to: &mut [f64],
    ) -> Result<Smoothed> {
        let mut found = Smoothed {
            k: f64::NAN,
            ess: f64::NAN,
            broke_ties: false,
            reason: None,
        };
        let (sign, end) = if convention == Convention::Arviz {
            (-1.0, 0)
        } else {
            (1.0, 1)
        };
        let most = extent(values).map_or(f64::NAN, |ends| sign * ends[end]);
        if !most.is_finite() {
            to.fill(f64::NAN);
            found.reason = Some(if most.is_nan() {
                Reason::Missing
            } else {
                Reason::Infinite
            });
            return Ok(found);
        }
        with_best_instructions!({
            (to.iter_mut().zip(values)).for_each(|(to, value)| *to = sign * value - most);
        });
        let len = tail_len(values.len(), relative_ess, convention);
        let mut top = 0.0;
        if (LEAST_TAIL..values.len()).contains(&len) {
            top = self.smooth_tail(to, len, convention, &mut found)?;
        } else {
            found.reason = Some(Reason::TooShort);
        }
        let [total, squares] = sum_exp(to, top);
        let shift = top + libm::log(total);
        with_best_instructions!(to.iter_mut().for_each(|value| *value -= shift));
        found.ess = relative_ess * total * total / squares;
        Ok(found)
    }

    /// Smooths the `len` largest of log weights whose maximum is 0, and returns the new maximum.
    fn smooth_tail(
        &mut self,
        weights: &mut [f64],
        len: usize,
        convention: Convention,
        found: &mut Smoothed,
    ) -> Result<f64> {
        let copy = self.copy.try_take(weights.len())?;
        sort_ends(weights, [0, len + 1], copy, &mut self.network)?;
        let (cut, largest) = (copy[weights.len() - len - 1], &copy[weights.len() - len..]);
        let (floor, tail) = (libm::exp(cut), self.tail.try_take(len)?);
        (tail.iter_mut().zip(largest)).for_each(|(to, &value)| *to = libm::exp(value) - floor);
        // ArviZ's versions differ on a tail that starts flat, and its exp rounds another way and
        // underflows sooner on `f32`.
        let is_flat = quartile(tail) - tail[0] <= (1e-6 * floor).max(1e-30);
        let is_unsure = convention == Convention::Arviz && is_flat;
        let Some(fit) = Pareto::fit(tail)?.filter(|_| !is_unsure) else {
            (found.k, found.reason) = match weights.iter().all(|&weight| weight == 0.0) {
                true => (f64::NAN, Some(Reason::Constant)),
                false => (f64::INFINITY, Some(Reason::Tied)),
            };
            return Ok(0.0);
        };
        for (place, value) in tail.iter_mut().enumerate() {
            *value = libm::log(floor + fit.quantile((place as f64 + 0.5) / len as f64)).min(0.0);
        }
        found.k = fit.k;
        found.broke_ties = cut == largest[0] || largest.windows(2).any(|pair| pair[0] == pair[1]);
        let done = self.done.try_take(len)?;
        done.fill(0);
        // Of equal weights, the later gets the larger.
        for weight in weights
            .iter_mut()
            .rev()
            .filter(|weight| **weight >= largest[0])
        {
            let last = largest.partition_point(|&value| value <= *weight) - 1;
            if let Some(place) = last.checked_sub(done[last]) {
                (*weight, done[last]) = (tail[place], done[last] + 1);
            }
        }
        Ok(tail[len - 1])
    }
}

/// A generalised Pareto distribution that starts at 0.
struct Pareto {
    k: f64,
    scale: f64,
}

fn quartile(sorted: &[f64]) -> f64 {
    sorted[(sorted.len() + 2) / 4 - 1]
}

impl Pareto {
    /// Zhang and Stephens's (2009) estimate from sorted values: the posterior mean of -k / scale
    /// over a grid. Then k is drawn towards a half, as if by ten more values.
    fn fit(sorted: &[f64]) -> Result<Option<Self>> {
        let (n, points) = (sorted.len() as f64, 30 + sorted.len().isqrt());
        let shape = |ratio: f64| sum_ln_1p(sorted, -ratio) / n;
        let grid = memory::try_collect((0..points).map(|point| {
            checkpoint(sorted.len())?;
            let step = 1.0 - (points as f64 / (point as f64 + 0.5)).sqrt();
            let ratio = step / (3.0 * quartile(sorted)) + sorted[sorted.len() - 1].recip();
            let k = shape(ratio);
            Ok((ratio, n * (libm::log(-ratio / k) - k - 1.0)))
        }))?;
        let best = grid.iter().map(|point| point.1).fold(f64::MIN, f64::max);
        let (mut weighted, mut total) = (0.0, 0.0);
        for (ratio, log_likelihood) in grid {
            let weight = libm::exp(log_likelihood - best);
            (weighted, total) = (weighted + weight * ratio, total + weight);
        }
        let (ratio, k) = (weighted / total, shape(weighted / total));
        let fit = Self {
            k: (n * k + 5.0) / (n + 10.0),
            scale: -k / ratio,
        };
        Ok((fit.k.is_finite() && fit.scale > 0.0).then_some(fit))
    }

    fn quantile(&self, p: f64) -> f64 {
        let exponential = -libm::log1p(-p);
        match self.k {
            0.0 => self.scale * exponential,
            k => self.scale * libm::expm1(k * exponential) / k,
        }
    }
}
