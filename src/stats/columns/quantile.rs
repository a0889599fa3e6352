//! Quantiles of each column.

use super::weighted::weighted_quantiles;
use crate::error::ensure;
use crate::layout::transposed;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::select::Selection;
use crate::stats::method::{Arithmetic, Rank};
use crate::{Element, Method, NanPolicy, Result, Source, Weights};

/// Quantiles as rows of columns, one row for each probability.
#[derive(Clone, Debug, PartialEq)]
pub enum Values<T> {
    /// Draws themselves, from a method that does not interpolate.
    Selected(Vec<T>),
    /// Values between draws.
    Interpolated(Vec<f64>),
}

impl<T: Element> Values<T> {
    /// Gives NaN to each column with fewer than `rows` values that are `valid`.
    pub(crate) fn propagate(&mut self, valid: &[usize], rows: usize) {
        fn spoil<T: Element>(values: &mut [T], valid: &[usize], rows: usize) {
            for (value, _) in values
                .iter_mut()
                .zip(valid.iter().cycle())
                .filter(|it| *it.1 < rows)
            {
                *value = T::NAN.unwrap_or(*value);
            }
        }
        match self {
            Self::Selected(values) => spoil(values, valid, rows),
            Self::Interpolated(values) => spoil(values, valid, rows),
        }
    }

    pub(crate) fn get(&self, at: usize) -> f64 {
        match self {
            Self::Selected(values) => values[at].to_f64(),
            Self::Interpolated(values) => values[at],
        }
    }

    /// The first half of the values, and the second.
    pub(crate) fn halve(self) -> Result<[Self; 2]> {
        Ok(match self {
            Self::Selected(values) => memory::halve(values)?.map(Self::Selected),
            Self::Interpolated(values) => memory::halve(values)?.map(Self::Interpolated),
        })
    }

    /// The values as `f64`.
    pub fn into_f64(self) -> Result<Vec<f64>> {
        match self {
            Self::Selected(values) => memory::collect(values.into_iter().map(T::to_f64)),
            Self::Interpolated(values) => Ok(values),
        }
    }
}

/// Probabilities under one definition.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub probabilities: &'a [f64],
    pub method: Method,
}

impl Request<'_> {
    /// The mean of the middle two, or nothing.
    pub fn median_if(wanted: bool) -> Self {
        Self {
            probabilities: if wanted { &[0.5] } else { &[] },
            method: Method::Median,
        }
    }

    fn ranks_per_quantile(&self) -> usize {
        1 + usize::from(self.method.interpolates())
    }
}

/// The quantiles of each column. With no `nan_policy`, a column that has a NaN gives NaN.
///
/// ```
/// use drawband::{Draws, Method, NanPolicy, Values, quantiles};
///
/// let draws = Draws::from_slice(&[7.0, 4.0, 8.0, 5.0])?;
/// let found = quantiles(&draws, &[0.25, 0.75], Method::NearestRank, None, Some(NanPolicy::Raise))?;
/// assert_eq!(found, Values::Selected(vec![4.0, 7.0]));
/// # Ok::<(), drawband::Error>(())
/// ```
pub fn quantiles<T: Element>(
    draws: &impl Source<T>,
    probabilities: &[f64],
    method: Method,
    weights: Option<&Weights>,
    nan_policy: Option<NanPolicy>,
) -> Result<Values<T>> {
    require_probabilities(probabilities)?;
    let ([mut values], valid) = match weights {
        Some(weights) => {
            method.require_weighted()?;
            let found = weighted_quantiles(draws, probabilities, weights)?;
            ([Values::Selected(found.values)], found.valid)
        }
        None => answer(
            draws,
            [Request {
                probabilities,
                method,
            }],
            Arithmetic::Double,
        )?,
    };
    match nan_policy {
        Some(policy) => policy.permit_counts(draws, &valid)?,
        None => values.propagate(&valid, draws.rows()),
    }
    Ok(values)
}

pub(crate) fn require_probabilities(probabilities: &[f64]) -> Result<()> {
    ensure!(
        !probabilities.is_empty(),
        "no probability or level was given"
    );
    for p in probabilities {
        ensure!(
            (0.0..=1.0).contains(p),
            "q must be between 0 and 1, not {p}; for the 95th percentile pass 0.95"
        );
    }
    Ok(())
}

/// The draws that a `method` which does not interpolate picks, leaving out NaN.
pub(crate) fn selected<T: Element>(
    draws: &impl Source<T>,
    probabilities: &[f64],
    method: Method,
) -> Result<Vec<T>> {
    let ranks = probabilities.iter().map(|&p| Rank::Floor(method, p));
    let found = draws.select(&memory::collect(ranks)?)?;
    transposed(&found.values, probabilities.len())
}

/// Answers several requests from one selection, leaving out NaN. Also returns how many values of
/// each column are not NaN.
pub(crate) fn answer<T: Element, const N: usize>(
    draws: &impl Source<T>,
    requests: [Request<'_>; N],
    arithmetic: Arithmetic,
) -> Result<([Values<T>; N], Vec<usize>)> {
    let (answers, selection) = answer_and_select(draws, requests, arithmetic, [])?;
    Ok((answers, selection.valid))
}

/// As [`answer`], with the whole selection, in which each column ends with `more` ranks.
pub(crate) fn answer_and_select<T: Element, const N: usize>(
    draws: &impl Source<T>,
    requests: [Request<'_>; N],
    arithmetic: Arithmetic,
    more: impl IntoIterator<Item = Rank>,
) -> Result<([Values<T>; N], Selection<T>)> {
    draws.require_values()?;
    let mut ranks = smallvec::SmallVec::<[Rank; 8]>::new();
    for request in requests {
        for &p in request.probabilities {
            let around = [
                Rank::Floor(request.method, p),
                Rank::Ceiling(request.method, p),
            ];
            ranks.extend_from_slice(&around[..request.ranks_per_quantile()]);
        }
    }
    ranks.extend(more);
    let selection = draws.select(&ranks)?;
    let columns = selection
        .values
        .chunks(selection.values.len() / draws.columns());
    let mut answers = [const { Values::Selected(Vec::new()) }; N];
    let mut next = 0;
    for (request, answer) in requests.iter().zip(&mut answers) {
        let len = request.probabilities.len() * draws.columns();
        *answer = match request.method.interpolates() {
            true => Values::Interpolated(memory::with_capacity(len)?),
            false => Values::Selected(memory::with_capacity(len)?),
        };
        for &p in request.probabilities {
            checkpoint(draws.columns())?;
            let fraction = |n: usize| request.method.position(p, n.max(1)).fract();
            let usual = fraction(draws.rows());
            match answer {
                Values::Selected(values) => {
                    memory::extend(values, columns.clone().map(|ranks| ranks[next]))
                }
                Values::Interpolated(values) => {
                    let between = |(ranks, &n): (&[T], _)| {
                        let fraction = if n == draws.rows() {
                            usual
                        } else {
                            fraction(n)
                        };
                        let pair = [ranks[next], ranks[next + 1]];
                        request.method.interpolate(pair, fraction, arithmetic)
                    };
                    memory::extend(values, columns.clone().zip(&selection.valid).map(between))
                }
            }?;
            next += request.ranks_per_quantile();
        }
    }
    Ok((answers, selection))
}
