//! Summaries of piecewise linear or log-linear curves.
//!
//! Many curves on one grid go [`across`] the vector lanes, and a curve with times of its own lies
//! [`along`] them. Both add up the same terms in the same order, so they give the same bits.

pub(crate) mod across;
pub(crate) mod along;
mod step;

/// What a kernel accumulates over the steps of a curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Area,
    Peak,
    /// It keeps the peak so far in place of a threshold.
    PeakTime,
    Trough,
    TimeAbove,
    FirstReach,
    FirstFall,
}

impl Fold {
    pub fn initial(self) -> f64 {
        match self {
            Self::Area | Self::TimeAbove => 0.0,
            Self::Peak => f64::NEG_INFINITY,
            Self::PeakTime | Self::Trough | Self::FirstReach | Self::FirstFall => f64::INFINITY,
        }
    }
}

/// A fold, and how curves run between their points.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub fold: Fold,
    /// Whether a curve that falls while positive does so exponentially. Otherwise it is straight.
    pub log_down: bool,
}

/// The part of one step between two points that is inside the window. `V` is a number, or a vector
/// with a step in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Segment<V = f64> {
    pub start: V,
    pub end: V,
    pub duration: V,
    /// How far through the step it starts and ends.
    pub shares: [V; 2],
}

impl Segment {
    /// The part of the step `from..to` that is in `start..end`. A jump is a whole step of no
    /// duration.
    #[inline(always)]
    pub fn clipped([from, to]: [f64; 2], [start, end]: [f64; 2]) -> Self {
        let (start, end) = (start.max(from), end.min(to));
        let is_partial = from < to && (start > from || end < to);
        Self {
            start,
            end,
            duration: (end - start).max(0.0),
            shares: match is_partial {
                true => [start, end].map(|time| (time - from) / (to - from)),
                false => [0.0, 1.0],
            },
        }
    }
}

/// Evaluates `$body` with `$rule` as a constant for straight steps, which takes the choices out of
/// its loop. Logarithms cost far more than those choices.
macro_rules! with_constant {
    ($rule:ident => $body:expr) => {
        with_constant!($rule => $body; Area Peak PeakTime Trough TimeAbove FirstReach FirstFall)
    };
    ($rule:ident => $body:expr; $($fold:ident)*) => {
        match ($rule.fold, $rule.log_down) {
            $((Fold::$fold, false) => {
                let $rule = Rule { fold: Fold::$fold, log_down: false };
                $body
            })*
            _ => $body,
        }
    };
}
use with_constant;
