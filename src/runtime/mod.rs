//! What the machine provides: vector instructions, threads and memory.

pub(crate) mod cores;
pub(crate) mod interrupt;
pub(crate) mod memory;
mod pool;
pub(crate) mod simd;
#[cfg(test)]
mod tests;
pub(crate) mod threads;

/// SplitMix64's output function.
#[inline]
pub(crate) fn mix(mut x: u64) -> u64 {
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}
