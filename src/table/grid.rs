//! Tables that have every combination of their keys exactly once, and so are arrays.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::column::{Column, Rows};
use super::key::{Key, Words};
use super::levels::{Distinct, Levels};
use super::{BLOCK, all_blocks};
use crate::Result;
use crate::kernels::{prefetch, with_best_instructions};
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::memory;
use crate::runtime::threads::pieces;

/// One key of a table in nested order: its level `i` is first at row `i * stride`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// The number of levels.
    pub len: usize,
    /// The number of rows from one level to the next.
    pub stride: usize,
    /// The levels from the lowest to the highest, unless they come that way.
    pub order: Option<Vec<u32>>,
}

/// Each key's axis, if the rows run through a full grid as nested loops would, in any nesting.
///
/// A few rows give the only nesting that is possible, and one read of the keys confirms it.
pub fn nesting(keys: &[Key<'_>]) -> Result<Option<Vec<Axis>>> {
    let rows = Key::rows(keys)?;
    let Some(mut axes) = guess_nesting(keys, rows)? else {
        return Ok(None);
    };
    for (key, axis) in keys.iter().zip(&mut axes) {
        if !order_levels(key, axis)? {
            return Ok(None);
        }
    }
    let holds = all_blocks(rows, 2 * keys.len(), |words: &mut Words, block| {
        Ok((keys.iter().zip(&axes)).all(|(key, axis)| follows(key, axis, block.clone(), words)))
    })?;
    Ok(holds.then_some(axes))
}

/// Whether every row of `column` has the same bits as the row `period` before it.
pub fn repeats_every(column: &Column<'_>, period: usize) -> Result<bool> {
    all_blocks(column.rows(), 2, |(): &mut (), block| {
        Ok(repeats(column, period.max(1), block))
    })
}

/// Works outwards: the key that changes first is innermost, and its loop ends when another changes.
fn guess_nesting(keys: &[Key<'_>], rows: usize) -> Result<Option<Vec<Axis>>> {
    let single = Axis {
        len: 1,
        stride: 1,
        order: None,
    };
    let (mut axes, mut stride) = (vec![single; keys.len()], 1);
    let mut outer: Vec<usize> = (0..keys.len()).collect();
    while stride < rows {
        let moved = |key: usize, row: usize| !keys[key].column.same(0, row, 1);
        let Some(place) = outer.iter().position(|&key| moved(key, stride)) else {
            return Ok(None);
        };
        let (key, mut len) = (outer.remove(place), 1);
        let most = rows / stride;
        while len < most && !outer.is_empty() && !outer.iter().any(|&key| moved(key, len * stride))
        {
            checkpoint(50)?;
            len += 1;
        }
        let len = if outer.is_empty() { most } else { len };
        if len == 1 || !rows.is_multiple_of(len * stride) {
            return Ok(None);
        }
        (axes[key].len, axes[key].stride) = (len, stride);
        stride *= len;
    }
    Ok(Some(axes))
}

/// Whether those of `rows` that are past the first period repeat it. The first period stays in
/// cache, so this reads the column once.
fn repeats(column: &Column<'_>, period: usize, rows: Range<usize>) -> bool {
    let start = rows.start.max(period);
    start >= rows.end || column.same(start, start % period, rows.end - start)
}

fn follows(key: &Key<'_>, axis: &Axis, rows: Range<usize>, words: &mut Words) -> bool {
    /// From this length on, comparing a run with itself beats looking for changes in it.
    const LONG_RUN: usize = 128;
    let (stride, period) = (axis.stride, axis.stride * axis.len);
    let first = rows.start.max(1)..rows.end.min(period);
    let is_steady = if stride == 1 || first.is_empty() {
        true
    } else if stride >= LONG_RUN {
        let mut runs = (first.start / stride * stride..first.end).step_by(stride);
        runs.all(|run| {
            let rest = (run + 1).max(first.start)..(run + stride).min(first.end);
            key.column.same(rest.start - 1, rest.start, rest.len())
        })
    } else {
        let mut flags = [0; BLOCK];
        key.mark_changes(first.clone(), words, &mut flags);
        for row in (first.start.next_multiple_of(stride)..first.end).step_by(stride) {
            flags[row - first.start] = 0;
        }
        flags == [0; BLOCK]
    };
    is_steady && repeats(&key.column, period, rows)
}

/// Finds the order of an axis's levels, and returns whether they are distinct.
fn order_levels(key: &Key<'_>, axis: &mut Axis) -> Result<bool> {
    let (mut words, mut rows) = (Words::default(), [0; BLOCK + 1]);
    let mut read = |levels: Range<usize>, visit: &mut dyn FnMut(&[u64]) -> Result<bool>| {
        checkpoint(BLOCK)?;
        if axis.stride == 1 {
            return visit(key.words(Rows::Run(levels), &mut words.0)?);
        }
        let rows = &mut rows[..levels.len()];
        (rows.iter_mut().zip(levels)).for_each(|(row, level)| *row = (level * axis.stride) as u32);
        visit(key.words(Rows::Listed(rows), &mut words.0)?)
    };
    let mut ascends = true;
    for block in pieces(0..axis.len, BLOCK) {
        let with_next = block.start..axis.len.min(block.end + 1);
        ascends = ascends && read(with_next, &mut |words| Ok(words.is_sorted_by(|a, b| a < b)))?;
    }
    if ascends {
        return Ok(true);
    }
    let mut all = memory::with_capacity(axis.len)?;
    for block in pieces(0..axis.len, BLOCK) {
        read(block, &mut |words| {
            memory::append(&mut all, words).map(|()| true)
        })?;
    }
    let mut order = memory::collect(0..axis.len as u32)?;
    sort_by(&mut order, |&a, &b| all[a as usize].cmp(&all[b as usize]))?;
    let is_distinct = order.is_sorted_by(|&a, &b| all[a as usize] < all[b as usize]);
    axis.order = Some(order);
    Ok(is_distinct)
}

/// A table that may be a full grid in any order of rows.
pub struct Shuffled<'a> {
    keys: &'a [Key<'a>],
    levels: Vec<Levels>,
}

impl<'a> Shuffled<'a> {
    /// Reads the keys until their levels make a grid of as many cells as there are rows, which in
    /// a shuffled table takes few of them. It gives up once the grid has more.
    pub fn new(keys: &'a [Key<'a>]) -> Result<Option<Self>> {
        let rows = Key::rows(keys)?;
        // A key with a level for every few rows would need more memory than a sort does.
        let most = (rows / 8).max(1 << 16);
        let mut seen: Vec<Distinct> = keys.iter().map(|_| Distinct::default()).collect();
        let mut words = Words::default();
        // Blocks are taken far apart, so that an order in the rows hides no level for long.
        for block in crate::select::shuffled(rows.div_ceil(BLOCK)) {
            let block = block * BLOCK..rows.min((block + 1) * BLOCK);
            for (key, seen) in keys.iter().zip(&mut seen) {
                seen.add(
                    block.start,
                    key.words(Rows::Run(block.clone()), &mut words.0)?,
                )?;
            }
            let cells = (seen.iter()).fold(1, |cells: usize, it| cells.saturating_mul(it.len()));
            if cells > rows || seen.iter().any(|seen| seen.len() > most) {
                break;
            }
            if cells == rows {
                let levels = memory::try_collect(seen.into_iter().map(Distinct::sorted))?;
                return Ok(Some(Self { keys, levels }));
            }
        }
        Ok(None)
    }

    /// For each key, a row that has each of its levels, from the lowest to the highest.
    pub fn level_rows(&self) -> impl Iterator<Item = impl ExactSizeIterator<Item = u32>> {
        (self.levels.iter()).map(|levels| levels.levels.iter().map(|level| level.first))
    }

    /// Puts the bits of each value, as an `f64`, in its cell of `array`, whose axes are the keys.
    /// Returns whether that filled every cell.
    pub fn scatter(&self, values: &Column<'_>, array: &[AtomicU64]) -> Result<bool> {
        /// A NaN that no arithmetic makes. A value with these bits only costs the slower route.
        const EMPTY: u64 = 0x7ff5_a5a5_c3c3_9696;
        /// A cell is asked for this many rows before it is written.
        const LOOK_AHEAD: usize = 32;
        let rows = self.keys[0].column.rows();
        values.require_rows(rows)?;
        values.require_rows(array.len())?;
        all_blocks(rows, 4, |(): &mut (), block| {
            array[block]
                .iter()
                .for_each(|cell| cell.store(EMPTY, Relaxed));
            Ok(true)
        })?;
        type Scratch = (Words, Words, Vec<f64>);
        let is_on_grid = all_blocks(rows, 50, |(words, cells, buffer): &mut Scratch, block| {
            let (rows, cells) = (Rows::Run(block.clone()), &mut cells.0[..block.len()]);
            cells.fill(0);
            for (key, levels) in self.keys.iter().zip(&self.levels) {
                let (places, len) = (key.words(rows.clone(), &mut words.0)?, levels.len() as u64);
                if !levels.encode(places) {
                    return Ok(false);
                }
                let pairs = cells.iter_mut().zip(places);
                with_best_instructions!(
                    pairs.for_each(|(cell, place)| *cell = *cell * len + *place)
                );
            }
            for (row, (&cell, value)) in cells.iter().zip(values.doubles(rows, buffer)?).enumerate()
            {
                prefetch(
                    array,
                    *cells.get(row + LOOK_AHEAD).unwrap_or(&cell) as isize,
                );
                array[cell as usize].store(value.to_bits(), Relaxed);
            }
            Ok(true)
        })?;
        let is_filled = |(): &mut (), block: Range<usize>| {
            Ok(array[block].iter().all(|cell| cell.load(Relaxed) != EMPTY))
        };
        Ok(is_on_grid && all_blocks(rows, 4, is_filled)?)
    }
}
