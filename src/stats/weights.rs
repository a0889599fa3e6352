//! Importance weights.

use crate::error::ensure;
use crate::runtime::memory;
use crate::{Outline, Result};

/// One weight for each draw. Only their ratios matter.
#[derive(Clone, Debug)]
pub struct Weights {
    /// Scaled by a power of two, which is exact, so that the largest is in [1, 2).
    values: Vec<f64>,
}

impl Weights {
    /// Checks that the weights are finite, not negative and not all 0.
    pub fn new(weights: &[f64]) -> Result<Self> {
        let bad = weights
            .iter()
            .position(|w| !(0.0..f64::INFINITY).contains(w));
        ensure!(
            bad.is_none(),
            "weights must be finite and at least 0, but the one at index {} is not; \
             for log weights pass exp(log_weights - log_weights.max())",
            bad.unwrap_or(0)
        );
        let largest = weights.iter().copied().fold(0.0, f64::max);
        ensure!(largest > 0.0, "the weights are all 0");
        let exponent = -libm::ilogb(largest);
        let [a, b] = [exponent / 2, exponent - exponent / 2].map(|half| libm::scalbn(1.0, half));
        // The floor keeps a positive weight positive through any squaring.
        let scaled = |&weight: &f64| {
            if weight > 0.0 {
                (weight * a * b).max(1e-100)
            } else {
                0.0
            }
        };
        Ok(Self {
            values: memory::collect(weights.iter().map(scaled))?,
        })
    }

    /// The weights, checked to be one for each of these draws.
    pub(crate) fn of(&self, draws: &Outline) -> Result<&[f64]> {
        let (len, rows) = (self.values.len(), draws.rows());
        ensure!(len == rows, "there are {len} weights for {rows} draws");
        Ok(&self.values)
    }

    /// The weights of only these rows.
    pub(crate) fn at(all: &[f64], rows: &[usize]) -> Result<Self> {
        Self::new(&memory::collect(rows.iter().map(|&row| all[row]))?)
    }

    /// Kish's effective number of draws.
    pub(crate) fn effective_size(&self) -> f64 {
        let sum: f64 = self.values.iter().sum();
        sum * sum / self.values.iter().map(|w| w * w).sum::<f64>()
    }
}
