//! Copies a strided rectangle into contiguous lines, transposing in registers where it can.

use fearless_simd::{dispatch, prelude::*};

use super::tile::covering;
use super::{MAX_LANES, Vector, prefetch};
use crate::Element;
use crate::runtime::memory::CACHE_LINE;
use crate::runtime::simd::level;

/// A rectangle within `data`. Each direction is a length and a stride.
#[derive(Clone, Copy)]
pub(crate) struct Strided<'a, T> {
    pub data: &'a [T],
    pub start: isize,
    pub lines: (usize, isize),
    pub items: (usize, isize),
}

impl<T> Strided<'_, T> {
    #[inline(always)]
    fn position(&self, line: usize, item: usize) -> usize {
        (self.start + line as isize * self.lines.1 + item as isize * self.items.1) as usize
    }
}

/// Writes line `i` of `from` at `to[i * stride..]`.
pub(crate) fn gather<T: Element>(from: Strided<'_, T>, to: &mut [T], stride: usize) {
    if from.lines.1 == 1 && dispatch!(level(), simd => transpose(simd, from, to, stride)) {
        return;
    }
    for line in 0..from.lines.0 {
        let to = &mut to[line * stride..][..from.items.0];
        if from.items.1 == 1 {
            to.copy_from_slice(&from.data[from.position(line, 0)..][..to.len()]);
        } else {
            for (item, to) in to.iter_mut().enumerate() {
                *to = from.data[from.position(line, item)];
            }
        }
    }
}

/// Gathers lines that lie side by side. Returns false if the rectangle is under a vector wide.
#[inline(always)]
fn transpose<T: Element, S: Simd>(
    simd: S,
    from: Strided<'_, T>,
    to: &mut [T],
    stride: usize,
) -> bool {
    let lanes = Vector::<T, S>::LEN;
    let (lines, items) = (from.lines.0, from.items.0);
    if lines < lanes || items < lanes {
        return false;
    }
    // The next tile continues along memory; the hardware does not follow this many streams.
    let ahead = (lines + CACHE_LINE / size_of::<T>() - 1) as isize;
    for item in covering(items, lanes) {
        for line in covering(lines, lanes) {
            let mut square = [Vector::<T, S>::splat(simd, T::default()); MAX_LANES];
            for (i, vector) in square.iter_mut().enumerate().take(lanes) {
                let start = from.position(0, item + i) + line;
                let values = &from.data[start..start + lanes];
                *vector = Vector::<T, S>::from_slice(simd, values);
                prefetch(values, ahead);
            }
            // Interleaving the two halves rotates one bit from the row index to the lane index.
            for _ in 0..lanes.ilog2() {
                let before = square;
                for i in 0..lanes / 2 {
                    (square[2 * i], square[2 * i + 1]) =
                        before[i].interleave(before[i + lanes / 2]);
                }
            }
            for (i, vector) in square.iter().enumerate().take(lanes) {
                let start = (line + i) * stride + item;
                vector.store_slice(&mut to[start..start + lanes]);
            }
        }
    }
    true
}
