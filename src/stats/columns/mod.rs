//! Summaries of each column on its own.

pub(crate) mod envelope;
pub(crate) mod moments;
pub(crate) mod population;
pub(crate) mod quantile;
pub(crate) mod sums;
pub(crate) mod weighted;
