//! What every kind of band is asked.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{choose, ensure};
use crate::rank::resolves_tail;
use crate::runtime::memory;
use crate::stats::columns::moments::{Reading, means};
use crate::stats::columns::quantile::{Request, answer};
use crate::stats::columns::weighted::weighted_quantiles;
use crate::stats::method::Arithmetic;
use crate::{Element, Error, Method, NanPolicy, Outline, Result, Source, Values, Weights};

/// The reference curve of a band.
#[derive(Clone, Copy, Debug)]
pub enum Center<'a> {
    /// The mean of the draws.
    Mean,
    /// Their median: the mean of the middle two or, with weights, the nearest rank.
    Median,
    /// One value for each column.
    Curve(&'a [f64]),
}

/// Which limits a band has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub enum Side {
    /// A lower and an upper limit.
    #[default]
    Both,
    /// Only a lower limit.
    Lower,
    /// Only an upper limit.
    Upper,
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose(
            "side",
            name,
            &[
                ("both", Self::Both),
                ("lower", Self::Lower),
                ("upper", Self::Upper),
            ],
        )
    }
}

impl Side {
    /// Whether there is a lower limit, and whether there is an upper.
    pub(crate) fn ends(self) -> [bool; 2] {
        [self != Self::Upper, self != Self::Lower]
    }

    pub(crate) fn tails(self) -> f64 {
        if self == Self::Both { 2.0 } else { 1.0 }
    }
}

/// The limits of a band, each as rows of columns with one row for each level.
#[derive(Clone, Debug, PartialEq)]
pub struct Limits<V> {
    /// The lower limits, if the band has that side.
    pub lower: Option<V>,
    /// The upper limits, if it has that side.
    pub upper: Option<V>,
}

impl<V> Limits<V> {
    /// Takes the lower limits followed by the upper, without a side that the band lacks.
    pub(crate) fn split(side: Side, all: V, halve: fn(V) -> Result<[V; 2]>) -> Result<Self> {
        let [lower, upper] = match side {
            Side::Both => halve(all)?.map(Some),
            Side::Lower => [Some(all), None],
            Side::Upper => [None, Some(all)],
        };
        Ok(Self { lower, upper })
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.lower.iter_mut().chain(&mut self.upper)
    }
}

/// A level whose tail holds less than one draw, so that its band rests on the most extreme ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unresolved {
    /// The highest such level.
    pub level: f64,
    /// How many the draws are worth.
    pub draws: usize,
    /// How many would put one in the tail.
    pub needed: usize,
}

/// How many draws put `count` in a tail of this share. The rounding of a typed share adds none.
pub(crate) fn draws_needed(count: f64, tail: f64) -> usize {
    ((count / tail * 1e6).round() / 1e6).ceil() as usize
}

/// The options that all bands share.
#[derive(Clone, Copy, Debug)]
pub struct BandOptions<'a> {
    /// The shares to hold, each in (0, 1].
    pub levels: &'a [f64],
    /// Which limits to find.
    pub side: Side,
    /// Importance weights, if any.
    pub weights: Option<&'a Weights>,
    /// What to do about NaN.
    pub nan_policy: NanPolicy,
}

impl<'a> BandOptions<'a> {
    /// Two-sided bands from draws that have no weights and no NaN.
    pub fn new(levels: &'a [f64]) -> Self {
        Self {
            levels,
            side: Side::Both,
            weights: None,
            nan_policy: NanPolicy::Raise,
        }
    }

    pub(crate) fn check(&self, draws: &Outline) -> Result<()> {
        self.check_levels()?;
        draws.require_values()?;
        self.weights
            .map(|weights| weights.of(draws))
            .transpose()
            .map(drop)
    }

    pub(crate) fn check_levels(&self) -> Result<()> {
        ensure!(!self.levels.is_empty(), "no level was given");
        for level in self.levels {
            ensure!(
                *level > 0.0 && *level <= 1.0,
                "level must be above 0 and at most 1, not {level}; for 95% pass 0.95"
            );
        }
        Ok(())
    }

    /// The probabilities of the pointwise limits.
    pub(crate) fn probabilities(&self) -> Vec<f64> {
        let ([lower, upper], tails) = (self.side.ends(), self.side.tails());
        let lower = self
            .levels
            .iter()
            .filter(|_| lower)
            .map(|level| (1.0 - level) / tails);
        let upper = self
            .levels
            .iter()
            .filter(|_| upper)
            .map(|level| (tails - 1.0 + level) / tails);
        lower.chain(upper).collect()
    }

    /// The highest level that leaves under one of `n` draws in each of its `tails`. Level 1 asks
    /// for the extremes, so it does not count.
    pub(crate) fn unresolved(&self, tails: f64, n: usize) -> Option<Unresolved> {
        let n = self.weights.map_or(n, |weights| {
            n.min(weights.effective_size().round() as usize)
        });
        let short = |level: &f64| *level < 1.0 && !resolves_tail((1.0 - level) / tails, n);
        let level = self.levels.iter().copied().filter(short).reduce(f64::max)?;
        let needed = draws_needed(1.0, (1.0 - level) / tails);
        Some(Unresolved {
            level,
            draws: n,
            needed,
        })
    }

    /// The reference curve. On the `log` scale a mean or median is that of the logarithms.
    pub(crate) fn center<T: Element>(
        &self,
        draws: &impl Source<T>,
        center: Center<'_>,
        log: bool,
    ) -> Result<Vec<f64>> {
        Ok(match (center, self.weights) {
            (Center::Curve(curve), _) => {
                require_len(draws, "center", curve)?;
                memory::copy(curve)?
            }
            (Center::Mean, weights) => {
                let means = means(draws, Reading { log, weights }, self.nan_policy)?;
                memory::collect(means.iter().map(|column| column.mean))?
            }
            (Center::Median, Some(weights)) => {
                let medians = weighted_quantiles(draws, &[0.5], weights)?.0;
                Values::Selected(medians).into_f64()?
            }
            (Center::Median, None) if log => {
                let middle = [Method::Lower, Method::Higher].map(|method| Request {
                    probabilities: &[0.5],
                    method,
                });
                let [low, high] = answer(draws, middle, Arithmetic::Double)?
                    .0
                    .map(|values| values.into_f64());
                let between = |(low, high): (f64, f64)| {
                    if low == high {
                        low
                    } else {
                        low.sqrt() * high.sqrt()
                    }
                };
                memory::collect(low?.into_iter().zip(high?).map(between))?
            }
            (Center::Median, None) => {
                let ([medians], _) = answer(draws, [Request::median_if(true)], Arithmetic::Double)?;
                medians.into_f64()?
            }
        })
    }
}

pub(super) fn require_len(draws: &Outline, name: &str, curve: &[f64]) -> Result<()> {
    let (len, columns) = (curve.len(), draws.columns());
    ensure!(
        len == columns,
        "{name} has {len} values for {columns} columns"
    );
    Ok(())
}

/// The centre must be finite in every column that `matters`.
pub(crate) fn require_center(
    draws: &Outline,
    center: &[f64],
    matters: impl Fn(usize) -> bool,
) -> Result<()> {
    require_len(draws, "center", center)?;
    match (0..center.len()).find(|&column| !center[column].is_finite() && matters(column)) {
        Some(column) => Err(draws.column_error(
            column,
            "the center is not finite",
            "a band needs a finite center at every time",
        )),
        None => Ok(()),
    }
}
