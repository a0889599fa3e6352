//! Reads draws as one bit each: inside the target or not.

use std::ops::Range;

use super::target::Bounds;
use crate::error::ensure;
use crate::kernels::compare::WORD;
use crate::kernels::with_best_instructions;
use crate::layout::{Patch, Scanner, Thresholds};
use crate::runtime::{memory, threads};
use crate::stats::precision::word::{Sink, Word};
use crate::{Draws, Element, Result, Target};

/// Whole curves are classified this many words of draws at a time.
const SLAB_WORDS: usize = 32;

/// A target as thresholds for draws of one type.
///
/// The limits come in passes, each with one pair for each column. A result is for `span`
/// neighbouring columns in one pass: a draw is within if it is so in all of them.
pub(crate) struct Indicator<T> {
    bounds: Vec<Bounds<T>>,
    thresholds: Thresholds<T>,
    columns: usize,
    span: usize,
}

impl<T: Element> Indicator<T> {
    /// Cell `i` of `target` belongs to column `i % columns`.
    pub fn new(target: &Target<'_>, columns: usize, span: usize) -> Result<Self> {
        let cells = target.cells();
        ensure!(
            cells > 0 && cells.is_multiple_of(columns) && columns.is_multiple_of(span),
            "{cells} targets cannot be shared among {columns} columns"
        );
        Self::from_bounds(target.bounds()?, columns, span)
    }

    pub fn from_bounds(bounds: Vec<Bounds<T>>, columns: usize, span: usize) -> Result<Self> {
        // A target that holds no value gets one, and `words` moves its draws to the right side.
        let pair = |bounds: &Bounds<T>| {
            let first = bounds.first.unwrap_or(T::HIGHEST);
            (
                first,
                bounds.last.filter(|&last| last > first).unwrap_or(first),
            )
        };
        Ok(Self {
            thresholds: Thresholds::new(bounds.iter().map(pair), 0..columns)?,
            bounds,
            columns,
            span,
        })
    }

    /// The number of results in one pass.
    pub fn groups(&self) -> usize {
        self.columns / self.span
    }

    /// The columns behind a result.
    pub fn columns_of(&self, result: usize) -> Range<usize> {
        let first = result % self.groups() * self.span;
        first..first + self.span
    }

    /// The indicator and draws of only these groups, which ascend.
    pub fn subset<'a>(
        &self,
        draws: &Draws<'a, T>,
        groups: &[usize],
    ) -> Result<(Self, Draws<'a, T>)> {
        let columns: Vec<usize> = groups.iter().flat_map(|&g| self.columns_of(g)).collect();
        let passes = self.bounds.chunks(self.columns);
        let bounds = passes.flat_map(|bounds| columns.iter().map(|&column| bounds[column]));
        let subset = Self::from_bounds(bounds.collect(), columns.len(), self.span)?;
        Ok((subset, draws.with_columns(columns)))
    }

    /// The words of one column of a patch, counted within it.
    #[inline(always)]
    fn words(&self, patch: &Patch<'_, T>, column: usize) -> impl Iterator<Item = Word> + Clone {
        let bounds = &self.bounds[patch.pass * self.columns + patch.columns.start + column];
        let empty = emptiness(bounds);
        let (words, mut left) = (
            column * patch.words..(column + 1) * patch.words,
            patch.rows.len(),
        );
        let words = patch.at_least[words.clone()]
            .iter()
            .zip(&patch.at_most[words]);
        words.map(move |(&at_least, &at_most)| {
            let len = left.min(WORD);
            left -= len;
            word(at_least, at_most, empty, len)
        })
    }

    /// Passes the draws of each result through a sink, in one read. `sink` makes one for a number
    /// of draws, and the draws are only ever cut at multiples of `unit`.
    pub fn read<K: Sink>(
        &self,
        draws: &Draws<'_, T>,
        unit: usize,
        sink: impl Fn(usize) -> Result<K> + Sync,
    ) -> Result<Vec<K>> {
        let passes = self.thresholds.passes();
        let sinks = |count: usize, rows: usize| {
            let mut sinks = memory::with_capacity(count)?;
            (0..count).try_for_each(|_| sink(rows).map(|sink| sinks.push(sink)))?;
            Ok(sinks)
        };
        if draws.rows() == 0 {
            return sinks(passes * self.groups(), 0);
        }
        let work = draws.size().saturating_mul(passes);
        let blocks = draws.blocks(work, unit, self.span);
        let mut parts = threads::map(blocks, work, |scanner: &mut Scanner<T>, block| {
            let groups = block.items.start / self.span..block.items.end / self.span;
            let mut sinks: Vec<K> = sinks(passes * groups.len(), block.lines.len())?;
            if self.span == 1 {
                scanner.scan(draws, &block, &self.thresholds, &mut |patch| {
                    let first = patch.pass * groups.len() + patch.columns.start - groups.start;
                    with_best_instructions!(self.feed(patch, &mut sinks[first..]));
                    Ok(())
                })?;
                return Ok((groups, sinks));
            }
            let mut curves = Vec::new();
            for rows in threads::pieces(block.lines.clone(), SLAB_WORDS * WORD) {
                let all =
                    || threads::pieces(rows.clone(), WORD).map(|rows| Word::within(rows.len()));
                let (words, mut slab) = (all().len(), block.clone());
                curves.clear();
                memory::reserve(&mut curves, sinks.len() * words)?;
                curves.extend(sinks.iter().flat_map(|_| all()));
                slab.lines = rows.clone();
                scanner.scan(draws, &slab, &self.thresholds, &mut |patch| {
                    let curves = &mut curves[patch.pass * groups.len() * words..];
                    let first = (
                        patch.columns.start - slab.items.start,
                        patch.rows.start - rows.start,
                    );
                    self.intersect(patch, first, words, curves);
                    Ok(())
                })?;
                for (sink, curves) in sinks.iter_mut().zip(curves.chunks(words)) {
                    curves.iter().for_each(|&word| sink.push(word));
                }
            }
            Ok((groups, sinks))
        })?;
        if parts.len() == 1 {
            return Ok(parts.swap_remove(0).1);
        }
        let mut results: Vec<K> = sinks(passes * self.groups(), draws.rows())?;
        for (groups, sinks) in parts {
            let passes = results.chunks_mut(self.groups());
            for (result, sink) in passes.flat_map(|pass| &mut pass[groups.clone()]).zip(sinks) {
                result.append(sink);
            }
        }
        Ok(results)
    }

    #[inline(always)]
    fn feed<K: Sink>(&self, patch: &Patch<'_, T>, sinks: &mut [K]) {
        let sinks = sinks[..patch.columns.len()].iter_mut().enumerate();
        if patch.words > 1 {
            for (column, sink) in sinks {
                sink.extend(self.words(patch, column));
            }
            return;
        }
        let bounds = &self.bounds[patch.pass * self.columns + patch.columns.start..];
        let sides = patch.at_least.iter().zip(patch.at_most).zip(bounds);
        for ((_, sink), ((&at_least, &at_most), bounds)) in sinks.zip(sides) {
            sink.push(word(at_least, at_most, emptiness(bounds), patch.rows.len()));
        }
    }

    /// Joins a patch that starts at `(column, row)` into `curves`, which has `words` a group.
    fn intersect(
        &self,
        patch: &Patch<'_, T>,
        first: (usize, usize),
        words: usize,
        curves: &mut [Word],
    ) {
        let (mut group, mut place) = (first.0 / self.span, first.0 % self.span);
        for column in 0..patch.columns.len() {
            let curves = &mut curves[group * words + first.1 / WORD..];
            for (curves, word) in curves.iter_mut().zip(self.words(patch, column)) {
                curves.intersect(word);
            }
            (group, place) = if place + 1 == self.span {
                (group + 1, 0)
            } else {
                (group, place + 1)
            };
        }
    }
}

/// For a target that holds no value: all ones if its stand-in is really below, or really above.
#[inline(always)]
fn emptiness<T: Element>(bounds: &Bounds<T>) -> (u64, u64) {
    match (bounds.first, bounds.last) {
        (Some(first), Some(last)) if first <= last => (0, 0),
        (Some(_), _) => (0, !0),
        (None, _) => (!0, 0),
    }
}

#[inline(always)]
fn word(at_least: u64, at_most: u64, (is_below, is_above): (u64, u64), len: usize) -> Word {
    Word {
        below: at_most & (!at_least | is_below),
        within: at_least & at_most & !(is_below | is_above),
        above: at_least & (!at_most | is_above),
        len,
    }
}
