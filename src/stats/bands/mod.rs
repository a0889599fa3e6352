//! Bands around curves.

mod complete;
pub(crate) mod deviation;
pub(crate) mod options;
pub(crate) mod pointwise;
pub(crate) mod ranked;
pub(crate) mod ranker;
pub(crate) mod scale;
pub(crate) mod simultaneous;
pub(crate) mod tails;
