//! Copies a strided rectangle into contiguous lines, transposing in registers where it can.

use fearless_simd::{dispatch, prelude::*};

use super::tile::{Tile, covering};
use super::{MAX_LANES, Vector, prefetch, with_best_instructions};
use crate::Element;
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
    /// The same rectangle within other data.
    #[inline]
    pub fn with<'b, U>(&self, data: &'b [U]) -> Strided<'b, U> {
        Strided {
            data,
            start: self.start,
            lines: self.lines,
            items: self.items,
        }
    }
}

/// As [`gather`], from narrow integers.
pub(crate) fn gather_widened<N: Copy + Into<i64>, T: Element>(
    from: Strided<'_, N>,
    to: &mut [T],
    stride: usize,
) {
    let ((lines, line_step), (items, item_step)) = (from.lines, from.items);
    let widened = |value: &N| T::from_i64((*value).into());
    with_best_instructions!(for line in 0..lines {
        let (start, to) = (
            from.start + line as isize * line_step,
            &mut to[line * stride..][..items],
        );
        if item_step == 1 {
            let values = &from.data[start as usize..][..items];
            to.iter_mut()
                .zip(values)
                .for_each(|(to, value)| *to = widened(value));
        } else {
            for (item, to) in (0..).zip(to) {
                *to = widened(&from.data[(start + item * item_step) as usize]);
            }
        }
    });
}

/// Writes line `i` of `from` at `to[i * stride..]`.
pub(crate) fn gather<T: Element>(from: Strided<'_, T>, to: &mut [T], stride: usize) {
    let ((lines, line_step), (items, item_step)) = (from.lines, from.items);
    let done = match line_step {
        1 => dispatch!(level(), simd => transpose(simd, from, to, stride)),
        _ => 0,
    };
    for line in (0..lines).take_while(|_| done < items) {
        let start = from.start + line as isize * line_step + done as isize * item_step;
        let to = &mut to[line * stride..][done..items];
        if item_step == 1 {
            to.copy_from_slice(&from.data[start as usize..][..to.len()]);
        } else {
            let from = Tile::new(from.data, start, item_step, to.len(), 1);
            for (item, to) in to.iter_mut().enumerate() {
                *to = from.line(item)[0];
            }
        }
    }
}

/// Transposes the first vectors, as many as each has lanes.
#[inline(always)]
pub(super) fn transpose_square<S: Simd, V: SimdBase<S>, const N: usize>(square: &mut [V; N]) {
    // Interleaving the two halves rotates one bit from the row index to the lane index.
    for _ in 0..V::LEN.ilog2() {
        let before = *square;
        for i in 0..V::LEN / 2 {
            (square[2 * i], square[2 * i + 1]) = before[i].interleave(before[i + V::LEN / 2]);
        }
    }
}

/// For lines that lie side by side. Returns how many items of each it copied.
#[inline(always)]
fn transpose<T: Element, S: Simd>(
    simd: S,
    from: Strided<'_, T>,
    to: &mut [T],
    stride: usize,
) -> usize {
    let (lanes, wanted, (mut items, step)) = (Vector::<T, S>::LEN, from.lines.0, from.items);
    if lanes > MAX_LANES {
        return 0;
    }
    if wanted < lanes {
        // Whole vectors are still read, as far as the data goes, if enough of each is of use.
        let room = from.data.len() as isize - from.start - lanes as isize;
        if 3 * wanted <= lanes || step <= 0 || room < 0 {
            return 0;
        }
        items = items.min((room / step) as usize + 1);
    }
    if items < lanes {
        return 0;
    }
    let from = Tile::new(from.data, from.start, step, items, wanted.max(lanes));
    for top in covering(from.height(), lanes) {
        let lines = from.group::<MAX_LANES>(top);
        for left in covering(from.width(), lanes) {
            let mut square = [Vector::<T, S>::splat(simd, T::default()); MAX_LANES];
            for i in 0..lanes {
                let values = &lines[i][left..left + lanes];
                square[i] = Vector::<T, S>::from_slice(simd, values);
                // The next tile continues along memory, in more streams than the CPU follows.
                prefetch(values, from.width() as isize);
            }
            transpose_square(&mut square);
            for (i, vector) in square.iter().enumerate().take(lanes) {
                let start = (left + i) * stride + top;
                if i < wanted {
                    vector.store_slice(&mut to[start..start + lanes]);
                }
            }
        }
    }
    items
}
