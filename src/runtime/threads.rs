//! The thread pool, and the one way that work is shared out.
//!
//! The pool is private and remembers the process that made it. A forked child has none of its
//! parent's threads, so it starts a pool of its own.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, RwLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Result, ensure};

/// Work is measured in values compared once, about 0.15 ns each. Waking a worker and waiting for
/// it costs tens of microseconds, so each thread needs this much before it helps.
const WORK_PER_THREAD: usize = 1 << 18;
const MAX_THREADS: usize = 1024;

/// Zero until it is first set or read.
static THREADS: AtomicUsize = AtomicUsize::new(0);
static POOL: RwLock<Option<(u32, Arc<ThreadPool>)>> = RwLock::new(None);

thread_local! {
    static SHARING: Cell<bool> = const { Cell::new(false) };
}

/// The most threads that one call uses, the caller's included.
pub fn num_threads() -> usize {
    if THREADS.load(Relaxed) == 0 {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let _ = THREADS.compare_exchange(0, cores, Relaxed, Relaxed);
    }
    THREADS.load(Relaxed)
}

/// Sets [`num_threads`]. Results do not depend on it.
pub fn set_num_threads(threads: usize) -> Result<()> {
    ensure!(
        (1..=MAX_THREADS).contains(&threads),
        "the number of threads must be between 1 and {MAX_THREADS}"
    );
    THREADS.store(threads, Relaxed);
    Ok(())
}

/// How many threads this much work should get. Work inside a shared task gets one.
pub(crate) fn threads_for(work: usize) -> usize {
    if work < 2 * WORK_PER_THREAD || SHARING.get() {
        return 1;
    }
    num_threads().min(work / WORK_PER_THREAD)
}

/// The pool of this process, or `None` if the caller should work alone. It never waits for the
/// lock, whose holder may have been left behind by a fork.
fn pool() -> Option<Arc<ThreadPool>> {
    let (process, workers) = (std::process::id(), num_threads().max(2) - 1);
    if let Some((owner, pool)) = &*POOL.try_read().ok()?
        && (*owner, pool.current_num_threads()) == (process, workers)
    {
        return Some(pool.clone());
    }
    let builder = ThreadPoolBuilder::new().num_threads(workers);
    let pool = builder.thread_name(|i| format!("drawband-{i}")).build();
    let pool = Arc::new(pool.ok()?);
    let old = POOL.try_write().ok()?.replace((process, pool.clone()));
    if old.as_ref().is_some_and(|(owner, _)| *owner != process) {
        // Dropping it would signal threads that this process does not have.
        std::mem::forget(old);
    }
    Some(pool)
}

/// Marks the thread as inside a shared task until dropped.
struct Sharing(bool);

impl Drop for Sharing {
    fn drop(&mut self) {
        SHARING.set(self.0);
    }
}

/// Runs `task` without the pool, for callers that already keep every core busy.
pub fn alone<R>(task: impl FnOnce() -> R) -> R {
    let _sharing = Sharing(SHARING.replace(true));
    task()
}

/// Runs `task` on every item and returns the results in order. `work` is that of all the items.
/// Each thread lends its tasks one scratch value.
pub(crate) fn map<I: Send + Sync, S: Default, R: Send + Sync>(
    items: Vec<I>,
    work: usize,
    task: impl Fn(&mut S, I) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let threads = threads_for(work).min(items.len());
    let Some(pool) = (threads > 1).then(pool).flatten() else {
        let scratch = &mut S::default();
        return items.into_iter().map(|item| task(scratch, item)).collect();
    };
    let results: Vec<OnceLock<Result<R>>> = items.iter().map(|_| OnceLock::new()).collect();
    let queue = std::sync::Mutex::new(items.into_iter().zip(&results));
    share(&pool, threads, &|| {
        let _sharing = Sharing(SHARING.replace(true));
        let scratch = &mut S::default();
        while let Some((item, result)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            result.get_or_init(|| task(scratch, item));
        }
    });
    drop(queue);
    let results = results.into_iter().filter_map(OnceLock::into_inner);
    results.collect()
}

/// Runs `worker` on `threads` threads, one of them the caller's.
fn share(pool: &ThreadPool, threads: usize, worker: &(dyn Fn() + Sync)) {
    pool.in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| worker());
        }
        worker();
    });
}

/// Has `task` fill the results a run at a time, given the index of its first. Each result costs
/// `work`, and a run is short enough for its inputs to stay in cache.
pub(crate) fn fill<R: Send + Sync, S: Default>(
    mut results: Vec<R>,
    work: usize,
    task: impl Fn(&mut S, usize, &mut [R]) -> Result<()> + Sync,
) -> Result<Vec<R>> {
    const RUN: usize = 512;
    let work = work.saturating_mul(results.len());
    let size = results.len().div_ceil(tasks_for(work)).max(1);
    let tasks = (0..).step_by(size).zip(results.chunks_mut(size));
    map(tasks.collect(), work, |scratch, (first, results)| {
        let mut runs = (first..).step_by(RUN).zip(results.chunks_mut(RUN));
        runs.try_for_each(|(first, results)| task(scratch, first, results))
    })?;
    Ok(results)
}

/// How many tasks to cut this much work into: several a thread, so that a late starter or a slow
/// core does not hold up the rest.
pub(crate) fn tasks_for(work: usize) -> usize {
    match threads_for(work) {
        1 => 1,
        threads => threads * (work / threads / (WORK_PER_THREAD / 4)).min(16),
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
