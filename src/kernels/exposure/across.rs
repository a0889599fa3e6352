//! Curves that share their times, with one curve in each vector lane.

use fearless_simd::{dispatch, prelude::*};

use super::step::{Poison, Step};
use super::{Fold, Rule, Segment, with_constant};
use crate::Element;
use crate::kernels::gather::transpose_square;
use crate::kernels::prefetch;
use crate::kernels::tile::{Tile, load};
use crate::runtime::simd::level;

/// Some segments of the grid. Segment `i` lies between points `i` and `i + 1` of a tile, or on its
/// only point.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub segments: &'a [Segment],
    /// Whether the tile's lines are curves rather than times. If so, it has at least
    /// [`MIN_POINTS`] points.
    pub lines_are_curves: bool,
}

pub(crate) const MIN_POINTS: usize = 9;

/// Carries each curve's result over the stretch. A curve with [`Poison`] in it gets NaN.
/// `thresholds` and `results` have room for a whole number of vectors.
pub(crate) fn advance<T: Element>(
    tile: Tile<'_, T>,
    stretch: Stretch<'_>,
    rule: Rule,
    thresholds: &mut [f64],
    results: &mut [f64],
) {
    dispatch!(level(), simd => all_curves(simd, tile, stretch, rule, thresholds, results));
}

#[inline(always)]
fn all_curves<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    stretch: Stretch<'_>,
    rule: Rule,
    thresholds: &mut [f64],
    results: &mut [f64],
) {
    let lanes = S::f64s::LEN;
    let curves = match stretch.lines_are_curves {
        true => tile.height(),
        false => tile.width(),
    };
    for first in (0..curves).step_by(lanes) {
        let mut threshold = S::f64s::from_slice(simd, &thresholds[first..first + lanes]);
        let result = S::f64s::from_slice(simd, &results[first..first + lanes]);
        with_constant!(rule => walk::<T, S>(tile, first, stretch, rule, &mut threshold, result))
            .store_slice(&mut results[first..first + lanes]);
        threshold.store_slice(&mut thresholds[first..first + lanes]);
    }
}

/// A vector of curves on its way through time.
struct Walker<S: Simd> {
    rule: Rule,
    threshold: S::f64s,
    value: S::f64s,
    result: S::f64s,
    poison: Poison<S>,
}

impl<S: Simd> Walker<S> {
    #[inline(always)]
    fn step<const EDGE: bool>(&mut self, segment: &Segment, to: S::f64s) {
        let from = std::mem::replace(&mut self.value, to);
        self.poison.add(to);
        let mut step = Step::<S>::new(from, to, self.rule.log_down);
        let in_lanes = segment.splat(to.token());
        if EDGE && segment.shares != [0.0, 1.0] {
            step = step.part(in_lanes.shares);
        }
        self.result =
            step.update::<EDGE>(self.rule.fold, &in_lanes, &mut self.threshold, self.result);
    }
}

#[inline(always)]
fn point<T: Element, S: Simd>(
    simd: S,
    tile: Tile<'_, T>,
    lines_are_curves: bool,
    first: usize,
    time: usize,
) -> S::f64s {
    if lines_are_curves {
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
    rule: Rule,
    threshold: &mut S::f64s,
    result: S::f64s,
) -> S::f64s {
    let (simd, lanes) = (result.token(), S::f64s::LEN);
    let (segments, by_curve) = (stretch.segments, stretch.lines_are_curves);
    let value = point(simd, tile, by_curve, first, 0);
    let mut walker = Walker::<S> {
        rule,
        threshold: *threshold,
        value,
        result,
        poison: Poison(result.is_nan().select(result, Poison::<S>::of(value).0)),
    };
    let (curves, mut done) = (tile.group::<8>(if by_curve { first } else { 0 }), 0);
    while done < segments.len() {
        // Only the first and last segments can be partial. Between them, curves that lie along
        // memory are read a square at a time.
        if by_curve && done > 0 && done + lanes < segments.len() {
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
            let to = point(simd, tile, by_curve, first, done + 1);
            walker.step::<true>(&segments[done], to);
            done += 1;
        }
    }
    *threshold = walker.threshold;
    let poison = walker.poison.0;
    poison.is_nan().select(poison, walker.result)
}
