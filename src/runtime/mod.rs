//! What the machine provides: vector instructions, threads and memory.

pub(crate) mod interrupt;
pub(crate) mod memory;
mod pool;
pub(crate) mod simd;
pub(crate) mod threads;
