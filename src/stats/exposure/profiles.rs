//! Curves one at a time: each with its own times, window and gaps.

use std::ops::{Range, RangeInclusive};

pub(crate) use super::window::Fault;
use super::window::{Checked, Misfit, Span, require_order};
use super::{Exposure, Gaps, Measure, by_strips};
use crate::kernels::exposure::along::{Path, follow};
use crate::kernels::exposure::{Fold, Rule};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory;
use crate::stats::flaws::Flaw;
use crate::{Error, Number, Result};

/// The points of one curve. There is at least one.
#[derive(Clone, Copy)]
pub(crate) struct Profile<'a> {
    pub times: &'a [f64],
    pub values: &'a [f64],
}

/// A place that curves are read from: an array or a table.
pub(crate) trait Profiles: Sync {
    /// One thread's buffers.
    type Scratch: Default;

    fn curves(&self) -> usize;
    /// The number of points in all.
    fn points(&self) -> usize;
    /// Whether the times are known to be in order.
    fn is_ordered(&self) -> bool;
    /// Shows `visitor` each of `curves`, in order.
    fn visit(
        &self,
        curves: Range<usize>,
        scratch: &mut Self::Scratch,
        visitor: &mut dyn FnMut(usize, Profile<'_>) -> Result<()>,
    ) -> Result<()>;
    /// A threshold at the precision of the values.
    fn level(&self, threshold: Number) -> f64;
    /// The error for a fault in `curve`, which says where that is.
    fn error(&self, curve: usize, fault: Fault) -> Error;
}

/// Which results are still to be found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Redo {
    All,
    /// Those that are not finite.
    Spoilt,
}

/// Fills `results`, which are passes over the curves.
pub(crate) fn measure_each<P: Profiles>(
    profiles: &P,
    request: &Exposure<'_>,
    redo: Redo,
    results: &mut [f64],
) -> Result<()> {
    let curves = profiles.curves();
    let work = (request.passes).saturating_mul(8 * profiles.points() + 200 * curves);
    let task = |(scratch, reader): &mut (P::Scratch, Reader), mut strip: super::Strip<'_>| {
        let first = strip.curves.start;
        profiles.visit(strip.curves.clone(), scratch, &mut |curve, profile| {
            reader.start(profiles, profile)?;
            for (cell, results) in (curve..).step_by(curves).zip(&mut strip.passes) {
                let result = &mut results[curve - first];
                if redo == Redo::Spoilt && result.is_finite() {
                    continue;
                }
                checkpoint(profile.values.len())?;
                let threshold = profiles.level(request.thresholds.get(cell));
                let measure = |path: Path<'_>| one(request, threshold, path);
                let found =
                    reader.read(profile, request.window(cell), request.joining.gaps, measure);
                *result = found.map_err(|fault| profiles.error(curve, *fault))?;
            }
            Ok(())
        })
    };
    by_strips(results, curves, work, 1, task)
}

/// One result, which is NaN if a value is NaN or too large.
#[inline]
fn one(request: &Exposure<'_>, threshold: f64, path: Path<'_>) -> Checked<f64> {
    let (fold, log_down) = (request.measure.fold(), request.joining.log_down);
    let level = if fold == Fold::PeakTime {
        f64::NEG_INFINITY
    } else {
        threshold
    };
    let found = follow(path, Rule { fold, log_down }, level);
    match request.measure {
        Measure::ShareAbove => Ok(found / Span::of(path).duration(path.times)?),
        Measure::Area if !found.is_finite() && path.values.iter().all(|it| it.is_finite()) => {
            Err(Fault::new("the area is too large".into(), None, OVERFLOW))
        }
        _ => Ok(found),
    }
}

const OVERFLOW: &str = "the arithmetic overflows; rescale";

/// Applies the rules for times, windows and gaps to one curve after another.
#[derive(Default)]
pub(super) struct Reader {
    /// Whether the curve's times are known to be in order.
    is_ordered: bool,
    /// The curve without its missing points, once that is needed.
    times: Vec<f64>,
    values: Vec<f64>,
    is_joined: bool,
}

impl Reader {
    /// Moves on to `profile`.
    #[inline]
    pub fn start(&mut self, profiles: &impl Profiles, profile: Profile<'_>) -> Result<()> {
        (self.is_ordered, self.is_joined) = (profiles.is_ordered(), false);
        self.times.clear();
        self.values.clear();
        // Room that is never written to costs nothing.
        memory::reserve(&mut self.times, profile.times.len())?;
        memory::reserve(&mut self.values, profile.times.len())
    }

    /// What `measure` gives for a window. It gives NaN if a value is NaN or too large.
    #[inline]
    pub fn read(
        &mut self,
        profile: Profile<'_>,
        window: [Option<f64>; 2],
        gaps: Gaps,
        measure: impl Fn(Path<'_>) -> Checked<f64>,
    ) -> Checked<f64> {
        if !self.is_ordered {
            // Curves of unequal length are padded with NaN, and so may their times be.
            if gaps == Gaps::Join && profile.times.iter().any(|time| time.is_nan()) {
                return self.joined(profile, window, &measure);
            }
            require_order(profile.times)?;
            self.is_ordered = true;
        }
        let span = Span::new(profile.times, window).map_err(|it| it.fault(profile.times))?;
        let found = measure(profile.path(span))?;
        if !found.is_nan() {
            return Ok(found);
        }
        if gaps == Gaps::Join {
            return self.joined(profile, window, &measure);
        }
        require_finite(profile, span.points())?;
        if gaps == Gaps::Raise {
            let advice = "find out why, or pass nan_policy=\"omit\" to join across it, or \
                          \"propagate\" to get NaN for its curve";
            Fault::search(profile.values, span.points(), Flaw::Missing, advice)?;
        }
        Ok(found)
    }

    #[cold]
    fn joined(
        &mut self,
        profile: Profile<'_>,
        window: [Option<f64>; 2],
        measure: &dyn Fn(Path<'_>) -> Checked<f64>,
    ) -> Checked<f64> {
        let mut present = (0..profile.values.len()).filter(|&it| !profile.values[it].is_nan());
        if !std::mem::replace(&mut self.is_joined, true) {
            (self.times).extend(present.clone().map(|point| profile.times[point]));
            (self.values).extend(present.clone().map(|point| profile.values[point]));
        }
        if self.times.is_empty() {
            return Ok(f64::NAN);
        }
        let joined = Profile {
            times: &self.times,
            values: &self.values,
        };
        let found = require_order(joined.times).and_then(|()| {
            let span = match Span::new(joined.times, window) {
                Ok(span) => span,
                Err(Misfit::Outside(time)) if !time.is_nan() => return Ok(f64::NAN),
                Err(misfit) => return Err(misfit.fault(joined.times)),
            };
            require_finite(joined, span.points())?;
            match span.window[0] == span.window[1] {
                // The gaps left one point, which has no share of time to give.
                true => Ok(measure(joined.path(span)).unwrap_or(f64::NAN)),
                false => measure(joined.path(span)),
            }
        });
        found.map_err(|mut fault| {
            fault.point = fault.point.and_then(|point| present.nth(point));
            fault
        })
    }
}

impl<'a> Profile<'a> {
    #[inline]
    fn path(self, span: Span) -> Path<'a> {
        Path {
            times: &self.times[span.points()],
            values: &self.values[span.points()],
            window: span.window,
        }
    }
}

/// Refuses values with which a sum or a difference might not be finite.
fn require_finite(
    Profile { values, .. }: Profile<'_>,
    points: RangeInclusive<usize>,
) -> Checked<()> {
    Fault::search(
        values,
        points.clone(),
        Flaw::Infinite,
        "an exposure needs finite curves",
    )?;
    Fault::search(values, points, Flaw::LargerThan(f64::MAX / 2.0), OVERFLOW)
}
