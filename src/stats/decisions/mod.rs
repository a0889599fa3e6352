//! Questions about several targets on the same draws: all at once, one against another, or each
//! in proportion. They are arithmetic on the packed indicators.

pub(crate) mod comparison;
pub(crate) mod difference;
pub(crate) mod joint;
mod outcomes;
mod planes;
pub(crate) mod response;
