//! Selection from whole columns: for short ones, for many ranks, and when a sample misleads.

use super::quickselect::quickselect;
use super::{Job, Output, Workspace};
use crate::kernels::partition::Spill;
use crate::layout::Matrix;
use crate::runtime::threads;
use crate::{Element, Result};

/// Whether sorting `lists` lists of `len` side by side beats selecting `ranks` ranks from each.
pub(super) fn suits_network(len: usize, lists: usize, ranks: usize) -> bool {
    len <= 48 * lists * ranks.clamp(2, 16)
}

pub(super) fn select_strip<T: Element>(
    job: &Job<'_, T>,
    mut strip: Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    let (rows, lanes) = (job.draws.rows(), &mut space.lanes);
    if suits_network(
        rows,
        lanes.width().min(strip.columns.len()),
        job.ranks.len(),
    ) {
        for group in threads::pieces(strip.columns.clone(), lanes.width()) {
            (job.draws.by_row()).load_lanes(0..rows, group.clone(), lanes);
            lanes.sort();
            for (lane, column) in group.enumerate() {
                let sorted = lanes.lane(lane);
                let ranks = job.ranks(sorted.len, &mut space.ranks);
                for (result, &rank) in strip.column(column, sorted.len).iter_mut().zip(ranks) {
                    *result = sorted.get(rank);
                }
            }
        }
        return Ok(());
    }
    for group in strip.split(Matrix::<T>::LINE) {
        let work = job.work(&group.columns);
        let lists = (job.draws.by_column()).read_valid(group.columns.clone(), &mut space.tile)?;
        let tasks = group.split(1).into_iter().zip(lists).collect();
        threads::map(tasks, work, |(spill, ranks), (mut one, mut list)| {
            let ranks = job.ranks(list.len(), ranks);
            place(&mut list, ranks.iter().copied(), spill);
            let results = one.column(one.columns.start, list.len());
            for (result, &rank) in results.iter_mut().zip(ranks) {
                *result = list[rank];
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Reorders `list` so that each of `ranks` holds the value that a sort would put there.
pub(super) fn place<T: Element>(
    list: &mut [T],
    ranks: impl Iterator<Item = usize>,
    spill: &mut Option<Box<Spill<T>>>,
) {
    let mut ranks: Vec<usize> = ranks.collect();
    ranks.sort_unstable();
    ranks.dedup();
    quickselect(list, &mut ranks, spill.get_or_insert_default());
}
