//! Drops the values that fall in gaps, counting them, and keeps the rest.
//!
//! A gap is a range of values that, going by a sample, holds no wanted rank. To find the 250th
//! lowest of 10,000 values, it is enough to know that 180 lie in a gap under 0.12 and 9,680 in a
//! gap over 0.16. The answer is then the 70th of the 140 values that are left. For each column:
//!
//! 1. Compare 64 values at a time with the two ends of a gap. That gives a word of 64 bits, set
//!    where a value is inside.
//! 2. Add the number of set bits to the gap's count.
//! 3. Do the same for the other gaps while the values are still in cache, and join the words.
//! 4. Copy out the values whose bit is still clear.
//!
//! The data is read once, and most values are never moved. [`super::sampled`] then selects among
//! those that were kept, and sees from the counts whether a wanted rank fell in a gap after all.

use super::gaps::Gaps;
use crate::kernels::compare::WORD;
use crate::kernels::partition::{self, remove_missing};
use crate::kernels::tile::Tile;
use crate::kernels::with_best_instructions;
use crate::layout::{Block, Patch, Scanner, Thresholds};
use crate::runtime::memory::{self, Scratch};
use crate::runtime::simd::{lanes, level};
use crate::{Draws, Element, Result};

/// Values are picked out this many at a time.
const BATCH: usize = 8;
/// Packing a whole vector costs the same however few of its values are kept, which is about what
/// picking out this many costs.
const DENSE_VALUES_PER_VECTOR: f64 = 0.6;

/// One column after the sieve. NaN is in no gap, so it is kept.
pub(super) struct Sieved<T> {
    pub gaps: Gaps<T>,
    pub kept: Vec<T>,
}

impl<T: Element> Sieved<T> {
    /// Removes NaN, and returns how many values the column has without it.
    pub fn remove_missing(&mut self) -> usize {
        remove_missing(&mut self.kept, 0);
        self.kept.len() + self.gaps.all.iter().map(|gap| gap.dropped).sum::<usize>()
    }

    /// Joins the parts of one column that were sieved apart.
    pub fn join(parts: Vec<Self>) -> Result<Self> {
        let mut gaps = parts[0].gaps;
        for part in &parts[1..] {
            for (gap, more) in gaps.all.iter_mut().zip(part.gaps.all) {
                gap.dropped += more.dropped;
            }
        }
        let kept = memory::concat(parts.into_iter().map(|part| part.kept).collect())?;
        Ok(Self { gaps, kept })
    }
}

/// Sieves a block of rows by columns, expecting to keep about `share` of it.
pub(super) fn sieve<T: Element>(
    draws: &Draws<'_, T>,
    block: &Block,
    gaps: &[Gaps<T>],
    share: f64,
    scanner: &mut Scanner<T>,
) -> Result<Vec<Sieved<T>>> {
    let room = (block.lines.len() as f64 * share * 1.25) as usize + 2 * WORD;
    let mut columns = Vec::with_capacity(gaps.len());
    for &gaps in gaps {
        let kept = memory::with_capacity(room)?;
        columns.push(Sieved { gaps, kept });
    }
    // The gaps at the two ends each need one comparison, so they can share the first pass.
    let outer = usize::from(gaps.iter().all(Gaps::reach_both_ends));
    let passes = (gaps.iter().map(|gaps| gaps.len).max().unwrap_or(0) - outer).max(1);
    let pairs = (0..passes * gaps.len()).map(|cell| {
        let (Gaps { all, len }, pass) = (&gaps[cell % gaps.len()], cell / gaps.len());
        match pass {
            0 if outer == 1 => (all[len - 1].first, all[0].last),
            _ if pass + outer < *len => (all[pass].first, all[pass].last),
            _ => (T::HIGHEST, T::LOWEST),
        }
    });
    let thresholds = Thresholds::new(pairs, block.items.clone())?;
    let (mut dropped, mut scratch) = (Vec::new(), Scratch::default());
    let dense = share * lanes::<T>(level()) as f64 > DENSE_VALUES_PER_VECTOR;
    scanner.scan(draws, block, &thresholds, &mut |patch| {
        let columns =
            &mut columns[patch.columns.start - block.items.start..][..patch.columns.len()];
        if patch.pass == 0 {
            dropped.clear();
            dropped.resize(patch.at_least.len(), 0);
        }
        with_best_instructions!({
            match outer == 1 && patch.pass == 0 {
                true => count::<T, true>(patch, columns, &mut dropped),
                false => count::<T, false>(patch, columns, &mut dropped),
            }
            match patch.pass + 1 == passes {
                true => keep(patch, columns, &dropped, dense.then_some(&mut scratch)),
                false => Ok(()),
            }
        })
    })?;
    Ok(columns)
}

#[inline(always)]
fn count<T: Element, const OUTER: bool>(
    patch: &Patch<'_, T>,
    columns: &mut [Sieved<T>],
    dropped: &mut [u64],
) {
    let mut words = dropped.iter_mut().zip(patch.at_least).zip(patch.at_most);
    for Sieved { gaps, .. } in columns {
        let (mut count, mut highest) = (0, 0);
        for ((dropped, &at_least), &at_most) in words.by_ref().take(patch.words) {
            let (inside, over) = if OUTER {
                (at_most, at_least)
            } else {
                (at_least & at_most, 0)
            };
            *dropped |= inside | over;
            count += inside.count_ones() as usize;
            highest += over.count_ones() as usize;
        }
        gaps.all[patch.pass].dropped += count;
        if OUTER {
            gaps.all[gaps.len - 1].dropped += highest;
        }
    }
}

#[inline(always)]
fn keep<T: Element>(
    patch: &Patch<'_, T>,
    columns: &mut [Sieved<T>],
    dropped: &[u64],
    mut scratch: Option<&mut Scratch<T>>,
) -> Result<()> {
    for (index, column) in columns.iter_mut().enumerate() {
        memory::reserve(&mut column.kept, patch.words * WORD + BATCH)?;
        let mut done = 0;
        if let (Some(scratch), Some(values)) = (&mut scratch, patch.column(index)) {
            let (words, to) = (values.as_chunks().0, scratch.take(values.len()));
            let len = partition::keep(words, &dropped[index * patch.words..], to);
            column.kept.extend_from_slice(&to[..len]);
            done = words.len();
        }
        for word in done..patch.words {
            let bits = !dropped[index * patch.words + word] & patch.all(word);
            // With a constant length, no bit can be out of bounds.
            match patch.len(word) {
                WORD => take(patch.values(index, word, WORD), bits, &mut column.kept),
                len => take(patch.values(index, word, len), bits, &mut column.kept),
            }
        }
    }
    Ok(())
}

/// Appends the values at the set bits.
#[inline(always)]
fn take<T: Element>(values: Tile<'_, T>, mut bits: u64, kept: &mut Vec<T>) {
    let len = kept.len() + bits.count_ones() as usize;
    // Taking a fixed number at a time, needed or not, leaves few branches to mispredict.
    loop {
        let mut batch = [T::default(); BATCH];
        for slot in &mut batch {
            *slot = values.line(bits.trailing_zeros() as usize % WORD)[0];
            bits &= bits.wrapping_sub(1);
        }
        kept.extend_from_slice(&batch);
        if bits == 0 {
            return kept.truncate(len);
        }
    }
}
