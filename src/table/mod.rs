//! Long tables: one value on each row, and keys that say which draw, subject and time it is.
//!
//! A table is put in order by the cheapest of these that fits it:
//!
//! 1. [`nesting`]: the rows are a full grid in nested order, so the values are already an array.
//! 2. [`Shuffled`]: they are a full grid in another order, and one scatter makes the array.
//! 3. [`Lines`]: anything else, as curves of unequal length. If each curve's rows are together and
//!    in order they stay where they are, and otherwise the row numbers are sorted.
//!
//! Exposures and summaries over subjects then run on the lines, with the kernels of arrays.

mod bins;
pub(crate) mod cells;
mod column;
mod curves;
mod grid;
mod key;
mod levels;
mod lines;
mod population;
mod reading;
mod sort;
mod text;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::Result;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::threads::{self, pieces};

pub use bins::{Binning, Bins, Tally};
pub use column::{Cell, Column};
pub use curves::Curves;
pub use grid::{Axis, Shuffled, nesting, repeats_every};
pub use key::Key;
pub use lines::{Inner, Lines};
pub use population::{Population, Summaries};
pub use reading::Likeness;
pub use text::{Codes, Collation, Encoded, Text, encode};

/// Rows are read this many at a time, which keeps a few columns in the first-level cache.
const BLOCK: usize = 1024;

/// An error about one row. The caller knows that row's keys, and can name them.
fn row_error(row: usize, problem: String, advice: &'static str) -> crate::Error {
    crate::Error::Column {
        problem: crate::Problem::Column(problem),
        index: crate::Index(vec![row]),
        column: row,
        advice,
    }
}

/// Cuts `0..len` into enough ranges to share this much work, each of whole blocks.
fn stretches(len: usize, work: usize) -> Vec<Range<usize>> {
    threads::split(len, threads::tasks_for(work), BLOCK)
}

/// Whether `test` holds for every block of rows, each of which costs `work`. It stops early if not.
fn all_blocks<S: Default>(
    rows: usize,
    work: usize,
    test: impl Fn(&mut S, Range<usize>) -> Result<bool> + Sync,
) -> Result<bool> {
    let failed = AtomicBool::new(false);
    threads::map(
        stretches(rows, rows * work),
        rows * work,
        |scratch, stretch| {
            for block in pieces(stretch, BLOCK).take_while(|_| !failed.load(Relaxed)) {
                checkpoint(BLOCK * work)?;
                if !test(scratch, block)? {
                    failed.store(true, Relaxed);
                }
            }
            Ok(())
        },
    )?;
    Ok(!failed.into_inner())
}
