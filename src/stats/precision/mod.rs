//! Monte Carlo error: whether draws are independent, and what they are worth if not.
//!
//! [`assessment`] is the way in. The rest is what it calls, from the draws upwards:
//!
//! | Modules | Job |
//! | --- | --- |
//! | `word`, `bits`, `marks`, `terms` | The draws, as bits and as what each adds to the error |
//! | `screen`, `plan`, `sketch`, `signs`, `windows` | Whether flat draws show any dependence |
//! | `period`, `folds`, `structure`, `groups` | Which draws have a chain or a parent in common |
//! | `spectrum`, `halves`, `inflation` | What that costs |
//! | `weighted`, `mean` | The error of weighted shares and of means, before that cost |
//! | `design` | Which of these apply |
//! | `batches`, `stream`, `trend` | The same for a stream |
//! | `geyer`, `series`, `lagged` | Geyer's estimator, for R posterior's numbers |

pub(crate) mod assessment;
pub(crate) mod batches;
pub(crate) mod bits;
pub(crate) mod design;
mod folds;
pub(crate) mod geyer;
mod groups;
mod halves;
pub(crate) mod inflation;
pub(crate) mod lagged;
pub(crate) mod marks;
mod mean;
mod period;
pub(crate) mod plan;
pub(crate) mod screen;
pub(crate) mod series;
pub(crate) mod signs;
pub(crate) mod sketch;
pub(crate) mod spectrum;
pub(crate) mod stream;
mod structure;
pub(crate) mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod trend;
mod weighted;
mod windows;
pub(crate) mod word;

use std::ops::Range;
use std::str::FromStr;

use self::design::Design;
pub use self::groups::Groups;
use self::weighted::Tail;
use crate::error::{choose, ensure};
use crate::runtime::{memory, threads};
use crate::{Error, NanPolicy, Outline, Result, Weights};

/// What is assumed about the order of the draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dependence {
    /// They are independent unless they show otherwise.
    #[default]
    Auto,
    /// They are independent.
    Independent,
    /// They are Markov chains.
    Mcmc,
    /// They are Markov chains, and the error is Geyer's, as R's posterior computes it.
    Geyer,
}

impl FromStr for Dependence {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("auto", Self::Auto),
            ("independent", Self::Independent),
            ("mcmc", Self::Mcmc),
            ("geyer", Self::Geyer),
        ];
        choose("dependence", name, &choices)
    }
}

/// The Markov chains, which follow one another in the draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chains<'a> {
    /// This many of equal length.
    Equal(usize),
    /// One of each of these lengths.
    Lengths(&'a [usize]),
}

impl Chains<'_> {
    /// Where each chain lies among `rows` draws, which they have been checked to fit.
    pub(crate) fn ranges(self, rows: usize) -> Result<Vec<Range<usize>>> {
        let mut end = 0;
        match self {
            Self::Equal(count) => memory::collect(threads::pieces(0..rows, rows / count)),
            Self::Lengths(lengths) => memory::collect(lengths.iter().map(|len| {
                end += len;
                end - len..end
            })),
        }
    }

    fn fit(self, rows: usize) -> bool {
        match self {
            Self::Equal(count) => rows.is_multiple_of(count),
            Self::Lengths(lengths) => {
                (lengths.iter()).try_fold(rows, |left, &len| left.checked_sub(len)) == Some(0)
            }
        }
    }
}

/// How the draws were made.
#[derive(Clone, Copy, Debug)]
pub struct Sampling<'a> {
    /// What is assumed about their order.
    pub dependence: Dependence,
    /// Their chains.
    pub chains: Chains<'a>,
    /// Their importance weights, if any.
    pub weights: Option<&'a Weights>,
    /// The parent of each, if some share one.
    pub groups: Option<&'a Groups>,
    /// What to do about NaN.
    pub nan_policy: NanPolicy,
}

impl Default for Sampling<'_> {
    fn default() -> Self {
        Self {
            dependence: Dependence::Auto,
            chains: Chains::Equal(1),
            weights: None,
            groups: None,
            nan_policy: NanPolicy::Raise,
        }
    }
}

impl Sampling<'_> {
    /// Checks that this describes `draws`.
    pub(crate) fn check(&self, draws: &Outline) -> Result<Design<'_>> {
        draws.require_values()?;
        let (rows, chains) = (draws.rows(), self.chains);
        ensure!(
            chains.fit(rows),
            "{rows} draws do not make the chains {chains:?}"
        );
        if let Some(labels) = self.groups.map(|groups| groups.codes().len()) {
            ensure!(
                labels == rows,
                "groups has {labels} labels for {rows} draws"
            );
            ensure!(
                self.dependence != Dependence::Geyer,
                "dependence=\"geyer\" knows only chains; leave it out to use groups"
            );
        }
        let chains = chains.ranges(rows)?;
        let mut axes: Vec<usize> = draws.draw_shape().filter(|&len| len > 1).collect();
        // Chains have the first axis to themselves, unless they are stacked along it.
        let is_own_axis = axes.first() == Some(&chains.len());
        let is_pooled =
            axes.len() > 1 + usize::from(is_own_axis) && axes.iter().product::<usize>() == rows;
        if let (true, Chains::Equal(count @ 2..)) = (is_pooled && !is_own_axis, self.chains)
            && axes[0].is_multiple_of(count)
        {
            axes.splice(..1, [count, axes[0] / count]);
        }
        let weights = self.weights.map(|weights| weights.of(draws)).transpose()?;
        Ok(Design {
            dependence: self.dependence,
            chains: chains.into(),
            pooled: is_pooled.then(|| axes.into()),
            groups: self.groups,
            weights,
            tail: weights.map(Tail::of).transpose()?.unwrap_or_default(),
        })
    }
}

/// A mean over draws, with its Monte Carlo error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean.
    pub value: f64,
    /// Its standard error.
    pub se: f64,
    /// The number of independent draws that would be as precise.
    pub ess: f64,
    /// Split R-hat, where the draws were taken as chains.
    pub rhat: f64,
    /// The number of trials on which to base a binomial interval. It is `ess` for a count, unless
    /// Geyer's is NaN; 0 means that nothing is known.
    pub trials: f64,
    /// Whether the error allows for dependence.
    pub dependent: bool,
    /// The degrees of freedom of the error, for Student's t. Infinite if a formula gives it.
    pub df: f64,
    /// Why the error may be too small even so.
    pub doubt: Option<Doubt>,
}

/// Why some draws cannot support an error. The interval has been widened as far as they show.
///
/// Stored results hold these numbers, so new causes go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The chains disagree, or are worth very few independent draws.
    Mixing = 1,
    /// The draws repeat a few parents, such as subjects or stuck walkers.
    FewParents,
    /// The rarer outcome came in under five independent runs.
    FewEvents,
    /// A few stretches hold much of the variance, as visits to another mode do.
    Bursts,
    /// A few weights dominate.
    HeavyWeights,
    /// A few draws hold nearly all of a mean.
    SkewedTerms,
}

impl Estimate {
    /// The share of `n` independent draws that `within` is.
    #[inline]
    pub(crate) fn binomial(within: usize, n: usize) -> Self {
        let share = |count: usize| count as f64 / n as f64;
        Self {
            value: share(within),
            se: (share(within) * share(n - within) / n as f64).sqrt(),
            ess: n as f64,
            rhat: f64::NAN,
            trials: n as f64,
            dependent: false,
            df: f64::INFINITY,
            doubt: None,
        }
    }
}
