//! Hands each column to a task as a slice of `f64`, so that nothing else here is generic.

use crate::error::ensure;
use crate::kernels::with_best_instructions;
use crate::layout::{Block, Matrix};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Draws, Element, Result};

/// Copies of this many values stay in the second-level cache.
const CACHED: usize = 1 << 16;
/// Longer columns are copied together only if the copies are at most one part in this many.
const SHARE_COPIED: usize = 8;

/// Fails unless there are draws, and few enough to number with 32 bits.
pub(super) fn require_size<T: Element>(draws: &Draws<'_, T>) -> Result<()> {
    draws.require_values()?;
    ensure!(
        draws.rows() < 1 << 31,
        "each variable must have fewer than 2^31 draws"
    );
    Ok(())
}

/// Runs `task` on each column with that column's number and its equal part of `results`, and
/// collects what it returns. `work` is its cost for each value.
pub(super) fn each_column<T: Element, S: Default, R: Copy + Send>(
    draws: &Draws<'_, T>,
    work: usize,
    results: &mut [f64],
    task: impl Fn(&mut S, usize, &[f64], &mut [f64]) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let (rows, columns, matrix) = (draws.rows(), draws.columns(), draws.by_column());
    let work = work.saturating_mul(draws.size());
    // Neighbours share cache lines, so they are best copied together.
    let each = columns.div_ceil(threads::threads_for(work));
    let width = (each / SHARE_COPIED).min(Matrix::<T>::LINE);
    let width = width.max((CACHED / rows).min(each).min(16)).max(1);
    // An odd number of cache lines keeps the copies in different cache sets.
    let stride = (rows.div_ceil(8) | 1) * 8;
    let per_column = results.len() / columns;
    let strips = threads::pieces(0..columns, width).zip(results.chunks_mut(width * per_column));
    type Room<T, S> = (Scratch<T>, Scratch<f64>, S);
    let parts = threads::map(strips, work, |room: &mut Room<T, S>, (strip, results)| {
        let (tiles, copies, space) = room;
        let copies = copies.try_take(strip.len() * stride)?;
        let block = Block {
            lines: strip.clone(),
            items: 0..rows,
        };
        matrix.visit(&block, matrix.long_tiles(), tiles, |at, tile| {
            let corner = (at.lines.start - strip.start) * stride + at.items.start;
            for (line, copy) in tile.lines().zip(copies[corner..].chunks_mut(stride)) {
                with_best_instructions!({
                    for (copy, value) in copy.iter_mut().zip(line) {
                        *copy = value.to_f64();
                    }
                });
            }
            Ok(())
        })?;
        let parts = copies.chunks(stride).zip(results.chunks_mut(per_column));
        memory::try_collect(strip.zip(parts).map(|(column, (copy, results))| {
            checkpoint(rows)?;
            task(space, column, &copy[..rows], results)
        }))
    })?;
    memory::concat(parts)
}
