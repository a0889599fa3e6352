//! The mean and SD of each column, with the same bits however the work is shared.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use super::envelope::Envelope;
use super::sums::Sums;
use crate::kernels::compare::tally;
use crate::kernels::moments::Moments;
use crate::kernels::sums::{dot, sum};
use crate::layout::Place;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::flaws::Flaw;
use crate::stats::indicator::Indicator;
use crate::stats::indicator::target::Bounds;
use crate::stats::source::{Pass, only};
use crate::{Counts, Draws, Element, NanPolicy, Result, Source, Weights};

/// Sums of squares outside this range may have overflowed or lost bits. Those columns are summed
/// again in a unit 2^600 times larger or smaller, which brings any finite values within it.
const SAFE_SQUARES: std::ops::Range<f64> = 1e-240..1e240;
const RESCALING: i32 = 600;

/// How the draws are read.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading<'a> {
    /// Whether to take logarithms. The draws of a column are then all positive or all 0.
    pub log: bool,
    pub weights: Option<&'a Weights>,
}

/// One column. If any value is not finite, `mean` is not either and the rest mean nothing.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) struct Summary {
    /// In the units of the draws, so the geometric mean if logarithms were taken.
    pub mean: f64,
    /// With divisor n - 1, or its equivalent for weights.
    pub sd: f64,
    /// The value of every draw, if they are all the same.
    pub constant: Option<f64>,
}

impl Summary {
    const MISSING: Self = Self {
        mean: f64::NAN,
        sd: f64::NAN,
        constant: None,
    };
}

/// Any weights are positive.
pub(crate) fn summarise<T: Element>(
    draws: &impl Source<T>,
    reading: Reading<'_>,
) -> Result<Vec<Summary>> {
    let weights = reading
        .weights
        .map(|weights| weights.of(draws))
        .transpose()?;
    let n = weights.map_or(draws.rows() as f64, sum);
    let divisor = n - weights.map_or(1.0, |weights| dot(weights, weights) / n);
    let summary = |column: &Moments, unit: f64| Summary {
        mean: (column.shift + column.sum / n) / unit,
        sd: (column.squares / divisor).sqrt() / unit,
        constant: (!column.varies).then_some(column.shift),
    };
    let sums = |unit| Sums {
        unit,
        log: reading.log,
        weights: weights.map(Cow::Borrowed),
    };
    let moments = draws.run(sums(1.0))?;
    let mut summaries = memory::collect(moments.iter().map(|column| summary(column, 1.0)))?;
    for (tiny, exponent) in [(true, RESCALING), (false, -RESCALING)] {
        let extreme = |&column: &usize| {
            let Moments {
                squares, varies, ..
            } = moments[column];
            varies && !SAFE_SQUARES.contains(&squares) && (squares < 1.0) == tiny
        };
        let extreme = memory::collect((0..moments.len()).filter(extreme))?;
        if !extreme.is_empty() {
            let unit = libm::scalbn(1.0, exponent);
            let again = draws
                .with_columns(memory::copy(&extreme)?)
                .run(sums(unit))?;
            for (column, again) in extreme.into_iter().zip(again) {
                summaries[column] = summary(&again, unit);
            }
        }
    }
    if reading.log {
        // A constant is given exactly, rather than by way of its logarithm.
        let first = match summaries.iter().any(|column| column.constant.is_some()) {
            true => draws.with_rows(vec![0]).run(Envelope)?,
            false => Vec::new(),
        };
        for (column, summary) in summaries.iter_mut().enumerate() {
            checkpoint(16)?;
            summary.constant = summary.constant.map(|_| first[column][0]);
            summary.mean = summary.constant.unwrap_or_else(|| libm::exp(summary.mean));
        }
    }
    Ok(summaries)
}

/// As [`summarise`], for columns that stand apart: NaN is left out of each on its own, and one
/// zero makes a geometric mean 0.
pub(crate) fn means<T: Element>(
    draws: &impl Source<T>,
    reading: Reading<'_>,
    nan_policy: NanPolicy,
) -> Result<Vec<Summary>> {
    let zeros = reading
        .log
        .then(|| zeros(draws, "a geometric mean needs values of at least 0"))
        .transpose()?;
    let weights = reading
        .weights
        .map(|weights| weights.of(draws))
        .transpose()?;
    let mut summaries = match weights {
        Some(weights) => of_weighty_rows(draws, 0..draws.rows(), reading.log, Some(weights))?,
        None => summarise(draws, reading)?,
    };
    let spoilt = memory::collect((0..summaries.len()).filter(|&c| !summaries[c].mean.is_finite()))?;
    if !spoilt.is_empty() {
        let repaired = draws.with_columns(memory::copy(&spoilt)?).run(WithoutNan {
            log: reading.log,
            weights: weights.map(Cow::Borrowed),
        })?;
        let mut valid = memory::filled(draws.rows(), summaries.len())?;
        for (&column, repaired) in spoilt.iter().zip(repaired) {
            (summaries[column], valid[column]) = repaired.unwrap_or((Summary::MISSING, 0));
        }
        nan_policy.permit_counts(draws, &valid)?;
        if spoilt
            .iter()
            .any(|&c| valid[c] > 0 && !summaries[c].mean.is_finite())
        {
            return Err(
                Flaw::Infinite.error(draws, "a mean needs finite values, so use the median")
            );
        }
    }
    for (summary, zeros) in summaries.iter_mut().zip(zeros.unwrap_or_default()) {
        summary.mean = if zeros.within > 0 { 0.0 } else { summary.mean };
    }
    Ok(summaries)
}

/// The summary of those of `rows` whose weight is not 0.
fn of_weighty_rows<T: Element>(
    draws: &impl Source<T>,
    rows: impl Iterator<Item = usize>,
    log: bool,
    weights: Option<&[f64]>,
) -> Result<Vec<Summary>> {
    let rows = memory::collect(rows.filter(|&row| weights.is_none_or(|all| all[row] > 0.0)))?;
    let weights = weights.map(|all| Weights::at(all, &rows)).transpose()?;
    let weights = weights.as_ref();
    summarise(&draws.with_rows(rows), Reading { log, weights })
}

/// The summary of each column's values that are not NaN, and their number, if there are any.
#[derive(Deserialize, Serialize)]
pub(crate) struct WithoutNan<'a> {
    log: bool,
    weights: Option<Cow<'a, [f64]>>,
}

impl<T: Element> Pass<T> for WithoutNan<'_> {
    const NAME: &'static str = "without NaN";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<Self::Output>;
    type Output = Option<(Summary, usize)>;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        let weights = super::sums::cut_weights(self.weights.as_deref(), place)?;
        Ok(Self { weights, ..*self })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        threads::map(0..chunk.columns(), 40 * chunk.size(), |scratch, column| {
            let values = (chunk.by_column().read(column..column + 1, scratch)?).swap_remove(0);
            let rows = (0..values.len()).filter(|&row| !values[row].is_missing());
            let (valid, column) = (rows.clone().count(), Draws::from_slice(&values)?);
            let summary = || of_weighty_rows(&column, rows, self.log, self.weights.as_deref());
            (valid > 0).then(|| Ok((summary()?[0], valid))).transpose()
        })
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Self::Part> {
        only(parts)
    }
}

/// Whether the memory that the draws lie in, which is quick to read, has nothing at or under 0.
fn plainly_positive<T: Element>(draws: &impl Source<T>) -> Result<bool> {
    let (Some(memory), found) = (draws.dense(), AtomicBool::new(false)) else {
        return Ok(false);
    };
    threads::map(memory.chunks(1 << 14), memory.len(), |(): &mut (), run| {
        if !found.load(Relaxed) && tally(run, T::default(), T::default()).1 > 0 {
            found.store(true, Relaxed);
        }
        Ok(())
    })?;
    Ok(!found.into_inner())
}

/// Counts each column against the target 0, though the list may be empty if no draw is 0.
/// A negative draw is an error.
pub(crate) fn zeros<T: Element>(
    draws: &impl Source<T>,
    advice: &'static str,
) -> Result<Vec<Counts>> {
    if plainly_positive(draws)? {
        return Ok(Vec::new());
    }
    let zero = memory::filled(Bounds::between(T::default(), T::default()), draws.columns())?;
    let screens = draws.screens(&Indicator::from_bounds(zero, draws.columns(), 1)?)?;
    if screens.iter().any(|screen| screen.counts.below > 0) {
        return Err(Flaw::Negative.error(draws, advice));
    }
    memory::collect(screens.iter().map(|screen| screen.counts))
}
