//! The mean and SD of each column, with the same bits however the work is shared.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::kernels::compare::tally;
use crate::kernels::math::logarithms;
use crate::kernels::moments::{self, BLOCK, Moments, add_block};
use crate::kernels::sums::{dot, sum};
use crate::layout::{Block, WIDE};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::stats::probability::indicator::Indicator;
use crate::stats::probability::target::Bounds;
use crate::{Counts, Draws, Element, Error, NanPolicy, Result, Weights};

/// Rows are summed in at most this many chunks, whose boundaries depend on their number alone.
const MAX_CHUNKS: usize = 64;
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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    /// In the units of the draws, so the geometric mean if logarithms were taken.
    pub mean: f64,
    /// With divisor n - 1, or its equivalent for weights.
    pub sd: f64,
    /// The value of every draw, if they are all the same.
    pub constant: Option<f64>,
}

/// Any weights are positive.
pub(crate) fn summarise<T: Element>(
    draws: &Draws<'_, T>,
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
    let accumulate = |draws: &Draws<'_, T>, unit| accumulate(draws, unit, reading.log, weights);
    let moments = accumulate(draws, 1.0)?;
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
            let again = accumulate(&draws.with_columns(memory::copy(&extreme)?), unit)?;
            for (column, again) in extreme.into_iter().zip(again) {
                summaries[column] = summary(&again, unit);
            }
        }
    }
    if reading.log {
        let first = draws
            .by_row()
            .read(0..1, &mut Scratch::default())?
            .swap_remove(0);
        for (summary, first) in summaries.iter_mut().zip(first) {
            checkpoint(16)?;
            summary.constant = summary.constant.map(|_| first.to_f64());
            summary.mean = summary.constant.unwrap_or_else(|| libm::exp(summary.mean));
        }
    }
    Ok(summaries)
}

/// As [`summarise`], for columns that stand apart: NaN is left out of each on its own, and one
/// zero makes a geometric mean 0.
pub(crate) fn means<T: Element>(
    draws: &Draws<'_, T>,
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
    let weighty = |&row: &usize| weights.is_none_or(|weights| weights[row] > 0.0);
    let of_rows = |draws: &Draws<'_, T>, rows: Vec<usize>| {
        let weights = reading
            .weights
            .map(|weights| weights.at(&rows))
            .transpose()?;
        summarise(
            &draws.with_rows(rows),
            Reading {
                weights: weights.as_ref(),
                ..reading
            },
        )
    };
    let mut summaries = match weights {
        Some(_) => of_rows(draws, memory::collect((0..draws.rows()).filter(weighty))?)?,
        None => summarise(draws, reading)?,
    };
    let spoilt = memory::collect((0..summaries.len()).filter(|&c| !summaries[c].mean.is_finite()))?;
    let work = 40 * spoilt.len() * draws.rows();
    let repaired = threads::map(&spoilt, work, |scratch, &column| {
        let values = (draws.by_column().read(column..column + 1, scratch)?).swap_remove(0);
        let mut rows = memory::collect((0..values.len()).filter(|&row| !values[row].is_missing()))?;
        if rows.is_empty() || (rows.len() < values.len() && nan_policy == NanPolicy::Raise) {
            return Ok(None);
        }
        rows.retain(weighty);
        Ok(Some(of_rows(&Draws::from_slice(&values)?, rows)?[0]))
    })?;
    for (column, summary) in spoilt.into_iter().zip(repaired) {
        nan_policy.permit(draws, summary.is_none())?;
        summaries[column] = summary.ok_or_else(|| draws.all_missing_error(column))?;
        if !summaries[column].mean.is_finite() {
            return Err(infinite_error(
                draws,
                "a mean needs finite values, so use the median",
            ));
        }
    }
    for (summary, zeros) in summaries.iter_mut().zip(zeros.unwrap_or_default()) {
        summary.mean = if zeros.within > 0 { 0.0 } else { summary.mean };
    }
    Ok(summaries)
}

/// Whether the memory that the draws lie in, which is quick to read, has nothing at or under 0.
fn plainly_positive<T: Element>(draws: &Draws<'_, T>) -> Result<bool> {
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
pub(crate) fn zeros<T: Element>(draws: &Draws<'_, T>, advice: &'static str) -> Result<Vec<Counts>> {
    if plainly_positive(draws)? {
        return Ok(Vec::new());
    }
    let zero = memory::filled(Bounds::between(T::default(), T::default()), draws.columns())?;
    let screens = Indicator::from_bounds(zero, draws.columns(), 1)?.screens(draws)?;
    if screens.iter().any(|screen| screen.counts.below > 0) {
        return Err(draws.value_error(|value| value < T::default(), "negative", advice));
    }
    memory::collect(screens.iter().map(|screen| screen.counts))
}

pub(crate) fn infinite_error<T: Element>(draws: &Draws<'_, T>, advice: &'static str) -> Error {
    draws.value_error(|value| value.to_f64().is_infinite(), "infinite", advice)
}

fn accumulate<T: Element>(
    draws: &Draws<'_, T>,
    unit: f64,
    log: bool,
    weights: Option<&[f64]>,
) -> Result<Vec<Moments>> {
    let (matrix, work) = (draws.by_row(), draws.size() * if log { 16 } else { 2 });
    let chunks = threads::split(draws.rows(), MAX_CHUNKS, 4 * BLOCK);
    let strips = threads::split(
        draws.columns(),
        threads::tasks_for(work).div_ceil(chunks.len()),
        16,
    );
    let blocks = Block::grid(&chunks, &strips);
    memory::require_room::<Moments>((chunks.len() + 1) * draws.columns())?;
    let width = if matrix.is_contiguous() && !log {
        WIDE
    } else {
        32
    };
    let weight =
        |rows: std::ops::Range<usize>| weights.map_or(rows.len() as f64, |w| sum(&w[rows]));
    let mut parts = threads::map(
        blocks,
        work,
        |(copy, logs, state), Block { lines, items }| {
            let (mut columns, mut before) = (memory::filled(Moments::default(), items.len())?, 0.0);
            for strip in matrix.strips(items.clone(), width) {
                let columns = &mut columns[strip.start - items.start..];
                before = 0.0;
                for rows in threads::pieces(lines.clone(), BLOCK) {
                    checkpoint(rows.len() * strip.len())?;
                    let tile = matrix.tile(rows.clone(), strip.clone(), copy);
                    let totals = (before, weight(rows.clone()));
                    let block = moments::Block {
                        unit,
                        weights: weights.map(|w| &w[rows]),
                        totals,
                    };
                    match log {
                        true => add_block(logarithms(tile, logs), block, columns, state),
                        false => add_block(tile, block, columns, state),
                    }
                    before += totals.1;
                }
            }
            Ok((columns, before))
        },
    )?;
    if parts.len() == 1 {
        return Ok(parts.swap_remove(0).0);
    }
    let (mut moments, mut before) = (memory::filled(Moments::default(), draws.columns())?, 0.0);
    for chunk in parts.chunks(strips.len()) {
        for (column, &part) in moments
            .iter_mut()
            .zip(chunk.iter().flat_map(|part| &part.0))
        {
            column.join(before, part, chunk[0].1);
        }
        before += chunk[0].1;
    }
    Ok(moments)
}
