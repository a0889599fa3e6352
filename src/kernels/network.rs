//! Sorts several short lists at once, one in each vector lane.
//!
//! A sorting network compares fixed positions, so whole vectors go through `min` and `max` with
//! no branch and no shuffle. This is Batcher's bitonic sort in the form where every comparison
//! puts the smaller value first. Positions past the end then act as the highest value and never
//! move, which is what allows any length.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Counter, MAX_LANES, Vector};
use crate::Element;
use crate::runtime::memory::Scratch;
use crate::runtime::simd::level;

/// Rows that are sorted in registers before any merging.
const BASE: usize = 8;

/// Lists of one length, stored row by row. NaN is held as the highest value and counted.
pub(crate) struct Lanes<T> {
    level: Level,
    width: usize,
    rows: usize,
    values: Scratch<T>,
    valid: [usize; MAX_LANES],
}

impl<T: Element> Default for Lanes<T> {
    fn default() -> Self {
        fn width<T: Element, S: Simd>(_: S) -> usize {
            Vector::<T, S>::LEN
        }
        let level = level();
        Self {
            level,
            width: dispatch!(level, simd => width::<T, _>(simd)),
            rows: 0,
            values: Scratch::default(),
            valid: [0; MAX_LANES],
        }
    }
}

/// One list of [`Lanes`].
#[derive(Clone, Copy)]
pub(crate) struct Lane<'a, T> {
    values: &'a [T],
    stride: usize,
    /// The number of values that were not NaN. After a sort they come first.
    pub len: usize,
}

impl<T: Copy> Lane<'_, T> {
    #[inline]
    pub fn get(&self, row: usize) -> T {
        self.values[row * self.stride]
    }
}

impl<T: Element> Lanes<T> {
    /// How many lists are sorted at once.
    pub fn width(&self) -> usize {
        self.width
    }

    #[inline]
    pub fn lane(&mut self, lane: usize) -> Lane<'_, T> {
        Lane {
            values: &self.values.take(self.rows * self.width)[lane..],
            stride: self.width,
            len: self.valid[lane],
        }
    }

    /// Makes room for `rows` rows, and pads from row `filled` on.
    fn reset(&mut self, rows: usize, filled: usize) -> &mut [T] {
        self.rows = rows.max(1).next_multiple_of(BASE);
        let values = self.values.take(self.rows * self.width);
        values[filled * self.width..].fill(T::HIGHEST);
        values
    }

    /// Loads `data[start + offset(lane)]` for each start and lane.
    pub fn load(
        &mut self,
        data: &[T],
        starts: impl ExactSizeIterator<Item = isize>,
        offset: impl Fn(usize) -> isize,
    ) {
        let (level, mut offsets) = (self.level, [0; MAX_LANES]);
        for (lane, slot) in offsets.iter_mut().enumerate().take(self.width) {
            *slot = offset(lane);
        }
        let to = self.reset(starts.len(), starts.len());
        self.valid = dispatch!(level, simd => load(simd, data, starts, &offsets, to));
    }

    /// Loads up to [`Self::width`] lists of any lengths that hold no NaN.
    pub fn load_lists<'a>(&mut self, lists: impl Iterator<Item = &'a [T]> + Clone) {
        let (width, mut valid) = (self.width, [0; MAX_LANES]);
        let longest = lists.clone().map(<[T]>::len).max();
        let to = self.reset(longest.unwrap_or(0), 0);
        for (lane, list) in lists.enumerate() {
            valid[lane] = list.len();
            for (row, &value) in to.chunks_exact_mut(width).zip(list) {
                row[lane] = value;
            }
        }
        self.valid = valid;
    }

    pub fn sort(&mut self) {
        let values = self.values.take(self.rows * self.width);
        dispatch!(self.level, simd => sort(simd, values));
    }
}

#[inline(always)]
fn load<T: Element, S: Simd>(
    simd: S,
    data: &[T],
    starts: impl Iterator<Item = isize>,
    offsets: &[isize; MAX_LANES],
    to: &mut [T],
) -> [usize; MAX_LANES] {
    let lanes = Vector::<T, S>::LEN;
    let adjacent = (0..lanes).all(|lane| offsets[lane] == offsets[0] + lane as isize);
    let highest = Vector::<T, S>::splat(simd, T::HIGHEST);
    let mut counter = Counter::<T, S>::new(simd);
    for (start, to) in starts.zip(to.chunks_exact_mut(lanes)) {
        let row = if adjacent {
            let start = (start + offsets[0]) as usize;
            Vector::<T, S>::from_slice(simd, &data[start..start + lanes])
        } else {
            Vector::<T, S>::from_fn(simd, |lane| data[(start + offsets[lane]) as usize])
        };
        let valid = row.simd_eq(row);
        counter.add(valid);
        valid.select(row, highest).store_slice(to);
    }
    let mut valid = [0; MAX_LANES];
    for (lane, valid) in valid.iter_mut().enumerate().take(lanes) {
        *valid = counter.lane(lane);
    }
    valid
}

#[inline(always)]
fn exchange<S: Simd, V: SimdBase<S>>(rows: &mut [V], i: usize, j: usize) {
    (rows[i], rows[j]) = (rows[i].min(rows[j]), rows[i].max(rows[j]));
}

#[inline(always)]
fn sort<T: Element, S: Simd>(simd: S, values: &mut [T]) {
    let lanes = Vector::<T, S>::LEN;
    for block in values.chunks_exact_mut(BASE * lanes) {
        let mut rows = [Vector::<T, S>::splat(simd, T::HIGHEST); BASE];
        for (row, values) in rows.iter_mut().zip(block.chunks_exact(lanes)) {
            *row = Vector::<T, S>::from_slice(simd, values);
        }
        // Batcher's odd-even merge sort of eight.
        macro_rules! network {
            ($(($i:literal, $j:literal))*) => { $(exchange(&mut rows, $i, $j);)* };
        }
        network!((0, 1)(2, 3)(4, 5)(6, 7));
        network!((0, 2)(1, 3)(4, 6)(5, 7)(1, 2)(5, 6));
        network!((0, 4)(1, 5)(2, 6)(3, 7)(2, 4)(3, 5)(1, 2)(3, 4)(5, 6));
        for (row, values) in rows.iter().zip(block.chunks_exact_mut(lanes)) {
            row.store_slice(values);
        }
    }
    let rows = values.len() / lanes;
    for merged in BASE.ilog2() + 1..=rows.next_power_of_two().ilog2() {
        // A merge to 2^k rows has k stages. Taking two or three for each trip through memory
        // keeps the loads and stores from being the limit.
        let mut stages = merged;
        while stages > 0 {
            let (span, first) = (1 << stages, stages == merged);
            stages -= match (stages % 3, first) {
                (0, true) => merge::<T, S, 8, true>(simd, values, span),
                (0, false) => merge::<T, S, 8, false>(simd, values, span),
                (_, true) => merge::<T, S, 4, true>(simd, values, span),
                (_, false) => merge::<T, S, 4, false>(simd, values, span),
            };
        }
    }
}

/// Runs log2(`ROWS`) stages of the merge of every `span` rows, and returns that number.
/// The first stage of a merge is `MIRRORED`: it pairs rows from the two ends inwards.
#[inline(always)]
fn merge<T: Element, S: Simd, const ROWS: usize, const MIRRORED: bool>(
    simd: S,
    values: &mut [T],
    span: usize,
) -> u32 {
    let lanes = Vector::<T, S>::LEN;
    let highest = Vector::<T, S>::splat(simd, T::HIGHEST);
    let step = span / ROWS;
    for block in values.chunks_mut(span * lanes) {
        let len = block.len() / lanes;
        if MIRRORED && len <= span / 2 {
            break;
        }
        for i in 0..step.min(len) {
            let position = |k: usize| {
                let mirrored = MIRRORED && k >= ROWS / 2;
                k * step + if mirrored { step - 1 - i } else { i }
            };
            let mut rows = [highest; ROWS];
            for (k, row) in rows.iter_mut().enumerate() {
                if position(k) < len {
                    *row = Vector::<T, S>::from_slice(simd, &block[position(k) * lanes..][..lanes]);
                }
            }
            for k in 0..ROWS / 2 {
                exchange(
                    &mut rows,
                    k,
                    if MIRRORED { ROWS - 1 - k } else { k + ROWS / 2 },
                );
            }
            for stage in (0..ROWS.ilog2() - 1).rev() {
                for k in 0..ROWS {
                    if k >> stage & 1 == 0 {
                        exchange(&mut rows, k, k + (1 << stage));
                    }
                }
            }
            for (k, row) in rows.iter().enumerate() {
                if position(k) < len {
                    row.store_slice(&mut block[position(k) * lanes..][..lanes]);
                }
            }
        }
    }
    ROWS.ilog2()
}
