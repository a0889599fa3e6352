//! The mean and SD of each column, with the same bits however the work is shared.

use crate::kernels::moments::{BLOCK, Moments, add_block};
use crate::layout::{Block, WIDE};
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Draws, Element, Error, Result};

/// Rows are summed in at most this many chunks, whose boundaries depend on their number alone.
const MAX_CHUNKS: usize = 64;
/// Sums of squares outside this range may have overflowed or lost bits. Those columns are summed
/// again in a unit 2^600 times larger or smaller, which brings any finite values within it.
const SAFE_SQUARES: std::ops::Range<f64> = 1e-240..1e240;
const RESCALING: i32 = 600;

/// One column. If any value is not finite, `mean` is not either and the rest mean nothing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub mean: f64,
    /// With divisor n - 1.
    pub sd: f64,
    /// The value of every draw, if they are all the same.
    pub constant: Option<f64>,
}

pub(crate) fn summarise<T: Element>(draws: &Draws<'_, T>) -> Result<Vec<Summary>> {
    let n = draws.rows() as f64;
    let summary = |column: &Moments, unit: f64| Summary {
        mean: (column.shift + column.sum / n) / unit,
        sd: (column.squares / (n - 1.0)).sqrt() / unit,
        constant: (!column.varies).then_some(column.shift),
    };
    let moments = accumulate(draws, 1.0)?;
    let mut summaries = memory::collect(moments.iter().map(|column| summary(column, 1.0)))?;
    for (tiny, exponent) in [(true, RESCALING), (false, -RESCALING)] {
        let extreme = |&column: &usize| {
            let Moments {
                squares, varies, ..
            } = moments[column];
            varies && !SAFE_SQUARES.contains(&squares) && (squares < 1.0) == tiny
        };
        let extreme: Vec<usize> = (0..moments.len()).filter(extreme).collect();
        if !extreme.is_empty() {
            let unit = libm::scalbn(1.0, exponent);
            let again = accumulate(&draws.with_columns(extreme.clone()), unit)?;
            for (column, again) in extreme.into_iter().zip(again) {
                summaries[column] = summary(&again, unit);
            }
        }
    }
    Ok(summaries)
}

/// The mean of each column, given how many of its values are not NaN.
pub(crate) fn means<T: Element>(draws: &Draws<'_, T>, valid: &[usize]) -> Result<Vec<f64>> {
    let mut means = memory::collect(summarise(draws)?.iter().map(|column| column.mean))?;
    let scratch = &mut Scratch::default();
    for column in (0..means.len()).filter(|&column| valid[column] < draws.rows()) {
        let values = draws.by_column().read_valid(column..column + 1, scratch)?;
        let values = Draws::from_slice(&values[0])?;
        values.require_values()?;
        means[column] = summarise(&values)?[0].mean;
    }
    if means.iter().any(|mean| !mean.is_finite()) {
        let advice = "a mean needs finite draws, so use center=\"median\"";
        return Err(infinite_error(draws, advice));
    }
    Ok(means)
}

pub(crate) fn infinite_error<T: Element>(draws: &Draws<'_, T>, advice: &'static str) -> Error {
    draws.value_error(|value| value.to_f64().is_infinite(), "infinite", advice)
}

fn accumulate<T: Element>(draws: &Draws<'_, T>, unit: f64) -> Result<Vec<Moments>> {
    let matrix = draws.by_row();
    let chunks = threads::split(draws.rows(), MAX_CHUNKS, BLOCK);
    let strips: Vec<_> = threads::pieces(0..draws.columns(), WIDE).collect();
    let blocks = Block::grid(&chunks, &strips);
    let shape = (BLOCK, if matrix.is_contiguous() { WIDE } else { 16 });
    let parts = threads::map(blocks.clone(), 2 * draws.size(), |(tile, state), block| {
        let mut columns = vec![Moments::default(); block.items.len()];
        matrix.visit(&block, shape, tile, |at, tile| {
            let columns = &mut columns[at.items.start - block.items.start..];
            add_block(
                tile,
                unit,
                at.lines.start - block.lines.start,
                columns,
                state,
            );
            Ok(())
        })?;
        Ok(columns)
    })?;
    let mut moments = memory::filled(Moments::default(), draws.columns())?;
    for (block, part) in blocks.into_iter().zip(parts) {
        for (column, part) in moments[block.items].iter_mut().zip(part) {
            column.join(block.lines.start, part, block.lines.len());
        }
    }
    Ok(moments)
}
