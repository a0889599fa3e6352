//! The interval around an estimated probability.

use crate::stats::student::Confidence;
use crate::{Estimate, Result};

impl Estimate {
    /// Wilson's interval on [`Self::trials`], with Student's t on [`Self::df`]. It keeps a width
    /// at 0 and 1.
    pub fn interval(&self, level: f64) -> Result<[f64; 2]> {
        Ok(wilson(
            self.value,
            self.trials,
            Confidence::new(level)?.t(self.df),
        ))
    }
}

/// The interval around the share `p` of some trials, for the critical value `z`.
pub(crate) fn wilson(p: f64, trials: f64, z: f64) -> [f64; 2] {
    if p.is_nan() || trials <= 1e-100 {
        return if p.is_nan() { [p; 2] } else { [0.0, 1.0] };
    }
    let weight = z * z / trials;
    let root = p + weight / 2.0 + (weight * p * (1.0 - p) + weight * weight / 4.0).sqrt();
    let high = if p == 1.0 { 1.0 } else { root / (1.0 + weight) };
    // The limits multiply to p^2 / (1 + weight), which gives the lower without cancellation.
    [p * p / root.max(f64::MIN_POSITIVE), high.min(1.0)]
}
