//! The vector loops. Each knows slices alone, is generic over element type and vector width, and
//! picks its instructions at run time.
//!
//! A kernel is a public function that dispatches and a body marked `#[inline(always)]`, which
//! is what gets the body compiled with the instructions of each level.

pub(crate) mod compare;
pub(crate) mod deviation;
pub(crate) mod exposure;
pub(crate) mod gather;
pub(crate) mod lags;
pub(crate) mod lanes;
pub(crate) mod math;
pub(crate) mod moments;
mod network;
pub(crate) mod normal;
pub(crate) mod pairs;
pub(crate) mod pareto;
pub(crate) mod partition;
pub(crate) mod ranks;
pub(crate) mod resample;
pub(crate) mod schedule;
pub(crate) mod sort;
pub(crate) mod sums;
pub(crate) mod tile;
pub(crate) mod tournament;

use fearless_simd::{SimdBase, SimdMask};

use self::tile::Tile;
use crate::Element;

/// The most lanes that any vector of draws has.
const MAX_LANES: usize = 16;
/// Kernels whose lanes are columns sweep across this many rows at a time. That is few enough for
/// the cache to hold at any stride, and enough to repay loading each column's state.
const SWEEP: usize = 8;

type Vector<T, S> = <T as Element>::Vector<S>;
type Mask<T, S> = <Vector<T, S> as SimdBase<S>>::Mask;
/// A mask as integers, in which true is -1.
type Ints<T, S> = <Mask<T, S> as SimdMask<S>>::Ints;

/// Compiles scalar code with the instructions of the level in use, such as bit counting.
macro_rules! with_best_instructions {
    ($body:expr) => {
        fearless_simd::dispatch!($crate::runtime::simd::level(), _ => $body)
    };
}
pub(crate) use with_best_instructions;

/// How many bytes ahead to prefetch, for them to arrive in time.
const AHEAD: usize = 4096;

/// How many elements ahead a sweep over `rows` lines of `tile` prefetches: whole sweeps.
#[inline(always)]
fn ahead<T: Element>(tile: &Tile<'_, T>, rows: usize) -> isize {
    let sweep = tile.stride() * rows as isize;
    sweep * AHEAD.div_ceil((sweep.unsigned_abs() * size_of::<T>()).max(1)) as isize
}

/// Asks for the cache line `ahead` elements past the start of `data`, which may be anywhere.
#[inline(always)]
pub(crate) fn prefetch<T>(data: &[T], ahead: isize) {
    hint::<T, 3>(data, ahead);
}

/// As [`prefetch`], for a line that is not needed soon enough to keep in the first-level cache.
#[inline(always)]
fn prefetch_far<T>(data: &[T], ahead: isize) {
    hint::<T, 2>(data, ahead);
}

#[inline(always)]
fn hint<T, const LOCALITY: i32>(data: &[T], ahead: isize) {
    let _address = data.as_ptr().wrapping_offset(ahead);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<LOCALITY>(_address.cast());
    }
}
