//! What the machine provides: vector instructions, threads and memory.

pub(crate) mod cores;
pub(crate) mod interrupt;
pub(crate) mod memory;
mod pool;
pub(crate) mod simd;
#[cfg(test)]
mod tests;
pub(crate) mod threads;
