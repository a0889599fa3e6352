//! Which vector instructions the kernels use.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fearless_simd::{Level, dispatch, prelude::*};

use crate::Element;
use crate::error::{Result, choose};

/// Each name with its place in the order of capability, so that a cap means something on any CPU.
const TIERS: [(&str, usize); 6] = [
    ("baseline", 0),
    ("sse2", 0),
    ("sse4.2", 1),
    ("neon", 1),
    ("avx2", 2),
    ("avx512", 3),
];

static CAP: AtomicUsize = AtomicUsize::new(3);

/// The best level that this CPU has at or under each tier.
static BY_TIER: LazyLock<[(&str, Level); 4]> = LazyLock::new(|| {
    let mut best = ("baseline", Level::baseline());
    detect().map(|found| {
        best = found.unwrap_or(best);
        best
    })
});

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
fn detect() -> [Option<(&'static str, Level)>; 4] {
    let cpu = Level::new();
    // A build from source leaves these kernels out; see .cargo/config.toml.
    let sse4_2 = cpu.as_sse4_2().filter(|_| !cfg!(disable_dispatch_sse4_2));
    [
        None,
        sse4_2.map(|it| ("sse4.2", Level::Sse4_2(it))),
        cpu.as_avx2().map(|it| ("avx2", Level::Avx2(it))),
        cpu.as_avx512().map(|it| ("avx512", Level::Avx512(it))),
    ]
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
fn detect() -> [Option<(&'static str, Level)>; 4] {
    let neon = cfg!(target_arch = "aarch64").then(|| ("neon", Level::new()));
    [neon, None, None, None]
}

#[inline]
pub(crate) fn level() -> Level {
    BY_TIER[CAP.load(Relaxed)].1
}

/// The name of the vector level in use.
pub fn simd_level() -> &'static str {
    BY_TIER[CAP.load(Relaxed)].0
}

/// The names of the vector levels that this CPU has, lowest first.
pub fn simd_levels() -> Vec<&'static str> {
    let mut names = BY_TIER.map(|(name, _)| name).to_vec();
    names.dedup();
    names
}

/// Uses no vector level above the named one. Results do not depend on the level.
pub fn cap_simd_level(name: &str) -> Result<()> {
    CAP.store(choose("DRAWBAND_SIMD", name, &TIERS)?, Relaxed);
    Ok(())
}

/// How many values of type `T` a vector holds at `level`.
#[inline]
pub(crate) fn lanes<T: Element>(level: Level) -> usize {
    #[inline(always)]
    fn lanes<T: Element, S: Simd>(_: S) -> usize {
        T::Vector::<S>::LEN
    }
    dispatch!(level, simd => lanes::<T, _>(simd))
}
