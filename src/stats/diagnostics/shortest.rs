//! The shortest interval that holds a share of the draws, which for one mode estimates the
//! highest-density interval.

use crate::kernels::with_best_instructions;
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
    // Halving first keeps a width finite. Widths are not negative, so their bits are in the same
    // order, and those the compiler can compare as vectors.
    let width = |(&low, &high): (&f64, &f64)| match low == high {
        true => 0,
        false => (high / 2.0 - low / 2.0).to_bits(),
    };
    let mut widths = sorted.iter().zip(&sorted[span..]).map(width);
    let least = with_best_instructions!(widths.clone().fold(u64::MAX, u64::min));
    widths.position(|width| width == least).unwrap_or(0)
}
