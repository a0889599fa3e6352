//! The statistics. Each walks the draws through `layout` and leaves the loops to `kernels`.

pub(crate) mod bands;
pub(crate) mod columns;
pub(crate) mod diagnostics;
pub(crate) mod exposure;
pub(crate) mod nan;
pub(crate) mod precision;
pub(crate) mod probability;
#[cfg(test)]
mod tests;
pub(crate) mod weights;
