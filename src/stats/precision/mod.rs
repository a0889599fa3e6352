//! Monte Carlo error: whether draws are independent, and what they are worth if not.

pub(crate) mod batches;
pub(crate) mod bits;
pub(crate) mod geyer;
pub(crate) mod lagged;
pub(crate) mod screen;
pub(crate) mod series;
pub(crate) mod trend;
pub(crate) mod word;

use std::ops::Range;
use std::str::FromStr;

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
}

impl FromStr for Dependence {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("auto", Self::Auto),
            ("independent", Self::Independent),
            ("mcmc", Self::Mcmc),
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
    /// What to do about NaN.
    pub nan_policy: NanPolicy,
}

impl Default for Sampling<'_> {
    fn default() -> Self {
        Self {
            dependence: Dependence::Auto,
            chains: Chains::Equal(1),
            weights: None,
            nan_policy: NanPolicy::Raise,
        }
    }
}

impl Sampling<'_> {
    /// Checks that this describes `draws`, and returns their weights.
    pub(crate) fn check(&self, draws: &Outline) -> Result<Option<&[f64]>> {
        draws.require_values()?;
        let (rows, chains) = (draws.rows(), self.chains);
        ensure!(
            chains.fit(rows),
            "{rows} draws do not make the chains {chains:?}"
        );
        self.weights.map(|weights| weights.of(draws)).transpose()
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
    /// that is NaN; 0 means that nothing is known.
    pub trials: f64,
    /// Whether the error allows for dependence.
    pub dependent: bool,
}

impl Estimate {
    /// Whether chains of `n` draws in all disagree, or are worth too little to trust their error.
    pub fn mixes_poorly(&self, n: usize) -> bool {
        self.dependent && (self.rhat > 1.05 || self.ess < (n as f64 / 20.0).min(50.0))
    }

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
        }
    }

    /// The same share of `n` draws, with the error that `mixing` gives it. The SD has divisor
    /// n - 1, as in R's posterior.
    pub(crate) fn with_mixing(self, n: usize, mixing: geyer::Mixing) -> Self {
        let variance = self.value * (1.0 - self.value) * n as f64 / (n as f64 - 1.0);
        Self {
            value: self.value,
            se: (variance / mixing.ess).sqrt(),
            ess: mixing.ess,
            rhat: mixing.rhat,
            trials: mixing.ess.max(0.0),
            dependent: true,
        }
    }
}
