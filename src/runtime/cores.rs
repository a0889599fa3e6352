//! The most threads that a call may use: a number that was set, or the cores that it may run on.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::UNIX_EPOCH;

use crate::error::{Result, ensure};

pub(crate) const MAX_THREADS: usize = 1024;

static THREADS: AtomicUsize = AtomicUsize::new(MAX_THREADS);
/// Whether `THREADS` gives way to a smaller number of usable cores.
static FOLLOWS_CORES: AtomicBool = AtomicBool::new(true);

/// The most threads that one call uses, the caller's included.
pub fn num_threads() -> usize {
    match FOLLOWS_CORES.load(Relaxed) {
        true => THREADS.load(Relaxed).min(usable_cores()),
        false => THREADS.load(Relaxed),
    }
}

/// Sets [`num_threads`], however many cores there are. Results do not depend on it.
pub fn set_num_threads(threads: usize) -> Result<()> {
    ensure!(
        (1..=MAX_THREADS).contains(&threads),
        "the number of threads must be between 1 and {MAX_THREADS}"
    );
    THREADS.store(threads, Relaxed);
    FOLLOWS_CORES.store(false, Relaxed);
    Ok(())
}

/// Makes [`num_threads`] the number of usable cores, as it is at the start, but at most `limit`.
pub fn follow_cores(limit: usize) {
    FOLLOWS_CORES.store(true, Relaxed);
    THREADS.store(limit.clamp(1, MAX_THREADS), Relaxed);
}

/// The cores that the CPU affinity and any container's quota allow.
///
/// Asking takes longer than a small call, so the answer is kept. A worker is often pinned after it
/// was forked or started, so the answer lasts only within one process and one second.
fn usable_cores() -> usize {
    static CORES: AtomicUsize = AtomicUsize::new(1);
    static ASKED: AtomicU64 = AtomicU64::new(0);
    let second = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let now = second << 32 | u64::from(std::process::id());
    if ASKED.load(Relaxed) != now {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        CORES.store(cores, Relaxed);
        ASKED.store(now, Relaxed);
    }
    CORES.load(Relaxed)
}
