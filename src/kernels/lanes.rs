//! Several short lists side by side, one in each vector lane, so that they are sorted together.

use fearless_simd::{Level, dispatch, prelude::*};

use super::network::{BASE, merge_up_to, sort_base, with_rows};
use super::{Ints, MAX_LANES, Mask, Vector, prefetch_far};
use crate::Element;
use crate::runtime::memory::Scratch;
use crate::runtime::simd::{lanes, level};

/// Lists within `data`: row `i` of list `j` is at `rows[i] + lists[j]`.
#[derive(Clone, Copy)]
pub(crate) struct Lists<'a, T> {
    pub data: &'a [T],
    pub rows: &'a [isize],
    pub lists: &'a [isize],
}

/// Sorted lists, stored row by row. NaN and the end of a shorter list count as the highest value.
pub(crate) struct Lanes<T> {
    level: Level,
    width: usize,
    values: Scratch<T>,
    valid: [usize; MAX_LANES],
}

impl<T: Element> Default for Lanes<T> {
    fn default() -> Self {
        let level = level();
        Self {
            level,
            width: lanes::<T>(level),
            values: Scratch::default(),
            valid: [0; MAX_LANES],
        }
    }
}

impl<T: Element> Lanes<T> {
    /// How many lists are sorted at once.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many values of a list are not NaN.
    pub fn valid(&self, lane: usize) -> usize {
        self.valid[lane]
    }

    #[inline]
    pub fn get(&self, lane: usize, rank: usize) -> T {
        self.values.last()[rank * self.width + lane]
    }

    /// Sorts up to [`Self::width`] lists.
    pub fn sort(&mut self, lists: Lists<'_, T>) {
        let to = (self.values).take(lists.rows.len().next_multiple_of(BASE) * self.width);
        self.valid = [0; MAX_LANES];
        dispatch!(self.level, simd => with_rows!(T, simd, load_and_sort(lists, to, &mut self.valid)));
    }

    /// Sorts up to [`Self::width`] slices of any lengths that hold no NaN.
    pub fn sort_slices<'a>(&mut self, slices: impl Iterator<Item = &'a [T]> + Clone) {
        let longest = slices.clone().map(<[T]>::len).max().unwrap_or(0);
        let to = self
            .values
            .take(longest.next_multiple_of(BASE) * self.width);
        to.fill(T::HIGHEST);
        for (lane, slice) in slices.enumerate() {
            self.valid[lane] = slice.len();
            for (row, &value) in to.chunks_exact_mut(self.width).zip(slice) {
                row[lane] = value;
            }
        }
        dispatch!(self.level, simd => with_rows!(T, simd, sort_in_place(to)));
    }
}

#[inline(always)]
fn load_and_sort<T: Element, S: Simd, const LANES: usize>(
    simd: S,
    lists: Lists<'_, T>,
    to: &mut [T],
    valid: &mut [usize],
) {
    let rows = to.as_chunks_mut::<LANES>().0;
    load(simd, lists, rows, valid);
    merge_up_to(simd, rows, rows.len());
}

#[inline(always)]
fn sort_in_place<T: Element, S: Simd, const LANES: usize>(simd: S, values: &mut [T]) {
    let rows = values.as_chunks_mut::<LANES>().0;
    for block in rows.as_chunks_mut::<BASE>().0 {
        let mut vectors = [Vector::<T, S>::splat(simd, T::HIGHEST); BASE];
        for (vector, row) in vectors.iter_mut().zip(&*block) {
            *vector = Vector::<T, S>::from_slice(simd, row);
        }
        sort_base::<T, S, LANES>(vectors, block);
    }
    merge_up_to(simd, rows, rows.len());
}

/// Loads the first lists, one to each lane, as sorted blocks of [`BASE`] rows. Adds how many
/// values of each are not NaN to `valid`.
#[inline(always)]
pub(super) fn load<T: Element, S: Simd, const LANES: usize>(
    simd: S,
    lists: Lists<'_, T>,
    to: &mut [[T; LANES]],
    valid: &mut [usize],
) {
    let last = lists.lists.len() - 1;
    let offsets: [isize; LANES] = std::array::from_fn(|lane| lists.lists[lane.min(last)]);
    let counts = match (0..LANES).all(|lane| offsets[lane] == offsets[0] + lane as isize) {
        true => load_rows::<T, S, LANES, true>(simd, lists, offsets, to),
        false => load_rows::<T, S, LANES, false>(simd, lists, offsets, to),
    };
    for (valid, &count) in valid.iter_mut().zip(counts.as_slice()) {
        *valid += count.into() as usize;
    }
}

/// Sorting each block as it arrives gives the CPU work to do while it waits for the next.
#[inline(always)]
fn load_rows<T: Element, S: Simd, const LANES: usize, const ADJACENT: bool>(
    simd: S,
    Lists { data, rows, .. }: Lists<'_, T>,
    offsets: [isize; LANES],
    to: &mut [[T; LANES]],
) -> Ints<T, S> {
    let highest = Vector::<T, S>::splat(simd, T::HIGHEST);
    let mut counts = Mask::<T, S>::splat(simd, false).to_vector();
    let step = offsets[1] - offsets[0];
    // Checking the bounds of a whole row spares a check for each lane.
    let lowest = offsets.into_iter().fold(isize::MAX, isize::min);
    let places = offsets.map(|offset| offset.abs_diff(lowest));
    let last = places.into_iter().fold(0, usize::max);
    for (starts, to) in rows.chunks(BASE).zip(to.as_chunks_mut::<BASE>().0) {
        let mut vectors = [highest; BASE];
        for (i, vector) in vectors.iter_mut().enumerate() {
            let Some(start) = starts.get(i) else { break };
            let values = if ADJACENT {
                let values = &data[(start + offsets[0]) as usize..][..LANES];
                prefetch_far(values, 4 * LANES as isize);
                Vector::<T, S>::from_slice(simd, values)
            } else {
                for lane in [0, LANES / 2] {
                    prefetch_far(data, start + offsets[lane] + 2 * LANES as isize * step);
                }
                let row = &data[(start + lowest) as usize..][..=last];
                Vector::<T, S>::from_fn(simd, |lane| row[places[lane].min(last)])
            };
            let valid = values.simd_eq(values);
            counts -= valid.to_vector();
            *vector = valid.select(values, highest);
        }
        sort_base::<T, S, LANES>(vectors, to);
    }
    counts
}
