//! Bands around curves.

pub(crate) mod deviation;
pub(crate) mod options;
pub(crate) mod pointwise;
pub(crate) mod ranked;
pub(crate) mod simultaneous;
