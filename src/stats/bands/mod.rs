//! Bands around curves.

pub(crate) mod bootstrap;
pub(crate) mod clusters;
mod complete;
pub(crate) mod conformal;
pub(crate) mod deviation;
pub(crate) mod left_out;
mod new_draw;
pub(crate) mod options;
pub(crate) mod pointwise;
pub(crate) mod ranked;
pub(crate) mod ranker;
pub(crate) mod scale;
pub(crate) mod simultaneous;
mod standard;
pub(crate) mod tails;
