//! Selection from whole columns: for many ranks, and when a short cut fails.

use super::quickselect::quickselect;
use super::{Job, Output, Workspace};
use crate::kernels::partition::Spill;
use crate::layout::Matrix;
use crate::runtime::threads;
use crate::{Element, Result};

pub(super) fn select_strip<T: Element>(
    job: &Job<'_, T>,
    strip: Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    for group in strip.split(Matrix::<T>::LINE) {
        let work = job.work(&group.columns);
        let lists =
            (job.draws.by_column()).read_valid(group.columns.clone(), &mut space.scanner.tile)?;
        let tasks = group.split(1).into_iter().zip(lists).collect();
        threads::map(tasks, work, |space, (mut one, list)| {
            select_list(job, one.columns.start, list, &mut one, space);
            Ok(())
        })?;
    }
    Ok(())
}

pub(super) fn select_column<T: Element>(
    job: &Job<'_, T>,
    column: usize,
    output: &mut Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    let mut lists =
        (job.draws.by_column()).read_valid(column..column + 1, &mut space.scanner.tile)?;
    select_list(job, column, lists.swap_remove(0), output, space);
    Ok(())
}

fn select_list<T: Element>(
    job: &Job<'_, T>,
    column: usize,
    mut list: Vec<T>,
    output: &mut Output<'_, T>,
    space: &mut Workspace<T>,
) {
    let ranks = job.ranks(list.len(), &mut space.ranks);
    place(&mut list, ranks.iter().copied(), &mut space.spill);
    for (result, &rank) in output.column(column, list.len()).iter_mut().zip(ranks) {
        *result = list[rank];
    }
}

/// Reorders `list` so that each of `ranks` holds the value that a sort would put there.
pub(crate) fn place<T: Element>(
    list: &mut [T],
    ranks: impl Iterator<Item = usize>,
    spill: &mut Option<Box<Spill<T>>>,
) {
    let mut ranks: Vec<usize> = ranks.collect();
    ranks.sort_unstable();
    ranks.dedup();
    quickselect(list, &mut ranks, spill.get_or_insert_default());
}
