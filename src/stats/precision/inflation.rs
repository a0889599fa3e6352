//! What dependence costs, and how well that is known.

use super::terms::Powers;

/// Normal sums have a kurtosis of 3, and chance alone often makes it this much.
const ORDINARY_KURTOSIS: f64 = 3.5;

/// The variance of a mean as a multiple of that from independent draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inflation {
    /// The multiple, which for a chain is its autocorrelation time.
    pub time: f64,
    /// Its degrees of freedom.
    pub df: f64,
    /// How much of the variance is in a few stretches of the draws; see [`burstiness`].
    pub burstiness: f64,
    /// Whether it comes from draws that share a parent, rather than from a chain's memory.
    pub shared: bool,
}

impl Inflation {
    pub const NONE: Self = Self {
        time: 1.0,
        df: f64::INFINITY,
        burstiness: 0.0,
        shared: false,
    };

    /// From the sums of independent clusters of `count` terms that have these powers.
    pub fn of_clusters(sums: &[f64], terms: Powers, count: usize) -> Self {
        let (clusters, n, of_sums) = (sums.len() as f64, count as f64, Powers::of(sums));
        if sums.len() < 2 {
            return Self {
                time: n,
                df: 1.0,
                ..Self::NONE
            };
        }
        let burstiness = burstiness(of_sums, sums.len(), terms);
        // The correction for the estimated mean is 1 when every draw is its own cluster.
        let correction = clusters / (clusters - 1.0) * (n - 1.0) / n;
        Self {
            time: of_sums.squares / terms.squares * correction,
            df: ((clusters - 1.0).recip() + burstiness).recip(),
            burstiness,
            shared: false,
        }
    }

    /// Within what `count` draws can be worth: `least` draws, and as in Vehtari et al. (2021) no
    /// more than count log10(count).
    pub fn bounded(self, count: usize, least: usize) -> Self {
        let n = count as f64;
        let time = self.time.min(n / least.min(count) as f64);
        Self {
            time: time.max(libm::log10(n.max(10.0)).recip()),
            ..self
        }
    }

    /// With a second source of dependence, which has the draws' own variance in common with the
    /// first. The degrees of freedom are Satterthwaite's.
    pub fn and(self, other: Self) -> Self {
        let larger = self.or(other);
        let time = (self.time + other.time - 1.0).max(larger.time);
        let uncertainty = |part: Self| part.time * part.time / part.df;
        Self {
            time,
            df: time * time / (uncertainty(self) + uncertainty(other)),
            ..larger
        }
    }

    /// The larger of two estimates of the same thing.
    pub fn or(self, other: Self) -> Self {
        if other.time > self.time { other } else { self }
    }

    /// Whether this is larger than `other` by `critical` standard errors of the two, on the scale
    /// of cube roots (Paulson's approximation to the F distribution).
    pub fn exceeds(self, other: Self, critical: f64) -> bool {
        let [own, others] = [self, other].map(|it| 2.0 / (9.0 * it.df));
        let ratio = libm::cbrt(self.time / other.time);
        (1.0 - others) * ratio - (1.0 - own) > critical * (own + others * ratio * ratio).sqrt()
    }
}

/// How far `count` sums of terms are more concentrated than normal sums, and than the terms
/// themselves explain. It nears 1 when one stretch holds all the variance, as a single visit to
/// another mode does, and then the variance is hardly known.
pub(super) fn burstiness(sums: Powers, count: usize, terms: Powers) -> f64 {
    (sums.concentration - ORDINARY_KURTOSIS / count as f64 - terms.concentration).max(0.0)
}

/// The ratio of a chi-square to its degrees of freedom that is as unlikely as `z` is for a normal,
/// by Wilson and Hilferty's cube root.
#[inline(always)]
pub(super) fn chi_square_limit(df: f64, z: f64) -> f64 {
    let variance = 2.0 / (9.0 * df);
    (1.0 - variance + z * variance.sqrt()).powi(3)
}
