//! Nearest-rank quantiles of weighted draws.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::layout::{Matrix, Place};
use crate::rank::weighted_rank;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::stats::source::{Pass, only};
use crate::{Draws, Element, Result, Source, Weights};

/// For each probability and column, the smallest draw whose share of the weight, with all smaller
/// draws, reaches the probability. Draws of weight 0 and NaN are passed over. Also returns how
/// many draws of each column are not NaN.
pub(crate) fn weighted_quantiles<T: Element>(
    draws: &impl Source<T>,
    probabilities: &[f64],
    weights: &Weights,
) -> Result<(Vec<T>, Vec<usize>)> {
    draws.require_values()?;
    // As integers the weights add exactly, so no rounding can move a rank.
    let units = |&weight: &f64| (weight * (1u64 << 62) as f64).ceil() as u64;
    let found = draws.run(WeightedQuantiles {
        probabilities: probabilities.into(),
        weights: memory::collect(weights.of(draws)?.iter().map(units))?,
    })?;
    if let Some(column) = found.iter().position(|it| it.valid > 0 && it.weightless) {
        let problem = "every draw that is not NaN has weight 0";
        return Err(draws.column_error(column, problem, "nothing is left to summarise"));
    }
    let mut values = memory::with_capacity(probabilities.len() * found.len())?;
    for at in 0..probabilities.len() {
        memory::extend(&mut values, found.iter().map(|column| column.values[at]))?;
    }
    Ok((values, memory::collect(found.iter().map(|it| it.valid))?))
}

#[derive(Deserialize, Serialize)]
pub(crate) struct WeightedQuantiles<'a> {
    probabilities: Cow<'a, [f64]>,
    weights: Vec<u64>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Column<T> {
    values: Vec<T>,
    valid: usize,
    weightless: bool,
}

impl<T: Element> Pass<T> for WeightedQuantiles<'_> {
    const NAME: &'static str = "weighted quantiles";
    const WHOLE_COLUMNS: bool = true;
    type Part = Vec<Column<T>>;
    type Output = Column<T>;

    fn cut(&self, place: Place<'_>) -> Result<Self> {
        Ok(Self {
            probabilities: self.probabilities.clone(),
            weights: place.rows.pick(&self.weights, 1)?,
        })
    }

    fn partial(&self, chunk: &Draws<'_, T>) -> Result<Self::Part> {
        let work = 80 * chunk.size();
        let size = (chunk.columns() / threads::tasks_for(work)).clamp(1, Matrix::<T>::LINE);
        let strips = threads::pieces(0..chunk.columns(), size);
        let parts = threads::map(strips, work, |scratch, strip| {
            let mut pairs = memory::with_capacity(chunk.rows())?;
            let lists = chunk.by_column().read(strip, scratch)?;
            memory::try_collect(lists.into_iter().map(|list| {
                let valid = list.iter().filter(|value| !value.is_missing()).count();
                pairs.clear();
                memory::extend(
                    &mut pairs,
                    list.into_iter().zip(self.weights.iter().copied()),
                )?;
                pairs.retain(|&(value, weight)| weight > 0 && !value.is_missing());
                let total = weight_of(&pairs);
                let ranks = self.probabilities.iter().map(|&p| weighted_rank(p, total));
                let mut wanted = memory::collect(ranks.zip(0..))?;
                wanted.sort_unstable();
                let mut values = memory::filled(T::NAN.unwrap_or_default(), wanted.len())?;
                select(&mut pairs, 0..total, &wanted, &mut values)?;
                Ok(Column {
                    values,
                    valid,
                    weightless: total == 0,
                })
            }))
        })?;
        memory::collect(parts.into_iter().flatten())
    }

    fn merge(&self, parts: Vec<Self::Part>) -> Result<Self::Part> {
        only(parts)
    }
}

fn weight_of<T>(pairs: &[(T, u64)]) -> u128 {
    pairs.iter().map(|pair| u128::from(pair.1)).sum()
}

/// Finds the values at `wanted` running totals, each with its place in `results`. The totals of
/// `pairs` are those after `totals.start`, up to `totals.end`.
fn select<T: Element>(
    pairs: &mut [(T, u64)],
    totals: std::ops::Range<u128>,
    wanted: &[(u128, usize)],
    results: &mut [T],
) -> Result<()> {
    if wanted.is_empty() || pairs.is_empty() {
        return Ok(());
    }
    checkpoint(pairs.len())?;
    // Cutting a little to the middle of the target usually leaves it in a short part, and never
    // cutting at the very ends keeps the whole linear.
    let share =
        (wanted[wanted.len() / 2].0 - totals.start) as f64 / (totals.end - totals.start) as f64;
    let cut = (pairs.len() as f64 * (0.0625 + 0.875 * share)) as usize;
    let (front, &mut (value, weight), back) =
        pairs.select_nth_unstable_by(cut, |a, b| a.0.order(&b.0));
    let before = match front.len() < back.len() {
        true => totals.start + weight_of(front),
        false => totals.end - weight_of(back) - u128::from(weight),
    };
    let after = before + u128::from(weight);
    let (low, high) = (
        wanted.partition_point(|w| w.0 <= before),
        wanted.partition_point(|w| w.0 <= after),
    );
    // Adding 0 gives equal zeros one sign.
    wanted[low..high]
        .iter()
        .for_each(|w| results[w.1] = value + T::default());
    select(front, totals.start..before, &wanted[..low], results)?;
    select(back, after..totals.end, &wanted[high..], results)
}
