//! Reads draws as one bit each: inside the target or not.

use super::target::Bounds;
use crate::error::ensure;
use crate::kernels::compare::WORD;
use crate::kernels::with_best_instructions;
use crate::layout::{Patch, Scanner, Thresholds};
use crate::runtime::{memory, threads};
use crate::{Draws, Element, Result, Target};

/// Up to 64 consecutive draws of one cell, the first in the lowest bit.
/// A draw in none of the three sets is NaN.
#[derive(Clone, Copy)]
pub(crate) struct Word {
    pub below: u64,
    pub within: u64,
    pub above: u64,
    pub len: usize,
}

impl Word {
    /// The draws that are not NaN.
    #[inline(always)]
    pub fn valid(&self) -> u64 {
        self.below | self.within | self.above
    }
}

/// What is kept of one cell's draws.
pub(crate) trait Sink: Clone + Default + Send + Sync {
    fn push(&mut self, word: Word);
    /// Adds the draws that came next.
    fn append(&mut self, next: Self);
}

/// A target as thresholds for draws of one type.
pub(crate) struct Indicator<T> {
    thresholds: Thresholds<T>,
    /// For each cell, all ones if the draws between its thresholds are in fact below, or above.
    /// That is how a target that holds no value of the type is expressed.
    empty: Vec<[u64; 2]>,
    columns: usize,
}

impl<T: Element> Indicator<T> {
    /// Cell `i` of `target` belongs to column `i % columns`.
    pub fn new(target: &Target<'_>, columns: usize) -> Result<Self> {
        let cells = target.cells();
        ensure!(
            cells > 0 && cells.is_multiple_of(columns),
            "{cells} targets cannot be shared among {columns} columns"
        );
        let bounds = target.bounds::<T>()?;
        let express = |bounds: &Bounds<T>| match (bounds.first, bounds.last) {
            (Some(first), Some(last)) if first <= last => ((first, last), [0, 0]),
            (Some(first), _) => ((first, first), [0, !0]),
            (None, _) => ((T::HIGHEST, T::HIGHEST), [!0, 0]),
        };
        Ok(Self {
            thresholds: Thresholds::new(bounds.iter().map(|b| express(b).0), 0..columns)?,
            empty: memory::collect(bounds.iter().map(|bounds| express(bounds).1))?,
            columns,
        })
    }

    pub fn thresholds(&self) -> &Thresholds<T> {
        &self.thresholds
    }

    /// The words of one column of a patch, counted within it.
    #[inline(always)]
    pub fn words(&self, patch: &Patch<'_, T>, column: usize) -> impl Iterator<Item = Word> {
        let cell = patch.pass * self.columns + patch.columns.start + column;
        let ([is_below, is_above], mut left) = (self.empty[cell], patch.rows.len());
        let words = column * patch.words..(column + 1) * patch.words;
        let words = patch.at_least[words.clone()]
            .iter()
            .zip(&patch.at_most[words]);
        words.map(move |(at_least, at_most)| {
            let len = left.min(WORD);
            left -= len;
            Word {
                below: at_most & (!at_least | is_below),
                within: at_least & at_most & !(is_below | is_above),
                above: at_least & (!at_most | is_above),
                len,
            }
        })
    }

    /// Passes the draws of each cell through a sink, in one read.
    pub fn read<K: Sink>(&self, draws: &Draws<'_, T>) -> Result<Vec<K>> {
        let passes = self.thresholds.passes();
        if draws.rows() == 0 {
            return memory::filled(K::default(), self.empty.len());
        }
        let work = draws.size().saturating_mul(passes);
        let mut parts = threads::map(
            draws.blocks(work, WORD),
            work,
            |scanner: &mut Scanner<T>, block| {
                let strip = block.items.clone();
                let mut sinks = memory::filled(K::default(), passes * strip.len())?;
                scanner.scan(draws, &block, &self.thresholds, &mut |patch| {
                    let first = patch.pass * strip.len() + patch.columns.start - strip.start;
                    with_best_instructions!(self.feed(patch, &mut sinks[first..]));
                    Ok(())
                })?;
                Ok((strip, sinks))
            },
        )?;
        if parts.len() == 1 {
            return Ok(parts.swap_remove(0).1);
        }
        let mut cells = memory::filled(K::default(), self.empty.len())?;
        for (strip, sinks) in parts {
            let passes = cells.chunks_mut(self.columns);
            for (cell, sink) in passes
                .flat_map(|cells| &mut cells[strip.clone()])
                .zip(sinks)
            {
                cell.append(sink);
            }
        }
        Ok(cells)
    }

    #[inline(always)]
    fn feed<K: Sink>(&self, patch: &Patch<'_, T>, sinks: &mut [K]) {
        for (column, sink) in sinks[..patch.columns.len()].iter_mut().enumerate() {
            // A local stays in registers.
            let mut local = std::mem::take(sink);
            for word in self.words(patch, column) {
                local.push(word);
            }
            *sink = local;
        }
    }
}
