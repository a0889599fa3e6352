//! Stopping a long call early.
//!
//! Loops report their progress to [`checkpoint`]. Now and then it asks the caller whether to stop,
//! and from then on every thread of that call fails at its next look.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// Work between two looks at the flag and the clock: some tens of microseconds.
pub(super) const WORK_BETWEEN_LOOKS: usize = 1 << 17;
const BETWEEN_QUESTIONS: Duration = Duration::from_millis(50);

/// One thread's part in a call that can be stopped.
pub(super) struct Watch {
    stopped: Arc<AtomicBool>,
    /// On the calling thread: the question, and when it was last asked.
    question: Option<(fn() -> bool, Instant)>,
}

thread_local! {
    static WORK_DONE: Cell<usize> = const { Cell::new(0) };
    static WATCH: Cell<Option<Watch>> = const { Cell::new(None) };
}

/// Runs `task`, calling `should_stop` on this thread about every 50 ms. Once that returns true,
/// the task ends soon with [`Error::Interrupted`].
pub fn interruptible<R>(should_stop: fn() -> bool, task: impl FnOnce() -> Result<R>) -> Result<R> {
    let stopped = Arc::new(AtomicBool::new(false));
    let watch = Watch {
        stopped: stopped.clone(),
        question: Some((should_stop, Instant::now())),
    };
    let result = watching(Some(watch), task);
    match stopped.load(Relaxed) {
        true => Err(Error::Interrupted),
        false => result,
    }
}

/// The watch for threads that help this one.
pub(super) fn for_helpers() -> Option<Watch> {
    let watch = WATCH.take()?;
    let stopped = watch.stopped.clone();
    WATCH.set(Some(watch));
    Some(Watch {
        stopped,
        question: None,
    })
}

pub(super) fn watching<R>(watch: Option<Watch>, task: impl FnOnce() -> R) -> R {
    struct Restore(Option<Watch>);
    impl Drop for Restore {
        fn drop(&mut self) {
            WATCH.set(self.0.take());
        }
    }
    let _outer = Restore(WATCH.replace(watch));
    task()
}

/// Notes that about `work` values were handled, and fails if the call is to stop.
#[inline]
pub(crate) fn checkpoint(work: usize) -> Result<()> {
    let due = WORK_DONE.with(|done| {
        done.set(done.get().saturating_add(work));
        done.get() >= WORK_BETWEEN_LOOKS
    });
    if due { look() } else { Ok(()) }
}

#[cold]
fn look() -> Result<()> {
    // The watch is out while the question runs, since that may make a call of its own.
    let Some(mut watch) = WATCH.take() else {
        WORK_DONE.set(0);
        return Ok(());
    };
    if let Some((should_stop, asked)) = &mut watch.question
        && asked.elapsed() >= BETWEEN_QUESTIONS
        && !watch.stopped.load(Relaxed)
    {
        watch.stopped.store(should_stop(), Relaxed);
        *asked = Instant::now();
    }
    let stopped = watch.stopped.load(Relaxed);
    WATCH.set(Some(watch));
    if stopped {
        return Err(Error::Interrupted);
    }
    WORK_DONE.set(0);
    Ok(())
}

/// A sort of this many values takes some tens of milliseconds.
const SORTED_AT_ONCE: usize = 1 << 19;

/// An unstable sort that can be stopped, since it first cuts a long list at sampled medians.
pub(crate) fn sort_by<T: Copy>(
    values: &mut [T],
    order: impl Fn(&T, &T) -> Ordering + Copy,
) -> Result<()> {
    checkpoint(values.len())?;
    let len = values.len();
    if len <= SORTED_AT_ONCE {
        values.sort_unstable_by(order);
        return Ok(());
    }
    let mut sample: [T; 127] =
        std::array::from_fn(|at| values[(super::mix(at as u64) % len as u64) as usize]);
    let pivot = *sample.select_nth_unstable_by(63, order).1;
    let under = move_to_front(values, |value| order(value, &pivot).is_lt())?;
    let (mut front, rest) = values.split_at_mut(under);
    let equal = move_to_front(rest, |value| order(value, &pivot).is_le())?;
    let mut back = &mut rest[equal..];
    if front.len().max(back.len()) > len - len / 16 {
        // Only values laid out against the sample get here, and an exact cut bounds their cost.
        (front, _, back) = values.select_nth_unstable_by(len / 2, order);
    }
    sort_by(front, order)?;
    sort_by(back, order)
}

/// Moves the values that are `wanted` to the front, and counts them.
fn move_to_front<T>(values: &mut [T], wanted: impl Fn(&T) -> bool) -> Result<usize> {
    let mut count = 0;
    for start in (0..values.len()).step_by(WORK_BETWEEN_LOOKS) {
        checkpoint(WORK_BETWEEN_LOOKS)?;
        for at in start..values.len().min(start + WORK_BETWEEN_LOOKS) {
            let is_wanted = wanted(&values[at]);
            values.swap(count, at);
            count += usize::from(is_wanted);
        }
    }
    Ok(count)
}
