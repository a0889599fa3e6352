//! Order statistics of every column, in linear time.
//!
//! Sorting tells more than a quantile needs. As in Floyd and Rivest's algorithm, a small sorted
//! sample shows ranges of values, the gaps, that almost surely hold no wanted rank. One pass
//! counts and drops the values in the gaps, and the answer is selected among the few that are
//! kept. The counts prove the answer right; when they show that a rank fell in a gap, that column
//! is selected again in full. So the sample decides the speed and never the result.

mod gaps;
mod quickselect;
mod sampled;
#[cfg(test)]
mod tests;
mod whole;

use std::ops::Range;

use crate::kernels::network::Lanes;
use crate::kernels::partition::Spill;
use crate::layout::Matrix;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Draws, Element, Result};

/// Selecting from a value costs about as much as this many comparisons.
const WORK: usize = 6;
/// Columns are taken in strips this wide, whose kept values stay in cache and reuse one another's
/// memory.
const STRIP_BYTES: usize = 512;

/// Appends the ranks wanted among `n` values, counted from 0. Every `n >= 1` gives equally many.
pub(crate) type RankRule<'a> = &'a (dyn Fn(usize, &mut Vec<usize>) + Sync);

/// The order statistics of some columns.
pub(crate) struct Selection<T> {
    /// For each column, the value at each rank. A column of NaN alone has NaN.
    pub values: Vec<T>,
    /// For each column, how many values are not NaN. Ranks are taken among those.
    pub valid: Vec<usize>,
}

/// The part of a [`Selection`] that one task fills.
struct Output<'a, T> {
    columns: Range<usize>,
    values: &'a mut [T],
    valid: &'a mut [usize],
}

impl<'a, T> Output<'a, T> {
    fn per_column(&self) -> usize {
        self.values.len() / self.valid.len()
    }

    /// Records how many values of `column` are not NaN, and returns the room for its results.
    fn column(&mut self, column: usize, valid: usize) -> &mut [T] {
        let (index, len) = (column - self.columns.start, self.per_column());
        self.valid[index] = valid;
        &mut self.values[index * len..][..len]
    }

    fn split(self, width: usize) -> Vec<Self> {
        let values = width * self.per_column();
        let parts = (self.values.chunks_mut(values)).zip(self.valid.chunks_mut(width));
        let parts = threads::pieces(self.columns, width).zip(parts);
        let parts = parts.map(|(columns, (values, valid))| Self {
            columns,
            values,
            valid,
        });
        parts.collect()
    }
}

/// What every task of one selection shares.
struct Job<'a, T> {
    draws: &'a Draws<'a, T>,
    rule: RankRule<'a>,
    /// The ranks for a column without NaN.
    ranks: Vec<usize>,
}

impl<T: Element> Job<'_, T> {
    /// The ranks among `valid` values; none if there are no values.
    fn ranks<'r>(&'r self, valid: usize, scratch: &'r mut Vec<usize>) -> &'r [usize] {
        if valid == self.draws.rows() {
            return &self.ranks;
        }
        scratch.clear();
        if valid > 0 {
            (self.rule)(valid, scratch);
        }
        scratch
    }

    /// The cost of selecting from these columns.
    fn work(&self, columns: &Range<usize>) -> usize {
        self.draws.rows() * columns.len() * WORK
    }
}

/// One thread's buffers.
struct Workspace<T> {
    lanes: Lanes<T>,
    tile: Scratch<T>,
    spill: Option<Box<Spill<T>>>,
    ranks: Vec<usize>,
}

impl<T: Element> Default for Workspace<T> {
    fn default() -> Self {
        Self {
            lanes: Lanes::default(),
            tile: Scratch::default(),
            spill: None,
            ranks: Vec::new(),
        }
    }
}

/// Selects the ranks that `rule` asks for from each column. The array is not empty, and the rule
/// asks for at least one rank.
pub(crate) fn select<T: Element>(draws: &Draws<'_, T>, rule: RankRule) -> Result<Selection<T>> {
    let mut ranks = Vec::new();
    rule(draws.rows(), &mut ranks);
    let job = Job { draws, rule, ranks };
    let results = draws.columns().saturating_mul(job.ranks.len());
    let mut selection = Selection {
        values: memory::filled(T::NAN.unwrap_or_default(), results)?,
        valid: memory::filled(0, draws.columns())?,
    };
    let output = Output {
        columns: 0..draws.columns(),
        values: &mut selection.values,
        valid: &mut selection.valid,
    };
    let plan = gaps::Plan::new(&job.ranks, draws.rows(), draws.columns());
    let work = job.work(&output.columns);
    let threads = threads::threads_for(work);
    let width = (draws.columns() / (4 * threads))
        .next_multiple_of(Matrix::<T>::LINE)
        .clamp(Matrix::<T>::LINE, STRIP_BYTES / size_of::<T>());
    let strips = output.split(width);
    // Too few strips to go round take turns instead, and each shares out its own work.
    let work = if strips.len() < 2 * threads { 0 } else { work };
    threads::map(strips, work, |space, strip| match &plan {
        Some(plan) => sampled::select_strip(&job, plan, strip, space),
        None => whole::select_strip(&job, strip, space),
    })?;
    // Which of two equal zeros is selected depends on the order of work; adding 0 hides that.
    for value in &mut selection.values {
        *value += T::default();
    }
    Ok(selection)
}
