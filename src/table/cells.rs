//! Statistics of cells of unequal size, for draws that share one design.
//!
//! The kernels want columns of equal length, and many of them. A batch of draws gives that: a cell
//! has the same size in every draw. So the values of a batch are copied to one matrix for each
//! size of cell, with a column for each such cell in each draw.

use std::ops::Range;

use super::column::room;
use crate::error::ensure;
use crate::kernels::tile::Tile;
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::memory;
use crate::{Draws, Element, Result};

/// A batch has about this many values, so that its copy stays in the second-level cache.
const BATCH_VALUES: usize = 48 * 1024;
/// Draws that are copied together. Their values for one item fill a cache line.
const SIDE_BY_SIDE: usize = 8;

/// The cells of one size.
struct Class {
    size: usize,
    /// Where they are in the order by size.
    cells: Range<usize>,
    /// How many items are in the classes before.
    before: usize,
}

/// Which cell each item of a draw is in.
#[derive(Default)]
pub(crate) struct Cells {
    /// Each item's place when they are ordered by class, then within their cell, then by cell.
    places: Vec<u32>,
    by_size: Vec<u32>,
    classes: Vec<Class>,
    /// Whether the items run through the cells again and again, which is a matrix already.
    is_regular: bool,
}

/// What is found for every column of a matrix, as rows of columns.
pub(crate) type Statistics<'a> = &'a dyn Fn(&Draws<'_, f64>) -> Result<Vec<f64>>;

impl Cells {
    /// Takes the cell of each item. Each of the `count` cells has at least one.
    pub fn new(mut cells: Vec<u32>, count: usize) -> Result<Self> {
        let mut sizes = memory::filled(0usize, count)?;
        cells.iter().for_each(|&cell| sizes[cell as usize] += 1);
        ensure!(count > 0 && !sizes.contains(&0), "a cell is empty");
        let is_regular = cells.len().is_multiple_of(count)
            && (cells.chunks(count)).all(|row| row.iter().copied().eq(0..count as u32));
        let mut by_size = memory::collect(0..count as u32)?;
        sort_by(&mut by_size, |&a, &b| {
            (sizes[a as usize], a).cmp(&(sizes[b as usize], b))
        })?;
        // For each cell, the place of its next item and the step to the one after.
        let mut next = memory::filled([0u32; 2], count)?;
        let (mut classes, mut first, mut before) = (Vec::new(), 0, 0);
        for class in by_size.chunk_by(|&a, &b| sizes[a as usize] == sizes[b as usize]) {
            for (place, &cell) in (before..).zip(class) {
                next[cell as usize] = [place as u32, class.len() as u32];
            }
            let (size, cells) = (sizes[class[0] as usize], first..first + class.len());
            memory::push(
                &mut classes,
                Class {
                    size,
                    cells,
                    before,
                },
            )?;
            (first, before) = (first + class.len(), before + size * class.len());
        }
        for item in &mut cells {
            let [place, step] = &mut next[*item as usize];
            (*item, *place) = (*place, place.wrapping_add(*step));
        }
        Ok(Self {
            places: cells,
            by_size,
            classes,
            is_regular,
        })
    }

    pub fn count(&self) -> usize {
        self.by_size.len()
    }

    /// How many draws to take at a time.
    pub fn batch(&self) -> usize {
        match BATCH_VALUES / self.places.len() {
            draws if self.is_regular || self.places.len() > 4 * BATCH_VALUES => draws.max(1),
            draws => (draws / SIDE_BY_SIDE).max(1) * SIDE_BY_SIDE,
        }
    }

    /// Appends the statistics of a batch to `results`, by draw, then statistic, then cell.
    /// `values` holds the draws, one after another.
    pub fn summarise(
        &self,
        values: &[f64],
        statistics: Statistics<'_>,
        buffer: &mut Vec<f64>,
        results: &mut Vec<f64>,
    ) -> Result<()> {
        let (items, cells) = (self.places.len(), self.count());
        let draws = values.len() / items;
        if !self.is_regular {
            let tile = Tile::new(values, 0, items as isize, draws, items);
            return self.summarise_with(tile, |_, value| value, statistics, buffer, results);
        }
        let strides = [items as isize, cells as isize, 1];
        let matrix = Draws::strided(values, &[draws, items / cells, cells], &strides, &[1])?;
        let found = statistics(&matrix)?;
        for draw in 0..draws {
            for row in found.chunks(draws * cells) {
                memory::append(results, &row[draw * cells..][..cells])?;
            }
        }
        Ok(())
    }

    /// As [`Self::summarise`], for the lines of a tile, after `change` has been given each value
    /// with its item.
    pub fn summarise_with<T: Element>(
        &self,
        tile: Tile<'_, T>,
        change: impl Fn(usize, f64) -> f64,
        statistics: Statistics<'_>,
        buffer: &mut Vec<f64>,
        results: &mut Vec<f64>,
    ) -> Result<()> {
        let (draws, items, cells) = (tile.height(), self.places.len(), self.count());
        let copy = room(buffer, draws * items)?;
        let together = draws / SIDE_BY_SIDE * SIDE_BY_SIDE;
        for first in (0..together).step_by(SIDE_BY_SIDE) {
            checkpoint(4 * SIDE_BY_SIDE * items)?;
            let lines: [&[T]; SIDE_BY_SIDE] =
                std::array::from_fn(|i| &tile.line(first + i)[..items]);
            for (item, &place) in (0..items).zip(&self.places) {
                let values: [f64; SIDE_BY_SIDE] =
                    std::array::from_fn(|i| change(item, lines[i][item].to_f64()));
                copy[place as usize * draws + first..][..SIDE_BY_SIDE].copy_from_slice(&values);
            }
        }
        for draw in together..draws {
            checkpoint(4 * items)?;
            for (item, (&place, value)) in self.places.iter().zip(tile.line(draw)).enumerate() {
                copy[place as usize * draws + draw] = change(item, value.to_f64());
            }
        }
        let start = results.len();
        for class in &self.classes {
            let columns = class.cells.len() * draws;
            let matrix = &copy[class.before * draws..][..class.size * columns];
            let found = statistics(&Draws::from_rows(matrix, class.size, columns)?)?;
            let each = found.len() / columns * cells;
            let results = &mut room(results, start + draws * each)?[start..];
            for (statistic, row) in found.chunks(columns).enumerate() {
                for (&cell, found) in self.by_size[class.cells.clone()]
                    .iter()
                    .zip(row.chunks(draws))
                {
                    for (draw, &value) in found.iter().enumerate() {
                        results[draw * each + statistic * cells + cell as usize] = value;
                    }
                }
            }
        }
        Ok(())
    }
}
