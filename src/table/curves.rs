//! The lines of a table as curves, and their exposures.

use std::ops::Range;

use super::column::Column;
use super::lines::Lines;
use super::{BLOCK, row_error};
use crate::stats::exposure::at::profiles_at;
use crate::stats::exposure::profiles::{Fault, Profile, Profiles, Redo, measure_each};
use crate::times::Rounding;
use crate::{Error, Exposure, Joining, Number, Result};

/// The curves of a table, each with its own times.
#[derive(Clone, Copy)]
pub struct Curves<'a> {
    lines: &'a Lines,
    times: &'a Column<'a>,
    values: &'a Column<'a>,
}

impl<'a> Curves<'a> {
    /// The curves of `lines`, whose inner key is `times`.
    pub fn new(lines: &'a Lines, times: &'a Column<'a>, values: &'a Column<'a>) -> Result<Self> {
        times.require_rows(lines.rows)?;
        values.require_rows(lines.rows)?;
        Ok(Self {
            lines,
            times,
            values,
        })
    }

    /// As [`crate::exposure`]. An [`Error::Column`] gives a row of the table.
    pub fn exposure(&self, request: &Exposure<'_>) -> Result<Vec<f64>> {
        let mut results = request.results(self.lines.len())?;
        measure_each(self, request, Redo::All, &mut results).map(|()| results)
    }

    /// As [`crate::values_at`]. An [`Error::Column`] gives a row of the table.
    pub fn values_at(&self, wanted: &[f64], joining: Joining) -> Result<Vec<f64>> {
        profiles_at(self, wanted, joining)
    }
}

impl Profiles for Curves<'_> {
    type Scratch = (Vec<f64>, Vec<f64>);

    fn curves(&self) -> usize {
        self.lines.len()
    }

    fn points(&self) -> usize {
        self.lines.rows
    }

    fn is_ordered(&self) -> bool {
        true
    }

    fn visit(
        &self,
        curves: Range<usize>,
        (time_buffer, value_buffer): &mut Self::Scratch,
        visitor: &mut dyn FnMut(usize, Profile<'_>) -> Result<()>,
    ) -> Result<()> {
        for (curves, rows) in self.lines.batches(curves, BLOCK) {
            let mut times = self.times.doubles(rows.clone(), time_buffer)?;
            let mut values = self.values.doubles(rows, value_buffer)?;
            for curve in curves {
                let len = self.lines.lens[curve] as usize;
                let profile = Profile {
                    times: times.split_off(..len).unwrap_or_default(),
                    values: values.split_off(..len).unwrap_or_default(),
                };
                if let Some(fault) = fault_of(profile, self.lines.was_shuffled) {
                    return Err(self.error(curve, *fault));
                }
                visitor(curve, profile)?;
            }
        }
        Ok(())
    }

    fn level(&self, threshold: Number) -> f64 {
        self.values.level(threshold)
    }

    fn error(&self, curve: usize, fault: Fault) -> Error {
        let row = self.lines.row(curve, fault.point.unwrap_or(0));
        let problem = match fault.point {
            Some(_) => fault.problem,
            None => format!(
                "{}, for the curve that starts",
                fault.problem.trim_end_matches(',')
            ),
        };
        row_error(row, problem, fault.advice)
    }
}

/// Finds a time that is infinite, or a jump whose direction was lost with the order of the rows.
#[inline]
fn fault_of(Profile { times, values }: Profile<'_>, was_shuffled: bool) -> Option<Box<Fault>> {
    let last = times.len() - 1;
    if !(times[last] - times[0]).is_finite() {
        let point = if times[0].is_finite() { last } else { 0 };
        let problem = "times must be finite, but one is not".into();
        return Some(Fault::new(problem, Some(point), "give each value its time"));
    }
    if !was_shuffled {
        return None;
    }
    let rounding = Rounding::between(times[0], times[last]);
    // The value so far at this time, or NaN.
    let mut known = values[0];
    for point in 1..=last {
        let value = values[point];
        if known.is_nan() || !rounding.same(times[point - 1], times[point]) {
            known = value;
        } else if value != known && !value.is_nan() {
            return Some(Fault::new(
                "the rows are not in order of time, so it is not known which of two values at \
                 one time comes first; one of them is"
                    .into(),
                Some(point),
                "if they are of different draws, subjects or groups, name that column; if they \
                 are the two sides of a dose, sort the table by time with the earlier side first",
            ));
        }
    }
    None
}
