//! Critical values of the normal and Student's t distributions.

use std::f64::consts::{PI, SQRT_2};

use super::beta;
use crate::Result;
use crate::error::ensure;

/// What the intervals of one level share.
pub(crate) struct Confidence {
    level: f64,
    /// The normal critical value.
    pub z: f64,
}

impl Confidence {
    pub const USUAL: Self = Self {
        level: 0.95,
        z: 1.959_963_984_540_054,
    };

    pub fn new(level: f64) -> Result<Self> {
        ensure!(
            level > 0.0 && level < 1.0,
            "level must be one number between 0 and 1, not {level}; for 95% pass 0.95"
        );
        Ok(if level == Self::USUAL.level {
            Self::USUAL
        } else {
            Self {
                level,
                z: normal_critical_value(level),
            }
        })
    }

    /// The value that Student's t with `df` degrees of freedom, at least 1, is within.
    pub fn t(&self, df: f64) -> f64 {
        let (z, s) = (self.z, self.z * self.z);
        // Fisher's expansion in 1 / df (Abramowitz and Stegun 26.7.5).
        let terms = [
            (s + 1.0) / 4.0,
            ((5.0 * s + 16.0) * s + 3.0) / 96.0,
            (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
            ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
        ];
        let mut t = z * (1.0 + terms.iter().rfold(0.0, |sum, term| (sum + term) / df));
        if df > 50.0 * (1.0 + s) || df.is_nan() {
            return t;
        }
        // Newton's method on the logarithms of t and its tail, which are nearly in proportion.
        let (wanted, log_beta) = (libm::log1p(-self.level), beta::log_function(df / 2.0, 0.5));
        for _ in 0..50 {
            let found = beta::below(
                [df, t * t].map(|part| part / (df + t * t)),
                df / 2.0,
                0.5,
                log_beta,
            );
            let step = (libm::log(found.mass) - wanted) * found.mass / (2.0 * found.kernel);
            t *= libm::exp(step);
            if step.abs() < 1e-6 {
                break;
            }
        }
        t
    }

    /// How much of their worth some draws lose when `df` is folded into a normal interval.
    pub fn discount(&self, df: f64) -> f64 {
        (self.z / self.t(df)).powi(2)
    }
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
