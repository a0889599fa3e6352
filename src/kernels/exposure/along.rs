//! One curve at a time, with one of its steps in each vector lane.

use fearless_simd::{dispatch, prelude::*};

use super::step::{Poison, Step};
use super::{Fold, Rule, Segment, with_constant};
use crate::kernels::tile::load;
use crate::runtime::simd::level;

/// The points of a curve that its window needs. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub times: &'a [f64],
    pub values: &'a [f64],
    /// The start, which is in the first step, and the end, which is in the last.
    pub window: [f64; 2],
}

/// The fold of a whole path, or NaN if it has [`Poison`] in it.
pub(crate) fn follow(path: Path<'_>, rule: Rule, threshold: f64) -> f64 {
    dispatch!(level(), simd => with_constant!(rule => all_steps(simd, path, rule, threshold)))
}

#[inline(always)]
fn all_steps<S: Simd>(simd: S, path: Path<'_>, rule: Rule, threshold: f64) -> f64 {
    let (lanes, steps) = (S::f64s::LEN, (path.values.len() - 1).max(1));
    let mut follower = Follower::<S> {
        path,
        rule,
        threshold: S::f64s::splat(simd, threshold),
        result: S::f64s::splat(simd, rule.fold.initial()),
        sum: 0.0,
        poison: Poison::of(S::f64s::splat(simd, path.values[0])),
    };
    if steps < lanes {
        follower.steps::<true, true>(0, 0..steps);
    } else {
        // The last vector steps back to overlap the one before. Only a sum minds the repeats.
        let mut done = 0;
        while done < steps {
            let first = done.min(steps - lanes);
            follower.steps::<true, false>(first, done - first..lanes);
            done += lanes;
            while done + lanes < steps {
                follower.steps::<false, false>(done, 0..lanes);
                done += lanes;
            }
        }
    }
    match rule.fold {
        _ if follower.poison.0.is_nan().any_true() => f64::NAN,
        Fold::Area | Fold::TimeAbove => follower.sum,
        Fold::Peak => follower.result.reduce_max(),
        Fold::PeakTime => {
            let is_peak = follower.threshold.simd_eq(follower.threshold.reduce_max());
            (is_peak.select(follower.result, S::f64s::splat(simd, f64::INFINITY))).reduce_min()
        }
        Fold::Trough | Fold::FirstReach | Fold::FirstFall => follower.result.reduce_min(),
    }
}

struct Follower<'a, S: Simd> {
    path: Path<'a>,
    rule: Rule,
    threshold: S::f64s,
    /// For the folds that take an extreme: that of each lane so far.
    result: S::f64s,
    /// For the folds that add.
    sum: f64,
    poison: Poison<S>,
}

impl<S: Simd> Follower<'_, S> {
    /// Takes the vector of steps from `first` on, of which the lanes `new` were not taken before.
    /// An `EDGE` may cross the window's ends. In a `SHORT` path the last step fills the vector.
    #[inline(always)]
    fn steps<const EDGE: bool, const SHORT: bool>(
        &mut self,
        first: usize,
        new: std::ops::Range<usize>,
    ) {
        let (simd, Path { times, values, .. }) = (self.result.token(), self.path);
        let [from, to] = pairs::<S, SHORT>(simd, values, first);
        let [earlier, later] = pairs::<S, SHORT>(simd, times, first);
        let zero = S::f64s::splat(simd, 0.0);
        self.poison.add(to);
        let mut step = Step::<S>::new(from, to, self.rule.log_down);
        let (mut start, mut end) = (earlier, later);
        let mut shares = [zero, zero + 1.0];
        if EDGE {
            (start, end) = (start.max(self.path.window[0]), end.min(self.path.window[1]));
            let partial = earlier.simd_lt(later) & (start.simd_gt(earlier) | end.simd_lt(later));
            if partial.any_true() {
                shares = [
                    partial.select((start - earlier) / (later - earlier), shares[0]),
                    partial.select((end - earlier) / (later - earlier), shares[1]),
                ];
                step = step.part(shares);
            }
        }
        let segment = Segment {
            start,
            end,
            duration: (end - start).max(zero),
            shares,
        };
        if let Fold::Area | Fold::TimeAbove = self.rule.fold {
            let terms = step.update::<EDGE>(self.rule.fold, &segment, &mut self.threshold, zero);
            for term in &terms.as_slice()[new] {
                self.sum += term;
            }
        } else {
            self.result =
                step.update::<EDGE>(self.rule.fold, &segment, &mut self.threshold, self.result);
        }
    }
}

/// The points before and after the steps from `first` on.
#[inline(always)]
fn pairs<S: Simd, const SHORT: bool>(simd: S, points: &[f64], first: usize) -> [S::f64s; 2] {
    let steps = (points.len() - 1).max(1);
    let (before, after) = (&points[..steps], &points[points.len() - steps..]);
    [
        load::<S, _, f64, SHORT>(simd, before, first, |point| point),
        load::<S, _, f64, SHORT>(simd, after, first, |point| point),
    ]
}

/// Pairs of points and how far to go between them. All three are padded to whole vectors.
#[derive(Clone, Copy)]
pub(crate) struct Between<'a> {
    pub from: &'a [f64],
    pub to: &'a [f64],
    pub shares: &'a [f64],
}

/// The value between each pair, or NaN where the pair has [`Poison`].
pub(crate) fn interpolate(between: Between<'_>, log_down: bool, results: &mut [f64]) {
    #[inline(always)]
    fn all<S: Simd>(simd: S, between: Between<'_>, log_down: bool, results: &mut [f64]) {
        let lanes = S::f64s::LEN;
        for (first, results) in (0..).step_by(lanes).zip(results.chunks_mut(lanes)) {
            let from = S::f64s::from_slice(simd, &between.from[first..first + lanes]);
            let to = S::f64s::from_slice(simd, &between.to[first..first + lanes]);
            let share = S::f64s::from_slice(simd, &between.shares[first..first + lanes]);
            let mut poison = Poison::<S>::of(from);
            poison.add(to);
            let value = Step::<S>::new(from, to, log_down).at(share);
            let value = poison.0.is_nan().select(poison.0, value);
            match results.len() == lanes {
                true => value.store_slice(results),
                false => results.copy_from_slice(&value.as_slice()[..results.len()]),
            }
        }
    }
    dispatch!(level(), simd => all(simd, between, log_down, results));
}
