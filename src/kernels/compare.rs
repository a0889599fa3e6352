//! Compares draws with a low and a high threshold, giving one bit a draw for each.
//!
//! Everything that asks where draws fall is bit arithmetic on these words, 64 draws at a time.
//! NaN is the one value that is neither at least the low threshold nor at most the high one.

use bytemuck::bytes_of_mut;
use fearless_simd::{Level, dispatch, prelude::*};

use super::tile::{Tile, covering};
use super::{AHEAD, Ints, Mask, SWEEP, Vector, ahead, prefetch};
use crate::Element;
use crate::runtime::memory::CACHE_LINE;
use crate::runtime::simd::level;

/// Draws in a word. The first is the lowest bit.
pub(crate) const WORD: usize = 64;

/// One threshold for each column, and the words to fill.
pub(crate) struct Side<'a, T> {
    pub thresholds: &'a [T],
    pub words: &'a mut [u64],
}

/// The first `len` bits.
#[inline(always)]
pub(crate) fn first_bits(len: usize) -> u64 {
    if len >= WORD {
        u64::MAX
    } else {
        (1 << len) - 1
    }
}

/// Calls a kernel with constants that say which sides are wanted.
macro_rules! with_sides {
    ($level:expr, $kernel:ident($($argument:expr),*; $low:expr, $high:expr)) => {{
        let none = || Side { thresholds: &[], words: &mut [] };
        dispatch!($level, simd => match ($low, $high) {
            (Some(low), Some(high)) => $kernel::<T, _, true, true>(simd, $($argument),*, low, high),
            (Some(low), None) => $kernel::<T, _, true, false>(simd, $($argument),*, low, none()),
            (None, Some(high)) => $kernel::<T, _, false, true>(simd, $($argument),*, none(), high),
            (None, None) => {}
        })
    }};
}

/// Compares a tile whose lines are columns. Each column fills its words in turn.
pub(crate) fn compare_columns<T: Element>(
    tile: Tile<'_, T>,
    low: Option<Side<'_, T>>,
    high: Option<Side<'_, T>>,
) {
    with_sides!(level(), along(tile; low, high));
}

/// Compares a tile of at most [`WORD`] rows and at least a vector of columns.
/// Each column fills one word. `scratch` has room for two values a column.
pub(crate) fn compare_rows<T: Element>(
    level: Level,
    tile: Tile<'_, T>,
    scratch: &mut [T::Mask],
    low: Option<Side<'_, T>>,
    high: Option<Side<'_, T>>,
) {
    with_sides!(level, across(tile, scratch; low, high));
}

#[inline(always)]
fn along<T: Element, S: Simd, const LOW: bool, const HIGH: bool>(
    simd: S,
    tile: Tile<'_, T>,
    low: Side<'_, T>,
    high: Side<'_, T>,
) {
    let words = tile.width().div_ceil(WORD);
    let spare = &mut [0; 2];
    for column in 0..tile.height() {
        let from = if LOW {
            low.thresholds[column]
        } else {
            T::LOWEST
        };
        let to = if HIGH {
            high.thresholds[column]
        } else {
            T::HIGHEST
        };
        let (whole, rest) = tile.line(column).as_chunks::<WORD>();
        let at_least = if LOW {
            &mut low.words[column * words..][..words]
        } else {
            &mut []
        };
        let at_most = if HIGH {
            &mut high.words[column * words..][..words]
        } else {
            &mut []
        };
        for (index, values) in whole.iter().enumerate() {
            for line in (0..WORD).step_by(CACHE_LINE / size_of::<T>()) {
                prefetch(values, (line + AHEAD / size_of::<T>()) as isize);
            }
            let [least, most] = spare;
            let least = if LOW { &mut at_least[index] } else { least };
            let most = if HIGH { &mut at_most[index] } else { most };
            whole_word(simd, values, (from, to), least, most);
        }
        if !rest.is_empty() {
            let (least, most) = word(simd, rest, from, to);
            if LOW {
                at_least[words - 1] = least;
            }
            if HIGH {
                at_most[words - 1] = most;
            }
        }
    }
}

/// The mask of a wide vector is whole bytes, which go straight to memory. Moving a mask out of the
/// vector unit is slow for the few bits of a narrow one, so those are given their place values
/// first and moved out together.
#[inline(always)]
fn whole_word<T: Element, S: Simd>(
    simd: S,
    values: &[T; WORD],
    (low, high): (T, T),
    at_least: &mut u64,
    at_most: &mut u64,
) {
    let (lanes, bits) = (Vector::<T, S>::LEN, 8 * size_of::<T>());
    if lanes >= 8 && cfg!(target_endian = "little") {
        let (at_least, at_most, size) = (bytes_of_mut(at_least), bytes_of_mut(at_most), lanes / 8);
        for (index, values) in values.chunks_exact(lanes).enumerate() {
            let (values, bytes) = (
                Vector::<T, S>::from_slice(simd, values),
                index * size..(index + 1) * size,
            );
            at_least[bytes.clone()]
                .copy_from_slice(&values.simd_ge(low).to_bitmask().to_le_bytes()[..size]);
            at_most[bytes]
                .copy_from_slice(&values.simd_le(high).to_bitmask().to_le_bytes()[..size]);
        }
        return;
    }
    (*at_least, *at_most) = (0, 0);
    for (part, values) in values.chunks_exact(bits).enumerate() {
        let none = Mask::<T, S>::splat(simd, false).to_vector();
        let (mut least, mut most) = (none, none);
        for (index, values) in values.chunks_exact(lanes).enumerate() {
            let place = |lane| T::Mask::from(true) << (index * lanes + lane);
            let places = Ints::<T, S>::from_fn(simd, place);
            let values = Vector::<T, S>::from_slice(simd, values);
            least |= values.simd_ge(low).to_vector() & places;
            most |= values.simd_le(high).to_vector() & places;
        }
        *at_least |= (least.reduce_sum().into() as u64 & first_bits(bits)) << (part * bits);
        *at_most |= (most.reduce_sum().into() as u64 & first_bits(bits)) << (part * bits);
    }
}

#[inline(always)]
fn word<T: Element, S: Simd>(simd: S, values: &[T], low: T, high: T) -> (u64, u64) {
    let lanes = Vector::<T, S>::LEN;
    let (mut at_least, mut at_most) = (0, 0);
    if values.len() < lanes {
        for (bit, &value) in values.iter().enumerate() {
            at_least |= u64::from(value >= low) << bit;
            at_most |= u64::from(value <= high) << bit;
        }
        return (at_least, at_most);
    }
    for first in covering(values.len(), lanes) {
        let vector = Vector::<T, S>::from_slice(simd, &values[first..first + lanes]);
        at_least |= vector.simd_ge(low).to_bitmask() << first;
        at_most |= vector.simd_le(high).to_bitmask() << first;
    }
    (at_least, at_most)
}

/// Lanes are columns, and each lane gathers as many rows as it has bits.
#[inline(always)]
fn across<T: Element, S: Simd, const LOW: bool, const HIGH: bool>(
    simd: S,
    tile: Tile<'_, T>,
    scratch: &mut [T::Mask],
    low: Side<'_, T>,
    high: Side<'_, T>,
) {
    let (lanes, bits, width) = (Vector::<T, S>::LEN, 8 * size_of::<T>(), tile.width());
    let (at_least, at_most) = scratch[..2 * width].split_at_mut(width);
    let from = if LOW {
        &low.thresholds[..width]
    } else {
        tile.line(0)
    };
    let to = if HIGH {
        &high.thresholds[..width]
    } else {
        tile.line(0)
    };
    let ahead = ahead(&tile, SWEEP);
    for base in (0..tile.height()).step_by(bits) {
        let rows = bits.min(tile.height() - base);
        at_least.fill(false.into());
        at_most.fill(false.into());
        for top in (0..rows).step_by(SWEEP) {
            let lines = tile.group::<SWEEP>(base + top);
            for first in covering(width, lanes) {
                let columns = first..first + lanes;
                let from = Vector::<T, S>::from_slice(simd, &from[columns.clone()]);
                let to = Vector::<T, S>::from_slice(simd, &to[columns.clone()]);
                let none = Mask::<T, S>::splat(simd, false).to_vector();
                let (mut least, mut most) = (none, none);
                for (row, line) in lines.iter().enumerate() {
                    prefetch(line, first as isize + ahead);
                    let values = Vector::<T, S>::from_slice(simd, &line[columns.clone()]);
                    let bit = T::Mask::from(true) << row;
                    least |= values.simd_ge(from).to_vector() & bit;
                    most |= values.simd_le(to).to_vector() & bit;
                }
                if LOW {
                    deposit::<T, S>(simd, least << top as u32, &mut at_least[columns.clone()]);
                }
                if HIGH {
                    deposit::<T, S>(simd, most << top as u32, &mut at_most[columns]);
                }
            }
        }
        if LOW {
            widen::<T>(at_least, base, rows, low.words);
        }
        if HIGH {
            widen::<T>(at_most, base, rows, high.words);
        }
    }
}

#[inline(always)]
fn deposit<T: Element, S: Simd>(simd: S, bits: Ints<T, S>, to: &mut [T::Mask]) {
    (Ints::<T, S>::from_slice(simd, to) | bits).store_slice(to);
}

/// Makes the first `len` bits of each lane the bits of its word from `base` on.
#[inline(always)]
fn widen<T: Element>(lanes: &[T::Mask], base: usize, len: usize, words: &mut [u64]) {
    for (word, &lane) in words.iter_mut().zip(lanes) {
        *word = *word & first_bits(base) | (lane.into() as u64 & first_bits(len)) << base;
    }
}

/// How many values are at least `low`, and how many are at most `high`.
pub(crate) fn tally<T: Element>(values: &[T], low: T, high: T) -> (usize, usize) {
    #[inline(always)]
    fn count<T: Element, S: Simd>(simd: S, values: &[T], low: T, high: T) -> (usize, usize) {
        let lanes = Vector::<T, S>::LEN;
        let (whole, rest) = values.split_at(values.len() / lanes * lanes);
        let (least, most) = word(simd, rest, low, high);
        let mut counts = (least.count_ones() as usize, most.count_ones() as usize);
        // A part is short enough for any lane to count.
        for part in whole.chunks(1 << 30) {
            let none = Mask::<T, S>::splat(simd, false).to_vector();
            let (mut least, mut most) = (none, none);
            for values in part.chunks_exact(lanes) {
                let values = Vector::<T, S>::from_slice(simd, values);
                least -= values.simd_ge(low).to_vector();
                most -= values.simd_le(high).to_vector();
            }
            counts.0 += least.reduce_sum().into() as usize;
            counts.1 += most.reduce_sum().into() as usize;
        }
        counts
    }
    dispatch!(level(), simd => count(simd, values, low, high))
}

/// Whether any value is NaN.
pub(crate) fn has_missing<T: Element>(values: &[T]) -> bool {
    T::NAN.is_some() && tally(values, T::LOWEST, T::HIGHEST).0 < values.len()
}
