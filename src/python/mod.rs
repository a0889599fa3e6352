//! The `drawband._core` extension. It takes and returns flat arrays; shapes, defaults and
//! conversions are the Python layer's job.

mod arrays;
mod bands;
mod errors;
mod targets;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::bands::{max_deviation, pointwise_band, quantiles, simultaneous_band};
    #[pymodule_export]
    use super::targets::{
        atom_probability, check_target, count, curves_within, mass_tree, normal_probability,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn num_threads() -> usize {
        crate::num_threads()
    }

    #[pyfunction]
    fn set_num_threads(threads: usize) -> PyResult<()> {
        Ok(crate::set_num_threads(threads)?)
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

/// Runs `task`, letting other Python threads run if it reads many values. Taking the GIL back
/// can mean a wait of milliseconds, so short tasks keep it.
fn run<R: Send>(py: Python<'_>, values: usize, task: impl FnOnce() -> R + Send) -> R {
    if values < 1 << 15 {
        task()
    } else {
        py.detach(task)
    }
}
