//! Hoare's quickselect for several ranks, on the vector partition.
//!
//! Each rank has a budget of values that may be partitioned. If bad pivots use it up, the
//! standard library's selection takes over, which is linear in the worst case.

use crate::kernels::partition::partition;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::{Element, Result};

/// Lists this short are sorted.
const SHORT: usize = 24;
/// Passes over the list allowed for each halving of the ranks. Good pivots need under two.
const PASSES: usize = 6;

/// Reorders `values`, which hold no NaN, so that each of `ranks` has the value that a sort would
/// put there.
pub(crate) fn place<T: Element>(
    values: &mut [T],
    ranks: impl Iterator<Item = usize>,
) -> Result<()> {
    let mut ranks = memory::collect(ranks)?;
    ranks.sort_unstable();
    ranks.dedup();
    let work = values.len() * ranks.len().min(8);
    let mut sides = [(values, &mut ranks[..]), (&mut [], &mut [])];
    if sides[0].1.len() > 1 && threads::threads_for(work / 2) > 1 {
        // One cut between the middle two ranks gives two threads about equal work.
        let [(values, ranks), _] = sides;
        let between = ranks[ranks.len() / 2].midpoint(ranks[(ranks.len() - 1) / 2]);
        let low = partition(values, pivot(values, between));
        sides = cut(values, ranks, low..low);
    }
    let work = if sides[1].1.is_empty() { 0 } else { work };
    threads::map(sides, work, |(): &mut (), (values, ranks)| {
        let mut budget = values.len() * PASSES * (ranks.len().max(1).ilog2() as usize + 1);
        select_within(values, ranks, &mut budget)
    })
    .map(drop)
}

/// The values and ranks on either side of those that are `placed`.
fn cut<'a, T>(
    values: &'a mut [T],
    ranks: &'a mut [usize],
    placed: std::ops::Range<usize>,
) -> [(&'a mut [T], &'a mut [usize]); 2] {
    let (front, back) = values.split_at_mut(placed.end);
    let in_front = ranks.partition_point(|&rank| rank < placed.start);
    let (front_ranks, back_ranks) = ranks.split_at_mut(ranks.partition_point(|&r| r < placed.end));
    back_ranks.iter_mut().for_each(|rank| *rank -= placed.end);
    [
        (&mut front[..placed.start], &mut front_ranks[..in_front]),
        (back, back_ranks),
    ]
}

/// `ranks` ascend, and are overwritten.
pub(super) fn select_within<'a, T: Element>(
    mut values: &'a mut [T],
    mut ranks: &'a mut [usize],
    budget: &mut usize,
) -> Result<()> {
    while !ranks.is_empty() {
        if values.len() <= SHORT {
            values.sort_unstable_by(T::order);
            break;
        }
        checkpoint(values.len())?;
        let middle = ranks[ranks.len() / 2];
        let placed = if let Some(left) = budget.checked_sub(values.len()) {
            *budget = left;
            let pivot = pivot(values, middle);
            match partition(values, pivot) {
                // The pivot is the maximum, so its ties are set apart to make progress.
                low if low == values.len() => {
                    (pivot.predecessor()).map_or(0, |limit| partition(values, limit))..low
                }
                low => low..low,
            }
        } else {
            values.select_nth_unstable_by(middle, T::order);
            middle..middle + 1
        };
        let mut sides = cut(values, ranks, placed);
        // Recursing into the shorter side keeps the stack shallow.
        if sides[0].0.len() > sides[1].0.len() {
            sides.swap(0, 1);
        }
        let [shorter, longer] = sides;
        select_within(shorter.0, shorter.1, budget)?;
        (values, ranks) = longer;
    }
    Ok(())
}

/// A value from a small sample that lies a little to the middle of `rank`, so that the rank
/// usually ends up in the shorter part.
fn pivot<T: Element>(values: &[T], rank: usize) -> T {
    let len = values.len();
    if len < 512 {
        let (a, b, c) = (values[len / 8], values[len / 2], values[len - len / 8]);
        let (low, high) = if a < b { (a, b) } else { (b, a) };
        let capped = if c < high { c } else { high };
        return if capped < low { low } else { capped };
    }
    let mut sample = [T::default(); 63];
    let sample = &mut sample[..(len.isqrt() / 3).min(63) | 1];
    let (size, step) = (sample.len(), len / sample.len());
    for (i, slot) in sample.iter_mut().enumerate() {
        *slot = values[i * step + i * 7 % step];
    }
    let (at, margin) = ((rank / step).min(size - 1), size.isqrt() / 2 + 1);
    let at = (size / 2).clamp(at.saturating_sub(margin), at + margin);
    *sample.select_nth_unstable_by(at, T::order).1
}
