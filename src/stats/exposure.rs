//! One number for each curve: its area, extremes, value at a time, or time over a threshold.

use crate::error::ensure;
use crate::kernels::compare::has_missing;
use crate::kernels::exposure::{MIN_POINTS, Measure, Segment, Stretch, advance};
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::flaws::Flaw;
use crate::stats::source::Read;
use crate::{Draws, Element, Error, Number, Numbers, Result};

/// A tile is this many curves by at most this many steps of time.
const CURVES: usize = 64;
const STEPS: usize = 512;

/// The part of a time grid that is measured, and how curves run between its points.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    /// The grid, which ascends.
    pub times: &'a [f64],
    /// The default is the first time.
    pub start: Option<f64>,
    /// The default is the last time.
    pub end: Option<f64>,
    /// Whether a curve that falls while positive does so exponentially. Otherwise it is straight.
    pub log_down: bool,
}

impl Window<'_> {
    /// The first and last points of the grid that are needed, and the segments between them.
    fn segments(&self) -> Result<(usize, usize, Vec<Segment>)> {
        let times = self.times;
        ensure!(
            times.iter().all(|time| time.is_finite()),
            "times must be finite"
        );
        if let Some(at) = times.windows(2).position(|pair| pair[0] >= pair[1]) {
            let (index, time, before) = (at + 1, times[at + 1], times[at]);
            return Err(Error::Invalid(format!(
                "times must increase, but index {index} ({time}) follows {before}; \
                 sort the grid and keep one value for each time"
            )));
        }
        let grid = times[0]..=times[times.len() - 1];
        let (start, end) = (
            self.start.unwrap_or(*grid.start()),
            self.end.unwrap_or(*grid.end()),
        );
        for time in [start, end] {
            ensure!(
                grid.contains(&time),
                "time {time} is outside the grid, which runs from {} to {}",
                grid.start(),
                grid.end()
            );
        }
        ensure!(start <= end, "start ({start}) is after end ({end})");
        ensure!(
            (grid.end() - grid.start()).is_finite(),
            "the span of the times overflows; rescale them"
        );
        let first = times.partition_point(|&time| time <= start) - 1;
        let last = times.partition_point(|&time| time < end);
        let segment = |step: usize| {
            let (from, to) = (times[step], times[last.min(step + 1)]);
            let (start, end) = (start.max(from), end.min(to));
            Segment {
                start,
                duration: end - start,
                shares: if from < to {
                    [start, end].map(|time| (time - from) / (to - from))
                } else {
                    [0.0, 1.0]
                },
            }
        };
        Ok((
            first,
            last,
            memory::collect((first..last.max(first + 1)).map(segment))?,
        ))
    }
}

/// Measures each curve against each of its thresholds. The rows of `curves` are times and its
/// columns are curves. Cell `i` of the `cells` thresholds belongs to curve `i % curves.columns()`.
///
/// NaN inside the window is an error, or gives NaN if `propagate` is set.
pub fn exposure<T: Element>(
    curves: &Draws<'_, T>,
    window: &Window<'_>,
    measure: Measure,
    (thresholds, cells): (Numbers<'_>, usize),
    propagate: bool,
) -> Result<Vec<f64>> {
    curves.require_values()?;
    let (points, columns) = (curves.rows(), curves.columns());
    ensure!(
        window.times.len() == points,
        "there are {} times for curves of {points} points",
        window.times.len()
    );
    ensure!(
        cells > 0 && cells.is_multiple_of(columns),
        "the thresholds do not fit the curves"
    );
    thresholds.require_len(cells)?;
    let (first, last, segments) = window.segments()?;
    let work = (cells.saturating_mul(segments.len()))
        .saturating_mul(2)
        .saturating_add(40 * cells);
    let size = columns
        .div_ceil(threads::tasks_for(work))
        .next_multiple_of(CURVES);
    let mut results = memory::filled(measure.initial(), cells)?;
    // Each task owns its curves' results in every pass.
    let strips = threads::pieces(0..columns, size);
    let mut tasks = memory::try_collect(
        strips.map(|strip| Ok((strip, memory::with_capacity(cells / columns)?))),
    )?;
    for pass in results.chunks_mut(columns) {
        for (task, part) in tasks.iter_mut().zip(pass.chunks_mut(size)) {
            task.1.push(part);
        }
    }
    threads::map(tasks, work, |scratch, (strip, mut passes)| {
        let (mut running, mut levels) = ([0.0; CURVES], [0.0; CURVES]);
        let uniform = matches!(thresholds, Numbers::One(_));
        levels.fill(at_precision::<T>(thresholds.get(0)));
        for group in threads::pieces(strip.clone(), CURVES) {
            for (from, segments) in (first..).step_by(STEPS).zip(segments.chunks(STEPS)) {
                let times = from..last.min(from + segments.len()) + 1;
                let along = curves.by_column().follows_memory() && times.len() >= MIN_POINTS;
                let tile = match along {
                    true => curves.by_column().tile(group.clone(), times, scratch),
                    false => curves.by_row().tile(times, group.clone(), scratch),
                };
                let stretch = Stretch {
                    measure,
                    log_down: window.log_down,
                    segments,
                    along,
                };
                for (pass, results) in passes.iter_mut().enumerate() {
                    for (level, curve) in levels.iter_mut().zip(group.clone()).filter(|_| !uniform)
                    {
                        *level = at_precision::<T>(thresholds.get(pass * columns + curve));
                    }
                    checkpoint(group.len() * segments.len())?;
                    ensure!(!has_missing(&levels), "a threshold is NaN");
                    let results = &mut results[group.start - strip.start..][..group.len()];
                    running[..group.len()].copy_from_slice(results);
                    advance(tile, stretch, &levels, &mut running);
                    results.copy_from_slice(&running[..group.len()]);
                }
            }
        }
        Ok(())
    })?;
    let area = measure == Measure::Area;
    if has_missing(&results) || (area && results.iter().any(|area| area.is_infinite())) {
        let read = curves.with_rows(memory::collect(first..=last)?);
        let span = window.times[last] - window.times[first];
        let largest = f64::MAX / 2.0 / if area { span.max(1.0) } else { 1.0 };
        // An infinity is too large as well, so curves that only have NaN are searched once.
        if let Err(overflow) =
            Flaw::LargerThan(largest).refuse(&read, "the arithmetic overflows; rescale")
        {
            Flaw::Infinite.refuse(&read, "an exposure needs finite curves")?;
            return Err(overflow);
        }
        if !propagate {
            let advice =
                "find out why, or pass nan_policy=\"propagate\" to get NaN for those curves";
            return Err(Flaw::Missing.error(&read, advice));
        }
    }
    Ok(results)
}

/// A threshold rounded to the precision of floating-point curves, as any limit is.
#[inline]
fn at_precision<T: Element>(threshold: Number) -> f64 {
    match T::neighbours(threshold) {
        (Some(below), Some(above)) if below == above => below.to_f64(),
        _ => threshold.to_f64(),
    }
}
