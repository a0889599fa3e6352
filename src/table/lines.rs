//! Any table as lines: the rows that share their outer keys, in order of the inner key.

use std::ops::Range;

use super::column::{Rows, room};
use super::key::{Key, Words};
use super::sort::{self, LineSorter};
use super::{BLOCK, stretches};
use crate::Result;
use crate::error::ensure;
use crate::kernels::with_best_instructions;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::runtime::threads::{self, pieces};
use crate::times::Rounding;

/// The key that orders the rows of a line.
#[derive(Clone, Copy, Debug)]
pub enum Inner<'a> {
    /// Times, of which two that differ by rounding alone are one.
    Time(&'a Key<'a>),
    /// Ids.
    Id(&'a Key<'a>),
    /// Nothing: the rows keep their order.
    Row,
}

impl<'a> Inner<'a> {
    fn key(self) -> Option<&'a Key<'a>> {
        match self {
            Self::Time(key) | Self::Id(key) => Some(key),
            Self::Row => None,
        }
    }
}

/// The lines of a table, in order of their outer keys.
#[derive(Clone, Debug)]
pub struct Lines {
    pub(super) rows: usize,
    /// Where each line starts: in `order`, or without one, in the table.
    pub(super) starts: Vec<u32>,
    pub(super) lens: Vec<u32>,
    pub(super) order: Option<Vec<u32>>,
    depths: Vec<u8>,
    /// Whether some line's rows were out of order, so that the table's order means nothing.
    pub(super) was_shuffled: bool,
}

impl Lines {
    /// Arranges a table. Rows with equal keys keep their order.
    pub fn new(outer: &[Key<'_>], inner: Inner<'_>) -> Result<Self> {
        let rows = Key::rows(outer.iter().chain(inner.key()))?;
        ensure!(outer.len() < 255, "a table takes at most 254 keys");
        if let Some(starts) = runs(outer, inner.key(), rows)? {
            let mut lines = Self::from_starts(starts, None, rows)?;
            if lines.find_depths(outer)? {
                return Ok(lines);
            }
            let sorted = sort::by_keys(outer, Some(&lines.starts), lines.len())?;
            if sorted.starts.len() == lines.len() {
                for list in [&mut lines.starts, &mut lines.lens] {
                    *list = memory::collect(sorted.order.iter().map(|&it| list[it as usize]))?;
                }
                return lines.find_depths(outer).map(|_| lines);
            }
        }
        let sorted = sort::by_keys(outer, None, rows)?;
        let mut lines = Self::from_starts(sorted.starts, Some(sorted.order), rows)?;
        lines.sort_each(inner)?;
        lines.find_depths(outer).map(|_| lines)
    }

    fn from_starts(starts: Vec<u32>, order: Option<Vec<u32>>, rows: usize) -> Result<Self> {
        let end = |line: usize| starts.get(line + 1).map_or(rows as u32, |&next| next);
        Ok(Self {
            rows,
            lens: memory::collect((0..starts.len()).map(|line| end(line) - starts[line]))?,
            starts,
            order,
            depths: Vec::new(),
            was_shuffled: false,
        })
    }

    /// The number of lines, which is at least 1.
    #[expect(clippy::len_without_is_empty, reason = "it never is")]
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    /// The number of rows in each line.
    pub fn lens(&self) -> &[u32] {
        &self.lens
    }

    /// For each line, how many of the outer keys, from the first on, it shares with the line before.
    pub fn depths(&self) -> &[u8] {
        &self.depths
    }

    /// The table's row for one place in one line.
    #[inline]
    pub fn row(&self, line: usize, place: usize) -> usize {
        self.line(line).get(place)
    }

    /// Whether the table's rows are already those of the lines, one line after another.
    pub fn is_in_place(&self) -> bool {
        self.is_in_runs() && self.starts.is_sorted()
    }

    /// Whether the rows of each line are together in the table, and in order.
    pub fn is_in_runs(&self) -> bool {
        self.order.is_none()
    }

    #[inline]
    pub(super) fn line(&self, line: usize) -> Rows<'_> {
        let start = self.starts[line] as usize;
        Rows::of(
            self.order.as_deref(),
            start..start + self.lens[line] as usize,
        )
    }

    /// Cuts some lines into stretches of about `size` rows or one line, each of which is read at once.
    pub(super) fn batches(
        &self,
        mut lines: Range<usize>,
        size: usize,
    ) -> impl Iterator<Item = (Range<usize>, Rows<'_>)> {
        std::iter::from_fn(move || {
            let first = lines.next()?;
            let start = self.starts[first] as usize;
            let mut end = start + self.lens[first] as usize;
            while !lines.is_empty()
                && end - start < size
                && self.starts[lines.start] as usize == end
            {
                end += self.lens[lines.start] as usize;
                lines.start += 1;
            }
            Some((
                first..lines.start,
                Rows::of(self.order.as_deref(), start..end),
            ))
        })
    }

    /// Cuts the lines into enough ranges to share this much work, and cuts `rows`, which has a
    /// value for each row of each line, to match.
    pub(super) fn share<'r, T>(
        lens: &[u32],
        mut rows: &'r mut [T],
        work: usize,
    ) -> Vec<(Range<usize>, &'r mut [T])> {
        let ranges = threads::split(lens.len(), threads::tasks_for(work), 1);
        let part = |lines: Range<usize>| {
            let len = lens[lines.clone()].iter().map(|&len| len as usize).sum();
            (lines, rows.split_off_mut(..len).unwrap_or_default())
        };
        ranges.into_iter().map(part).collect()
    }

    /// Fills `depths`, and returns whether the lines are in order and distinct.
    fn find_depths(&mut self, outer: &[Key<'_>]) -> Result<bool> {
        /// The depth of a line that does not come after the one before.
        const ASTRAY: u8 = u8::MAX;
        let depths = memory::filled(ASTRAY, self.len())?;
        let work = 20 * outer.len();
        self.depths = threads::fill(depths, work, |words: &mut Words, first, depths| {
            let mut rows = [0; BLOCK + 1];
            let rows = &mut rows[..=depths.len()];
            for (row, line) in rows.iter_mut().zip(first..) {
                *row = self.row(line.saturating_sub(1), 0) as u32;
            }
            for (depth, key) in outer.iter().enumerate().rev() {
                let words = key.words(Rows::Listed(rows), &mut words.0)?;
                for (found, pair) in depths.iter_mut().zip(words.windows(2)) {
                    let here = if pair[0] < pair[1] {
                        depth as u8
                    } else {
                        ASTRAY
                    };
                    *found = if pair[0] == pair[1] { *found } else { here };
                }
            }
            Ok(())
        })?;
        self.depths[0] = 0;
        Ok(!self.depths.contains(&ASTRAY))
    }

    /// Puts the rows of each line in order of the inner key.
    fn sort_each(&mut self, inner: Inner<'_>) -> Result<()> {
        let Some(key) = inner.key() else {
            return Ok(());
        };
        let (mut order, work) = (self.order.take().unwrap_or_default(), 100 * self.rows);
        type Scratch = (Vec<u64>, Vec<f64>, LineSorter);
        let parts = Self::share(&self.lens, &mut order, work);
        let moved = threads::map(
            parts,
            work,
            |(words, times, sorter): &mut Scratch, (lines, mut rest)| {
                let mut moved = false;
                for (lines, rows) in self.batches(lines, BLOCK) {
                    checkpoint(100 * rows.len())?;
                    let mut words =
                        &*key.words(Rows::Listed(&rest[..rows.len()]), room(words, rows.len())?)?;
                    for &len in &self.lens[lines] {
                        let rows = rest.split_off_mut(..len as usize).unwrap_or_default();
                        let words = words.split_off(..len as usize).unwrap_or_default();
                        // Once a line was out of order, rounding is no reason to spare another.
                        let is_ordered = words.is_sorted()
                            || (!moved
                                && matches!(inner, Inner::Time(_))
                                && ascend(key.column.doubles(Rows::Listed(rows), times)?));
                        if !is_ordered {
                            sorter.sort(rows, words)?;
                            moved = true;
                        }
                    }
                }
                Ok(moved)
            },
        )?;
        (self.order, self.was_shuffled) = (Some(order), moved.contains(&true));
        Ok(())
    }
}

/// Whether times never fall by more than rounding.
fn ascend(times: &[f64]) -> bool {
    let rounding = Rounding::between(times[0], times[times.len() - 1]);
    times.is_sorted_by(|&a, &b| a <= b || rounding.same(a, b))
}

/// The rows at which any outer key changes. It gives up if the inner key falls between two of
/// them, or if the rows do not look as if they come in runs.
fn runs(outer: &[Key<'_>], inner: Option<&Key<'_>>, rows: usize) -> Result<Option<Vec<u32>>> {
    let work = 3 * rows * (outer.len() + 1);
    let parts = threads::map(stretches(rows, work), work, |words: &mut Words, stretch| {
        let mut starts = Vec::from_iter((stretch.start == 0).then_some(0));
        for block in pieces(stretch.clone(), BLOCK) {
            checkpoint(BLOCK * (outer.len() + 1))?;
            let (block, mut flags) = (block.start.max(1)..block.end, [0; BLOCK]);
            for key in outer {
                if !key.column.same(block.start - 1, block.start, block.len()) {
                    key.mark_changes(block.clone(), words, &mut flags);
                }
            }
            if let Some(key) = inner {
                let words = key.words(Rows::Run(block.start - 1..block.end), &mut words.0)?;
                let steps = flags.iter().zip(words.iter().zip(&words[1..]));
                let falls = |any, (&flag, (a, b))| any | ((flag == 0) & (a > b));
                if with_best_instructions!(steps.fold(false, falls)) {
                    return Ok(None);
                }
            }
            memory::reserve(&mut starts, BLOCK)?;
            for (first, flags) in (block.start as u32..)
                .step_by(8)
                .zip(flags.as_chunks::<8>().0)
            {
                let mut bits = u64::from_le_bytes(*flags);
                while bits != 0 {
                    starts.push(first + bits.trailing_zeros() / 8);
                    bits &= bits - 1;
                }
            }
            if starts.len() > BLOCK + (block.end - stretch.start) * 2 / 3 {
                return Ok(None);
            }
        }
        Ok(Some(starts))
    })?;
    let parts: Option<Vec<Vec<u32>>> = parts.into_iter().collect();
    parts.map(memory::concat).transpose()
}
