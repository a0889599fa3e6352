//! Selection from short columns, which go through a sorting network side by side.

use super::{Job, Output, Workspace, whole};
use crate::kernels::schedule::Schedule;
use crate::runtime::threads;
use crate::{Element, Result};

/// `0..len` in steps of about `len` over the golden ratio. Any stretch of that order is spread
/// evenly over the whole, so sorted and periodic draws look better than random.
pub(crate) fn shuffled(len: usize) -> impl Iterator<Item = usize> {
    fn gcd(a: usize, b: usize) -> usize {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let golden = (len as f64 * 0.618_033_988_75).round() as usize;
    let step = (golden..len).find(|&step| gcd(len, step) == 1).unwrap_or(1);
    (0..len).scan(0, move |row, _| {
        *row += step;
        *row -= if *row >= len { len } else { 0 };
        Some(*row)
    })
}

/// Sorts the columns, whose rows start at `rows`.
pub(super) fn sort_strip<T: Element>(
    job: &Job<'_, T>,
    rows: &[isize],
    mut strip: Output<'_, T>,
    space: &mut Workspace<T>,
) {
    let lanes = &mut space.lanes;
    for group in threads::pieces(strip.columns.clone(), lanes.width()) {
        lanes.sort((job.draws.by_row()).lists(rows, group.clone(), &mut space.offsets));
        for (lane, column) in group.enumerate() {
            let ranks = job.ranks(lanes.valid(lane), &mut space.ranks);
            for (result, &rank) in strip
                .column(column, lanes.valid(lane))
                .iter_mut()
                .zip(ranks)
            {
                *result = lanes.get(lane, rank);
            }
        }
    }
}

/// Finds ranks near the ends of the columns, whose [`shuffled`] rows start at `rows`.
pub(super) fn tails_of_strip<T: Element>(
    job: &Job<'_, T>,
    rows: &[isize],
    mut strip: Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    let mut depths = space.depths.reaching(&job.ranks, rows.len());
    // NaN sorts last, which puts the upper ranks deeper. That shows only once it has been counted.
    for last_try in [false, true] {
        let Some(schedule) = Schedule::new(rows.len(), depths) else {
            return whole::select_strip(job, strip, space);
        };
        let lists = (job.draws.by_row()).lists(rows, strip.columns.clone(), &mut space.offsets);
        space.tournament.run(lists, &schedule)?;
        let valid = space.tournament.valid().iter().filter(|&&valid| valid > 0);
        let fewest = valid.min().copied().unwrap_or(0);
        if fewest == rows.len() {
            break;
        }
        let ranks = job.ranks(fewest, &mut space.ranks);
        depths = depths.reaching(ranks, rows.len());
        if last_try || Schedule::new(rows.len(), depths) == Some(schedule) {
            break;
        }
        space.depths = depths;
    }
    for (list, column) in strip.columns.clone().enumerate() {
        let valid = space.tournament.valid()[list];
        let ranks = job.ranks(valid, &mut space.ranks);
        let mut results = strip.column(column, valid).iter_mut().zip(ranks);
        let settled = results.try_for_each(|(result, &rank)| {
            *result = space.tournament.get(list, rank)?;
            Some(())
        });
        if settled.is_none() {
            whole::select_column(job, column, &mut strip, space)?;
        }
    }
    Ok(())
}
