//! The mean, SD and extremes of each column, with the same bits however the work is shared.

use crate::kernels::moments::{BLOCK, Moments, add_rows};
use crate::layout::Block;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Draws, Element, Error, Result};

/// Rows are summed in at most this many chunks, whose boundaries depend on their number alone.
const MAX_CHUNKS: usize = 64;
const MIN_CHUNK: usize = 16 * BLOCK;
const STRIP: usize = 512;
/// Ranges whose squares are safe in `f64`, with room for any number of draws.
const SAFE_RANGE: std::ops::Range<f64> = 1e-120..1e120;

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
    let mut moments = accumulate(draws, |_| 1.0)?;
    let extreme = |&column: &usize| {
        let range = moments[column].max - moments[column].min;
        range > 0.0 && !SAFE_RANGE.contains(&range)
    };
    let extreme: Vec<usize> = (0..moments.len()).filter(extreme).collect();
    if !extreme.is_empty() {
        let again = accumulate(&draws.with_columns(extreme.clone()), |index| {
            let Moments { min, max, .. } = moments[extreme[index]];
            libm::scalbn(1.0, -libm::ilogb(max.max(-min)).clamp(-1000, 1000))
        })?;
        for (column, again) in extreme.into_iter().zip(again) {
            moments[column] = again;
        }
    }
    let n = draws.rows() as f64;
    memory::collect(moments.iter().map(|column| Summary {
        mean: (column.shift + column.sum / n) / column.unit,
        sd: (column.squares / (n - 1.0)).sqrt() / column.unit,
        constant: (column.min == column.max).then_some(column.min),
    }))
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
        return Err(infinite_error(
            draws,
            "a mean needs finite draws, so use center=\"median\"",
        ));
    }
    Ok(means)
}

pub(crate) fn infinite_error<T: Element>(draws: &Draws<'_, T>, advice: &'static str) -> Error {
    draws.value_error(|value| value.to_f64().is_infinite(), "infinite", advice)
}

fn accumulate<T: Element>(
    draws: &Draws<'_, T>,
    unit: impl Fn(usize) -> f64 + Sync,
) -> Result<Vec<Moments>> {
    let matrix = draws.by_row();
    let chunk = (draws.rows().div_ceil(MAX_CHUNKS).next_multiple_of(BLOCK)).max(MIN_CHUNK);
    let chunks: Vec<_> = threads::pieces(0..draws.rows(), chunk).collect();
    let strips: Vec<_> = threads::pieces(0..draws.columns(), STRIP).collect();
    let blocks = Block::grid(&chunks, &strips);
    let parts = threads::map(blocks.clone(), 2 * draws.size(), |scratch, block| {
        let top = block.lines.start..block.lines.start + 1;
        let top = matrix.tile(top, block.items.clone(), scratch).line(0);
        let start = |(first, column): (&T, usize)| Moments::new(first.to_f64(), unit(column));
        let mut columns = memory::collect(top.iter().zip(block.items.clone()).map(start))?;
        matrix.visit(&block, matrix.wide_tiles(BLOCK), scratch, |at, tile| {
            let columns = &mut columns[at.items.start - block.items.start..];
            add_rows(tile, at.lines.start - block.lines.start, columns);
            Ok(())
        })?;
        Ok(columns)
    })?;
    let mut moments: Vec<Moments> = memory::with_capacity(draws.columns())?;
    for (block, part) in blocks.into_iter().zip(parts) {
        if block.lines.start == 0 {
            moments.extend(part);
            continue;
        }
        for (column, part) in moments[block.items].iter_mut().zip(&part) {
            column.join(block.lines.start, part, block.lines.len());
        }
    }
    Ok(moments)
}
