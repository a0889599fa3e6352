//! The probability of meeting a target: counted, averaged, or exact.

pub(crate) mod atoms;
pub(crate) mod counter;
pub(crate) mod counter_state;
pub(crate) mod estimate;
pub(crate) mod expected;
pub(crate) mod interval;
pub(crate) mod normal;
mod rare;
pub(crate) mod shares;
#[cfg(test)]
mod tests;
