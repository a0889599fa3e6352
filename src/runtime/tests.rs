//! Shared work that succeeds, fails, panics or is told to stop.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::interrupt::{checkpoint, interruptible, sort_by};
use super::{memory, threads};
use crate::testing::at_every_level;
use crate::{Error, Result};

const MUCH: usize = 1 << 30;

#[test]
fn each_task_runs_once_and_results_keep_their_order() {
    at_every_level(|| {
        // Short calls end before helpers wake, so the borrow they were offered is gone by then.
        for len in (0..300).chain([10_000]) {
            let calls = Box::new(AtomicUsize::new(0));
            let found = threads::map(0..len, MUCH, |(): &mut (), item| {
                calls.fetch_add(1, Relaxed);
                Ok(item * 2)
            });
            assert_eq!(found, Ok((0..len).map(|item| item * 2).collect()));
            assert_eq!(calls.load(Relaxed), len);
        }
    });
}

#[test]
fn the_first_error_is_the_one_returned() {
    at_every_level(|| {
        for first in [0, 1, 499, 998, 999] {
            let error = |item: usize| Err(Error::Invalid(item.to_string()));
            let task = |(): &mut (), item| if item < first { Ok(()) } else { error(item) };
            assert_eq!(threads::map(0..1000, MUCH, task).map(drop), error(first));
        }
    });
}

#[test]
fn a_panic_on_any_thread_reaches_the_caller_and_spares_the_pool() {
    at_every_level(|| {
        for bad in [0, 99, 100] {
            let task = |(): &mut (), item| {
                std::thread::yield_now();
                assert_ne!(item, bad);
                Ok(())
            };
            let outcome = std::panic::catch_unwind(|| threads::map(0..100, MUCH, task));
            let message = outcome.err().and_then(|it| it.downcast::<String>().ok());
            assert_eq!(
                message.is_some_and(|it| it.contains("left != right")),
                bad < 100
            );
        }
    });
}

#[test]
fn every_thread_stops_when_asked() {
    let endless = |(): &mut (), _| -> Result<()> {
        loop {
            checkpoint(1000)?;
        }
    };
    at_every_level(|| {
        let stopped = interruptible(|| true, || threads::map(0..8, MUCH, endless));
        assert_eq!(stopped, Err(Error::Interrupted));
        assert_eq!(interruptible(|| false, || checkpoint(MUCH)), Ok(()));
    });
}

#[test]
fn a_buffer_that_cannot_exist_is_an_error() {
    let bytes = 1 << 60;
    let refused = Err(Error::OutOfMemory { bytes });
    assert_eq!(memory::filled(0u8, bytes).map(drop), refused);
    assert_eq!(memory::require_room::<u8>(bytes), refused);
}

#[test]
fn work_that_is_cut_into_runs_is_whole() {
    let len = 5_000_011;
    let mut values = memory::collect((0..len).map(|at: u64| at * 7919 % len)).unwrap();
    values = memory::concat(vec![Vec::new(), values]).unwrap();
    sort_by(&mut values, Ord::cmp).unwrap();
    assert!(values.into_iter().eq(0..len));
}
