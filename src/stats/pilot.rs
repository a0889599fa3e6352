//! A look at the values of the first few draws, for when their indicator is too rare to show
//! whether they are dependent. Any sign there is only a reason to look at them all.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::precision::marks::Marks;
use super::precision::plan::{LONGEST_PILOT, Plan, pilot_length};
use super::source::Pass;
use crate::kernels::compare::WORD;
use crate::kernels::with_best_instructions;
use crate::layout::{Matrix, Place, Positions};
use crate::runtime::memory::{self, Scratch};
use crate::runtime::threads::pieces;
use crate::{Draws, Element, Result, Source};

/// Each lag flags 1 in 2,000 independent samples.
const CRITICAL_Z: f64 = 3.3;

/// Those of `columns`, which ascend, whose first draws show dependence.
pub(crate) fn show_dependence<T: Element>(
    draws: &impl Source<T>,
    mut columns: Vec<usize>,
) -> Result<Vec<usize>> {
    if columns.is_empty() || draws.rows() < 2 * WORD {
        return Ok(Vec::new());
    }
    let pass = Pilot {
        rows: Positions::all(draws.rows()),
        all: draws.rows(),
    };
    let mut shows = draws
        .with_columns(memory::copy(&columns)?)
        .run(pass)?
        .into_iter();
    columns.retain(|_| shows.next() == Some(true));
    Ok(columns)
}

/// Whether `values`, the first [`pilot_length`] of the plan's draws, tend to lie on the same side of
/// their centre as the next draw, or as the one a period later.
#[inline(always)]
pub(crate) fn shows_in<T: Element>(values: &[T], plan: &Plan) -> bool {
    // The mean of draws that are spread out, so that a slow chain spends time on both sides of it.
    let (mut total, mut count) = (0.0, 0.0);
    for value in values.iter().step_by(values.len().div_ceil(24)) {
        if value.to_f64().is_finite() {
            (total, count) = (total + value.to_f64(), count + 1.0);
        }
    }
    let centre = total / count;
    let mut words = [0; LONGEST_PILOT / WORD];
    let (whole, mut marked) = (values.as_chunks::<WORD>().0, 0);
    for (word, values) in words.iter_mut().zip(whole) {
        for (at, value) in values.iter().enumerate() {
            *word |= u64::from(value.to_f64() > centre) << at;
        }
        marked += word.count_ones() as usize;
    }
    let len = whole.len() * WORD;
    let marks = Marks {
        set: Cow::Borrowed(&words),
        valid: None,
        len,
        count: len,
        marked,
    };
    marks.agree_at_any(&plan.pilot, CRITICAL_Z)
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Pilot {
    /// The chunk's rows.
    rows: Positions,
    /// The number of draws in all the chunks.
    all: usize,
}

#[derive(Deserialize, Serialize)]
pub(crate) enum Found {
    /// From a chunk that has all the first rows.
    Verdicts(Vec<bool>),
    /// From any other: which of them it has, and their values, column by column.
    Values { rows: Vec<usize>, values: Vec<f64> },
}

impl<T: Element> Pass<T> for Pilot {
    const NAME: &'static str = "pilot";
    type Part = Found;
    type Output = bool;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        Ok(Self {
            rows: place.rows.clone(),
            all: self.all,
        })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Found> {
        let (len, plan) = (pilot_length(self.all), Plan::of(self.all));
        let rows = self
            .rows
            .runs()
            .iter()
            .flat_map(|run| run.start..run.end.min(len));
        let (count, scratch) = (rows.clone().count(), &mut Scratch::default());
        let (mut verdicts, mut values) = (Vec::new(), Vec::new());
        for columns in pieces(0..chunk.columns(), Matrix::<T>::LINE).filter(|_| count > 0) {
            for line in chunk.by_column().tile(columns, 0..count, scratch).lines() {
                match count == len {
                    true => memory::push(
                        &mut verdicts,
                        with_best_instructions!(shows_in(line, &plan)),
                    )?,
                    false => memory::extend(&mut values, line.iter().map(|value| value.to_f64()))?,
                }
            }
        }
        Ok(match count == len {
            true => Found::Verdicts(verdicts),
            false => Found::Values {
                rows: rows.collect(),
                values,
            },
        })
    }

    fn merge(&self, parts: Vec<Found>) -> Result<Vec<bool>> {
        let (len, plan, mut first) = (pilot_length(self.all), Plan::of(self.all), Vec::new());
        for part in parts {
            match part {
                Found::Verdicts(verdicts) => return Ok(verdicts),
                Found::Values { rows, .. } if rows.is_empty() => {}
                Found::Values { rows, values } => {
                    if first.is_empty() {
                        first = memory::filled(0.0, values.len() / rows.len() * len)?;
                    }
                    for (column, values) in first.chunks_mut(len).zip(values.chunks(rows.len())) {
                        rows.iter()
                            .zip(values)
                            .for_each(|(&row, &value)| column[row] = value);
                    }
                }
            }
        }
        memory::collect(first.chunks(len).map(|values| shows_in(values, &plan)))
    }
}
