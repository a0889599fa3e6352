//! The probability of meeting a target: counted, averaged, or exact.

pub(crate) mod atoms;
pub(crate) mod counter;
pub(crate) mod counter_state;
pub(crate) mod curves;
pub(crate) mod estimate;
pub(crate) mod expected;
pub(crate) mod indicator;
pub(crate) mod normal;
pub(crate) mod target;
#[cfg(test)]
mod tests;
