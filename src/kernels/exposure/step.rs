//! The arithmetic of one step between two points, in each lane of a vector.

use fearless_simd::prelude::*;

use super::{Fold, Segment};
use crate::kernels::math::{exp, ln_ratio};

/// NaN once it has seen a value with which a sum or a difference might not be finite, else 0.
#[derive(Clone, Copy)]
pub(super) struct Poison<S: Simd>(pub S::f64s);

impl<S: Simd> Poison<S> {
    #[inline(always)]
    pub fn of(value: S::f64s) -> Self {
        Self((value + value) * 0.0)
    }

    #[inline(always)]
    pub fn add(&mut self, value: S::f64s) {
        self.0 = S::f64s::from_bits(self.0.to_bits() | Self::of(value).0.to_bits());
    }
}

impl Segment {
    /// The same segment in every lane.
    #[inline(always)]
    pub(super) fn splat<S: Simd>(&self, simd: S) -> Segment<S::f64s> {
        Segment {
            start: S::f64s::splat(simd, self.start),
            end: S::f64s::splat(simd, self.end),
            duration: S::f64s::splat(simd, self.duration),
            shares: [
                S::f64s::splat(simd, self.shares[0]),
                S::f64s::splat(simd, self.shares[1]),
            ],
        }
    }
}

/// A curve between two times: exponential if `log_down` and it falls while positive, else straight.
#[derive(Clone, Copy)]
pub(super) struct Step<S: Simd> {
    from: S::f64s,
    to: S::f64s,
    log_down: bool,
    /// The lanes that fall while positive over the whole step, of which this may be a part.
    decays: S::mask64s,
}

impl<S: Simd> Step<S> {
    #[inline(always)]
    pub fn new(from: S::f64s, to: S::f64s, log_down: bool) -> Self {
        Self {
            from,
            to,
            log_down,
            decays: from.simd_gt(to) & to.simd_gt(0.0),
        }
    }

    /// The part of the step between two shares of it.
    #[inline(always)]
    pub fn part(self, shares: [S::f64s; 2]) -> Self {
        Self {
            from: self.at(shares[0]),
            to: self.at(shares[1]),
            ..self
        }
    }

    /// The value `share` of the way through the step, which is exact at both ends.
    #[inline(always)]
    pub fn at(&self, share: S::f64s) -> S::f64s {
        let Self { from, to, .. } = *self;
        let straight = (share.simd_lt(0.5)).select(
            from + (to - from) * share,
            to - (to - from) * (-share + 1.0),
        );
        let curved = self.decays & share.simd_gt(0.0) & share.simd_lt(1.0);
        if !self.log_down || !curved.any_true() {
            return straight;
        }
        curved.select(from * exp(ln_ratio(to, from) * share), straight)
    }

    /// How far through the step it meets `threshold`, in the lanes where it `crosses`.
    #[inline(always)]
    fn meets(&self, threshold: S::f64s, crosses: S::mask64s) -> S::f64s {
        let Self { from, to, .. } = *self;
        let straight = (threshold - from) / (to - from);
        if !self.log_down || !(crosses & self.decays).any_true() {
            return straight;
        }
        (self.decays).select(ln_ratio(from, threshold) / ln_ratio(from, to), straight)
    }

    /// `result` with this step folded into it. Only an `EDGE` can start where no step has ended.
    #[inline(always)]
    pub fn update<const EDGE: bool>(
        &self,
        fold: Fold,
        segment: &Segment<S::f64s>,
        level: &mut S::f64s,
        mut result: S::f64s,
    ) -> S::f64s {
        let Self {
            from, to, decays, ..
        } = *self;
        let (zero, threshold) = (S::f64s::splat(from.token(), 0.0), *level);
        match fold {
            Fold::Area if self.log_down && decays.any_true() => {
                let mean = decays.select((from - to) / ln_ratio(from, to), (from + to) * 0.5);
                result + mean * segment.duration
            }
            Fold::Area => result + (from + to) * 0.5 * segment.duration,
            Fold::Peak => result.max(if EDGE { from.max(to) } else { to }),
            Fold::Trough => result.min(if EDGE { from.min(to) } else { to }),
            Fold::PeakTime => {
                if EDGE {
                    result = from.simd_gt(*level).select(segment.start, result);
                    *level = level.max(from);
                }
                result = to.simd_gt(*level).select(segment.end, result);
                *level = level.max(to);
                result
            }
            Fold::TimeAbove => {
                let (starts, ends) = (from.simd_gt(threshold), to.simd_gt(threshold));
                let share =
                    (starts ^ ends).select(self.meets(threshold, starts ^ ends), zero + 1.0);
                result + starts.select(share, -share + 1.0) * segment.duration
            }
            Fold::FirstReach | Fold::FirstFall => {
                let (starts, ends) = (from.simd_ge(threshold), to.simd_ge(threshold));
                let found = match fold {
                    Fold::FirstReach => starts | ends,
                    _ => starts & !ends,
                };
                let found = found & result.simd_eq(f64::INFINITY);
                if !found.any_true() {
                    return result;
                }
                let share = match fold {
                    Fold::FirstReach => starts.select(zero, self.meets(threshold, found)),
                    _ => self.meets(threshold, found),
                };
                // The start plus the duration can miss the end by rounding.
                let inside = share * segment.duration + segment.start;
                found.select(share.simd_eq(1.0).select(segment.end, inside), result)
            }
        }
    }
}
