//! Selection through a sample: find the gaps, sieve, then select among what is kept.

use std::ops::Range;

use super::gaps::{Gaps, Plan};
use super::{Job, Output, Workspace, whole};
use crate::kernels::sieve::sieve;
use crate::kernels::tally::tally_run;
use crate::layout::{Block, Matrix};
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Element, Result};

/// One column after the sieve.
struct Sieved<T> {
    gaps: Gaps<T>,
    kept: Vec<T>,
}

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
    let gaps = find_gaps(job, plan, columns.clone(), space);
    let work = job.work(&columns);
    if threads::threads_for(work) == 1 {
        let sieved = sieve_rows(job, columns, 0..job.draws.rows(), &gaps, &mut space.tile)?;
        return finish(job, sieved, strip, space);
    }

    let rows = threads::split(
        job.draws.rows(),
        threads::tasks_for(work),
        Matrix::<T>::LINE,
    );
    let mut parts = threads::map(rows, work, |scratch, rows| {
        sieve_rows(job, columns.clone(), rows, &gaps, scratch).map(Vec::into_iter)
    })?;
    let mut next_column = || -> Vec<_> { parts.iter_mut().filter_map(Iterator::next).collect() };
    let tasks = strip.split(1).into_iter().map(|one| (one, next_column()));
    threads::map(tasks.collect(), work, |space, (column, parts)| {
        finish(job, vec![join(parts)?], column, space)
    })?;
    Ok(())
}

fn find_gaps<T: Element>(
    job: &Job<'_, T>,
    plan: &Plan,
    columns: Range<usize>,
    space: &mut Workspace<T>,
) -> Vec<Gaps<T>> {
    let mut gaps = Vec::with_capacity(columns.len());
    let lanes = &mut space.lanes;
    for group in threads::pieces(columns, lanes.width()) {
        (job.draws.by_row()).load_lanes(plan.sample.iter().copied(), group.clone(), lanes);
        lanes.sort();
        gaps.extend((0..group.len()).map(|lane| plan.gaps(lanes.lane(lane))));
    }
    gaps
}

fn sieve_rows<T: Element>(
    job: &Job<'_, T>,
    columns: Range<usize>,
    rows: Range<usize>,
    gaps: &[Gaps<T>],
    scratch: &mut Scratch<T>,
) -> Result<Vec<Sieved<T>>> {
    let start = |&gaps: &Gaps<T>| {
        let kept = memory::with_capacity((rows.len() / 12).max(256))?;
        Ok(Sieved { gaps, kept })
    };
    let mut sieved = gaps.iter().map(start).collect::<Result<Vec<_>>>()?;
    let matrix = job.draws.by_column();
    let shape = matrix.long_tiles();
    let mut kept = vec![T::default(); shape.1];
    let block = Block {
        lines: columns.clone(),
        items: rows,
    };
    matrix.visit(&block, shape, scratch, |at, tile| {
        let sieved = &mut sieved[at.lines.start - columns.start..];
        for (run, column) in tile.lines().zip(sieved) {
            let len = sieve(run, column.gaps.as_mut_slice(), &mut kept);
            memory::append(&mut column.kept, &kept[..len])?;
        }
        Ok(())
    })?;
    Ok(sieved)
}

/// Joins the parts of one column that were sieved apart.
fn join<T: Element>(parts: Vec<Sieved<T>>) -> Result<Sieved<T>> {
    let mut gaps = parts[0].gaps;
    for part in &parts[1..] {
        for (gap, more) in gaps.as_mut_slice().iter_mut().zip(part.gaps.as_slice()) {
            gap.dropped += more.dropped;
        }
    }
    let kept = memory::concat(parts.into_iter().map(|part| part.kept).collect())?;
    Ok(Sieved { gaps, kept })
}

fn finish<T: Element>(
    job: &Job<'_, T>,
    mut sieved: Vec<Sieved<T>>,
    mut output: Output<'_, T>,
    space: &mut Workspace<T>,
) -> Result<()> {
    let mut sources = Vec::with_capacity(output.values.len());
    let mut valid = Vec::with_capacity(sieved.len());
    for (column, sieved) in output.columns.clone().zip(&mut sieved) {
        let start = sources.len();
        let count = match locate(job, sieved, &mut space.ranks, &mut sources) {
            Some(count) => count,
            None => {
                sieved.kept = Vec::new();
                let whole = (job.draws.by_column()).read_valid(column..column + 1, &mut space.tile);
                sieved.kept = whole?.swap_remove(0);
                let ranks = job.ranks(sieved.kept.len(), &mut space.ranks);
                sources.truncate(start);
                sources.extend(ranks.iter().map(|&rank| Source::Kept(rank)));
                sieved.kept.len()
            }
        };
        valid.push((count, start..sources.len()));
    }
    let width = space.lanes.width();
    let groups = sieved.chunks_mut(width).zip(valid.chunks(width));
    for (first, (group, valid)) in output.columns.clone().step_by(width).zip(groups) {
        let lists = group.iter().map(|column| &column.kept[..]);
        let longest = lists.clone().map(<[T]>::len).max().unwrap_or(0);
        let sorted = whole::suits_network(longest, group.len(), job.ranks.len());
        if sorted {
            space.lanes.load_lists(lists);
            space.lanes.sort();
        }
        for (lane, (column, (count, span))) in group.iter_mut().zip(valid).enumerate() {
            let (sources, results) = (&sources[span.clone()], output.column(first + lane, *count));
            if !sorted {
                let kept = sources.iter().filter_map(|source| match source {
                    Source::Kept(rank) => Some(*rank),
                    Source::Known(_) => None,
                });
                whole::place(&mut column.kept, kept, &mut space.spill);
            }
            for (result, source) in results.iter_mut().zip(sources) {
                *result = match *source {
                    Source::Known(value) => value,
                    Source::Kept(rank) if sorted => space.lanes.lane(lane).get(rank),
                    Source::Kept(rank) => column.kept[rank],
                };
            }
        }
    }
    Ok(())
}

/// Removes NaN from the kept values and appends where each wanted rank is. Returns the number of
/// values that are not NaN, or `None` if a rank was dropped.
fn locate<T: Element>(
    job: &Job<'_, T>,
    sieved: &mut Sieved<T>,
    scratch: &mut Vec<usize>,
    sources: &mut Vec<Source<T>>,
) -> Option<usize> {
    let gaps = sieved.gaps.as_slice();
    let mut kept_below = [0; crate::kernels::sieve::MAX_GAPS + 1];
    let mut kept = sieved.kept.len();
    // No kept value is inside a gap, so one tally places two gaps.
    for (pair, below) in gaps.chunks(2).zip(kept_below.chunks_mut(2)) {
        let tally = tally_run(&sieved.kept, pair[0].first, pair[pair.len() - 1].first);
        (below[0], below[1], kept) = (tally.under_low, tally.up_to_high, tally.valid);
    }
    if kept < sieved.kept.len() || gaps.is_empty() {
        sieved.kept.retain(|value| !value.is_missing());
    }
    let valid = sieved.kept.len() + gaps.iter().map(|gap| gap.dropped).sum::<usize>();
    for &rank in job.ranks(valid, scratch) {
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
    Some(valid)
}
