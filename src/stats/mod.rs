//! The statistics. Each walks the draws through `layout` and leaves the loops to `kernels`.

pub(crate) mod atoms;
pub(crate) mod count;
pub(crate) mod deviation;
pub(crate) mod indicator;
pub(crate) mod method;
pub(crate) mod moments;
pub(crate) mod nan;
pub(crate) mod normal;
pub(crate) mod pointwise;
pub(crate) mod quantile;
pub(crate) mod simultaneous;
pub(crate) mod target;
#[cfg(test)]
mod tests;
pub(crate) mod whole_curves;
