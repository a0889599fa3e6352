//! Summaries of each column on its own.

pub(crate) mod beta;
pub(crate) mod method;
pub(crate) mod moments;
pub(crate) mod parts;
pub(crate) mod population;
pub(crate) mod quantile;
pub(crate) mod quantile_se;
pub(crate) mod weighted;
