//! Where a window lies among the times of a curve.

use std::ops::RangeInclusive;

use crate::kernels::exposure::Segment;
use crate::kernels::exposure::along::Path;
use crate::kernels::with_best_instructions;
use crate::stats::flaws::Flaw;
use crate::times::Rounding;

/// What is wrong with a curve, its times or its window.
#[derive(Clone)]
pub(crate) struct Fault {
    pub problem: String,
    /// The point that it concerns, if it is not the whole curve.
    pub point: Option<usize>,
    /// For a value that cannot be used: what it is.
    pub flaw: Option<Flaw>,
    pub advice: &'static str,
}

impl Fault {
    pub fn new(problem: String, point: Option<usize>, advice: &'static str) -> Box<Self> {
        Box::new(Self {
            problem,
            point,
            flaw: None,
            advice,
        })
    }

    /// The fault of the first of `points` that has `flaw`, if any has.
    pub(super) fn search(
        values: &[f64],
        points: RangeInclusive<usize>,
        flaw: Flaw,
        advice: &'static str,
    ) -> Checked<()> {
        let Some(point) = points.clone().find(|&point| flaw.is_in(values[point])) else {
            return Ok(());
        };
        let mut fault = Self::new(format!("a value is {},", flaw.name()), Some(point), advice);
        fault.flaw = Some(flaw);
        Err(fault)
    }

    /// The error when there is no one curve to name.
    pub(super) fn unplaced(&self) -> crate::Error {
        let place = (self.point).map_or(String::new(), |point| format!(" at index {point}"));
        let problem = self.problem.trim_end_matches(',');
        crate::Error::Invalid(format!("{problem}{place}; {}", self.advice))
    }
}

pub(super) type Checked<T> = std::result::Result<T, Box<Fault>>;

/// Checks that times, of which there is at least one, are finite and do not decrease.
pub(super) fn require_order(times: &[f64]) -> Checked<()> {
    let span = times[times.len() - 1] - times[0];
    let steps = times.iter().zip(&times[1..]);
    if span.is_finite() && with_best_instructions!(steps.fold(true, |all, (a, b)| all & (a <= b))) {
        return Ok(());
    }
    if let Some(point) = times.iter().position(|time| !time.is_finite()) {
        let problem = format!("times must be finite, but there is {}", times[point]);
        return Err(Fault::new(problem, Some(point), "give each value its time"));
    }
    if !span.is_finite() {
        let problem = "the span of the times overflows".into();
        return Err(Fault::new(problem, None, "rescale them"));
    }
    let rounding = Rounding::between(times[0], times[times.len() - 1]);
    let falls = |pair: &[f64]| pair[0] > pair[1] && !rounding.same(pair[0], pair[1]);
    match times.windows(2).position(falls) {
        None => Ok(()),
        Some(at) => Err(Fault::new(
            format!(
                "times must not decrease, but {} follows {}",
                times[at + 1],
                times[at]
            ),
            Some(at + 1),
            "sort the points by time",
        )),
    }
}

/// A window, and the points that it needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    first: usize,
    last: usize,
    /// The start and the end. One that is a point's time but for rounding is that time.
    pub window: [f64; 2],
}

/// Why a window cannot be measured.
#[derive(Clone, Copy)]
pub(super) enum Misfit {
    Outside(f64),
    Reversed([f64; 2]),
}

impl Misfit {
    #[cold]
    pub fn fault(self, times: &[f64]) -> Box<Fault> {
        let (first, last) = (times[0], times[times.len() - 1]);
        match self {
            Self::Outside(time) => Fault::new(
                format!("time {time} is outside the grid, which runs from {first} to {last},"),
                None,
                "nothing is extrapolated, so choose times that every curve reaches",
            ),
            Self::Reversed([start, end]) => Fault::new(
                format!("start ({start}) is after end ({end})"),
                None,
                "a window runs forwards",
            ),
        }
    }
}

impl Span {
    /// A window starts after a jump at its start, and ends before a jump at its end. One of no
    /// length is after the jump.
    #[inline]
    pub fn new(times: &[f64], [start, end]: [Option<f64>; 2]) -> Result<Self, Misfit> {
        let last = times.len() - 1;
        let mut span = Self {
            first: 0,
            last,
            window: [times[0], times[last]],
        };
        let mut from = None;
        if let Some(start) = start {
            let place = *from.insert(Place::of(start, times)?);
            (span.first, span.window[0]) = (place.before, place.time);
        }
        if let Some(end) = end {
            let place = match from {
                Some(place) if start == Some(end) => place,
                _ => Place::of(end, times)?,
            };
            (span.last, span.window[1]) = (place.after, place.time);
        }
        let [start, end] = span.window;
        if start > end && !Rounding::between(times[0], times[last]).same(start, end) {
            return Err(Misfit::Reversed(span.window));
        }
        span.last = span.last.max(span.first);
        span.window[1] = end.max(start);
        Ok(span)
    }

    /// The span of a path among its own points.
    #[inline]
    pub fn of(path: Path<'_>) -> Self {
        Self {
            first: 0,
            last: path.times.len() - 1,
            window: path.window,
        }
    }

    pub fn points(&self) -> RangeInclusive<usize> {
        self.first..=self.last
    }

    /// The part of each step that is in the window. A single point has one, of no length.
    #[inline]
    pub fn segments(self, times: &[f64]) -> impl ExactSizeIterator<Item = Segment> {
        (self.first..self.last.max(self.first + 1)).map(move |step| {
            Segment::clipped([times[step], times[self.last.min(step + 1)]], self.window)
        })
    }

    /// The sum of the steps, which can differ from the end less the start in the last place. A
    /// curve that is always over a threshold must have a share of exactly 1.
    pub fn duration(self, times: &[f64]) -> Checked<f64> {
        match self.segments(times).fold(0.0, |sum, it| sum + it.duration) {
            0.0 => Err(Fault::new(
                "a window of no length has no fractions".into(),
                None,
                "widen it",
            )),
            duration => Ok(duration),
        }
    }
}

/// A time among the points of a curve.
#[derive(Clone, Copy)]
struct Place {
    time: f64,
    /// The last point at or before it.
    before: usize,
    /// The first point at or after it.
    after: usize,
}

impl Place {
    #[inline]
    fn of(time: f64, times: &[f64]) -> Result<Self, Misfit> {
        let rounding = Rounding::between(times[0], times[times.len() - 1]);
        let is_on = |point: usize| times.get(point).is_some_and(|&it| rounding.same(it, time));
        let next = times.partition_point(|&it| it <= time);
        let mut on = next..next;
        while is_on(on.end) {
            on.end += 1;
        }
        while is_on(on.start.wrapping_sub(1)) {
            on.start -= 1;
        }
        if on.end == 0 || on.start == times.len() {
            return Err(Misfit::Outside(time));
        }
        Ok(Self {
            time: if on.is_empty() { time } else { times[on.start] },
            before: on.end - 1,
            after: on.start,
        })
    }
}
