//! The `drawband._core` extension. It takes arrays of the types that the core reads, and returns
//! arrays or named fields. Defaults, conversions and labels are the Python layer's job.

mod arguments;
mod arrays;
mod bands;
mod checks;
mod chunks;
mod columns;
mod compat;
mod counter;
mod decisions;
mod diagnostics;
mod errors;
mod exact;
mod exposure;
mod fields;
mod probability;
mod sample;
mod table;
mod table_columns;
mod vpc;

use pyo3::prelude::*;

/// threadpoolctl tells this library from others named `_core` by this symbol.
// SAFETY: the name is this crate's own, so no other library defines it.
#[unsafe(no_mangle)]
extern "C" fn drawband_num_threads() -> usize {
    crate::num_threads()
}

// No free-threaded build has been tested, so such a Python turns its GIL on to import this.
#[pymodule(gil_used = true)]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::bands::{
        band_of_tails, bootstrap_band, keep_tails, max_deviation, plain_band, pointwise_band,
        ranked_band, simultaneous_band, tail_rows,
    };
    #[pymodule_export]
    use super::checks::check_band;
    #[pymodule_export]
    use super::chunks::{alone, merge, partial};
    #[pymodule_export]
    use super::columns::{column_statistics, quantile_se, quantiles};
    #[pymodule_export]
    use super::compat::{numpy_quantiles, numpy_weighted_quantiles};
    #[pymodule_export]
    use super::counter::Counter;
    #[pymodule_export]
    use super::decisions::{
        compare_probabilities, cumulative_response_along, difference_interval, joint_probability,
    };
    #[pymodule_export]
    use super::diagnostics::{diagnose, ranks, smooth_log_weights};
    #[pymodule_export]
    use super::errors::{DrawsError, describe_values};
    #[pymodule_export]
    use super::exact::{Masses, check_target, normal_probability};
    #[pymodule_export]
    use super::probability::{
        cumulative_response, curve_probability, integrated_probability, interval,
        plain_probability, share_within,
    };

    #[pymodule_export]
    use super::exposure::{exposure, plain_exposure, plain_values_at, values_at};
    #[pymodule_export]
    use super::table::{
        Bins, Lines, Nested, Summaries, distinct_times, nesting, repeats_every, scatter,
    };
    #[pymodule_export]
    use super::table_columns::{RowError, encode_text, text_order};
    #[pymodule_export]
    use super::vpc::predictive_check;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_VALUES: u64 = crate::MAX_VALUES;
    #[pymodule_export]
    const MAX_THREADS: usize = crate::runtime::cores::MAX_THREADS;

    #[pyfunction]
    fn num_threads() -> usize {
        crate::num_threads()
    }

    #[pyfunction]
    fn set_num_threads(threads: usize) -> PyResult<()> {
        Ok(crate::set_num_threads(threads)?)
    }

    #[pyfunction]
    fn follow_cores(limit: usize) {
        crate::follow_cores(limit);
    }

    #[pyfunction]
    fn simd_level() -> &'static str {
        crate::simd_level()
    }

    #[pyfunction]
    fn simd_levels() -> Vec<&'static str> {
        crate::simd_levels()
    }

    #[pyfunction]
    fn cap_simd_level(name: &str) -> PyResult<()> {
        Ok(crate::cap_simd_level(name)?)
    }
}

/// A call on fewer values than this takes microseconds.
const BRIEF: usize = 1 << 15;

/// Runs `task`, letting other Python threads and signal handlers run if it reads many values.
/// Taking the GIL back can mean a wait of milliseconds, so short tasks keep it.
fn run<R: Send>(
    py: Python<'_>,
    values: usize,
    task: impl FnOnce() -> crate::Result<R> + Send,
) -> crate::Result<R> {
    if values < BRIEF {
        return task();
    }
    py.detach(|| crate::interruptible(errors::handler_raised, task))
}
