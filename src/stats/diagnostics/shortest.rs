//! The shortest interval that holds a share of the draws, which for one mode estimates the
//! highest-density interval.

use crate::{Convention, nearest_rank};

/// How many places apart the ends of the interval lie among `n >= 1` sorted draws: `level * n`
/// rounded down. ArviZ rounds the product first, and so can fall one short.
pub(super) fn span(level: f64, n: usize, convention: Convention) -> usize {
    match convention {
        Convention::Posterior => n - nearest_rank(1.0 - level, n),
        Convention::Arviz => ((level * n as f64) as usize).min(n - 1),
    }
}

/// The place of the lower end, the lowest if several tie. Only the `len - span` values at each end
/// need be in order.
pub(super) fn start(sorted: &[f64], span: usize) -> usize {
    let mut best = (0, f64::INFINITY);
    for (place, (&low, &high)) in sorted.iter().zip(&sorted[span..]).enumerate() {
        // Halving first keeps the width finite.
        let width = if low == high {
            0.0
        } else {
            high / 2.0 - low / 2.0
        };
        if width < best.1 {
            best = (place, width);
        }
    }
    best.0
}
