//! Quantile definitions: where a probability falls among sorted values.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{choose, ensure};
use crate::{Element, Error, Result, nearest_rank};

/// A definition of the sample quantile.
///
/// All but `NearestRank` and `Median` go by NumPy's names and round as NumPy does. The first nine of
/// those are types 1 to 9 of Hyndman and Fan (1996).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[expect(missing_docs, reason = "the names are the documentation")]
pub enum Method {
    #[default]
    NearestRank,
    InvertedCdf,
    AveragedInvertedCdf,
    ClosestObservation,
    InterpolatedInvertedCdf,
    Hazen,
    Weibull,
    Linear,
    MedianUnbiased,
    NormalUnbiased,
    Lower,
    Higher,
    Midpoint,
    Nearest,
    /// The mean of the middle two, whatever the probability.
    Median,
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("nearest_rank", Self::NearestRank),
            ("inverted_cdf", Self::InvertedCdf),
            ("averaged_inverted_cdf", Self::AveragedInvertedCdf),
            ("closest_observation", Self::ClosestObservation),
            ("interpolated_inverted_cdf", Self::InterpolatedInvertedCdf),
            ("hazen", Self::Hazen),
            ("weibull", Self::Weibull),
            ("linear", Self::Linear),
            ("median_unbiased", Self::MedianUnbiased),
            ("normal_unbiased", Self::NormalUnbiased),
            ("lower", Self::Lower),
            ("higher", Self::Higher),
            ("midpoint", Self::Midpoint),
            ("nearest", Self::Nearest),
        ];
        choose("method", name, &choices)
    }
}

impl Method {
    /// Whether the quantile can lie between two draws.
    pub fn interpolates(self) -> bool {
        use Method::*;
        !matches!(
            self,
            NearestRank | InvertedCdf | ClosestObservation | Lower | Higher | Nearest
        )
    }

    pub(crate) fn require_weighted(self) -> Result<()> {
        let takes_weights = matches!(self, Self::NearestRank | Self::InvertedCdf);
        ensure!(
            takes_weights,
            "this method cannot take weights; use \"nearest_rank\""
        );
        Ok(())
    }

    /// The position of probability `p` among `n >= 1` sorted values, counted from 0.
    /// A fraction lies that far between two values.
    pub fn position(self, p: f64, n: usize) -> f64 {
        let size = n as f64;
        let (linear, step) = ((size - 1.0) * p, size * p - 1.0);
        let plotting = |a: f64, b: f64| size * p + (a + p * (1.0 - a - b)) - 1.0;
        let position = match self {
            Self::NearestRank => (nearest_rank(p, n) - 1) as f64,
            Self::InvertedCdf => step.ceil(),
            Self::AveragedInvertedCdf if step.fract() == 0.0 => step + 0.5,
            Self::AveragedInvertedCdf => step.ceil(),
            Self::ClosestObservation => (size * p).round_ties_even() - 1.0,
            Self::InterpolatedInvertedCdf => plotting(0.0, 1.0),
            Self::Hazen => plotting(0.5, 0.5),
            Self::Weibull => plotting(0.0, 0.0),
            Self::Linear => linear,
            Self::MedianUnbiased => plotting(1.0 / 3.0, 1.0 / 3.0),
            Self::NormalUnbiased => plotting(0.375, 0.375),
            Self::Lower => linear.floor(),
            Self::Higher => linear.ceil(),
            Self::Midpoint => (linear.floor() + linear.ceil()) / 2.0,
            Self::Median => (size - 1.0) / 2.0,
            Self::Nearest => linear.round_ties_even(),
        };
        position.clamp(0.0, size - 1.0)
    }
}

/// A place among sorted values, for any number of them.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
pub(crate) enum Rank {
    /// The value at or just under a quantile.
    Floor(Method, f64),
    /// The value at or just over it.
    Ceiling(Method, f64),
    /// The value before a quantile, or after it if there is none before.
    Under(Method, f64),
    /// The value after a quantile, or before it if there is none after.
    Over(Method, f64),
    /// This many places up from the lowest.
    FromBottom(usize),
    /// This many places down from the highest.
    FromTop(usize),
}

impl Rank {
    /// The place among `n >= 1` values, counted from 0.
    pub fn among(self, n: usize) -> usize {
        match self {
            Self::Floor(method, p) => method.position(p, n) as usize,
            Self::Ceiling(method, p) => method.position(p, n).ceil() as usize,
            Self::Under(method, p) => Self::Ceiling(method, p).among(n).abs_diff(1).min(n - 1),
            Self::Over(method, p) => match Self::Floor(method, p).among(n) + 1 {
                next if next < n => next,
                _ => n.saturating_sub(2),
            },
            Self::FromBottom(places) => places.min(n - 1),
            Self::FromTop(places) => (n - 1).saturating_sub(places),
        }
    }
}

/// The precision in which two draws are interpolated.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arithmetic {
    Double,
    /// Their difference is rounded to `f32`.
    SingleDifference,
    /// Every step is.
    Single,
}

impl Method {
    /// The value `fraction` of the way from `low` to `high`. Between opposite infinities it is NaN.
    pub(crate) fn interpolate<T: Element>(
        self,
        [low, high]: [T; 2],
        fraction: f64,
        arithmetic: Arithmetic,
    ) -> f64 {
        let single = |value: f64| f64::from(value as f32);
        let rounded = |value| {
            if arithmetic == Arithmetic::Single {
                single(value)
            } else {
                value
            }
        };
        let (start, end, mut distance) = (low.to_f64(), high.to_f64(), high.minus(low));
        if arithmetic != Arithmetic::Double {
            distance = single(distance);
        }
        if fraction == 0.0 || low == high {
            start
        } else if self == Self::Median {
            start.midpoint(end)
        } else if !distance.is_finite() {
            start * (1.0 - fraction) + end * fraction
        } else if fraction < 0.5 {
            start + rounded(distance * rounded(fraction))
        } else {
            end - rounded(distance * rounded(1.0 - fraction))
        }
    }
}
