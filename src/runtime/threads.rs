//! How many threads a call gets, and the one way that work is shared out.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Mutex;

use super::cores::num_threads;
use super::interrupt::checkpoint;
use super::{memory, pool};
use crate::error::Result;

/// Work is measured in values compared once, about 0.1 ns each. Calling in a helper costs a few
/// microseconds, so each thread needs this much before it helps.
const WORK_PER_THREAD: usize = 1 << 16;
const TASKS_PER_THREAD: usize = 16;

thread_local! {
    static SHARING: Cell<bool> = const { Cell::new(false) };
}

/// How many threads this much work should get. Work inside a shared task gets one.
pub(crate) fn threads_for(work: usize) -> usize {
    if work < 2 * WORK_PER_THREAD || SHARING.get() {
        return 1;
    }
    num_threads().min(work / WORK_PER_THREAD)
}

/// Marks the thread as inside a shared task until dropped.
struct Sharing(bool);

impl Drop for Sharing {
    fn drop(&mut self) {
        SHARING.set(self.0);
    }
}

/// Runs `task` without the pool, for callers that already keep every core busy.
#[cfg(feature = "python")]
pub(crate) fn alone<R>(task: impl FnOnce() -> R) -> R {
    let _sharing = Sharing(SHARING.replace(true));
    task()
}

/// Runs `task` on every item and returns the results in order, or the first error. `work` is that
/// of all the items. Each thread lends its tasks one scratch value.
pub(crate) fn map<I: Send, S: Default, R: Send>(
    items: impl IntoIterator<IntoIter: ExactSizeIterator<Item = I>>,
    work: usize,
    task: impl Fn(&mut S, I) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let items = items.into_iter();
    let (threads, each) = (
        threads_for(work).min(items.len()),
        work / items.len().max(1),
    );
    let task = |scratch: &mut S, item| checkpoint(each).and_then(|()| task(scratch, item));
    let Some(pool) = (threads > 1)
        .then(|| pool::pool(num_threads().max(2) - 1))
        .flatten()
    else {
        let scratch = &mut S::default();
        return memory::try_collect(items.map(|item| task(scratch, item)));
    };
    let mut slots = memory::collect(items.map(|item| (Some(item), None)))?;
    let batch = slots.len().div_ceil(tasks_for(work));
    let queue = Mutex::new(slots.chunks_mut(batch));
    // Helpers start from the far end, so repeated calls find their part in their own cache.
    let work_from = |front: bool| {
        let (_sharing, scratch) = (Sharing(SHARING.replace(true)), &mut S::default());
        let next = || {
            let mut queue = queue.lock().ok()?;
            if front {
                queue.next()
            } else {
                queue.next_back()
            }
        };
        for (item, result) in std::iter::from_fn(next).flatten() {
            *result = item.take().map(|item| task(scratch, item));
            // A helper's error may not be the first, so the caller goes on.
            if let Some(Err(_)) = result {
                break;
            }
        }
    };
    pool::share(&pool, threads - 1, &|| work_from(false), || work_from(true));
    let results = slots.into_iter().map(|(_, result)| result);
    memory::try_collect(results.map(|result| result.expect("no task before an error is left out")))
}

/// Has `task` fill the results a run at a time, given the index of its first. Each result costs
/// `work`, and a run is short enough for its inputs to stay in cache.
pub(crate) fn fill<R: Send, S: Default>(
    mut results: Vec<R>,
    work: usize,
    task: impl Fn(&mut S, usize, &mut [R]) -> Result<()> + Sync,
) -> Result<Vec<R>> {
    const RUN: usize = 512;
    let total = work.saturating_mul(results.len());
    let size = results.len().div_ceil(tasks_for(total)).max(1);
    map(
        results.chunks_mut(size).enumerate(),
        total,
        |scratch, (part, results)| {
            for (first, results) in (part * size..).step_by(RUN).zip(results.chunks_mut(RUN)) {
                checkpoint(work.saturating_mul(RUN))?;
                task(scratch, first, results)?;
            }
            Ok(())
        },
    )?;
    Ok(results)
}

/// How many tasks to cut this much work into: several a thread, so that a late starter or a slow
/// core does not hold up the rest.
pub(crate) fn tasks_for(work: usize) -> usize {
    match threads_for(work) {
        1 => 1,
        threads => threads * (work / threads / WORK_PER_THREAD).min(TASKS_PER_THREAD),
    }
}

/// Cuts `range` into pieces of `size`; the last may be shorter.
pub(crate) fn pieces(
    range: Range<usize>,
    size: usize,
) -> impl ExactSizeIterator<Item = Range<usize>> + Clone {
    let (end, size) = (range.end, size.max(1));
    (range.step_by(size)).map(move |start| start..end.min(start.saturating_add(size)))
}

/// Cuts `0..len` into at most `count` near-equal pieces that start on multiples of `unit`.
pub(crate) fn split(len: usize, count: usize, unit: usize) -> Vec<Range<usize>> {
    pieces(0..len, len.div_ceil(count.max(1)).next_multiple_of(unit)).collect()
}
