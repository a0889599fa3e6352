//! Interval probabilities of normal and log-normal distributions, to a relative error of 1e-12.
//!
//! F(U) - F(L) cancels in two places. In a tail both terms are near 1, so the tail beyond each
//! limit is used instead. On a narrow interval they are near each other, so the density is
//! integrated instead, over a width taken straight from the limits.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::target::Interval;
use crate::error::ensure;
use crate::runtime::{memory, threads};
use crate::{Numbers, Result, Target};

/// Intervals under this many SDs wide are integrated. On wider ones the two tails differ enough,
/// and even 38 SDs out the series below converges in 13 terms.
const NARROW: f64 = 0.1;
/// One probability costs about this many comparisons.
const WORK: usize = 200;

/// The scale on which a distribution is normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The values are normal; the location is their mean.
    Normal,
    /// Their logarithms are normal; the location is their median.
    LogNormal,
}

/// The probability of each cell of `target`. An SD of 0 is an atom at the location.
pub fn normal_probability(
    family: Family,
    location: Numbers<'_>,
    sd: Numbers<'_>,
    target: &Target<'_>,
) -> Result<Vec<f64>> {
    location.require_len(target.cells())?;
    sd.require_len(target.cells())?;
    threads::tabulate(memory::filled(0.0, target.cells())?, WORK, |cell| {
        let (location, sd) = (location.get(cell).to_f64(), sd.get(cell).to_f64());
        ensure!(
            location.is_finite() && (family == Family::Normal || location > 0.0),
            "{location} is not a valid mean or median"
        );
        ensure!((0.0..f64::INFINITY).contains(&sd), "{sd} is not a valid SD");
        Ok(family.probability(location, sd, &target.interval(cell)))
    })
}

impl Family {
    pub(crate) fn probability(self, location: f64, sd: f64, interval: &Interval) -> f64 {
        if sd == 0.0 {
            let (first, last) = interval.bounds::<f64>().within();
            return (first..=last).contains(&location).into();
        }
        let (lower, upper) = (interval.lower.to_f64(), interval.upper.to_f64());
        if lower == upper || (self == Self::LogNormal && upper <= 0.0) {
            return 0.0;
        }
        let from = self.distance(location, lower, sd);
        let width = self.distance(lower, upper, sd);
        if width < NARROW {
            return integrate(from + width / 2.0, width / 2.0);
        }
        let to = self.distance(location, upper, sd);
        if from > 0.0 {
            tail(from) - tail(to)
        } else if to < 0.0 {
            tail(-to) - tail(-from)
        } else {
            (libm::erf(to * FRAC_1_SQRT_2) - libm::erf(from * FRAC_1_SQRT_2)) / 2.0
        }
    }

    /// How many SDs `to` is above `from`, to a few units in the last place.
    fn distance(self, from: f64, to: f64, sd: f64) -> f64 {
        match self {
            Self::Normal if (to - from).is_finite() => (to - from) / sd,
            Self::Normal => (to / 2.0 - from / 2.0) / sd * 2.0,
            Self::LogNormal if from <= 0.0 => f64::INFINITY,
            Self::LogNormal if to <= 0.0 => f64::NEG_INFINITY,
            Self::LogNormal => match to / from {
                0.5..2.0 => libm::log1p((to - from) / from) / sd,
                ratio if ratio.is_normal() => libm::log(ratio) / sd,
                _ => (libm::log(to) - libm::log(from)) / sd,
            },
        }
    }
}

/// The standard normal probability above `z`.
fn tail(z: f64) -> f64 {
    libm::erfc(z * FRAC_1_SQRT_2) / 2.0
}

/// The standard normal probability within `half` of `middle`, from the Taylor series of the
/// density, whose terms are Hermite polynomials.
fn integrate(middle: f64, half: f64) -> f64 {
    let density = libm::exp(-middle * middle / 2.0) * (FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0);
    if density == 0.0 {
        return 0.0;
    }
    // Term n is He_n(middle) half^n / n!. The odd ones integrate to 0.
    let (slope, curve) = (middle * half, half * half);
    let (mut even, mut odd, mut sum) = (1.0, slope, 1.0);
    for n in (2..=26).step_by(2).map(f64::from) {
        even = (slope * odd - curve * even) / n;
        odd = (slope * even - curve * odd) / (n + 1.0);
        sum += even / (n + 1.0);
        if even.abs() + odd.abs() < 1e-17 {
            break;
        }
    }
    2.0 * half * sum * density
}
