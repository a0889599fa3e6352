//! Nearest-rank quantiles of weighted draws.

use crate::layout::{Matrix, transposed};
use crate::rank::weighted_rank;
use crate::runtime::interrupt::checkpoint;
use crate::runtime::{memory, threads};
use crate::{Draws, Element, Result, Weights};

/// For each probability and column, the smallest draw whose share of the weight, with all smaller
/// draws, reaches the probability. Draws of weight 0 and NaN are passed over. Also returns how
/// many draws of each column are not NaN.
pub(crate) fn weighted_quantiles<T: Element>(
    draws: &Draws<'_, T>,
    probabilities: &[f64],
    weights: &Weights,
) -> Result<(Vec<T>, Vec<usize>)> {
    draws.require_values()?;
    // As integers the weights add exactly, so no rounding can move a rank.
    let units = |&weight: &f64| (weight * (1u64 << 62) as f64).ceil() as u64;
    let weights = memory::collect(weights.of(draws)?.iter().map(units))?;
    let work = 80 * draws.size();
    let size = (draws.columns() / threads::tasks_for(work)).clamp(1, Matrix::<T>::LINE);
    let strips = threads::pieces(0..draws.columns(), size);
    let parts = threads::map(strips, work, |scratch, strip| {
        let (mut values, mut valid) = (
            memory::with_capacity(strip.len() * probabilities.len())?,
            Vec::new(),
        );
        let mut pairs = memory::with_capacity(draws.rows())?;
        for (column, list) in strip.clone().zip(draws.by_column().read(strip, scratch)?) {
            valid.push(list.iter().filter(|value| !value.is_missing()).count());
            pairs.clear();
            memory::extend(&mut pairs, list.into_iter().zip(weights.iter().copied()))?;
            pairs.retain(|&(value, weight)| weight > 0 && !value.is_missing());
            let total = weight_of(&pairs);
            if total == 0 && valid.last() > Some(&0) {
                let problem = "every draw that is not NaN has weight 0";
                return Err(draws.column_error(column, problem, "nothing is left to summarise"));
            }
            let mut wanted = memory::collect(
                probabilities
                    .iter()
                    .map(|&p| weighted_rank(p, total))
                    .zip(0..),
            )?;
            wanted.sort_unstable();
            let start = values.len();
            values.resize(start + wanted.len(), T::NAN.unwrap_or_default());
            select(&mut pairs, 0..total, &wanted, &mut values[start..])?;
        }
        Ok((values, valid))
    })?;
    let values = memory::collect(parts.iter().flat_map(|part| part.0.iter().copied()))?;
    let valid = memory::collect(parts.into_iter().flat_map(|part| part.1))?;
    Ok((transposed(&values, probabilities.len())?, valid))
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
