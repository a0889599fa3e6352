//! The rank rule.

/// The nearest rank of probability `p` among `n` values, counted from 1: the smallest `k` in
/// `1..=n` with `k / n >= p - 2^-51`, in exact arithmetic.
///
/// The allowance covers the rounding of a typed or computed `p`, so the result is the intended
/// `ceil(n * p)`.
///
/// ```
/// assert_eq!(drawband::nearest_rank((1.0 - 0.95) / 2.0, 1000), 25);
/// ```
pub fn nearest_rank(p: f64, n: usize) -> usize {
    share_of(p, n as u128) as usize
}

/// The same rule for weights that are integers adding to `total`: the running total that the
/// wanted draw is the first to reach. At 1 that is the last draw, however light it is.
pub(crate) fn weighted_rank(p: f64, total: u128) -> u128 {
    if p >= 1.0 { total } else { share_of(p, total) }
}

/// `ceil(total * (p - 2^-51))`, and at least 1, for a total under 2^110.
fn share_of(p: f64, total: u128) -> u128 {
    // The subtraction is exact: both are multiples of the last place of `p`.
    let p = p.min(1.0) - ALLOWANCE;
    if p.is_nan() || p <= 0.0 {
        return 1;
    }
    let bits = p.to_bits();
    let mantissa = u128::from(bits & ((1 << 52) - 1) | 1 << 52);
    // The product needs more than 128 bits, so its low 52 are divided out first.
    let (high, low) = (total >> 52, total & ((1 << 52) - 1));
    let product = mantissa * high + (mantissa * low).div_ceil(1 << 52);
    product.div_ceil(1 << (1023 - (bits >> 52))).max(1)
}

/// Whether a tail of probability `p` holds at least one of `n` draws, with the same allowance.
pub fn resolves_tail(p: f64, n: usize) -> bool {
    nearest_rank(1.0 - p, n) < n
}

const ALLOWANCE: f64 = 2.0 * f64::EPSILON;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_and_computed_probabilities_give_the_intended_rank() {
        for n in (1..300).chain([1000, 4000, 100_000, 1 << 33]) {
            for thousandths in 0..=1000usize {
                let p = thousandths as f64 / 1000.0;
                assert_eq!(nearest_rank(p, n), (n * thousandths).div_ceil(1000).max(1));
                let lower = (n * (1000 - thousandths)).div_ceil(2000).max(1);
                assert_eq!(nearest_rank((1.0 - p) / 2.0, n), lower);
                let upper = (n * (1000 + thousandths)).div_ceil(2000);
                assert_eq!(nearest_rank((1.0 + p) / 2.0, n), upper);
            }
        }
    }

    #[test]
    fn the_allowance_ends_exactly() {
        assert_eq!(nearest_rank(0.5 + ALLOWANCE, 2), 1);
        assert_eq!(nearest_rank((0.5 + ALLOWANCE).next_up(), 2), 2);
        assert_eq!(nearest_rank(ALLOWANCE.next_up(), usize::MAX), 1);
        assert_eq!(nearest_rank(f64::MIN_POSITIVE, 10), 1);
    }

    #[test]
    fn weights_follow_the_same_rule_up_to_the_last_draw() {
        assert_eq!(weighted_rank((1.0 - 0.95) / 2.0, 1000), 25);
        assert_eq!(weighted_rank(0.5, 1 << 100), (1 << 99) - (1 << 49));
        assert_eq!(weighted_rank(1.0, 1 << 100), 1 << 100);
    }

    #[test]
    fn a_tail_needs_one_whole_draw() {
        assert!(resolves_tail((1.0 - 0.8) / 2.0, 10));
        assert!(!resolves_tail((1.0 - 0.8) / 2.0, 9));
        assert!(resolves_tail((1.0 - 0.95) / 2.0, 40));
        assert!(!resolves_tail((1.0 - 0.95) / 2.0, 39));
    }
}
