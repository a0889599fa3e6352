//! What the machine provides: vector instructions, threads and memory.

pub(crate) mod memory;
pub(crate) mod simd;
pub(crate) mod threads;
