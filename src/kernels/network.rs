//! Sorting networks on rows of vectors, which sort every lane at once.
//!
//! A network compares fixed positions, so whole vectors go through `min` and `max` with no branch
//! and no shuffle. This is Batcher's bitonic sort in the form where every comparison puts the
//! smaller value first. Rows past the end then act as the highest value and never move, which is
//! what allows any length.

use fearless_simd::prelude::*;

use super::Vector;
use crate::Element;

/// Rows that are sorted in registers before any merging.
pub(super) const BASE: usize = 8;

#[inline(always)]
fn exchange<S: Simd, V: SimdBase<S>>(rows: &mut [V], i: usize, j: usize) {
    (rows[i], rows[j]) = (rows[i].min(rows[j]), rows[i].max(rows[j]));
}

/// Calls `$function::<T, _, LANES>(simd, ...)` with the number of lanes as a constant, so that
/// rows can be arrays. Those cost one bounds check each, where slices cost three.
macro_rules! with_rows {
    ($T:ty, $simd:expr, $function:ident($($argument:expr),*)) => {
        match $crate::kernels::network::lanes_of::<$T, _>($simd) {
            2 => $function::<$T, _, 2>($simd, $($argument),*),
            4 => $function::<$T, _, 4>($simd, $($argument),*),
            8 => $function::<$T, _, 8>($simd, $($argument),*),
            _ => $function::<$T, _, 16>($simd, $($argument),*),
        }
    };
}
pub(super) use with_rows;

#[inline(always)]
pub(super) fn lanes_of<T: Element, S: Simd>(_: S) -> usize {
    Vector::<T, S>::LEN
}

/// Stores eight rows in order, by Batcher's odd-even merge sort.
#[inline(always)]
pub(super) fn sort_base<T: Element, S: Simd, const LANES: usize>(
    mut vectors: [Vector<T, S>; BASE],
    to: &mut [[T; LANES]; BASE],
) {
    macro_rules! network {
        ($(($i:literal, $j:literal))*) => { $(exchange(&mut vectors, $i, $j);)* };
    }
    network!((0, 1)(2, 3)(4, 5)(6, 7));
    network!((0, 2)(1, 3)(4, 6)(5, 7)(1, 2)(5, 6));
    network!((0, 4)(1, 5)(2, 6)(3, 7)(2, 4)(3, 5)(1, 2)(3, 4)(5, 6));
    for (vector, row) in vectors.iter().zip(to) {
        vector.store_slice(row);
    }
}

/// Merges sorted blocks of [`BASE`] rows until they have at least `size`.
#[inline(always)]
pub(super) fn merge_up_to<T: Element, S: Simd, const LANES: usize>(
    simd: S,
    rows: &mut [[T; LANES]],
    size: usize,
) {
    for stages in BASE.ilog2() + 1..size.next_power_of_two().ilog2() + 1 {
        merge::<T, S, LANES, true>(simd, rows, stages);
    }
}

/// The last two stages of a merge, which sort four rows that are in bitonic order.
#[inline(always)]
pub(super) fn sort_bitonic_four<S: Simd, V: SimdBase<S>>(rows: &mut [V; 4]) {
    for (i, j) in [(0, 2), (1, 3), (0, 1), (2, 3)] {
        exchange(rows, i, j);
    }
}

/// Sorts each 2^`stages` rows: from two sorted `HALVES`, or else from bitonic order.
#[inline(always)]
pub(super) fn merge<T: Element, S: Simd, const LANES: usize, const HALVES: bool>(
    simd: S,
    rows: &mut [[T; LANES]],
    mut stages: u32,
) {
    // Two or three stages for each trip through memory keep loads and stores from being the limit.
    let mut mirrored = HALVES;
    while stages > 0 {
        let span = 1 << stages;
        stages -= match (stages % 3, std::mem::take(&mut mirrored)) {
            (0, true) => pass::<T, S, LANES, 8, true>(simd, rows, span),
            (0, false) => pass::<T, S, LANES, 8, false>(simd, rows, span),
            (_, true) => pass::<T, S, LANES, 4, true>(simd, rows, span),
            (_, false) => pass::<T, S, LANES, 4, false>(simd, rows, span),
        };
    }
}

/// Runs log2(`ROWS`) stages of the merge of every `span` rows, and returns that number.
/// A `MIRRORED` first stage pairs rows from the two ends inwards.
#[inline(always)]
fn pass<T: Element, S: Simd, const LANES: usize, const ROWS: usize, const MIRRORED: bool>(
    simd: S,
    rows: &mut [[T; LANES]],
    span: usize,
) -> u32 {
    let step = span / ROWS;
    if step == 1 {
        let (blocks, rest) = rows.as_chunks_mut::<ROWS>();
        for block in blocks {
            butterfly::<T, S, LANES, ROWS, MIRRORED>(simd, block, 1, 0);
        }
        if !rest.is_empty() {
            butterfly::<T, S, LANES, ROWS, MIRRORED>(simd, rest, 1, 0);
        }
        return ROWS.ilog2();
    }
    for block in rows.chunks_mut(span) {
        if MIRRORED && block.len() <= span / 2 {
            break;
        }
        for i in 0..step.min(block.len()) {
            butterfly::<T, S, LANES, ROWS, MIRRORED>(simd, block, step, i);
        }
    }
    ROWS.ilog2()
}

#[inline(always)]
fn butterfly<T: Element, S: Simd, const LANES: usize, const ROWS: usize, const MIRRORED: bool>(
    simd: S,
    block: &mut [[T; LANES]],
    step: usize,
    i: usize,
) {
    let position = |k: usize| {
        let mirrored = MIRRORED && k >= ROWS / 2;
        k * step + if mirrored { step - 1 - i } else { i }
    };
    let mut vectors = [Vector::<T, S>::splat(simd, T::HIGHEST); ROWS];
    for (k, vector) in vectors.iter_mut().enumerate() {
        if let Some(row) = block.get(position(k)) {
            *vector = Vector::<T, S>::from_slice(simd, row);
        }
    }
    for k in 0..ROWS / 2 {
        let partner = if MIRRORED { ROWS - 1 - k } else { k + ROWS / 2 };
        exchange(&mut vectors, k, partner);
    }
    for stage in (0..ROWS.ilog2() - 1).rev() {
        for k in 0..ROWS {
            if k >> stage & 1 == 0 {
                exchange(&mut vectors, k, k + (1 << stage));
            }
        }
    }
    for (k, vector) in vectors.iter().enumerate() {
        if let Some(row) = block.get_mut(position(k)) {
            vector.store_slice(row);
        }
    }
}
