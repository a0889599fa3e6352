//! The statistics. Each asks a `source` for passes over the draws, which walk them through `layout`
//! and leave the loops to `kernels`.

pub(crate) mod bands;
mod beta;
pub(crate) mod checks;
pub(crate) mod columns;
pub(crate) mod decisions;
pub(crate) mod diagnostics;
pub(crate) mod exposure;
pub(crate) mod flaws;
pub(crate) mod indicator;
pub(crate) mod method;
pub(crate) mod nan;
pub(crate) mod pilot;
pub(crate) mod precision;
pub(crate) mod probability;
pub(crate) mod quantile_se;
pub(crate) mod sorted;
pub(crate) mod source;
pub(crate) mod student;
#[cfg(test)]
mod tests;
pub(crate) mod vpc;
pub(crate) mod weights;
