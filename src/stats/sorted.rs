//! The [`Trend`] of each column of any source.

use serde::{Deserialize, Serialize};

use super::precision::trend::Trend;
use super::source::{Pass, Read};
use crate::layout::{Place, Positions};
use crate::runtime::memory;
use crate::{Draws, Element, Result, Source};

/// The trends of these columns, which ascend, and [`Trend::UNSORTED`] for the others.
pub(crate) fn trends<T: Element>(
    draws: &impl Source<T>,
    columns: Vec<usize>,
) -> Result<Vec<Trend>> {
    let mut all = memory::filled(Trend::UNSORTED, draws.columns())?;
    if !columns.is_empty() {
        let pass = Trends(Positions::all(draws.rows()));
        let found = draws.with_columns(memory::copy(&columns)?).run(pass)?;
        (columns.into_iter().zip(found)).for_each(|(column, trend)| all[column] = trend);
    }
    Ok(all)
}

/// It holds the chunk's rows. Those of two chunks can take turns, so each run has its own trend.
#[derive(Deserialize, Serialize)]
pub(crate) struct Trends(Positions);

#[derive(Deserialize, Serialize)]
pub(crate) struct Run {
    first_row: usize,
    trends: Vec<Trend>,
}

impl<T: Element> Pass<T> for Trends {
    const NAME: &'static str = "trends";
    type Part = Vec<Run>;
    type Output = Trend;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        Ok(Self(place.rows.clone()))
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Vec<Run>> {
        let mut end = 0;
        memory::try_collect(self.0.runs().iter().map(|run| {
            end += run.len();
            let rows = match run.len() == chunk.rows() {
                true => chunk.clone(),
                false => chunk.with_rows(memory::collect(end - run.len()..end)?),
            };
            Ok(Run {
                first_row: run.start,
                trends: memory::try_collect((0..rows.columns()).map(|c| Trend::of(&rows, c)))?,
            })
        }))
    }

    fn merge(&self, parts: Vec<Vec<Run>>) -> Result<Vec<Trend>> {
        let mut runs = memory::collect(parts.into_iter().flatten())?;
        runs.sort_unstable_by_key(|run| run.first_row);
        let runs = memory::collect(runs.into_iter().map(|run| run.trends))?;
        Ok(super::source::merge_each(runs, Trend::append))
    }
}
