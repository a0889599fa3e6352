//! Target ranges, and what they mean for draws of each type.

use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{choose, ensure};
use crate::runtime::{memory, threads};
use crate::{Element, Error, Number, Result};

/// Which limits belong to the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Closed {
    /// A value on the lower limit is within.
    pub lower: bool,
    /// A value on the upper limit is within.
    pub upper: bool,
}

impl Closed {
    /// Both limits are included.
    pub const BOTH: Self = Self::new(true, true);

    const fn new(lower: bool, upper: bool) -> Self {
        Self { lower, upper }
    }
}

impl FromStr for Closed {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let choices = [
            ("both", Self::BOTH),
            ("left", Self::new(true, false)),
            ("right", Self::new(false, true)),
            ("neither", Self::new(false, false)),
        ];
        choose("closed", name, &choices)
    }
}

/// One number for every cell of a result, or one for each.
#[derive(Clone, Copy, Debug)]
pub enum Numbers<'a> {
    /// The same for every cell.
    One(Number),
    /// A float for each cell.
    Floats(&'a [f64]),
    /// A signed integer for each cell.
    Signed(&'a [i64]),
    /// An unsigned integer for each cell.
    Unsigned(&'a [u64]),
}

impl From<f64> for Numbers<'_> {
    fn from(value: f64) -> Self {
        Self::One(Number::Float(value))
    }
}

impl Numbers<'_> {
    #[inline]
    pub(crate) fn get(&self, cell: usize) -> Number {
        match *self {
            Self::One(number) => number,
            Self::Floats(values) => Number::Float(values[cell]),
            Self::Signed(values) => Number::Integer(values[cell].into()),
            Self::Unsigned(values) => Number::Integer(values[cell].into()),
        }
    }

    /// The numbers of some cells as floats, which are put in `scratch` if need be.
    pub(crate) fn floats<'s>(
        &'s self,
        cells: Range<usize>,
        scratch: &'s mut Vec<f64>,
    ) -> &'s [f64] {
        scratch.clear();
        match self {
            Self::Floats(values) => return &values[cells],
            Self::One(number) => scratch.resize(cells.len(), number.to_f64()),
            _ => scratch.extend(cells.map(|cell| self.get(cell).to_f64())),
        }
        scratch
    }

    pub(crate) fn require_len(&self, cells: usize) -> Result<()> {
        let len = match self {
            Self::One(_) => cells,
            Self::Floats(values) => values.len(),
            Self::Signed(values) => values.len(),
            Self::Unsigned(values) => values.len(),
        };
        ensure!(len == cells, "expected {cells} values, not {len}");
        Ok(())
    }
}

/// A target range for each cell of a result.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    lower: Option<Numbers<'a>>,
    upper: Option<Numbers<'a>>,
    closed: Closed,
    cells: usize,
}

/// One cell's range. An unbounded side is a closed infinity.
#[derive(Clone, Copy)]
pub(crate) struct Interval {
    pub lower: Number,
    pub upper: Number,
    pub closed: Closed,
}

/// An [`Interval`] as the first and last value of a type that it holds.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub(crate) struct Bounds<T> {
    /// Anything smaller is below. `None`: everything is.
    pub first: Option<T>,
    /// Anything larger is above, unless it is below. `None`: everything is.
    pub last: Option<T>,
}

impl<'a> Target<'a> {
    /// A target with `cells` ranges. A limit of `None` is unbounded.
    pub fn new(
        lower: Option<Numbers<'a>>,
        upper: Option<Numbers<'a>>,
        closed: Closed,
        cells: usize,
    ) -> Result<Self> {
        for limits in lower.iter().chain(&upper) {
            limits.require_len(cells)?;
        }
        let target = Self {
            lower,
            upper,
            closed,
            cells,
        };
        let suspects = match target.is_uniform() {
            true => 1,
            false if target.is_plainly_ordered() => 0,
            false => cells,
        };
        for cell in 0..suspects {
            let Interval { lower, upper, .. } = target.interval(cell);
            ensure!(
                !lower.to_f64().is_nan() && !upper.to_f64().is_nan(),
                "a limit is NaN or missing; for no limit pass None, or an infinity in an array"
            );
            ensure!(
                !lower.exceeds(upper),
                "the lower limit ({lower}) is above the upper limit ({upper}); swap them"
            );
        }
        Ok(target)
    }

    /// The number of ranges.
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// Whether every lower limit is under its upper even as floats, which is quick to see.
    fn is_plainly_ordered(&self) -> bool {
        let (lower, upper) = (&mut Vec::new(), &mut Vec::new());
        threads::pieces(0..self.cells, 512).all(|cells| {
            let (lower, upper) = self.floats(cells, lower, upper);
            lower
                .iter()
                .zip(upper)
                .fold(true, |all, (lower, upper)| all & (lower < upper))
        })
    }

    fn is_uniform(&self) -> bool {
        let uniform = |limits| matches!(limits, None | Some(Numbers::One(_)));
        uniform(self.lower) && uniform(self.upper)
    }

    #[inline]
    pub(crate) fn interval(&self, cell: usize) -> Interval {
        let limit = |limits: Option<Numbers<'_>>, unbounded| {
            limits.map_or(Number::Float(unbounded), |limits| limits.get(cell))
        };
        Interval {
            lower: limit(self.lower, f64::NEG_INFINITY),
            upper: limit(self.upper, f64::INFINITY),
            closed: Closed::new(
                self.closed.lower || self.lower.is_none(),
                self.closed.upper || self.upper.is_none(),
            ),
        }
    }

    /// The lower and upper limits of some cells as floats.
    pub(crate) fn floats<'s>(
        &'s self,
        cells: Range<usize>,
        lower: &'s mut Vec<f64>,
        upper: &'s mut Vec<f64>,
    ) -> (&'s [f64], &'s [f64]) {
        const BELOW_ALL: Numbers = Numbers::One(Number::Float(f64::NEG_INFINITY));
        const ABOVE_ALL: Numbers = Numbers::One(Number::Float(f64::INFINITY));
        (
            (self.lower.as_ref().unwrap_or(&BELOW_ALL)).floats(cells.clone(), lower),
            (self.upper.as_ref().unwrap_or(&ABOVE_ALL)).floats(cells, upper),
        )
    }

    pub(crate) fn bounds<T: Element>(&self) -> Result<Vec<Bounds<T>>> {
        if self.is_uniform() {
            return memory::filled(self.interval(0).bounds(), self.cells);
        }
        memory::collect((0..self.cells).map(|cell| self.interval(cell).bounds()))
    }
}

impl Interval {
    pub fn bounds<T: Element>(&self) -> Bounds<T> {
        let (under_lower, from_lower) = T::neighbours(self.lower);
        let (to_upper, over_upper) = T::neighbours(self.upper);
        Bounds {
            first: match self.closed.lower {
                true => from_lower,
                false => under_lower.map_or(Some(T::LOWEST), T::successor),
            },
            last: match self.closed.upper {
                true => to_upper,
                false => over_upper.map_or(Some(T::HIGHEST), T::predecessor),
            },
        }
    }
}

impl<T: Element> Bounds<T> {
    pub fn between(first: T, last: T) -> Self {
        let (first, last) = (Some(first), Some(last));
        Self { first, last }
    }

    /// The first and last value within, or a pair that nothing lies between.
    pub fn within(&self) -> (T, T) {
        self.first.zip(self.last).unwrap_or((T::HIGHEST, T::LOWEST))
    }
}
