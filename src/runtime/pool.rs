//! The helper threads.
//!
//! The pool is private and remembers the process that made it. A forked child has none of its
//! parent's threads, so it starts a pool of its own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex, RwLock, TryLockError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::interrupt::{self, WORK_BETWEEN_LOOKS};

/// A caller waits this long for its helpers without sleeping, since waking takes nearly as long.
const BRIEFLY: Duration = Duration::from_micros(200);

static POOL: RwLock<Option<(u32, Arc<ThreadPool>)>> = RwLock::new(None);

/// This process's pool of `size` threads, or `None` if the caller should work alone. It never
/// waits for the lock, whose holder may have been left behind by a fork.
pub(super) fn pool(size: usize) -> Option<Arc<ThreadPool>> {
    let process = std::process::id();
    if let Some((owner, pool)) = &*POOL.try_read().ok()?
        && (*owner, pool.current_num_threads()) == (process, size)
    {
        return Some(pool.clone());
    }
    let builder = ThreadPoolBuilder::new()
        .num_threads(size)
        .thread_name(|i| format!("drawband-{i}"));
    let pool = Arc::new(builder.build().ok()?);
    let old = POOL.try_write().ok()?.replace((process, pool.clone()));
    if old.as_ref().is_some_and(|(owner, _)| *owner != process) {
        // Dropping it would signal threads that this process does not have.
        std::mem::forget(old);
    }
    Some(pool)
}

type Help<'a> = &'a (dyn Fn() + Sync);

/// Work that helpers may join. Each holds the read lock for as long as it helps.
struct Offer(Arc<RwLock<Option<Help<'static>>>>);

impl Drop for Offer {
    /// Waits for the helpers that have joined, and turns away the rest.
    fn drop(&mut self) {
        let start = Instant::now();
        loop {
            match self.0.try_write() {
                Ok(mut help) => return *help = None,
                Err(TryLockError::Poisoned(help)) => return *help.into_inner() = None,
                Err(TryLockError::WouldBlock) if start.elapsed() < BRIEFLY => {
                    std::thread::yield_now();
                }
                Err(TryLockError::WouldBlock) => {
                    // The helpers see the answer, and fail for us.
                    let _ = interrupt::checkpoint(WORK_BETWEEN_LOOKS);
                    std::thread::sleep((start.elapsed() / 16).min(BRIEFLY * 10));
                }
            }
        }
    }
}

/// Runs `own` here, while up to `helpers` threads run `help`.
///
/// A rayon scope would wait for every helper to wake, even with nothing left to do, and that takes
/// longer than a whole call on 100,000 values. Here a helper that comes late is not waited for.
/// A helper's panic goes on in the caller, with its message.
pub(super) fn share(pool: &ThreadPool, helpers: usize, help: Help<'_>, own: impl FnOnce()) {
    let panic = Mutex::new(None);
    let help: Help<'_> = &|| {
        if let (Err(payload), Ok(mut slot)) = (catch_unwind(AssertUnwindSafe(help)), panic.lock()) {
            *slot = Some(payload);
        }
    };
    // SAFETY: the reference is only used under the read lock, and `offer` removes it under the
    // write lock before this function returns or unwinds. So it never outlives its borrow.
    let help = unsafe { std::mem::transmute::<Help<'_>, Help<'static>>(help) };
    let offer = Offer(Arc::new(RwLock::new(Some(help))));
    for _ in 0..helpers {
        let (offer, watch) = (offer.0.clone(), interrupt::for_helpers());
        pool.spawn(move || {
            if let Ok(guard) = offer.try_read()
                && let Some(help) = *guard
            {
                interrupt::watching(watch, help);
            }
        });
    }
    own();
    drop(offer);
    if let Ok(Some(payload)) = panic.into_inner() {
        resume_unwind(payload);
    }
}
