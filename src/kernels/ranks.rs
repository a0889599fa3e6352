//! The loops around a sort that turn it into ranks.

use std::hint::select_unpredictable;

use fearless_simd::{dispatch, f64x8, prelude::*};

use super::compare::WORD;
use super::with_best_instructions;
use crate::runtime::simd::level;

/// Packs a value and its position into one `f64`, so that a plain sort carries the position along.
/// The position takes the place of the lowest bits, so values that are very close may end up in
/// the wrong order, but only within a run that has the same [`Self::coarse`] value.
#[derive(Clone, Copy)]
pub(crate) struct Packing {
    /// One of the values. Distances from it keep more bits that differ than the values do.
    origin: f64,
    position_bits: u64,
}

impl Packing {
    /// For these finite values, of which there are between 1 and 2^32.
    pub fn of(values: &[f64]) -> Self {
        Self {
            origin: values[values.len() / 2],
            position_bits: values.len().next_power_of_two() as u64 - 1,
        }
    }

    /// The bits of a key without its position.
    #[inline(always)]
    pub fn coarse(self, value: f64) -> u64 {
        const SIGN: u64 = 1 << 63;
        let bits = (value - self.origin).to_bits();
        // An infinity would become NaN, and some libraries make the CPU take subnormals for 0.
        let size = (bits & !SIGN).clamp(f64::MIN_POSITIVE.to_bits(), f64::MAX.to_bits());
        (bits & SIGN | size) & !self.position_bits
    }

    pub fn pack(self, values: &[f64], keys: &mut [f64]) {
        with_best_instructions!({
            for (position, (key, &value)) in keys.iter_mut().zip(values).enumerate() {
                *key = f64::from_bits(self.coarse(value) | position as u64);
            }
        });
    }

    /// Replaces each key by its value and notes its position. Returns whether the values ascend.
    pub fn unpack(self, values: &[f64], keys: &mut [f64], positions: &mut [u32]) -> bool {
        with_best_instructions!({
            for (position, key) in positions.iter_mut().zip(&*keys) {
                *position = (key.to_bits() & self.position_bits) as u32;
            }
        });
        for (key, &position) in keys.iter_mut().zip(&*positions) {
            *key = values[position as usize];
        }
        with_best_instructions!({
            let mut descents = 0u64;
            for (value, next) in keys.iter().zip(&keys[1..]) {
                descents += u64::from(value > next);
            }
            descents == 0
        })
    }
}

/// Values in ascending order, and where each came from.
#[derive(Clone, Copy)]
pub(crate) struct Ordered<'a> {
    pub values: &'a [f64],
    pub positions: &'a [u32],
}

/// Gives each position the score of its value's rank, and returns whether any values tie. Ties
/// share their mean rank, so `score` takes twice the rank, counted from 0.
#[inline(always)]
pub(crate) fn scatter(ordered: Ordered<'_>, score: impl Fn(usize) -> f64, to: &mut [f64]) -> bool {
    let Ordered { values, positions } = ordered;
    dispatch!(level(), simd => {
        // The first place of the current group of equal values, and the last place of the group
        // that the current word ends in.
        let (mut start, mut last, mut tied) = (0, 0, false);
        for (first, positions) in (0..).step_by(WORD).zip(positions.chunks(WORD)) {
            let ends = group_ends(simd, &values[first..]);
            if ends == u64::MAX && start == first {
                for (place, &position) in (first..).zip(positions) {
                    to[position as usize] = score(2 * place);
                }
                start += WORD;
                continue;
            }
            (last, tied) = (last.max(first + positions.len() - 1), true);
            let boundary = values[first + positions.len() - 1];
            last += values[last + 1..].iter().take_while(|&&value| value == boundary).count();
            // Groups come in no pattern, so no branch depends on them.
            for (bit, &position) in positions.iter().enumerate() {
                let (place, ahead) = (first + bit, ends >> bit);
                let end = select_unpredictable(ahead == 0, last, place + ahead.trailing_zeros() as usize);
                to[position as usize] = score(start + end);
                start = select_unpredictable(end == place, place + 1, start);
            }
        }
        tied
    })
}

/// A bit for each of the first [`WORD`] values, clear if the next value equals it.
#[inline(always)]
fn group_ends<S: Simd>(simd: S, sorted: &[f64]) -> u64 {
    let mut ties = 0;
    if let Some(sorted) = sorted.first_chunk::<{ WORD + 1 }>() {
        for bit in (0..WORD).step_by(8) {
            let next = f64x8::from_slice(simd, &sorted[bit + 1..bit + 9]);
            ties |= next
                .simd_eq(f64x8::from_slice(simd, &sorted[bit..bit + 8]))
                .to_bitmask()
                << bit;
        }
    } else {
        for (bit, pair) in sorted.windows(2).enumerate() {
            ties |= u64::from(pair[0] == pair[1]) << bit;
        }
    }
    !ties
}

/// Sorts distances that first fall and then rise, such as those of sorted values from their
/// median, by taking the larger of the two ends until they meet.
pub(crate) fn merge_ends(from: Ordered<'_>, values: &mut [f64], positions: &mut [u32]) {
    // Distances are not negative, so their bits are in the same order, and quicker to compare.
    let bits = |at: usize| from.values.get(at).map_or(0, |value| value.to_bits());
    let (mut left, mut right) = (0, from.values.len().wrapping_sub(1));
    let (mut at_left, mut at_right) = (bits(left), bits(right));
    for (value, position) in values.iter_mut().zip(positions).rev() {
        // Both successors are read before it is known which is needed, which hides the wait.
        let (after_left, after_right) = (bits(left + 1), bits(right.wrapping_sub(1)));
        let is_left = at_left >= at_right;
        *value = f64::from_bits(at_left.max(at_right));
        *position = from.positions[select_unpredictable(is_left, left, right)];
        at_left = select_unpredictable(is_left, after_left, at_left);
        at_right = select_unpredictable(is_left, at_right, after_right);
        left += usize::from(is_left);
        right = right.wrapping_sub(usize::from(!is_left));
    }
}
