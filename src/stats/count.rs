//! How many draws are below, within and above a target.

use std::ops::Range;

use super::target::Bounds;
use crate::error::ensure;
use crate::kernels::tally::{Tally, tally_rows, tally_run};
use crate::layout::{Block, Matrix};
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Draws, Element, NanPolicy, Result, Target};

/// Rows counted in registers before the counts are written back.
const TILE_ROWS: usize = 64;

/// The draws of one cell, by where they fall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Under the lower limit, or on it if it is excluded.
    pub below: usize,
    /// Inside the target.
    pub within: usize,
    /// Over the upper limit, or on it if it is excluded.
    pub above: usize,
    /// NaN.
    pub omitted: usize,
}

/// The thresholds of every cell.
struct Thresholds<T> {
    low: Vec<T>,
    high: Vec<T>,
    columns: usize,
}

impl<T> Thresholds<T> {
    /// The first cell of each row of targets.
    fn grid(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.low.len()).step_by(self.columns)
    }
}

/// Counts the draws of each column against its targets, in one read.
///
/// Cell `i` of `target` belongs to column `i % draws.columns()`, so a column can have several.
pub fn count<T: Element>(
    draws: &Draws<'_, T>,
    target: &Target<'_>,
    nan_policy: NanPolicy,
) -> Result<Vec<Counts>> {
    let (rows, columns, cells) = (draws.rows(), draws.columns(), target.cells());
    ensure!(
        cells.is_multiple_of(columns),
        "{cells} targets cannot be shared among {columns} columns"
    );
    let bounds = target.bounds::<T>()?;
    let mut tallies = memory::filled(Tally::default(), cells)?;
    if rows > 0 && cells > 0 {
        let thresholds = Thresholds {
            low: memory::collect(bounds.iter().map(|b| b.first.unwrap_or_default()))?,
            high: memory::collect(bounds.iter().map(|b| b.last.unwrap_or_default()))?,
            columns,
        };
        for (strip, part) in tally(draws, &thresholds)? {
            for (first, part) in thresholds.grid().zip(part.chunks(strip.len())) {
                for (total, &part) in tallies[first + strip.start..].iter_mut().zip(part) {
                    *total += part;
                }
            }
        }
    }
    nan_policy.permit(draws, tallies.iter().any(|tally| tally.valid != rows))?;
    let cells = tallies.iter().zip(&bounds);
    memory::collect(cells.map(|(tally, bounds)| classify(tally, bounds, rows)))
}

fn classify<T: Element>(tally: &Tally, bounds: &Bounds<T>, rows: usize) -> Counts {
    let below = bounds.first.map_or(tally.valid, |_| tally.under_low);
    let not_above = bounds.last.map_or(0, |_| tally.up_to_high).max(below);
    Counts {
        below,
        within: not_above - below,
        above: tally.valid.saturating_sub(not_above),
        omitted: rows - tally.valid,
    }
}

/// Tallies blocks of the draws. Each result is a strip of columns and its tallies for each row of
/// targets.
fn tally<T: Element>(
    draws: &Draws<'_, T>,
    thresholds: &Thresholds<T>,
) -> Result<Vec<(Range<usize>, Vec<Tally>)>> {
    let work = draws.rows().saturating_mul(thresholds.low.len());
    let (by_row, by_column) = (draws.by_row(), draws.by_column());
    let across = by_row.is_contiguous() && !by_column.is_contiguous();
    let blocks = match across {
        true => by_row.blocks(work, 1024),
        false => by_column.blocks(work, usize::MAX),
    };
    threads::map(blocks, work, |scratch, block| {
        let strip = if across { &block.items } else { &block.lines };
        let mut tallies = memory::filled(Tally::default(), thresholds.grid().len() * strip.len())?;
        match across {
            true => tally_across(by_row, &block, thresholds, &mut tallies, scratch),
            false => tally_along(by_column, &block, thresholds, &mut tallies, scratch),
        }?;
        Ok((strip.clone(), tallies))
    })
}

fn tally_across<T: Element>(
    rows: Matrix<'_, T>,
    block: &Block,
    thresholds: &Thresholds<T>,
    tallies: &mut [Tally],
    scratch: &mut Scratch<T>,
) -> Result<()> {
    rows.visit(block, rows.wide_tiles(TILE_ROWS), scratch, |at, tile| {
        for (first, tallies) in thresholds.grid().zip(tallies.chunks_mut(block.items.len())) {
            let cell = first + at.items.start;
            let (low, high) = (&thresholds.low[cell..], &thresholds.high[cell..]);
            tally_rows(
                tile,
                low,
                high,
                &mut tallies[at.items.start - block.items.start..],
            );
        }
        Ok(())
    })
}

fn tally_along<T: Element>(
    columns: Matrix<'_, T>,
    block: &Block,
    thresholds: &Thresholds<T>,
    tallies: &mut [Tally],
    scratch: &mut Scratch<T>,
) -> Result<()> {
    columns.visit(block, columns.long_tiles(), scratch, |at, tile| {
        for (first, tallies) in thresholds.grid().zip(tallies.chunks_mut(block.lines.len())) {
            for (column, run) in at.lines.clone().zip(tile.lines()) {
                let (low, high) = (
                    thresholds.low[first + column],
                    thresholds.high[first + column],
                );
                tallies[column - block.lines.start] += tally_run(run, low, high);
            }
        }
        Ok(())
    })
}
