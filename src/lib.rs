//! Turns Monte Carlo draws into answers: target probabilities, quantiles and bands.
//!
//! Wrap an array of any layout in [`Draws`] and pass it to a statistic. Nothing is copied, and
//! results do not depend on the number of threads or the vector level. Most statistics also take
//! an array that is held in [`chunks`].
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

pub mod chunks;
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
pub mod table;
#[cfg(test)]
mod testing;
mod times;

pub use element::{Element, Number};
pub use error::{Error, Index, Problem, Result};
pub use layout::{Draws, MAX_VALUES, Outline};
pub use rank::nearest_rank;
pub use runtime::cores::{follow_cores, num_threads, set_num_threads};
pub use runtime::interrupt::interruptible;
pub use runtime::simd::{cap_simd_level, simd_level, simd_levels};
#[cfg(feature = "tuning")]
pub use select::tuning::{Threshold, thresholds};
pub use stats::bands::bootstrap::{Bootstrap, BootstrapBand, bootstrap_band};
pub use stats::bands::conformal::conformal_band;
pub use stats::bands::deviation::max_deviation;
pub use stats::bands::left_out::Bounds;
pub use stats::bands::options::{BandOptions, Center, Limits, Shortfall, Side, Unresolved};
pub use stats::bands::pointwise::{PointwiseBand, pointwise_band};
pub use stats::bands::ranked::{Ranked, RankedBand, ranked_band};
pub use stats::bands::ranker::Ranking;
pub use stats::bands::scale::Scale;
pub use stats::bands::simultaneous::{Deviation, SimultaneousBand, simultaneous_band};
pub use stats::bands::tails::Tails;
pub use stats::checks::{BandCheck, Fault, Finding, Measures, SubjectSpread, check_band};
pub use stats::columns::population::{Statistic, column_statistics};
pub use stats::columns::quantile::{Values, quantiles};
pub use stats::decisions::comparison::{Along, Compared, Contrast, compare_probabilities};
pub use stats::decisions::joint::Joint;
pub use stats::decisions::response::cumulative_response_along;
pub use stats::diagnostics::band::hdi_band;
pub use stats::diagnostics::measure::{Diagnostic, Series};
pub use stats::diagnostics::pareto::{Smoothed, Smoothing, smooth_log_weights};
pub use stats::diagnostics::ranking::ranks;
pub use stats::diagnostics::{Diagnosis, Grouping, Reason, diagnose};
pub use stats::exposure::{Exposure, Gaps, Joining, Measure, Times, exposure, values_at};
pub use stats::indicator::target::{Closed, Numbers, Target};
pub use stats::method::Method;
pub use stats::nan::NanPolicy;
pub use stats::precision::geyer::Convention;
pub use stats::precision::screen::Counts;
pub use stats::precision::{Chains, Dependence, Doubt, Estimate, Groups, Sampling};
pub use stats::probability::atoms::Masses;
pub use stats::probability::counter::Counter;
pub use stats::probability::counter_state::CounterState;
pub use stats::probability::estimate::{Probability, curve_probability, target_probability};
pub use stats::probability::expected::{
    Average, Residual, cumulative_response, integrated_probability,
};
pub use stats::probability::normal::{Family, normal_probability};
pub use stats::quantile_se::quantile_se;
pub use stats::source::Source;
pub use stats::vpc::{
    CheckCell, CheckOptions, Correction, PredictiveCheck, Study, predictive_check,
};
pub use stats::weights::Weights;
