//! Compares a block of draws with thresholds, in whichever direction suits its layout.

use std::ops::Range;

use super::{Block, WIDE};
use crate::kernels::compare::{Side, WORD, compare_columns, compare_rows, first_bits};
use crate::kernels::tile::Tile;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::simd::{lanes, level};
use crate::runtime::threads::pieces;
use crate::{Draws, Element, Result};

/// Passes down columns are quicker than passes across rows. This many repay transposing the rows,
/// provided that the columns are then a few words long.
const PASSES_TO_TRANSPOSE: usize = 3;
const ROWS_TO_TRANSPOSE: usize = 4 * WORD;

/// A low and a high threshold for each column, in each of several passes.
pub(crate) struct Thresholds<T> {
    low: Vec<T>,
    high: Vec<T>,
    columns: Range<usize>,
    /// For each pass, whether its low and its high thresholds differ from those of the one before.
    changes: Vec<[bool; 2]>,
}

impl<T: Element> Thresholds<T> {
    /// Takes the pairs of every column for the first pass, then for the second, and so on.
    pub fn new(
        pairs: impl ExactSizeIterator<Item = (T, T)> + Clone,
        columns: Range<usize>,
    ) -> Result<Self> {
        let low = memory::collect(pairs.clone().map(|pair| pair.0))?;
        let high = memory::collect(pairs.map(|pair| pair.1))?;
        let width = columns.len();
        let changed =
            |side: &[T], at: usize| at == 0 || side[at - width..at] != side[at..at + width];
        let changes = (0..low.len()).step_by(width);
        let changes = memory::collect(changes.map(|at| [changed(&low, at), changed(&high, at)]))?;
        Ok(Self {
            low,
            high,
            columns,
            changes,
        })
    }

    pub fn passes(&self) -> usize {
        self.changes.len()
    }
}

/// The outcome of one pass over some rows of some columns.
pub(crate) struct Patch<'a, T> {
    pub pass: usize,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
    /// Words for each column. Bits past the last row are 0.
    pub words: usize,
    pub at_least: &'a [u64],
    pub at_most: &'a [u64],
    tile: Tile<'a, T>,
    lines_are_rows: bool,
}

impl<T: Element> Patch<'_, T> {
    /// How many rows a word covers.
    #[inline(always)]
    pub fn len(&self, word: usize) -> usize {
        WORD.min(self.rows.len() - word * WORD)
    }

    /// The bits of a word that stand for rows.
    #[inline(always)]
    pub fn all(&self, word: usize) -> u64 {
        first_bits(self.len(word))
    }

    /// The values of one column, counted within the patch, if they lie side by side.
    #[inline(always)]
    pub fn column(&self, column: usize) -> Option<&[T]> {
        (!self.lines_are_rows).then(|| self.tile.line(column))
    }

    /// The `len` values of one word of one column, both counted within the patch.
    #[inline(always)]
    pub fn values(&self, column: usize, word: usize, len: usize) -> Tile<'_, T> {
        let row = word * WORD;
        let corner = if self.lines_are_rows {
            (row, column)
        } else {
            (column, row)
        };
        self.tile.strand(corner, self.lines_are_rows, len)
    }
}

/// One thread's buffers for scanning.
#[derive(Default)]
pub(crate) struct Scanner<T: Element> {
    pub tile: Scratch<T>,
    lanes: Scratch<T::Mask>,
    words: Scratch<u64>,
}

impl<T: Element> Scanner<T> {
    /// Shows `visitor` every pass over every part of a block of rows by columns. The passes over
    /// one part come together, and each column's rows come in order.
    pub fn scan(
        &mut self,
        draws: &Draws<'_, T>,
        block: &Block,
        thresholds: &Thresholds<T>,
        visitor: &mut dyn FnMut(&Patch<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let level = level();
        let transpose =
            thresholds.passes() >= PASSES_TO_TRANSPOSE && block.lines.len() >= ROWS_TO_TRANSPOSE;
        let across = !transpose && !draws.prefers_columns(block.items.len(), lanes::<T>(level));
        let mut compare = |rows: Range<usize>, columns: Range<usize>, tile: Tile<'_, T>| {
            let words = rows.len().div_ceil(WORD);
            let both = self.words.take(2 * words * columns.len());
            let (at_least, at_most) = both.split_at_mut(words * columns.len());
            for (pass, [new_low, new_high]) in thresholds.changes.iter().enumerate() {
                checkpoint(rows.len() * columns.len())?;
                let at = pass * thresholds.columns.len() + columns.start - thresholds.columns.start;
                let low = new_low.then(|| Side {
                    thresholds: &thresholds.low[at..],
                    words: at_least,
                });
                let high = new_high.then(|| Side {
                    thresholds: &thresholds.high[at..],
                    words: at_most,
                });
                match across {
                    true => {
                        compare_rows(level, tile, self.lanes.take(2 * columns.len()), low, high)
                    }
                    false => compare_columns(tile, low, high),
                }
                visitor(&Patch {
                    pass,
                    rows: rows.clone(),
                    columns: columns.clone(),
                    words,
                    at_least,
                    at_most,
                    tile,
                    lines_are_rows: across,
                })?;
            }
            Ok(())
        };
        if !across {
            let matrix = draws.by_column();
            let (block, shape) = (block.transposed(), matrix.long_tiles());
            return matrix.visit(&block, shape, &mut self.tile, |at, tile| {
                compare(at.items, at.lines, tile)
            });
        }
        // Strips of equal width, so that the last is not under a vector wide.
        let (columns, strips) = (&block.items, block.items.len().div_ceil(WIDE));
        let edge = |strip: usize| columns.start + columns.len() * strip / strips;
        for rows in pieces(block.lines.clone(), WORD) {
            for columns in (0..strips).map(|strip| edge(strip)..edge(strip + 1)) {
                let tile = draws
                    .by_row()
                    .tile(rows.clone(), columns.clone(), &mut self.tile);
                compare(rows.clone(), columns, tile)?;
            }
        }
        Ok(())
    }
}
