//! Turns Monte Carlo draws into answers: target probabilities, quantiles and bands.
//!
//! Wrap an array of any layout in [`Draws`] and pass it to a statistic. Nothing is copied, and
//! results do not depend on the number of threads or the vector level.
//!
//! ```
//! use drawband::{Closed, Draws, Sampling, Target, target_probability};
//!
//! let troughs = Draws::from_slice(&[8.0, 12.0, 15.0, 20.0, 23.0])?;
//! let target = Target::new(Some(10.0.into()), Some(20.0.into()), Closed::BOTH, 1)?;
//! let found = target_probability(&troughs, &target, &Sampling::default())?[0];
//! assert_eq!((found.counts.within, found.estimate.value), (3, 0.6));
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
pub use kernels::exposure::Measure;
pub use layout::{Draws, MAX_VALUES};
pub use rank::nearest_rank;
pub use runtime::interrupt::interruptible;
pub use runtime::simd::{cap_simd_level, simd_level, simd_levels};
pub use runtime::threads::{alone, num_threads, set_num_threads};
pub use stats::bands::deviation::max_deviation;
pub use stats::bands::options::{BandOptions, Center, Side};
pub use stats::bands::pointwise::{PointwiseBand, pointwise_band};
pub use stats::bands::ranked::{RankedBand, Ranking, ranked_band};
pub use stats::bands::simultaneous::{Deviation, Scale, SimultaneousBand, simultaneous_band};
pub use stats::columns::method::Method;
pub use stats::columns::parts::{Bracketed, bracketed};
pub use stats::columns::population::{Statistic, column_statistics};
pub use stats::columns::quantile::{Values, extremes, quantiles};
pub use stats::columns::quantile_se::quantile_se;
pub use stats::diagnostics::measure::{Diagnostic, Series};
pub use stats::diagnostics::pareto::{Smoothed, Smoothing, smooth_log_weights};
pub use stats::diagnostics::ranking::ranks;
pub use stats::diagnostics::{Diagnosis, Layout, Reason, diagnose};
pub use stats::exposure::{Window, exposure};
pub use stats::nan::NanPolicy;
pub use stats::precision::geyer::Convention;
pub use stats::precision::screen::Counts;
pub use stats::precision::{Dependence, Estimate, Sampling};
pub use stats::probability::atoms::{atom_probability, mass_tree};
pub use stats::probability::counter::Counter;
pub use stats::probability::counter_state::CounterState;
pub use stats::probability::estimate::{Probability, curve_probability, target_probability};
pub use stats::probability::expected::{Residual, cumulative_response, integrated_probability};
pub use stats::probability::normal::{Family, normal_probability};
pub use stats::probability::target::{Closed, Numbers, Target};
pub use stats::weights::Weights;
