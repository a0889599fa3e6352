//! Selection from whole columns: for many ranks, and when a short cut fails.

use super::quickselect::place;
use super::{Job, Output, Workspace};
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
        let tasks = group.split(1).zip(lists);
        threads::map(tasks, work, |space, (mut one, list)| {
            select_list(job, one.columns.start, list, &mut one, space)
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
    select_list(job, column, lists.swap_remove(0), output, space)
}

fn select_list<T: Element>(
    job: &Job<'_, T>,
    column: usize,
    mut list: Vec<T>,
    output: &mut Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    let ranks = job.ranks(list.len(), &mut space.ranks);
    place(&mut list, ranks.iter().copied())?;
    for (result, &rank) in output.column(column, list.len()).iter_mut().zip(ranks) {
        *result = list[rank];
    }
    Ok(())
}
