//! One number for each curve: its area, extremes, value at a time, or time over a threshold.
//!
//! Curves on one grid are measured many at a time, in [`grid`]. Whatever is particular to a curve
//! (its times, its window, a gap, an error) is done one curve at a time, in [`profiles`].

mod arrays;
pub(crate) mod at;
mod grid;
pub(crate) mod profiles;
mod window;

use std::str::FromStr;

use self::arrays::{ArrayProfiles, Windows};
use self::profiles::{Redo, measure_each};
use crate::error::{choose, ensure};
use crate::kernels::compare::{has_missing, tally};
use crate::kernels::exposure::Fold;
use crate::runtime::{memory, threads};
use crate::{Draws, Element, Error, Number, Numbers, Result};

pub use at::values_at;

/// What is measured on each curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// The area under it.
    Area,
    /// Its highest value.
    Peak,
    /// The first time that it has its highest value.
    PeakTime,
    /// Its lowest value.
    Trough,
    /// The time that it spends over the threshold.
    TimeAbove,
    /// The share of the window that it spends over the threshold.
    ShareAbove,
    /// The first time that it is at or over the threshold; infinity if it never is.
    FirstReach,
    /// The first time that it goes from at or over the threshold to under it; infinity if never.
    FirstFall,
}

impl Measure {
    fn fold(self) -> Fold {
        match self {
            Self::Area => Fold::Area,
            Self::Peak => Fold::Peak,
            Self::PeakTime => Fold::PeakTime,
            Self::Trough => Fold::Trough,
            Self::TimeAbove | Self::ShareAbove => Fold::TimeAbove,
            Self::FirstReach => Fold::FirstReach,
            Self::FirstFall => Fold::FirstFall,
        }
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("area", Self::Area),
            ("peak", Self::Peak),
            ("peak_time", Self::PeakTime),
            ("trough", Self::Trough),
            ("time_above", Self::TimeAbove),
            ("share_above", Self::ShareAbove),
            ("up", Self::FirstReach),
            ("down", Self::FirstFall),
        ];
        choose("measure", name, &choices)
    }
}

/// What NaN inside a curve's window does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gaps {
    /// It is an error.
    #[default]
    Raise,
    /// The curve's result is NaN.
    Propagate,
    /// The points on either side are joined. If the window then passes the curve's ends, its
    /// result is NaN.
    Join,
}

impl FromStr for Gaps {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("raise", Self::Raise),
            ("propagate", Self::Propagate),
            ("omit", Self::Join),
        ];
        choose("nan_policy", name, &choices)
    }
}

/// How a curve runs between its points.
#[derive(Clone, Copy, Debug, Default)]
pub struct Joining {
    /// Whether a curve that falls while positive does so exponentially. Otherwise it is straight.
    pub log_down: bool,
    /// What missing points do.
    pub gaps: Gaps,
}

/// The times of some curves. They do not decrease, and one that repeats is a jump.
#[derive(Clone, Copy, Debug)]
pub enum Times<'a> {
    /// One grid for every curve.
    Shared(&'a [f64]),
    /// A time for each point of each curve, laid out as the curves are.
    Own(&'a Draws<'a, f64>),
}

/// What to measure. Result `i` belongs to curve `i % curves`, so a curve can have several.
#[derive(Clone, Copy, Debug)]
pub struct Exposure<'a> {
    /// The kind of result.
    pub measure: Measure,
    /// How curves run between their points.
    pub joining: Joining,
    /// Where each result's window starts, after any jump there. The default is the first point.
    pub start: Option<Numbers<'a>>,
    /// Where it ends, before any jump there. The default is the last point.
    pub end: Option<Numbers<'a>>,
    /// Each result's threshold, for the measures that have one.
    pub thresholds: Numbers<'a>,
    /// How many results each curve has.
    pub passes: usize,
}

impl Exposure<'_> {
    /// Room for the results of `curves` curves.
    pub(crate) fn results(&self, curves: usize) -> Result<Vec<f64>> {
        let cells = curves.saturating_mul(self.passes);
        ensure!(
            cells > 0,
            "there is nothing to measure: an argument is empty"
        );
        for numbers in [self.start, self.end, Some(self.thresholds)]
            .iter()
            .flatten()
        {
            numbers.require_len(cells)?;
        }
        let has_nan = match self.thresholds {
            Numbers::Floats(thresholds) => has_missing(thresholds),
            thresholds => thresholds.get(0).to_f64().is_nan(),
        };
        ensure!(!has_nan, "a threshold is NaN");
        memory::zeroed(cells)
    }

    fn window(&self, cell: usize) -> [Option<f64>; 2] {
        [self.start, self.end].map(|side| side.map(|times| times.get(cell).to_f64()))
    }

    fn has_one_window(&self) -> bool {
        let sides = [self.start, self.end];
        sides
            .iter()
            .flatten()
            .all(|side| matches!(side, Numbers::One(_)))
    }
}

/// Measures each curve. The rows of `curves` are its points and its columns are the curves.
pub fn exposure<T: Element>(
    curves: &Draws<'_, T>,
    times: Times<'_>,
    request: &Exposure<'_>,
) -> Result<Vec<f64>> {
    let profiles = ArrayProfiles::new(curves, times, Windows::Of(request))?;
    let mut results = request.results(curves.columns())?;
    let redo = match times {
        Times::Shared(times) if grid::applies(curves, request) => {
            grid::measure_all(curves, times, request, &mut results)?;
            Redo::Spoilt
        }
        _ => Redo::All,
    };
    // An infinite crossing time means "never", and an infinite area is an overflow.
    let highest = match request.measure {
        Measure::Area => f64::MAX,
        _ => f64::INFINITY,
    };
    if redo == Redo::All || !all_within(&results, highest) {
        measure_each(&profiles, request, redo, &mut results)?;
    }
    Ok(results)
}

/// Whether no value is NaN or larger in size than `highest`.
fn all_within(values: &[f64], highest: f64) -> bool {
    tally(values, -highest, highest) == (values.len(), values.len())
}

/// Some curves' part of every pass of the results.
struct Strip<'a> {
    curves: std::ops::Range<usize>,
    passes: smallvec::SmallVec<[&'a mut [f64]; 1]>,
}

impl Strip<'_> {
    /// The results of some of the strip's curves in one pass.
    fn results(&mut self, pass: usize, curves: &std::ops::Range<usize>) -> &mut [f64] {
        &mut self.passes[pass][curves.start - self.curves.start..][..curves.len()]
    }
}

/// Shares out `results`, which are passes over `curves`, in strips of a multiple of `unit` curves.
fn by_strips<S: Default>(
    results: &mut [f64],
    curves: usize,
    work: usize,
    unit: usize,
    task: impl Fn(&mut S, Strip<'_>) -> Result<()> + Sync,
) -> Result<()> {
    let (tasks, passes) = (threads::tasks_for(work), results.len() / curves);
    if tasks == 1 {
        let (curves, passes) = (0..curves, results.chunks_mut(curves).collect());
        return task(&mut S::default(), Strip { curves, passes });
    }
    let size = curves.div_ceil(tasks).next_multiple_of(unit);
    let mut strips = memory::try_collect(threads::pieces(0..curves, size).map(|curves| {
        let passes = memory::with_capacity(passes)?.into();
        Ok(Strip { curves, passes })
    }))?;
    for pass in results.chunks_mut(curves) {
        for (strip, part) in strips.iter_mut().zip(pass.chunks_mut(size)) {
            strip.passes.push(part);
        }
    }
    threads::map(strips, work, task).map(drop)
}

/// A threshold rounded to the precision of floating-point curves, as any limit is.
#[inline]
pub(crate) fn at_precision<T: Element>(threshold: Number) -> f64 {
    match T::neighbours(threshold) {
        (Some(below), Some(above)) if below == above => below.to_f64(),
        _ => threshold.to_f64(),
    }
}
