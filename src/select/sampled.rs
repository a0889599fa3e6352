//! Selection through a sample, as in Floyd and Rivest's algorithm.
//!
//! A small sorted sample shows ranges of values, the gaps, that almost surely hold no wanted rank.
//! One pass counts and drops the values in the gaps, and the answer is selected among the few that
//! are kept. The counts show whether a rank fell in a gap after all.

use std::ops::Range;

use super::gaps::{Gaps, MAX_GAPS, Plan};
use super::sieve::{Sieved, sieve};
use super::{Job, Output, Workspace, place, route, whole};
use crate::kernels::compare::{WORD, tally};
use crate::kernels::lanes::Lanes;
use crate::layout::Block;
use crate::runtime::{memory, threads};
use crate::{Draws, Element, Result};

/// Where the value of a rank is.
#[derive(Clone, Copy)]
pub(super) enum Source<T> {
    /// At this rank of the kept values.
    Kept(usize),
    /// In a gap that holds only this value.
    Known(T),
}

pub(super) fn select_strip<T: Element>(
    job: &Job<'_, T>,
    plan: &Plan,
    strip: Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    let columns = strip.columns.clone();
    let work = job.work(&columns);
    memory::require_room::<T>(
        ((job.draws.rows() * columns.len()) as f64 * plan.kept * 1.25) as usize,
    )?;
    let gaps = find_gaps(job.draws, plan, columns.clone(), work)?;
    let sieve = |scanner: &mut _, lines| {
        let items = columns.clone();
        sieve(
            job.draws,
            &Block { lines, items },
            &gaps,
            plan.kept,
            scanner,
        )
    };
    if threads::threads_for(work) == 1 {
        let sieved = sieve(&mut space.scanner, 0..job.draws.rows())?;
        return finish(job, sieved, strip, space);
    }

    let rows = threads::split(job.draws.rows(), 3 * threads::threads_for(work), WORD);
    let mut parts = threads::map(rows, work, |scanner, rows| {
        Ok(sieve(scanner, rows)?.into_iter())
    })?;
    let mut next_column = || -> Vec<_> { parts.iter_mut().filter_map(Iterator::next).collect() };
    let tasks = strip.split(1).map(|one| (one, next_column()));
    threads::map(tasks, work, |space, (column, parts)| {
        finish(job, vec![Sieved::join(parts)?], column, space)
    })?;
    Ok(())
}

pub(super) fn find_gaps<T: Element>(
    draws: &Draws<'_, T>,
    plan: &Plan,
    columns: Range<usize>,
    work: usize,
) -> Result<Vec<Gaps<T>>> {
    let size = columns.len().div_ceil(threads::threads_for(work));
    let parts = threads::pieces(columns, size.next_multiple_of(16));
    memory::concat(threads::map(
        parts,
        work,
        |(lanes, offsets): &mut (Lanes<T>, _), columns| {
            let mut gaps = Vec::with_capacity(columns.len());
            for group in threads::pieces(columns, lanes.width()) {
                lanes.sort(draws.by_row().lists(&plan.sample, group.clone(), offsets));
                gaps.extend((0..group.len()).map(|lane| plan.gaps(lanes, lane)));
            }
            Ok(gaps)
        },
    )?)
}

/// Selects among the kept values, a vector's worth of columns at a time.
fn finish<T: Element>(
    job: &Job<'_, T>,
    mut sieved: Vec<Sieved<T>>,
    mut output: Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    let (width, mut sources) = (space.lanes.width(), Vec::new());
    let groups = threads::pieces(output.columns.clone(), width);
    for (columns, group) in groups.zip(sieved.chunks_mut(width)) {
        let valid: Vec<usize> = group.iter_mut().map(Sieved::remove_missing).collect();
        let lists = group.iter().map(|column| &column.kept[..]);
        let longest = lists.clone().map(<[T]>::len).max().unwrap_or(0);
        let sorted = route::sort_is_quicker(longest, group.len(), &job.ranks);
        if sorted {
            space.lanes.sort_slices(lists);
        }
        for (lane, (column, sieved)) in columns.zip(group).enumerate() {
            let ranks = job.ranks(valid[lane], &mut space.ranks);
            if locate(sieved, ranks, &mut sources).is_none() {
                sieved.kept = Vec::new();
                whole::select_column(job, column, &mut output, space)?;
                continue;
            }
            if !sorted {
                let kept = sources.iter().filter_map(|source| match source {
                    Source::Kept(rank) => Some(*rank),
                    Source::Known(_) => None,
                });
                place(&mut sieved.kept, kept)?;
            }
            for (result, source) in output.column(column, valid[lane]).iter_mut().zip(&sources) {
                *result = match *source {
                    Source::Known(value) => value,
                    Source::Kept(rank) if sorted => space.lanes.get(lane, rank),
                    Source::Kept(rank) => sieved.kept[rank],
                };
            }
        }
    }
    Ok(())
}

/// Sets `sources` to where each rank is, or returns `None` if one was dropped.
pub(super) fn locate<T: Element>(
    sieved: &Sieved<T>,
    ranks: &[usize],
    sources: &mut Vec<Source<T>>,
) -> Option<()> {
    let gaps = sieved.gaps.as_slice();
    let mut kept_below = [0; MAX_GAPS + 1];
    // No kept value is inside a gap, so one tally places two gaps.
    for (pair, below) in gaps.chunks(2).zip(kept_below.chunks_mut(2)) {
        let (at_least, at_most) = tally(&sieved.kept, pair[0].first, pair[pair.len() - 1].first);
        (below[0], below[1]) = (sieved.kept.len() - at_least, at_most);
    }
    sources.clear();
    for &rank in ranks {
        let mut source = Source::Kept(rank);
        for (gap, &below) in gaps.iter().zip(&kept_below) {
            source = match source {
                Source::Kept(rank) if rank >= below + gap.dropped => {
                    Source::Kept(rank - gap.dropped)
                }
                Source::Kept(rank) if rank >= below && gap.first < gap.last => return None,
                Source::Kept(rank) if rank >= below => Source::Known(gap.first),
                _ => break,
            };
        }
        sources.push(source);
    }
    Some(())
}
