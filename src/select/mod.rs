//! Order statistics of every column, in linear time.
//!
//! Sorting tells more than a quantile needs, so each route first rules out most of the values on
//! a guess: from a sample on long columns, or from how shuffled rows spread on short ones. Every
//! guess is checked, and a column for which it fails is selected again in full. So a guess decides
//! the speed and never the result.

mod gaps;
mod network;
mod quickselect;
mod route;
mod sampled;
mod sieve;
mod sort;
#[cfg(test)]
mod tests;
#[cfg(feature = "tuning")]
pub(crate) mod tuning;
mod whole;

use std::ops::Range;

pub(crate) use network::shuffled;
pub(crate) use quickselect::place;
pub(crate) use sort::{sort, sort_ends};

use self::route::Route;
use crate::kernels::lanes::Lanes;
use crate::kernels::schedule::Depths;
use crate::kernels::tournament::Tournament;
use crate::layout::{ListRoom, Matrix, Scanner, WIDE};
use crate::runtime::memory;
use crate::runtime::threads;
use crate::{Draws, Element, Result};

/// Selecting from a value costs about as much as this many comparisons.
const WORK: usize = 6;
/// Columns are taken in strips this wide, whose kept values stay in cache and reuse one another's
/// memory.
const STRIP_BYTES: usize = 2048;
/// From this many rows on, a strip is out of cache however narrow it is.
const TALL: usize = 16_384;

/// Appends the ranks wanted among `n` values, counted from 0. Every `n >= 1` gives equally many,
/// all under `n`: another thread can turn any value to NaN at any time.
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

    fn split(self, width: usize) -> impl ExactSizeIterator<Item = Self> {
        let values = width * self.per_column();
        let parts = (self.values.chunks_mut(values)).zip(self.valid.chunks_mut(width));
        let parts = threads::pieces(self.columns, width).zip(parts);
        parts.map(|(columns, (values, valid))| Self {
            columns,
            values,
            valid,
        })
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
#[derive(Default)]
struct Workspace<T: Element> {
    lanes: Lanes<T>,
    tournament: Tournament<T>,
    /// How deep the last strip had to go, which is the best guess for the next.
    depths: Depths,
    offsets: ListRoom<T>,
    scanner: Scanner<T>,
    ranks: Vec<usize>,
}

/// Selects the ranks that `rule` asks for from each column. The array is not empty, and the rule
/// asks for at least one rank.
pub(crate) fn select<T: Element>(draws: &Draws<'_, T>, rule: RankRule) -> Result<Selection<T>> {
    select_by(draws, rule, Route::new)
}

fn select_by<T: Element>(
    draws: &Draws<'_, T>,
    rule: RankRule,
    route: impl FnOnce(&Job<'_, T>) -> Route,
) -> Result<Selection<T>> {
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
    let route = route(&job);
    let work = job.work(&output.columns);
    let threads = threads::threads_for(work);
    let width = match route {
        // Memory delivers whole rows fastest, and a tall strip is shared out by rows.
        Route::Sampled(_) if draws.rows() >= TALL && !draws.by_column().follows_memory() => {
            draws.columns().div_ceil(draws.columns().div_ceil(WIDE))
        }
        // Narrow strips keep few values at a time, which then stay in cache.
        Route::Sampled(_) if draws.by_column().follows_memory() => 1,
        _ => (draws.columns() / threads::tasks_for(work)).clamp(1, STRIP_BYTES / size_of::<T>()),
    };
    let strips = output.split(width.next_multiple_of(Matrix::<T>::LINE));
    // Too few strips to go round take turns instead, and each shares out its own work.
    let in_turn = strips.len() < 2 * threads && matches!(route, Route::Sampled(_) | Route::Whole);
    threads::map(
        strips,
        if in_turn { 0 } else { work },
        |space, strip| match &route {
            Route::Sort(rows) => {
                network::sort_strip(&job, rows, strip, space);
                Ok(())
            }
            Route::Tails(rows) => network::tails_of_strip(&job, rows, strip, space),
            Route::Sampled(plan) => sampled::select_strip(&job, plan, strip, space),
            Route::Whole => whole::select_strip(&job, strip, space),
        },
    )?;
    // Which of two equal zeros is selected depends on the order of work; adding 0 hides that.
    for value in &mut selection.values {
        *value += T::default();
    }
    Ok(selection)
}
