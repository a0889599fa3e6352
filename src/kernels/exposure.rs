//! Summaries of piecewise linear or log-linear curves, with curves as vector lanes.

use fearless_simd::{dispatch, prelude::*};

use super::math::{exp, ln_ratio};
use super::tile::{Tile, covering, load};
use crate::Element;
use crate::runtime::simd::level;

/// What is measured on each curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The area under it.
    Area,
    /// Its highest value.
    Peak,
    /// Its lowest value.
    Trough,
    /// Its value at the end of the window.
    Last,
    /// The time that it spends over the threshold.
    TimeAbove,
    /// The first time that it is at or over the threshold; infinity if it never is.
    FirstReach,
    /// The first time that it goes from at or over the threshold to under it; infinity if never.
    FirstFall,
}

impl Measure {
    pub(crate) fn initial(self) -> f64 {
        match self {
            Self::Area | Self::Last | Self::TimeAbove => 0.0,
            Self::Peak => f64::NEG_INFINITY,
            Self::Trough | Self::FirstReach | Self::FirstFall => f64::INFINITY,
        }
    }
}

/// The part of one step of the grid that is inside the window.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    pub start: f64,
    pub duration: f64,
    /// How far through the step it starts and ends.
    pub shares: [f64; 2],
}

/// One measure over some segments. Segment `i` lies between lines `i` and `i + 1` of a tile, or
/// on its last line.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub measure: Measure,
    pub log_down: bool,
    pub segments: &'a [Segment],
}

/// Carries each curve's result from `before` to `after` over the stretch. The tile's lines are
/// times. A curve with a value that is not finite gets NaN.
pub(crate) fn advance<T: Element>(
    tile: Tile<'_, T>,
    stretch: Stretch<'_>,
    thresholds: &[f64],
    (before, after): (&[f64], &mut [f64]),
) {
    dispatch!(level(), simd => any_width(simd, tile, stretch, thresholds, before, after));
}

#[inline(always)]
fn any_width<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    stretch: Stretch<'_>,
    thresholds: &[f64],
    before: &[f64],
    after: &mut [f64],
) {
    let (width, lanes) = (tile.width(), S::f64s::LEN);
    if width < lanes {
        let threshold = load::<S, _, f64, true>(simd, &thresholds[..width], 0, f64::to_f64);
        let known = load::<S, _, f64, true>(simd, &before[..width], 0, f64::to_f64);
        let found = walk::<T, S, true>(tile, 0, stretch, stretch.measure, threshold, known);
        return after[..width].copy_from_slice(&found.as_slice()[..width]);
    }
    for first in covering(width, lanes) {
        let threshold = S::f64s::from_slice(simd, &thresholds[first..first + lanes]);
        let known = S::f64s::from_slice(simd, &before[first..first + lanes]);
        // A constant measure takes the choice out of the loop.
        macro_rules! specialised {
            ($($measure:ident)*) => {
                match stretch.measure {
                    $(Measure::$measure => walk::<T, S, false>(tile, first, stretch, Measure::$measure, threshold, known),)*
                    other => walk::<T, S, false>(tile, first, stretch, other, threshold, known),
                }
            };
        }
        specialised!(Area Peak Trough TimeAbove).store_slice(&mut after[first..first + lanes]);
    }
}

#[inline(always)]
fn walk<T: Element, S: Simd, const SHORT: bool>(
    tile: Tile<'_, T>,
    first: usize,
    Stretch {
        log_down, segments, ..
    }: Stretch<'_>,
    measure: Measure,
    threshold: S::f64s,
    mut result: S::f64s,
) -> S::f64s {
    let simd = result.token();
    let mut from: S::f64s = load::<S, _, T, SHORT>(simd, tile.line(0), first, T::to_f64);
    let mut bad = result.is_nan() | !from.is_finite();
    for (index, segment) in segments.iter().enumerate() {
        let line = tile.line((index + 1).min(tile.height() - 1));
        let to: S::f64s = load::<S, _, T, SHORT>(simd, line, first, T::to_f64);
        bad |= !to.is_finite();
        let decays = from.simd_gt(to) & to.simd_gt(0.0);
        let mut step = Step::<S> {
            from,
            to,
            log_down,
            decays,
        };
        if (index == 0 || index + 1 == segments.len()) && segment.shares != [0.0, 1.0] {
            (step.from, step.to) = (step.at(segment.shares[0]), step.at(segment.shares[1]));
        }
        result = step.update(measure, segment, threshold, result);
        from = to;
    }
    bad.select(S::f64s::splat(simd, f64::NAN), result)
}

/// A curve between two times: exponential if `log_down` and it falls while positive, else straight.
#[derive(Clone, Copy)]
struct Step<S: Simd> {
    from: S::f64s,
    to: S::f64s,
    log_down: bool,
    /// The lanes that fall while positive over the whole step, of which this may be a part.
    decays: S::mask64s,
}

impl<S: Simd> Step<S> {
    #[inline(always)]
    fn at(&self, share: f64) -> S::f64s {
        let Self {
            from,
            to,
            log_down,
            decays,
        } = *self;
        let straight = if share < 0.5 {
            from + (to - from) * share
        } else {
            to - (to - from) * (1.0 - share)
        };
        if !log_down || share == 0.0 || share == 1.0 {
            return straight;
        }
        decays.select(from * exp::<S>(ln_ratio::<S>(to, from) * share), straight)
    }

    /// How far through the step it meets `threshold`, in the lanes where it `crosses`.
    #[inline(always)]
    fn meets(&self, threshold: S::f64s, crosses: S::mask64s) -> S::f64s {
        let Self {
            from,
            to,
            log_down,
            decays,
        } = *self;
        let straight = (threshold - from) / (to - from);
        if !log_down || !(crosses & decays).any_true() {
            return straight;
        }
        decays.select(
            ln_ratio::<S>(from, threshold) / ln_ratio::<S>(from, to),
            straight,
        )
    }

    #[inline(always)]
    fn update(
        &self,
        measure: Measure,
        segment: &Segment,
        threshold: S::f64s,
        result: S::f64s,
    ) -> S::f64s {
        let Self {
            from,
            to,
            log_down,
            decays,
        } = *self;
        let zero = S::f64s::splat(from.token(), 0.0);
        match measure {
            Measure::Area if log_down && decays.any_true() => {
                let mean = decays.select((from - to) / ln_ratio::<S>(from, to), (from + to) * 0.5);
                result + mean * segment.duration
            }
            Measure::Area => result + (from + to) * 0.5 * segment.duration,
            Measure::Peak => result.max(from.max(to)),
            Measure::Trough => result.min(from.min(to)),
            Measure::Last => to,
            Measure::TimeAbove => {
                let (starts, ends) = (from.simd_gt(threshold), to.simd_gt(threshold));
                let share =
                    (starts ^ ends).select(self.meets(threshold, starts ^ ends), zero + 1.0);
                result + starts.select(share, -share + 1.0) * segment.duration
            }
            Measure::FirstReach | Measure::FirstFall => {
                let (starts, ends) = (from.simd_ge(threshold), to.simd_ge(threshold));
                let found = if measure == Measure::FirstReach {
                    starts | ends
                } else {
                    starts & !ends
                };
                let found = found & result.simd_eq(f64::INFINITY);
                if !found.any_true() {
                    return result;
                }
                let share = self.meets(threshold, found);
                let share = if measure == Measure::FirstReach {
                    starts.select(zero, share)
                } else {
                    share
                };
                found.select(share * segment.duration + segment.start, result)
            }
        }
    }
}
