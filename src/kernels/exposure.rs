//! Summaries of piecewise linear or log-linear curves, with curves as vector lanes.

use fearless_simd::{dispatch, prelude::*};

use super::gather::transpose_square;
use super::math::{exp, ln_ratio};
use super::prefetch;
use super::tile::{Tile, load};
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

/// One measure over some segments. Segment `i` lies between points `i` and `i + 1` of a tile, or
/// on its only point.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub measure: Measure,
    pub log_down: bool,
    pub segments: &'a [Segment],
    /// Whether the tile's lines are curves rather than times. If so, it has at least
    /// [`MIN_POINTS`] points.
    pub along: bool,
}

pub(crate) const MIN_POINTS: usize = 9;

/// Carries each curve's result over the stretch. A curve with [`poison`] in it gets NaN.
/// `thresholds` and `results` have room for a whole number of vectors.
pub(crate) fn advance<T: Element>(
    tile: Tile<'_, T>,
    stretch: Stretch<'_>,
    thresholds: &[f64],
    results: &mut [f64],
) {
    dispatch!(level(), simd => all_curves(simd, tile, stretch, thresholds, results));
}

#[inline(always)]
fn all_curves<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    stretch: Stretch<'_>,
    thresholds: &[f64],
    results: &mut [f64],
) {
    let (lanes, curves) = (
        S::f64s::LEN,
        if stretch.along {
            tile.height()
        } else {
            tile.width()
        },
    );
    for first in (0..curves).step_by(lanes) {
        let threshold = S::f64s::from_slice(simd, &thresholds[first..first + lanes]);
        let result = S::f64s::from_slice(simd, &results[first..first + lanes]);
        // Constants take the choices out of the loop.
        macro_rules! specialised {
            ($($measure:ident)*) => {
                match (stretch.measure, stretch.log_down) {
                    $((Measure::$measure, false) => {
                        let (measure, log_down) = (Measure::$measure, false);
                        walk::<T, S>(tile, first, Stretch { measure, log_down, ..stretch }, threshold, result)
                    })*
                    _ => walk::<T, S>(tile, first, stretch, threshold, result),
                }
            };
        }
        specialised!(Area Peak Trough TimeAbove FirstReach FirstFall)
            .store_slice(&mut results[first..first + lanes]);
    }
}

/// NaN where a sum or a difference with the value might not be finite, and 0 elsewhere.
#[inline(always)]
fn poison<S: Simd>(value: S::f64s) -> S::f64s {
    (value + value) * 0.0
}

/// A vector of curves on its way through time.
struct Walker<'a, S: Simd> {
    stretch: Stretch<'a>,
    threshold: S::f64s,
    value: S::f64s,
    result: S::f64s,
    /// NaN once any value was [`poison`].
    poison: S::f64s,
}

impl<S: Simd> Walker<'_, S> {
    #[inline(always)]
    fn step<const EDGE: bool>(&mut self, segment: &Segment, to: S::f64s) {
        let (from, log_down) = (
            std::mem::replace(&mut self.value, to),
            self.stretch.log_down,
        );
        self.poison = S::f64s::from_bits(self.poison.to_bits() | poison::<S>(to).to_bits());
        let decays = from.simd_gt(to) & to.simd_gt(0.0);
        let mut step = Step::<S> {
            from,
            to,
            log_down,
            decays,
        };
        if EDGE && segment.shares != [0.0, 1.0] {
            (step.from, step.to) = (step.at(segment.shares[0]), step.at(segment.shares[1]));
        }
        self.result = step.update(self.stretch.measure, segment, self.threshold, self.result);
    }
}

#[inline(always)]
fn point<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    along: bool,
    first: usize,
    time: usize,
) -> S::f64s {
    if along {
        return S::f64s::from_fn(simd, |lane| {
            tile.line((first + lane).min(tile.height() - 1))[time].to_f64()
        });
    }
    let values = &tile.line(time.min(tile.height() - 1))[first..];
    match values.len() < S::f64s::LEN {
        true => load::<S, _, T, true>(simd, values, 0, T::to_f64),
        false => load::<S, _, T, false>(simd, values, 0, T::to_f64),
    }
}

#[inline(always)]
fn walk<T: Element, S: Simd>(
    tile: Tile<'_, T>,
    first: usize,
    stretch: Stretch<'_>,
    threshold: S::f64s,
    result: S::f64s,
) -> S::f64s {
    let (
        simd,
        lanes,
        Stretch {
            segments, along, ..
        },
    ) = (result.token(), S::f64s::LEN, stretch);
    let value = point(simd, tile, along, first, 0);
    let poison = result.is_nan().select(result, poison::<S>(value));
    let mut walker = Walker::<S> {
        stretch,
        threshold,
        value,
        result,
        poison,
    };
    let (curves, mut done) = (tile.group::<8>(if along { first } else { 0 }), 0);
    while done < segments.len() {
        // Only the first and last segments can be partial. Between them, curves that lie along
        // memory are read a square at a time.
        if along && done > 0 && done + lanes < segments.len() {
            let mut square = [value; 8];
            for (vector, curve) in square.iter_mut().zip(curves).take(lanes) {
                prefetch(curve, done as isize + lanes as isize * tile.stride());
                *vector = load::<S, _, T, false>(simd, curve, done + 1, T::to_f64);
            }
            transpose_square(&mut square);
            for (segment, to) in segments[done..done + lanes].iter().zip(square) {
                walker.step::<false>(segment, to);
            }
            done += lanes;
        } else {
            walker.step::<true>(&segments[done], point(simd, tile, along, first, done + 1));
            done += 1;
        }
    }
    (walker.poison.is_nan()).select(walker.poison, walker.result)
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
        decays.select(from * exp(ln_ratio(to, from) * share), straight)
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
        decays.select(ln_ratio(from, threshold) / ln_ratio(from, to), straight)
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
                let mean = decays.select((from - to) / ln_ratio(from, to), (from + to) * 0.5);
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
