//! Hoare's quickselect for several ranks, on the vector partition.
//!
//! Each rank has a budget of values that may be partitioned. If bad pivots use it up, the
//! standard library's selection takes over, which is linear in the worst case.

use crate::Element;
use crate::kernels::partition::{Spill, partition};
use crate::runtime::threads;

/// Lists this short are sorted.
const SHORT: usize = 24;
/// Passes over the list allowed for each halving of the ranks. Good pivots need under two.
const PASSES: usize = 6;

/// Reorders `values` so that each of `ranks`, which ascend, holds the value that a sort would put
/// there. `ranks` is overwritten.
pub(super) fn quickselect<T: Element>(values: &mut [T], ranks: &mut [usize], spill: &mut Spill<T>) {
    let work = values.len() * ranks.len().min(8);
    if ranks.len() >= 4 && threads::threads_for(work / 4) > 1 {
        // One cut near the middle rank gives two threads about equal work.
        let pivot = pivot(values, ranks[ranks.len() / 2]);
        let low = partition(values, pivot, spill);
        let (front_ranks, back_ranks) =
            ranks.split_at_mut(ranks.partition_point(|&rank| rank < low));
        back_ranks.iter_mut().for_each(|rank| *rank -= low);
        let sides = <[_; 2]>::from(values.split_at_mut(low))
            .into_iter()
            .zip([front_ranks, back_ranks]);
        let _ = threads::map(sides.collect(), work, |spill, (values, ranks)| {
            threads::alone(|| quickselect(values, ranks, spill));
            Ok(())
        });
        return;
    }
    let mut budget = values.len() * PASSES * (ranks.len().max(1).ilog2() as usize + 1);
    select_within(values, ranks, spill, &mut budget);
}

pub(super) fn select_within<T: Element>(
    mut values: &mut [T],
    mut ranks: &mut [usize],
    spill: &mut Spill<T>,
    budget: &mut usize,
) {
    while !ranks.is_empty() {
        if values.len() <= SHORT {
            return values.sort_unstable_by(T::order);
        }
        let middle = ranks[ranks.len() / 2];
        // `low` values come before the ones that are now in place, and the rest start at `high`.
        let (low, high) = if let Some(left) = budget.checked_sub(values.len()) {
            *budget = left;
            let pivot = pivot(values, middle);
            match partition(values, pivot, spill) {
                // The pivot is the maximum, so its ties are set apart to make progress.
                low if low == values.len() => {
                    let smaller = pivot.predecessor();
                    let smaller = smaller.map_or(0, |limit| partition(values, limit, spill));
                    (smaller, low)
                }
                low => (low, low),
            }
        } else {
            values.select_nth_unstable_by(middle, T::order);
            (middle, middle + 1)
        };
        let (front, back) = values.split_at_mut(high);
        let in_front = ranks.partition_point(|&rank| rank < low);
        let (front_ranks, back_ranks) = ranks.split_at_mut(ranks.partition_point(|&r| r < high));
        back_ranks.iter_mut().for_each(|rank| *rank -= high);
        let mut sides = [
            (&mut front[..low], &mut front_ranks[..in_front]),
            (back, back_ranks),
        ];
        // Recursing into the shorter side keeps the stack shallow.
        if sides[0].0.len() > sides[1].0.len() {
            sides.swap(0, 1);
        }
        let [shorter, longer] = sides;
        select_within(shorter.0, shorter.1, spill, budget);
        (values, ranks) = longer;
    }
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
