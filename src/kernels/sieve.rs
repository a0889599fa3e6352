//! Drops the values that fall in given gaps, counting them, and keeps the rest.

use fearless_simd::{dispatch, prelude::*};

use super::{Counter, Mask, Vector, store_kept};
use crate::Element;
use crate::runtime::simd::level;

pub(crate) const MAX_GAPS: usize = 7;

/// The closed range `first..=last`, and how many values were dropped into it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap<T> {
    pub first: T,
    pub last: T,
    pub dropped: usize,
}

impl<T: Element> Gap<T> {
    pub const EMPTY: Self = Self::new(T::HIGHEST, T::LOWEST);

    pub const fn new(first: T, last: T) -> Self {
        Self {
            first,
            last,
            dropped: 0,
        }
    }
}

/// Copies the values in no gap, NaN among them, to the start of `kept` and returns their number.
/// The gaps are disjoint, and `kept` is as long as `values`, which is under 2^31.
#[inline]
pub(crate) fn sieve<T: Element>(values: &[T], gaps: &mut [Gap<T>], kept: &mut [T]) -> usize {
    // A constant number of gaps keeps their limits and counters in registers.
    dispatch!(level(), simd => match gaps.len() {
        1 => sieve_with::<T, _, 1>(simd, values, gaps, kept),
        2 => sieve_with::<T, _, 2>(simd, values, gaps, kept),
        3 => sieve_with::<T, _, 3>(simd, values, gaps, kept),
        4 => sieve_with::<T, _, 4>(simd, values, gaps, kept),
        _ => sieve_with::<T, _, MAX_GAPS>(simd, values, gaps, kept),
    })
}

#[inline(always)]
fn sieve_with<T: Element, S: Simd, const GAPS: usize>(
    simd: S,
    values: &[T],
    gaps: &mut [Gap<T>],
    kept: &mut [T],
) -> usize {
    let splat = Vector::<T, S>::splat;
    let empty = (splat(simd, T::HIGHEST), splat(simd, T::LOWEST));
    let mut limits = [empty; GAPS];
    for (limits, gap) in limits.iter_mut().zip(&*gaps) {
        *limits = (splat(simd, gap.first), splat(simd, gap.last));
    }
    let mut counters = [Counter::<T, S>::new(simd); GAPS];
    let mut len = 0;
    let vectors = values.chunks_exact(Vector::<T, S>::LEN);
    let rest = vectors.remainder();
    for vector in vectors {
        let vector = Vector::<T, S>::from_slice(simd, vector);
        let mut dropped = Mask::<T, S>::splat(simd, false);
        for (&(first, last), counter) in limits.iter().zip(&mut counters) {
            let inside = vector.simd_ge(first) & vector.simd_le(last);
            counter.add(inside);
            dropped |= inside;
        }
        len += store_kept(vector, !dropped, kept, len);
    }
    for (gap, counter) in gaps.iter_mut().zip(counters) {
        gap.dropped += counter.total();
    }
    for &value in rest {
        let mut dropped = false;
        for gap in gaps.iter_mut() {
            let inside = (value >= gap.first) & (value <= gap.last);
            gap.dropped += usize::from(inside);
            dropped |= inside;
        }
        kept[len] = value;
        len += usize::from(!dropped);
    }
    len
}
