//! Moves chosen values to the front, without a branch on the data.

use fearless_simd::{dispatch, prelude::*};

use super::compare::{WORD, has_missing};
use super::{MAX_LANES, Mask, Vector};
use crate::Element;
use crate::runtime::simd::level;

/// Vectors read at a time. Which end they come from is a branch that cannot be predicted.
const BATCH: usize = 8;

/// Moves the values that are at most `pivot` to the front and returns how many there are.
/// NaN goes to the back.
///
/// This is Bramas's scheme. A batch from each end is set aside, which leaves room to write at both
/// ends, and each next batch is read from the end that has less room.
pub(crate) fn partition<T: Element>(values: &mut [T], pivot: T) -> usize {
    dispatch!(level(), simd => split(simd, values, pivot))
}

/// Removes the NaN from `start` on, in a list whose order does not matter.
pub(crate) fn remove_missing<T: Element>(values: &mut Vec<T>, start: usize) {
    if has_missing(&values[start..]) {
        let valid = partition(&mut values[start..], T::HIGHEST);
        values.truncate(start + valid);
    }
}

#[inline(always)]
fn split<T: Element, S: Simd>(simd: S, values: &mut [T], pivot: T) -> usize {
    let (lanes, len) = (Vector::<T, S>::LEN, values.len());
    let batch = BATCH * lanes;
    let mut aside = [Vector::<T, S>::splat(simd, pivot); 2 * BATCH];
    let (whole, odd) = ((len / lanes).min(2 * BATCH), len % lanes);
    // The vectors that do not make up a batch are read one at a time, like the odd values.
    let (mut unread, mut free) = (whole / 2 * lanes..len - whole.div_ceil(2) * lanes, 0..len);
    for (i, vector) in aside.iter_mut().enumerate().take(whole) {
        let start = if i < whole / 2 {
            i * lanes
        } else {
            len - (whole - i) * lanes
        };
        *vector = Vector::<T, S>::from_slice(simd, &values[start..start + lanes]);
    }
    while unread.len() >= batch {
        let start = next(&mut unread, &free, batch);
        let mut vectors = [aside[0]; BATCH];
        for (vector, values) in vectors
            .iter_mut()
            .zip(values[start..start + batch].chunks_exact(lanes))
        {
            *vector = Vector::<T, S>::from_slice(simd, values);
        }
        for vector in vectors {
            write::<T, S>(vector, pivot, values, &mut free);
        }
    }
    while unread.len() >= lanes {
        let start = next(&mut unread, &free, lanes);
        let vector = Vector::<T, S>::from_slice(simd, &values[start..start + lanes]);
        write::<T, S>(vector, pivot, values, &mut free);
    }
    let mut rest = [pivot; MAX_LANES];
    rest[..odd].copy_from_slice(&values[unread]);
    for &value in &rest[..odd] {
        (values[free.start], values[free.end - 1]) = (value, value);
        let is_low = usize::from(value <= pivot);
        free = free.start + is_low..free.end + is_low - 1;
    }
    for &vector in &aside[..whole] {
        write::<T, S>(vector, pivot, values, &mut free);
    }
    free.start
}

/// Takes `len` values from the end of `unread` that has less room beside it.
#[inline(always)]
fn next(unread: &mut std::ops::Range<usize>, free: &std::ops::Range<usize>, len: usize) -> usize {
    if unread.start - free.start <= free.end - unread.end {
        unread.start += len;
        unread.start - len
    } else {
        unread.end -= len;
        unread.end
    }
}

/// Puts the low values of a vector at the start of `free` and the rest at its end.
#[inline(always)]
fn write<T: Element, S: Simd>(
    vector: Vector<T, S>,
    pivot: T,
    values: &mut [T],
    free: &mut std::ops::Range<usize>,
) {
    let (lanes, is_low) = (Vector::<T, S>::LEN, vector.simd_le(pivot));
    let bits = is_low.to_bitmask();
    let ordered = match size_of::<Vector<T, S>>() {
        64 => vector.compress_merge(is_low, vector.compress_merge(!is_low, vector).reverse()),
        _ => by_table::<T, S>(vector, bits),
    };
    ordered.store_slice(&mut values[free.start..][..lanes]);
    ordered.store_slice(&mut values[..free.end][free.end - lanes..]);
    let low = bits.count_ones() as usize;
    *free = free.start + low..free.end + low - lanes;
}

/// For 4-byte and 8-byte lanes, and each mask: the bytes of the chosen lanes, then of the others.
static ORDERS: [[[u8; 32]; 256]; 2] = [orders(4), orders(8)];

const fn orders(size: usize) -> [[u8; 32]; 256] {
    let (mut table, mut mask) = ([[0; 32]; 256], 0);
    while mask < 256 {
        let (mut len, mut step) = (0, 0);
        while step < 64 {
            if (mask >> (step % 32 / size) & 1 == 1) == (step < 32) {
                table[mask][len] = (step % 32) as u8;
                len += 1;
            }
            step += 1;
        }
        mask += 1;
    }
    table
}

/// The chosen lanes and then the others, for vectors of up to 32 bytes.
#[inline(always)]
fn by_table<T: Element, S: Simd>(vector: Vector<T, S>, chosen: u64) -> Vector<T, S> {
    let order = &ORDERS[size_of::<T>() / 8][chosen as usize % 256][..size_of_val(&vector)];
    vector.swizzle_dyn(<Vector<T, S> as Bytes>::Bytes::from_slice(
        vector.token(),
        order,
    ))
}

/// Copies the values whose bit in `dropped` is clear to the front of `to`, which is as long as
/// `values`, and returns how many there are.
pub(crate) fn keep<T: Element>(values: &[[T; WORD]], dropped: &[u64], to: &mut [T]) -> usize {
    #[inline(always)]
    fn all<T: Element, S: Simd>(
        simd: S,
        values: &[[T; WORD]],
        dropped: &[u64],
        to: &mut [T],
    ) -> usize {
        let (lanes, mut len) = (Vector::<T, S>::LEN, 0);
        for (values, dropped) in values.iter().zip(dropped) {
            let (to, mut at) = (&mut to[len..len + WORD], 0);
            for (index, values) in values.chunks_exact(lanes).enumerate() {
                let bits = !dropped >> (index * lanes) & ((1 << lanes) - 1);
                let values = Vector::<T, S>::from_slice(simd, values);
                chosen_first::<T, S>(values, bits).store_slice(&mut to[at..at + lanes]);
                at += bits.count_ones() as usize;
            }
            len += at;
        }
        len
    }
    dispatch!(level(), simd => all(simd, values, dropped, to))
}

/// Copies the values that are at most `low` or at least `high` to the front of `to`, which is as
/// long as `values`, and returns how many there are.
pub(crate) fn keep_outside(values: &[f64], [low, high]: [f64; 2], to: &mut [f64]) -> usize {
    #[inline(always)]
    fn all<S: Simd>(simd: S, values: &[f64], [low, high]: [f64; 2], to: &mut [f64]) -> usize {
        let (lanes, mut len) = (Vector::<f64, S>::LEN, 0);
        let mut vectors = values.chunks_exact(lanes);
        for values in &mut vectors {
            let values = Vector::<f64, S>::from_slice(simd, values);
            let bits = (values.simd_le(low) | values.simd_ge(high)).to_bitmask();
            chosen_first::<f64, S>(values, bits).store_slice(&mut to[len..len + lanes]);
            len += bits.count_ones() as usize;
        }
        for &value in vectors.remainder() {
            to[len] = value;
            len += usize::from(value <= low || value >= high);
        }
        len
    }
    dispatch!(level(), simd => all(simd, values, [low, high], to))
}

/// The chosen lanes, followed by anything.
#[inline(always)]
fn chosen_first<T: Element, S: Simd>(values: Vector<T, S>, chosen: u64) -> Vector<T, S> {
    match size_of_val(&values) {
        // The form that zeroes the other lanes waits on its old result on AMD.
        64 => values.compress_merge(Mask::<T, S>::from_bitmask(values.token(), chosen), values),
        _ => by_table::<T, S>(values, chosen),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{Case, at_every_level, cases, config, with_some_type};

    fn check<T: Element>(case: &Case) {
        let values = case.column::<T>(0);
        let pivot = values[case.seed as usize / 7 % values.len()];
        let sorted = |values: &[T]| {
            let mut bits: Vec<u64> = values.iter().map(|v| v.to_f64().to_bits()).collect();
            bits.sort_unstable();
            bits
        };
        let (low, high): (Vec<T>, Vec<T>) = values.iter().partition(|&&value| value <= pivot);
        at_every_level(|| {
            let mut found = values.clone();
            assert_eq!(partition(&mut found, pivot), low.len());
            assert_eq!(sorted(&found[..low.len()]), sorted(&low));
            assert_eq!(sorted(&found[low.len()..]), sorted(&high));
        });
    }

    proptest! {
        #![proptest_config(config(1500))]

        #[test]
        fn every_value_ends_on_its_side(case in cases(1..900usize, Just(1))) {
            with_some_type!(case.seed, check(&case));
        }
    }
}
