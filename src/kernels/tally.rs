//! Counts values against two thresholds, with one counter in each vector lane.

use std::ops::AddAssign;

use fearless_simd::{dispatch, prelude::*};

use super::tile::{Tile, covering};
use super::{Counter, Vector, prefetch};
use crate::Element;
use crate::runtime::simd::level;

/// Lane counters can be 32 bits wide, so longer input is counted in parts.
const MAX_RUN: usize = 1 << 30;

/// NaN is in none of these counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    pub under_low: usize,
    pub up_to_high: usize,
    pub valid: usize,
}

impl AddAssign for Tally {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.under_low += other.under_low;
        self.up_to_high += other.up_to_high;
        self.valid += other.valid;
    }
}

struct Tallies<T: Element, S: Simd> {
    low: Vector<T, S>,
    high: Vector<T, S>,
    counters: [Counter<T, S>; 3],
}

impl<T: Element, S: Simd> Tallies<T, S> {
    #[inline(always)]
    fn new(simd: S, low: Vector<T, S>, high: Vector<T, S>) -> Self {
        let counters = [Counter::new(simd); 3];
        Self {
            low,
            high,
            counters,
        }
    }

    #[inline(always)]
    fn add(&mut self, simd: S, values: &[T]) {
        let values = Vector::<T, S>::from_slice(simd, values);
        self.counters[0].add(values.simd_lt(self.low));
        self.counters[1].add(values.simd_le(self.high));
        self.counters[2].add(values.simd_eq(values));
    }

    #[inline(always)]
    fn read(&self, count: impl Fn(&Counter<T, S>) -> usize) -> Tally {
        Tally {
            under_low: count(&self.counters[0]),
            up_to_high: count(&self.counters[1]),
            valid: count(&self.counters[2]),
        }
    }
}

/// Tallies the values of one column.
#[inline]
pub(crate) fn tally_run<T: Element>(values: &[T], low: T, high: T) -> Tally {
    let mut tally = Tally::default();
    for run in values.chunks(MAX_RUN) {
        tally += dispatch!(level(), simd => along(simd, run, low, high));
    }
    tally
}

#[inline(always)]
fn along<T: Element, S: Simd>(simd: S, values: &[T], low: T, high: T) -> Tally {
    let splat = Vector::<T, S>::splat;
    let mut tallies = Tallies::<T, S>::new(simd, splat(simd, low), splat(simd, high));
    let vectors = values.chunks_exact(Vector::<T, S>::LEN);
    let rest = vectors.remainder();
    for vector in vectors {
        tallies.add(simd, vector);
    }
    let mut tally = tallies.read(Counter::total);
    for &value in rest {
        tally += one(value, low, high);
    }
    tally
}

#[inline(always)]
fn one<T: Element>(value: T, low: T, high: T) -> Tally {
    Tally {
        under_low: (value < low).into(),
        up_to_high: (value <= high).into(),
        valid: (!value.is_missing()).into(),
    }
}

/// Adds each column of a tile of rows to its own tally, against its own thresholds.
pub(crate) fn tally_rows<T: Element>(tile: Tile<'_, T>, low: &[T], high: &[T], to: &mut [Tally]) {
    dispatch!(level(), simd => across(simd, tile, low, high, to));
}

#[inline(always)]
fn across<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    low: &[T],
    high: &[T],
    to: &mut [Tally],
) {
    let lanes = Vector::<T, S>::LEN;
    if tile.width < lanes {
        for line in tile.lines() {
            for (column, &value) in line.iter().enumerate() {
                to[column] += one(value, low[column], high[column]);
            }
        }
        return;
    }
    let next_tile = tile.stride * tile.height as isize;
    let mut done = 0;
    for first in covering(tile.width, lanes) {
        let columns = first..first + lanes;
        let low = Vector::<T, S>::from_slice(simd, &low[columns.clone()]);
        let high = Vector::<T, S>::from_slice(simd, &high[columns.clone()]);
        let mut tallies = Tallies::<T, S>::new(simd, low, high);
        for line in 0..tile.height {
            let values = tile.items(line, first, lanes);
            prefetch(values, next_tile);
            tallies.add(simd, values);
        }
        for (lane, to) in to[columns].iter_mut().enumerate() {
            if first + lane >= done {
                *to += tallies.read(|counter| counter.lane(lane));
            }
        }
        done = first + lanes;
    }
}
