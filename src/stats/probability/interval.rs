//! The interval around an estimated probability.

use std::f64::consts::{PI, SQRT_2};

use crate::error::ensure;
use crate::{Estimate, Result};

impl Estimate {
    /// Wilson's interval on [`Self::trials`]. It keeps a width at 0 and 1.
    pub fn interval(&self, level: f64) -> Result<[f64; 2]> {
        Ok(Confidence::new(level)?.around(self.value, self.trials))
    }
}

/// What the intervals of one level share.
pub(crate) struct Confidence {
    z: f64,
}

impl Confidence {
    pub fn new(level: f64) -> Result<Self> {
        ensure!(
            level > 0.0 && level < 1.0,
            "level must be one number between 0 and 1, not {level}; for 95% pass 0.95"
        );
        Ok(Self {
            z: normal_critical_value(level),
        })
    }

    pub fn around(&self, p: f64, trials: f64) -> [f64; 2] {
        wilson(p, trials, self.z)
    }
}

fn wilson(p: f64, trials: f64, z: f64) -> [f64; 2] {
    if p.is_nan() || trials <= 1e-100 {
        return if p.is_nan() { [p; 2] } else { [0.0, 1.0] };
    }
    let weight = z * z / trials;
    let root = p + weight / 2.0 + (weight * p * (1.0 - p) + weight * weight / 4.0).sqrt();
    let high = if p == 1.0 { 1.0 } else { root / (1.0 + weight) };
    // The limits multiply to p^2 / (1 + weight), which gives the lower without cancellation.
    [p * p / root.max(f64::MIN_POSITIVE), high.min(1.0)]
}

/// The `z` that a standard normal value is within with probability `level`, by Newton's method on
/// the logarithm of the tail. That is concave, so the steps fall to the root from a start over it.
fn normal_critical_value(level: f64) -> f64 {
    let wanted = libm::log1p(-level);
    let mut z = (-2.0 * wanted).sqrt();
    for _ in 0..8 {
        let tail = libm::erfc(z / SQRT_2);
        z += (libm::log(tail) - wanted) * tail / ((2.0 / PI).sqrt() * libm::exp(-z * z / 2.0));
    }
    z
}
