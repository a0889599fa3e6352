//! Sums, squared deviations and extremes of each column, with columns as vector lanes.
//!
//! Rows are taken in blocks of [`BLOCK`], each shifted by its own first row so that a large
//! offset costs no precision, and blocks are joined by the update of Chan, Golub and LeVeque.
//! A column sees the same operations in the same order at any vector width and in any layout.

use fearless_simd::{dispatch, f64x8, prelude::*};

use super::prefetch;
use super::tile::{Tile, covering, widened};
use crate::Element;
use crate::runtime::simd::level;

/// Changing this changes the last bits of every mean and SD.
pub(crate) const BLOCK: usize = 32;
const LANES: usize = 8;

/// The state of one column. All but `min` and `max` are in multiples of 1 / `unit`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moments {
    /// A power of two that keeps squares from overflowing or vanishing.
    pub unit: f64,
    pub shift: f64,
    /// The sum of the values less `shift`.
    pub sum: f64,
    /// The sum of squared deviations from the mean.
    pub squares: f64,
    pub min: f64,
    pub max: f64,
}

impl Moments {
    pub fn new(first: f64, unit: f64) -> Self {
        Self {
            unit,
            shift: first * unit,
            sum: 0.0,
            squares: 0.0,
            min: first,
            max: first,
        }
    }

    /// Adds `other`, which covers `added` rows, to the `rows` rows of `self`.
    #[inline(always)]
    pub fn join(&mut self, rows: usize, other: &Self, added: usize) {
        let (rows, added) = (rows as f64, added as f64);
        let sum = other.sum + (other.shift - self.shift) * added;
        let between = sum * rows - self.sum * added;
        let weight = 1.0 / (rows.max(1.0) * added * (rows + added));
        self.squares += other.squares + between * between * weight;
        self.sum += sum;
        self.min = if other.min < self.min {
            other.min
        } else {
            self.min
        };
        self.max = if other.max > self.max {
            other.max
        } else {
            self.max
        };
    }
}

/// Adds the rows of `tile` to columns that have seen `rows` rows, a multiple of [`BLOCK`].
pub(crate) fn add_rows<T: Element>(tile: Tile<'_, T>, rows: usize, columns: &mut [Moments]) {
    dispatch!(level(), simd => add(simd, tile, rows, columns));
}

#[inline(always)]
fn add<T: Element, S: Simd>(simd: S, tile: Tile<'_, T>, rows: usize, columns: &mut [Moments]) {
    let width = tile.width.min(LANES);
    let next_tile = tile.stride * tile.height as isize;
    for start in (0..tile.height).step_by(BLOCK) {
        let height = BLOCK.min(tile.height - start);
        let mut done = 0;
        for first in covering(tile.width, LANES) {
            let columns = &mut columns[first..first + width];
            let unit = f64x8::from_fn(simd, |lane| columns[lane.min(width - 1)].unit);
            let top: f64x8<S> = widened(simd, tile.items(start, first, width));
            let (shift, mut min, mut max) = (top * unit, top, top);
            let (mut sum, mut squares) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
            for line in start..start + height {
                let values = tile.items(line, first, width);
                prefetch(values, next_tile);
                let values: f64x8<S> = widened(simd, values);
                let shifted = values * unit - shift;
                sum += shifted;
                squares += shifted * shifted;
                (min, max) = (min.min(values), max.max(values));
            }
            squares -= sum * sum * (1.0 / height as f64);
            for (lane, column) in columns.iter_mut().enumerate().skip(done - first.min(done)) {
                let block = Moments {
                    unit: unit[lane],
                    shift: shift[lane],
                    sum: sum[lane],
                    squares: squares[lane],
                    min: min[lane],
                    max: max[lane],
                };
                column.join(rows + start, &block, height);
            }
            done = first + width;
        }
    }
}
