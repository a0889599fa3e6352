//! Sums and squared deviations of each column, with columns as vector lanes.
//!
//! Rows are taken in blocks, each shifted by its own first row so that a large offset costs no
//! precision, and blocks are joined by the update of Chan, Golub and LeVeque. A column sees the
//! same operations in the same order at any vector width and in any layout.

use fearless_simd::{dispatch, prelude::*};
use serde::{Deserialize, Serialize};

use super::tile::{Tile, covering, load};
use super::{SWEEP, ahead, prefetch};
use crate::Element;
use crate::runtime::memory::Scratch;
use crate::runtime::simd::level;

/// Rows in a block. Changing this changes the last bits of every mean and SD.
pub(crate) const BLOCK: usize = 256;

/// The state of one column.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub(crate) struct Moments {
    /// The first value.
    pub shift: f64,
    /// The sum of the values less `shift`.
    pub sum: f64,
    /// The sum of squared deviations from the mean.
    pub squares: f64,
    /// Whether any value differs from the first.
    pub varies: bool,
}

impl Moments {
    /// Adds `other`, which has the weight `added`, to the weight `rows` of `self`.
    #[inline(always)]
    pub fn join(&mut self, rows: f64, other: Self, added: f64) {
        if rows == 0.0 {
            *self = other;
            return;
        }
        let sum = other.sum + (other.shift - self.shift) * added;
        let between = sum * rows - self.sum * added;
        self.squares += other.squares + between * between * (rows * added * (rows + added)).recip();
        self.sum += sum;
        self.varies |= other.varies | (other.shift != self.shift);
    }
}

/// How one block of rows is read.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    /// What each value is multiplied by.
    pub unit: f64,
    /// The positive weight of each row, if they are not all 1.
    pub weights: Option<&'a [f64]>,
    /// The weight of the rows before this block, and of its own.
    pub totals: (f64, f64),
}

/// Adds one block to the moments of its columns.
pub(crate) fn add_block<T: Element>(
    tile: Tile<'_, T>,
    block: Block<'_>,
    columns: &mut [Moments],
    scratch: &mut Scratch<f64>,
) {
    #[inline(always)]
    fn any_width<T: Element, S: Simd>(
        simd: S,
        tile: Tile<'_, T>,
        Block {
            unit,
            weights,
            totals,
        }: Block<'_>,
        scratch: &mut Scratch<f64>,
        mut join: impl FnMut(usize, Moments),
    ) {
        let lanes = S::f64s::LEN;
        let state = scratch.take(4 * tile.width().next_multiple_of(lanes));
        match (tile.width() < lanes, weights) {
            (true, None) => sweep::<T, S, true, false>(simd, tile, unit, &[], state),
            (false, None) => sweep::<T, S, false, false>(simd, tile, unit, &[], state),
            (true, Some(weights)) => sweep::<T, S, true, true>(simd, tile, unit, weights, state),
            (false, Some(weights)) => sweep::<T, S, false, true>(simd, tile, unit, weights, state),
        }
        let (mut column, share) = (0, totals.1.recip());
        for (first, state) in covering(tile.width(), lanes).zip(state.chunks_exact(4 * lanes)) {
            while column < tile.width().min(first + lanes) {
                let field = |index: usize| state[index * lanes + column - first];
                let block = Moments {
                    shift: field(0),
                    sum: field(1),
                    squares: field(2) - field(1) * field(1) * share,
                    varies: field(3).to_bits() << 1 != 0,
                };
                join(column, block);
                column += 1;
            }
        }
    }
    let join = |column: usize, more| columns[column].join(block.totals.0, more, block.totals.1);
    dispatch!(level(), simd => any_width(simd, tile, block, scratch, join));
}

/// Leaves four vectors for each vector of columns: the shift, the sum, the sum of squares, and
/// every bit that a shifted value had.
#[inline(always)]
fn sweep<T: Element, S: Simd, const SHORT: bool, const WEIGHTED: bool>(
    simd: S,
    tile: Tile<'_, T>,
    unit: f64,
    weights: &[f64],
    state: &mut [f64],
) {
    let lanes = S::f64s::LEN;
    let ahead = ahead(&tile, SWEEP);
    state.fill(0.0);
    for (first, state) in covering(tile.width(), lanes).zip(state.chunks_exact_mut(4 * lanes)) {
        let top: S::f64s = load::<S, _, T, SHORT>(simd, tile.line(0), first, T::to_f64);
        (top * unit).store_slice(&mut state[..lanes]);
    }
    for top in (0..tile.height()).step_by(SWEEP) {
        // The first row stands in for rows past the end: it adds exactly nothing.
        let mut lines = [tile.line(0); SWEEP];
        for (row, line) in lines.iter_mut().enumerate() {
            *line = tile.line(if top + row < tile.height() {
                top + row
            } else {
                0
            });
        }
        let weight = |row: usize| weights.get(top + row).copied().unwrap_or(0.0);
        let weights: [f64; SWEEP] = std::array::from_fn(weight);
        for (first, state) in covering(tile.width(), lanes).zip(state.chunks_exact_mut(4 * lanes)) {
            let shift = S::f64s::from_slice(simd, &state[..lanes]);
            let mut sum = S::f64s::from_slice(simd, &state[lanes..2 * lanes]);
            let mut squares = S::f64s::from_slice(simd, &state[2 * lanes..3 * lanes]);
            let mut bits = S::f64s::from_slice(simd, &state[3 * lanes..]).to_bits();
            for row in 0..SWEEP {
                let line = lines[row];
                prefetch(line, first as isize + ahead);
                let values: S::f64s = load::<S, _, T, SHORT>(simd, line, first, T::to_f64);
                let shifted = values * unit - shift;
                let weighted = if WEIGHTED {
                    shifted * weights[row]
                } else {
                    shifted
                };
                sum += weighted;
                squares += weighted * shifted;
                bits |= shifted.to_bits();
            }
            sum.store_slice(&mut state[lanes..2 * lanes]);
            squares.store_slice(&mut state[2 * lanes..3 * lanes]);
            S::f64s::from_bits(bits).store_slice(&mut state[3 * lanes..]);
        }
    }
}
