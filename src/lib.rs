//! Turns Monte Carlo draws into answers: target probabilities, quantiles and bands.
//!
//! Wrap an array of any layout in [`Draws`] and pass it to a statistic. Nothing is copied, and
//! results do not depend on the number of threads or the vector level.
//!
//! ```
//! use drawband::{Closed, Draws, NanPolicy, Target, count};
//!
//! let troughs = Draws::from_slice(&[8.0, 12.0, 15.0, 20.0, 23.0])?;
//! let target = Target::new(Some(10.0.into()), Some(20.0.into()), Closed::BOTH, 1)?;
//! assert_eq!(count(&troughs, &target, NanPolicy::Raise)?[0].within, 3);
//! # Ok::<(), drawband::Error>(())
//! ```

mod element;
mod error;
mod kernels;
mod layout;
#[cfg(feature = "python")]
mod python;
mod rank;
mod runtime;
mod select;
mod stats;
#[cfg(test)]
mod testing;

pub use element::{Element, Number};
pub use error::{Error, Index, Result};
pub use layout::{Draws, MAX_VALUES};
pub use rank::nearest_rank;
pub use runtime::simd::{cap_simd_level, simd_level, simd_levels};
pub use runtime::threads::{num_threads, set_num_threads};
pub use stats::atoms::{atom_probability, mass_tree};
pub use stats::count::{Counts, count};
pub use stats::deviation::max_deviation;
pub use stats::method::Method;
pub use stats::nan::NanPolicy;
pub use stats::normal::{Family, normal_probability};
pub use stats::pointwise::{Center, PointwiseBand, pointwise_band};
pub use stats::quantile::{Values, quantiles};
pub use stats::simultaneous::{Scale, SimultaneousBand, simultaneous_band};
pub use stats::target::{Closed, Numbers, Target};
pub use stats::whole_curves::curves_within;
