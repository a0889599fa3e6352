//! Many curves with one grid and one window.

use std::ops::Range;

use super::window::Span;
use super::{Exposure, Measure, Strip, at_precision, by_strips};
use crate::kernels::exposure::across::{MIN_POINTS, Stretch, advance};
use crate::kernels::exposure::{Fold, Rule, Segment};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads;
use crate::{Draws, Element, Numbers, Result};

/// A tile is this many curves by at most this many steps of time.
const CURVES: usize = 64;
const STEPS: usize = 512;

/// Whether there is one window, and enough curves to fill the lanes and repay listing the steps.
pub(super) fn applies<T: Element>(curves: &Draws<'_, T>, request: &Exposure<'_>) -> bool {
    let fewest = if curves.by_column().is_contiguous() {
        8
    } else {
        4
    };
    // A group's running peaks are kept for one pass.
    let has_room = request.measure != Measure::PeakTime || request.passes == 1;
    curves.columns() >= fewest && request.has_one_window() && has_room
}

/// Fills `results`. A curve that needs a closer look gets NaN or an infinite area.
pub(super) fn measure_all<T: Element>(
    curves: &Draws<'_, T>,
    times: &[f64],
    request: &Exposure<'_>,
    results: &mut [f64],
) -> Result<()> {
    let span =
        Span::new(times, request.window(0)).map_err(|misfit| misfit.fault(times).unplaced())?;
    let whole = (request.measure == Measure::ShareAbove).then(|| span.duration(times));
    let job = Job {
        curves,
        request,
        span,
        segments: memory::collect(span.segments(times))?,
        whole: whole.transpose().map_err(|fault| fault.unplaced())?,
    };
    let work = results.len().saturating_mul(2 * job.segments.len() + 40);
    by_strips(
        results,
        curves.columns(),
        work,
        CURVES,
        |scratch, mut strip| {
            let mut groups = threads::pieces(strip.curves.clone(), CURVES);
            groups.try_for_each(|group| job.measure(group, &mut strip, scratch))
        },
    )
}

struct Job<'a, T> {
    curves: &'a Draws<'a, T>,
    request: &'a Exposure<'a>,
    span: Span,
    segments: Vec<Segment>,
    /// The duration of the window, if the results are shares of it.
    whole: Option<f64>,
}

impl<T: Element> Job<'_, T> {
    fn measure(
        &self,
        group: Range<usize>,
        strip: &mut Strip<'_>,
        scratch: &mut Scratch<T>,
    ) -> Result<()> {
        let (
            curves,
            Exposure {
                measure,
                joining,
                thresholds,
                passes,
                ..
            },
        ) = (self.curves, *self.request);
        let rule = Rule {
            fold: measure.fold(),
            log_down: joining.log_down,
        };
        let (first, last) = self.span.points().into_inner();
        let mut running = [0.0; CURVES];
        let mut levels = match rule.fold {
            Fold::PeakTime => [f64::NEG_INFINITY; CURVES],
            _ => [at_precision::<T>(thresholds.get(0)); CURVES],
        };
        for (from, segments) in (first..).step_by(STEPS).zip(self.segments.chunks(STEPS)) {
            let points = from..last.min(from + segments.len()) + 1;
            let stretch = Stretch {
                segments,
                lines_are_curves: curves.by_column().follows_memory() && points.len() >= MIN_POINTS,
            };
            let tile = match stretch.lines_are_curves {
                true => curves.by_column().tile(group.clone(), points, scratch),
                false => curves.by_row().tile(points, group.clone(), scratch),
            };
            for pass in 0..passes {
                checkpoint(group.len() * segments.len())?;
                if !matches!(thresholds, Numbers::One(_)) && rule.fold != Fold::PeakTime {
                    let cells = pass * curves.columns() + group.start..;
                    for (level, cell) in levels[..group.len()].iter_mut().zip(cells) {
                        *level = at_precision::<T>(thresholds.get(cell));
                    }
                }
                let results = strip.results(pass, &group);
                match from == first {
                    true => running.fill(rule.fold.initial()),
                    false => running[..group.len()].copy_from_slice(results),
                }
                advance(tile, stretch, rule, &mut levels, &mut running);
                results.copy_from_slice(&running[..group.len()]);
            }
        }
        for (pass, whole) in (0..passes).zip(std::iter::from_fn(|| self.whole)) {
            let times = strip.results(pass, &group);
            times.iter_mut().for_each(|time| *time /= whole);
        }
        Ok(())
    }
}
