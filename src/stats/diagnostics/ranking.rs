//! Ranks with ties.

use super::copies::{each_column, require_size};
use crate::error::ensure;
use crate::kernels::lags::extent;
use crate::kernels::ranks::{Ordered, Packing, merge_ends, scatter};
use crate::runtime::interrupt::{checkpoint, sort_by};
use crate::runtime::memory::Scratch;
use crate::select::sort;
use crate::{Draws, Element, Result};

/// Room for values in ascending order, with the position of each.
#[derive(Default)]
pub(super) struct Ranking {
    values: Scratch<f64>,
    positions: Scratch<u32>,
    len: usize,
}

impl Ranking {
    pub fn ordered(&self) -> Ordered<'_> {
        Ordered {
            values: &self.values.last()[..self.len],
            positions: &self.positions.last()[..self.len],
        }
    }

    fn room(&mut self, len: usize) -> Result<(&mut [f64], &mut [u32])> {
        checkpoint(len)?;
        self.len = len;
        Ok((self.values.try_take(len)?, self.positions.try_take(len)?))
    }

    /// Sorts finite values.
    pub fn sort(&mut self, values: &[f64], network: &mut Scratch<f64>) -> Result<()> {
        let ((sorted, positions), packing) = (self.room(values.len())?, Packing::of(values));
        packing.pack(values, sorted);
        sort(sorted, network)?;
        if packing.unpack(values, sorted, positions) {
            return Ok(());
        }
        let mut start = 0;
        for run in sorted.chunk_by_mut(|&a, &b| packing.coarse(a) == packing.coarse(b)) {
            if !run.is_sorted() {
                let positions = &mut positions[start..start + run.len()];
                sort_by(positions, |&a, &b| {
                    values[a as usize].order(&values[b as usize])
                })?;
                for (value, &position) in run.iter_mut().zip(&*positions) {
                    *value = values[position as usize];
                }
            }
            start += run.len();
        }
        Ok(())
    }

    /// Sorts distances that first fall and then rise.
    pub fn merge(&mut self, distances: Ordered<'_>) -> Result<()> {
        let (values, positions) = self.room(distances.values.len())?;
        merge_ends(distances, values, positions);
        Ok(())
    }

    pub fn copy(&mut self, from: Ordered<'_>) -> Result<()> {
        let (values, positions) = self.room(from.values.len())?;
        values.copy_from_slice(from.values);
        positions.copy_from_slice(from.positions);
        Ok(())
    }

    /// Leaves out the positions that are not `kept`.
    pub fn retain(&mut self, kept: &[bool]) -> Result<()> {
        let ((values, positions), mut len) = (self.room(self.len)?, 0);
        for from in 0..values.len() {
            (values[len], positions[len]) = (values[from], positions[from]);
            len += usize::from(kept[positions[len] as usize]);
        }
        self.len = len;
        Ok(())
    }
}

/// Fills `ranks` with the rank of each draw within its column, counted from 1, one column after
/// another. Tied draws share their mean rank, and a column that is not all finite gets NaN.
/// Returns whether each column's ranks are the whole numbers from 1 up, each once.
pub fn ranks<T: Element>(draws: &Draws<'_, T>, ranks: &mut [f64]) -> Result<Vec<bool>> {
    require_size(draws)?;
    ensure!(ranks.len() == draws.size(), "each draw needs one rank");
    each_column(draws, 40, ranks, |(ranking, network), _, values, ranks| {
        if !extent(values).is_some_and(|ends| ends.iter().all(|end| end.is_finite())) {
            ranks.fill(f64::NAN);
            return Ok(false);
        }
        Ranking::sort(ranking, values, network)?;
        Ok(!scatter(
            ranking.ordered(),
            |doubled| doubled as f64 / 2.0 + 1.0,
            ranks,
        ))
    })
}
