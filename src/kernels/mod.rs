//! The vector loops. Each knows slices alone, is generic over element type and vector width, and
//! picks its instructions at run time.
//!
//! A kernel is a public function that dispatches and a body marked `#[inline(always)]`, which
//! is what gets the body compiled with the instructions of each level.

pub(crate) mod deviation;
pub(crate) mod gather;
pub(crate) mod inside;
pub(crate) mod moments;
pub(crate) mod network;
pub(crate) mod partition;
pub(crate) mod sieve;
pub(crate) mod tally;
pub(crate) mod tile;

use fearless_simd::{Simd, SimdBase, SimdMask};

use crate::Element;

/// The most lanes that any vector of draws has.
pub(crate) const MAX_LANES: usize = 16;

type Vector<T, S> = <T as Element>::Vector<S>;
type Mask<T, S> = <Vector<T, S> as SimdBase<S>>::Mask;

/// For each lane, how many masks were true there.
#[derive(Clone, Copy)]
struct Counter<T: Element, S: Simd>(<Mask<T, S> as SimdMask<S>>::Ints);

impl<T: Element, S: Simd> Counter<T, S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self(Mask::<T, S>::splat(simd, false).to_vector())
    }

    /// A true lane is -1.
    #[inline(always)]
    fn add(&mut self, mask: Mask<T, S>) {
        self.0 -= mask.to_vector();
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> usize {
        self.0[lane].into() as usize
    }

    #[inline(always)]
    fn total(&self) -> usize {
        self.0.reduce_sum().into() as usize
    }
}

/// Stores the lanes that `keep` marks at `to[at..]` and returns how many there were.
/// It overwrites a whole vector's worth.
#[inline(always)]
fn store_kept<T: Element, S: Simd>(
    values: Vector<T, S>,
    keep: Mask<T, S>,
    to: &mut [T],
    at: usize,
) -> usize {
    (values.compress(keep)).store_slice(&mut to[at..at + Vector::<T, S>::LEN]);
    keep.to_bitmask().count_ones() as usize
}

/// Asks for the cache line `ahead` elements past the start of `data`, which may be anywhere.
#[inline(always)]
fn prefetch<T>(data: &[T], ahead: isize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 CPU has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(data.as_ptr().wrapping_offset(ahead).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (data, ahead);
}
