//! How often a simultaneous band would hold one more curve: the share of its own curves that are
//! inside the band made without them.

use crate::error::ensure;
use crate::kernels::compare::WORD;
use crate::runtime::memory;
use crate::stats::indicator::Indicator;
use crate::{Center, Closed, Deviation, Element, Numbers, Result, Scale, Source, Target};

/// Leaving out a draw from the tail of n normal ones moves their median by this many SDs over n,
/// and shrinks their scaled median absolute deviation by this share over n.
const MEDIAN_INFLUENCE: f64 = 1.253;
const MAD_INFLUENCE: f64 = 1.166;

/// A range that the user knows the curves to lie in, to which the limits are cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// No limit is under this.
    pub lower: f64,
    /// No limit is over this.
    pub upper: f64,
}

impl Bounds {
    /// No bounds at all.
    pub const NONE: Self = Self {
        lower: f64::NEG_INFINITY,
        upper: f64::INFINITY,
    };

    /// Which curves keep to the bounds. Any others are outside the band once it is cut.
    pub(super) fn kept_by<T: Element>(self, draws: &impl Source<T>) -> Result<Inside> {
        let Self { lower, upper } = self;
        ensure!(
            lower < upper,
            "bounds must be a lower and then a higher number, not ({lower}, {upper})"
        );
        match self == Self::NONE {
            true => Ok(Inside(None)),
            false => Inside::of(draws, Some(lower.into()), Some(upper.into())),
        }
    }

    /// The nearest value that is within the bounds.
    pub(super) fn cut<T: Element>(self, value: T) -> T {
        let [lower, upper] =
            [self.lower, self.upper].map(|it| T::neighbours(crate::Number::Float(it)));
        match (lower.1, upper.0) {
            (Some(lower), _) if value < lower => lower,
            (_, Some(upper)) if value > upper => upper,
            _ => value,
        }
    }
}

/// Which curves are inside some limits at every time.
pub(super) struct Inside(Option<Vec<u64>>);

impl Inside {
    pub fn of<T: Element>(
        draws: &impl Source<T>,
        lower: Option<Numbers<'_>>,
        upper: Option<Numbers<'_>>,
    ) -> Result<Self> {
        let target = Target::new(lower, upper, Closed::BOTH, draws.columns())?;
        let mut bits = draws.bits(&Indicator::new(&target, draws.columns(), draws.columns())?)?;
        Ok(Self(Some(bits.swap_remove(0).within)))
    }

    #[inline]
    pub fn has(&self, row: usize) -> bool {
        (self.0.as_ref()).is_none_or(|bits| bits[row / WORD] >> (row % WORD) & 1 == 1)
    }
}

/// How a curve's largest deviation grows once it has no part in the centre and the scale.
pub(super) struct Influence<'a> {
    pub deviation: &'a Deviation<'a>,
    /// How far the centre typically is from the mean, in units of the scale.
    pub offset: f64,
}

impl Influence<'_> {
    /// The deviation of a curve that is one `n`th of the draws.
    #[inline]
    fn without(&self, own: f64, n: f64) -> f64 {
        let moved = match self.deviation.center {
            Center::Mean => own * n / (n - 1.0),
            Center::Median => own + MEDIAN_INFLUENCE / n,
            Center::Curve(_) => own,
        };
        let from_mean = (own.abs() - self.offset).max(0.0);
        let shrunk = match self.deviation.scale {
            Scale::Sd if n <= 2.0 => 0.0,
            Scale::Sd => ((n - 1.0 - from_mean * from_mean * n / (n - 1.0)) / (n - 2.0))
                .max(0.0)
                .sqrt(),
            Scale::Mad => (1.0 - MAD_INFLUENCE / n).max(0.0),
            Scale::Curve(_) => 1.0,
        };
        moved / shrunk
    }

    /// The share of curves whose deviation would be under `critical` had they been left out.
    pub fn coverage(
        &self,
        maxima: &[f64],
        weights: Option<&[f64]>,
        kept: &Inside,
        critical: f64,
    ) -> Result<f64> {
        let total = weights.map_or(maxima.len() as f64, crate::kernels::sums::sum);
        // Curves that tie on the limit hold it there for one another.
        let (at_least, at_most) = crate::kernels::compare::tally(maxima, critical, critical);
        let tied = at_least + at_most > maxima.len() + 1;
        let stays = |own: f64, n: f64| {
            (tied && own == critical) || (own < critical && self.without(own, n) < critical)
        };
        let rows = (0..maxima.len()).filter(|&row| kept.has(row));
        if let Some(weights) = weights {
            let rows = rows.filter(|&row| stays(maxima[row], total / weights[row]));
            return Ok(
                crate::kernels::sums::sum(&memory::collect(rows.map(|row| weights[row]))?) / total,
            );
        }
        // The growth is monotone, so a deviation under one that stays needs no arithmetic.
        let near = critical - (self.without(critical, total) - critical).abs();
        let safe = if near >= 0.0 && stays(near, total) {
            near
        } else {
            f64::NEG_INFINITY
        };
        Ok(rows
            .filter(|&row| maxima[row] <= safe || stays(maxima[row], total))
            .count() as f64
            / total)
    }
}
