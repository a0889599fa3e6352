//! Sorts one list of cache size with a sorting network.
//!
//! The list is dealt into rows of vectors and read down the lanes, so that position
//! `lane * rows + row` is its place in the final order:
//!
//! ```text
//! sort each lane, all at once                        no shuffles
//! for width in 2, 4, .. lanes:                       merge the sorted runs of width / 2 lanes
//!     compare each position with its mirror image    one shuffle for each row
//!     compare lanes width / 4, .. 1 apart            likewise
//!     finish each lane, all at once                  no shuffles
//! transpose the lanes back into one list
//! ```
//!
//! Of the 78 stages that sort 4,096 values in 8 lanes, only 6 move a value between lanes.

use fearless_simd::{dispatch, prelude::*};

use super::gather::transpose_square;
use super::network::{BASE, merge, merge_up_to, sort_base};
use super::{Mask, Vector, network::lanes_of};
use crate::runtime::memory::Scratch;
use crate::runtime::simd::level;

/// The longest list, which fills the first-level cache. A power of two wastes no comparisons.
pub(crate) const BLOCK: usize = 4096;
/// The shortest list that fills the first sorted rows of the widest vector.
const LEAST: usize = BASE * 8;

type Doubles<S> = Vector<f64, S>;

/// Sorts up to [`BLOCK`] values, none of them NaN. Zeros may swap their signs.
pub(crate) fn sort_block(values: &mut [f64], scratch: &mut Scratch<f64>) {
    let room = scratch.take(values.len().next_power_of_two().max(LEAST));
    dispatch!(level(), simd => match lanes_of::<f64, _>(simd) {
        2 => sort_in_lanes::<_, 2>(simd, values, room),
        4 => sort_in_lanes::<_, 4>(simd, values, room),
        _ => sort_in_lanes::<_, 8>(simd, values, room),
    });
}

#[inline(always)]
fn sort_in_lanes<S: Simd, const LANES: usize>(simd: S, values: &mut [f64], room: &mut [f64]) {
    let rows = room.as_chunks_mut::<LANES>().0;
    deal(simd, values, rows);
    let filled = values.len().div_ceil(LANES);
    merge_up_to::<f64, S, LANES>(simd, &mut rows[..filled], filled);
    for width in (1..=LANES.ilog2()).map(|bits| 1 << bits) {
        merge_lanes(simd, rows, width);
        merge::<f64, S, LANES, false>(simd, rows, rows.len().ilog2());
    }
    collect(simd, rows, values);
}

/// Fills `rows` with sorted blocks of [`BASE`] rows, and infinity where the values run out.
#[inline(always)]
fn deal<S: Simd, const LANES: usize>(simd: S, values: &[f64], rows: &mut [[f64; LANES]]) {
    let mut blocks = values.chunks(BASE * LANES);
    for to in rows.as_chunks_mut::<BASE>().0 {
        let mut from = blocks.next().unwrap_or_default();
        if from.len() < BASE * LANES {
            let padded = to.as_flattened_mut();
            padded.fill(f64::INFINITY);
            padded[..from.len()].copy_from_slice(from);
            from = padded;
        }
        let mut vectors = [Doubles::<S>::splat(simd, 0.0); BASE];
        for (vector, row) in vectors
            .iter_mut()
            .zip(from[..BASE * LANES].chunks_exact(LANES))
        {
            *vector = Doubles::<S>::from_slice(simd, row);
        }
        sort_base::<f64, S, LANES>(vectors, to);
    }
}

/// Pairs each lane with the one whose number differs in the bits of `flipped`.
#[derive(Clone, Copy)]
struct Pairing<S: Simd> {
    bytes: <Doubles<S> as Bytes>::Bytes,
    /// The lanes that come later than their partners.
    later: Mask<f64, S>,
}

impl<S: Simd> Pairing<S> {
    #[inline(always)]
    fn new(simd: S, flipped: usize) -> Self {
        let mut later = 0;
        for lane in 0..Doubles::<S>::LEN {
            later |= u64::from(lane > lane ^ flipped) << lane;
        }
        let byte = |byte: usize| (byte ^ (flipped * size_of::<f64>())) as u8;
        Self {
            bytes: <Doubles<S> as Bytes>::Bytes::from_fn(simd, byte),
            later: Mask::<f64, S>::from_bitmask(simd, later),
        }
    }

    #[inline(always)]
    fn partners(self, row: Doubles<S>) -> Doubles<S> {
        match Doubles::<S>::LEN {
            2 => row.reverse(),
            _ => row.swizzle_dyn(self.bytes),
        }
    }

    /// What `row` keeps when each lane is compared with its partner in `other`.
    #[inline(always)]
    fn compare(self, row: Doubles<S>, other: Doubles<S>) -> Doubles<S> {
        let partners = self.partners(other);
        self.later.select(row.max(partners), row.min(partners))
    }
}

/// The stages of merging runs into groups of `width` lanes that compare different lanes.
#[inline(always)]
fn merge_lanes<S: Simd, const LANES: usize>(simd: S, rows: &mut [[f64; LANES]], width: usize) {
    let mirror = Pairing::new(simd, width - 1);
    let (two_apart, one_apart) = (Pairing::new(simd, 2 % LANES), Pairing::new(simd, 1));
    let (front, back) = rows.split_at_mut(rows.len() / 2);
    for (front, back) in front.iter_mut().zip(back.iter_mut().rev()) {
        let first = Doubles::<S>::from_slice(simd, front);
        let last = Doubles::<S>::from_slice(simd, back);
        let (first, last) = (mirror.compare(first, last), mirror.compare(last, first));
        for (mut row, to) in [(first, front), (last, back)] {
            if width >= 8 {
                row = two_apart.compare(row, row);
            }
            if width >= 4 {
                row = one_apart.compare(row, row);
            }
            row.store_slice(to);
        }
    }
}

/// Writes one lane after another, as far as `values` goes.
#[inline(always)]
fn collect<S: Simd, const LANES: usize>(simd: S, rows: &[[f64; LANES]], values: &mut [f64]) {
    for (block, from) in rows.as_chunks::<LANES>().0.iter().enumerate() {
        let mut square = [Doubles::<S>::splat(simd, 0.0); LANES];
        for (vector, row) in square.iter_mut().zip(from) {
            *vector = Doubles::<S>::from_slice(simd, row);
        }
        transpose_square(&mut square);
        for (lane, vector) in square.iter().enumerate() {
            let start = lane * rows.len() + block * LANES;
            if let Some(to) = values.get_mut(start..start + LANES) {
                vector.store_slice(to);
            } else if start < values.len() {
                let (to, last) = (&mut values[start..], *vector);
                to.copy_from_slice(&last.as_slice()[..to.len()]);
            }
        }
    }
}
